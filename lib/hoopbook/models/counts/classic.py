"""The post's two models: stan/poisson.stan and stan/classic.stan."""

from functools import partial

import numpy as np

from hoopbook.models.counts import priors as defaults
from hoopbook.models.counts.convergence import Draws
from hoopbook.models.counts.estimates import DRAWS, Estimates, negative_binomial_pmf
from hoopbook.models.counts.sampling import (
    ATTEMPTS,
    FEW_GAMES_ATTEMPTS,
    FUNNEL_ATTEMPTS,
    Init,
    Problem,
    Sample,
)
from hoopbook.models.counts.tallies import NO_GAMMA_TERMS, Tally, gamma_terms

# Below this log likelihood ratio, "all the means are equal" is plausible, and so is a tiny sigma.
CLEARLY_DIFFERENT = 12


def poisson_problem(tally: Tally, changes: object = None) -> Problem:
    """The Poisson, with the user's `changes` to its priors."""
    priors = defaults.with_changes(defaults.POISSON, changes)
    mu = (tally.total + 0.5) / tally.games
    log_mu = Init(np.log(mu), 1 / np.sqrt(tally.total + 0.6))
    return _problem(tally, priors, log_mu, None)


def poisson_estimates(tally: Tally, problem: Problem, sample: Sample) -> Estimates:
    """Means and forecasts. A Poisson player has no inconsistency."""
    mu = sample.thinned("mu", DRAWS)
    no_excess = np.full_like(mu, 1e-12)
    pmf = partial(negative_binomial_pmf, mu, no_excess, len(tally.values))
    return Estimates(mu, mu, None, pmf)


def classic_problem(tally: Tally, changes: object = None) -> Problem:
    """The negative binomial, with the user's `changes` to its priors."""
    priors = defaults.with_changes(defaults.CLASSIC, changes)
    return _problem(tally, priors, *_grid_inits(tally, priors))


def classic_estimates(tally: Tally, problem: Problem, sample: Sample) -> Estimates:
    """Means, forecasts, and the post's inconsistency, mu^2 / phi."""
    mu, phi = sample.thinned("mu", DRAWS), sample.thinned("phi", DRAWS)
    pmf = partial(negative_binomial_pmf, mu, mu / phi, len(tally.values))
    inconsistency = mu**2 / phi
    return Estimates(mu, mu + inconsistency, inconsistency, pmf, {"phi": phi.mean(axis=0)})


def _problem(tally: Tally, priors: dict[str, float], log_mu: Init, log_phi: Init | None) -> Problem:
    """What the two share, from rough posteriors of each log mean and each log precision."""
    phi = np.inf if log_phi is None else np.exp(log_phi.value)
    theta, sigma, shrinkage, alike = _rough_league(tally, phi)
    evidence, folded = 1 - shrinkage, alike and log_phi is not None
    inits = {
        "theta": Init(theta, sigma / theta / np.sqrt(evidence.sum()), positive=True),
        "sigma": Init(sigma, 0.8 / np.sqrt(evidence @ evidence + 1), positive=True),
    }
    knees = {"mu": theta / 2}
    inits["mu_raw"] = _softplus_init(log_mu, knees["mu"])
    if not tally.pool:
        inits["theta"] = Init(0.6 * priors["theta_scale"], 1, positive=True)
        inits["sigma"] = Init(priors["sigma_scale"], 1.5, positive=True)
    if alike:
        mu = theta + evidence * (tally.total / tally.games - theta)
        log_mu = Init(np.log(mu), 1 / np.hypot(mu / sigma, 1 / log_mu.scale))
        multiplier = sigma / knees["mu"] / -np.expm1(-(theta + sigma) / knees["mu"])
        inits["mu_raw"] = _softplus_init(log_mu, knees["mu"])._replace(multiplier=multiplier)
        scale = 3 / np.sqrt(evidence.sum() + 8)
        inits["sigma"] = Init(sigma, scale * (sigma if folded else 1), not folded, folded)
    fast = {"games": tally.games, "total": tally.total, "mu_knee": knees["mu"]}
    fast |= {"noncentred": int(alike), "folded": int(folded)}
    if log_phi is None:
        inits["phi_raw"] = Init(np.empty(0), 1)
        fast |= NO_GAMMA_TERMS | {"dispersed": 0, "phi_shape": 0, "phi_rate": 0, "phi_knee": 0}
    else:
        knees["phi"] = 2 / priors["phi_rate"]
        inits["phi_raw"] = _softplus_init(log_phi, knees["phi"])
        fast |= gamma_terms(tally, np.ones(len(tally.rows)))
        fast |= {"dispersed": 1, "phi_knee": knees["phi"]}

    def to_plain(fast: Draws) -> Draws:
        players = {
            name: knee * np.logaddexp(0, fast[f"{name}_raw"]) for name, knee in knees.items()
        }
        return {"theta": fast["theta"], "sigma": np.abs(fast["sigma"])} | players

    data = tally.stan_data | {"pool": int(tally.pool)}
    attempts = FUNNEL_ATTEMPTS if folded else ATTEMPTS
    if log_phi is None and tally.has_few_games and not alike:
        attempts = FEW_GAMES_ATTEMPTS
    return Problem(priors, data, fast, inits, to_plain, attempts)


