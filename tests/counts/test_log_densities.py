"""The fast programs against the plain ones, and against row-by-row densities written with scipy."""

import cmdstanpy
import numpy as np
import pytest
from scipy import special, stats

from hoopbook.models.counts import tuned
from hoopbook.models.counts.fitting import MODELS
from hoopbook.models.counts.programs import PROOFS, choose_program, fingerprints
from hoopbook.models.counts.tallies import tally_of
from hoopbook.pipeline.toolchain import STAN_FOLDER, compiled

# Every constant is moved from its default, so that one that a program ignored would show.
POISSON = {"theta_scale": 9, "sigma_scale": 2}
HIERARCHY = {
    "beta_mean": 0.5, "beta_sd": 2, "sigma_log_mean": -0.7, "sigma_log_sd": 0.4, "sigma_games": 5,
    "trend_mean": 0.2, "trend_sd": 0.7, "tau_mean": 0.05, "tau_sd": 0.15, "tau_games": 4,
}  # fmt: skip
PRIORS = {
    "poisson": POISSON,
    "classic": POISSON | {"phi_shape": 3, "phi_rate": 0.5},
    "pooled": HIERARCHY,
    "per36": HIERARCHY,
    "tuned": HIERARCHY | {"lump_sd": 0.6},
}


def posts_density(model, at, data):
    y, who = data["y"], data["player"] - 1
    around = (at["theta"], at["sigma"]) if data["pool"] else (0, 9)
    prior = stats.norm.logpdf(at["theta"], 0, 9) + stats.cauchy.logpdf(at["sigma"], 0, 2)
    prior += stats.norm.logpdf(at["mu"], *around).sum()
    if model == "poisson":
        return prior + stats.poisson.logpmf(y, at["mu"][who]).sum()
    mu, phi = at["mu"][who], at["phi"][who]
    games = stats.nbinom.logpmf(y, phi, phi / (phi + mu)).sum()
    return prior + stats.gamma.logpdf(at["phi"], 3, scale=2).sum() + games


def hierarchy_density(model, at, data):
    y, who, games = data["y"], data["player"] - 1, data["games"]
    sigma = at["sigma"] * np.sqrt(1 + 5 / games)
    prior = (
        stats.norm.logpdf(at["beta"], 0.5, 2).sum()
        + stats.lognorm.logpdf(at["sigma"], 0.4, scale=np.exp(-0.7))
        + stats.norm.logpdf(at["trend"], 0.2, 0.7).sum()
        + stats.norm.logpdf(at["tau"], 0.05, 0.15)
        + stats.norm.logpdf(at["lump"], 0, 0.6).sum()
        + stats.norm.logpdf(at["level"], data["role"] @ at["beta"], sigma).sum()
        + stats.norm.logpdf(at["z"]).sum()
    )
    gap = at["tau"] * np.sqrt(1 + 4 / games) * at["z"]
    dispersion = np.exp(data["volume"] @ at["trend"] + (np.tanh(gap) if model == "tuned" else gap))
    if model != "tuned":
        mean, excess = np.exp(at["level"])[who] * data.get("minutes", 36) / 36, dispersion[who]
        return prior + stats.nbinom.logpmf(y, mean / excess, 1 / (1 + excess)).sum()
    # Efron's double Poisson: a Poisson raised to a power, times the rest of the saturated one.
    theta, mean = dispersion[:, None] ** -2, np.exp(at["level"])[:, None]
    mu, k = (mean / (mean + 0.4) ** (1 - theta)) ** (1 / theta), np.arange(data["K"])
    log_pmf = theta * stats.poisson.logpmf(k, mu) + (1 - theta) * stats.poisson.logpmf(k, k)
    for lump, values in zip(at["lump"], tuned.LUMPS["pts"], strict=True):
        log_pmf[:, values] += lump
    return prior + special.log_softmax(log_pmf, axis=1)[who, y].sum()


def stan_density(path, at, data):
    model = cmdstanpy.CmdStanModel(exe_file=compiled(path))
    return model.log_prob(at, data, jacobian=False, sig_figs=15).iloc[0, 0]


def log_jacobian(problem, at):
    """Of the change from the fast program's parameters to the plain one's, numerically."""
    total = 0
    for raw in [name for name in at if name.endswith("_raw") and at[name].size]:
        up, down = (problem.to_plain(at | {raw: at[raw] + step}) for step in (1e-5, -1e-5))
        name = raw.removesuffix("_raw")
        total += np.log(np.abs(up[name] - down[name]) / 2e-5).sum()
    return total


@pytest.mark.parametrize("other", ["scipy", pytest.param("plain", marks=pytest.mark.full)])
@pytest.mark.parametrize(("players", "alike"), [(3, False), (60, False), (20, True)])
@pytest.mark.parametrize("model", MODELS)
def test_the_fast_program_has_the_same_density_up_to_a_constant(
    league, model, players, alike, other
):
    def points(mean, random):
        return random.negative_binomial(0 * mean + 5 if alike else mean / 2, 1 / 3)

    rows = league(points, players)[0].sample(frac=0.7, random_state=0)
    problem = MODELS[model].problem(tally_of(rows, "pts"), PRIORS[model])
    data, random = problem.priors | problem.data, np.random.default_rng(1)
    fast_path = choose_program(model, STAN_FOLDER).path
    density = posts_density if model in ("poisson", "classic") else hierarchy_density
    fast, reference = [], []
    for sign in (1, -1, 1, -1):
        at = {name: init.draw(random) for name, init in problem.inits.items()}
        at |= {name: sign * at[name] for name, init in problem.inits.items() if init.folded}
        in_fast = stan_density(fast_path, at, data | problem.fast_data)
        fast.append(in_fast - log_jacobian(problem, at))
        if other == "scipy":
            reference.append(density(model, problem.to_plain(at), data))
        else:
            reference.append(
                stan_density(STAN_FOLDER / f"{model}.stan", problem.to_plain(at), data)
            )
    assert np.ptp(reference) > 0.5
    # Long sums are shortened by quadrature, good to a few millionths for each game.
    assert np.ptp(np.subtract(fast, reference)) < 1e-5 * len(rows)


@pytest.mark.parametrize("model", MODELS)
def test_the_programs_are_those_that_were_proven_equal(model):
    """After changing a pair, pass this file's full tests, then copy the new proof to `PROOFS`."""
    assert fingerprints(model, STAN_FOLDER) == PROOFS[model]
    assert choose_program(model, STAN_FOLDER).path.parent.name == "fast"