def _rough_league(tally: Tally, phi: np.ndarray | float) -> tuple[float, float, np.ndarray, bool]:
    """By a normal approximation: theta, sigma, shrinkage, and whether the players look alike."""
    average = tally.total / tally.games
    theta = (tally.total.sum() + 0.5) / tally.games.sum()
    noise = (theta + theta**2 / phi) / tally.games
    spreads = np.append(0, theta * np.geomspace(0.05, 3, 40))
    variance = noise + spreads[:, None] ** 2
    log_likelihood = -(np.log(variance) + (average - theta) ** 2 / variance).sum(axis=1) / 2
    sigma = max(spreads[log_likelihood.argmax()], np.sqrt(noise.mean()) / 4)
    shrinkage = noise / (sigma**2 + noise)
    distinct = log_likelihood.max() - log_likelihood[0] > CLEARLY_DIFFERENT
    return theta, sigma, shrinkage, bool(tally.pool and (shrinkage.mean() > 0.45 or not distinct))


def _softplus_init(log_x: Init, knee: float) -> Init:
    """From a rough posterior of log x to that of raw, where x = knee * log(1 + exp(raw))."""
    ratio = np.exp(log_x.value) / knee
    slope = -np.expm1(-ratio)
    return Init(ratio + np.log(slope), log_x.scale * ratio / slope)


def _grid_inits(tally: Tally, priors: dict[str, float]) -> tuple[Init, Init]:
    """log mu and log phi from a coarse (player, mu, phi) grid, with theta and sigma held fixed."""
    games, total = tally.games[:, None, None], tally.total[:, None, None]
    average, shape, rate = tally.total / tally.games, priors["phi_shape"], priors["phi_rate"]
    theta, sigma = average.mean(), average.std() + 0.1
    theta, sigma = (theta, sigma) if tally.pool else (0, priors["theta_scale"])
    reach = np.sqrt(tally.dispersion / (total + 1) + 0.1 / games).clip(max=1.2)
    log_mu = np.log((total + 0.5) / games) + reach * np.linspace(-6, 6, 25)[:, None]
    log_phi = np.log(shape / rate) + np.linspace(-7, 5, 49) * min(1, np.sqrt(2 / shape))
    mu, phi = np.exp(log_mu), np.exp(log_phi)
    above = tally.games[:, None] - tally.histogram.cumsum(axis=1)
    log_density = (
        (above @ np.log(phi + tally.values[:, None]))[:, None]
        + (total + 1) * log_mu
        + (games * phi + shape) * log_phi
        - (total + games * phi) * np.log(mu + phi)
        - rate * phi
        - ((mu - theta) / sigma) ** 2 / 2
    )
    weight = np.exp(log_density - log_density.max(axis=(1, 2), keepdims=True))
    weight /= weight.sum(axis=(1, 2), keepdims=True)

    def moments(grid: np.ndarray, stretch: np.ndarray) -> Init:
        centre, square = ((weight * grid**power).sum(axis=(1, 2)) for power in (1, 2))
        return Init(centre, stretch * np.sqrt((square - centre**2).clip(1e-4)))

    # A player who hardly ever scores may instead have a tiny phi. Such a tail needs long steps.
    tail = np.exp(-1.5 * average) * tally.games / (tally.games + 2)
    return moments(log_mu, 1 + tail), moments(log_phi, 1 + tail / 2)
