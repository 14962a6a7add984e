from dataclasses import replace

import numpy as np
import pytest

from hoopbook.errors import NotConverged
from hoopbook.models.counts import convergence
from hoopbook.models.counts.classic import poisson_problem
from hoopbook.models.counts.convergence import Convergence, diagnose
from hoopbook.models.counts.sampling import ATTEMPTS, CHAINS, Settings, sample
from hoopbook.models.counts.tallies import Tally
from hoopbook.pipeline.toolchain import STAN_FOLDER, compiled

TOO_SHORT = Settings(iter_warmup=30, iter_sampling=20, adapt_delta=0.8, adapt_metric=False)


@pytest.fixture
def run(noisy_league):
    problem = poisson_problem(Tally(noisy_league[0], "pts"))
    executable = compiled(STAN_FOLDER / "fast" / "post.stan")
    return lambda attempts=ATTEMPTS, seed=1: sample(
        replace(problem, attempts=attempts), executable, False, seed, last_resort=True
    )


@pytest.mark.parametrize("fault", ["stuck", "shifted", "wider"])
def test_a_chain_unlike_the_others_fails(fault):
    random = np.random.default_rng(0)
    draws = {"theta": random.standard_normal((4, 1000)), "mu": random.standard_normal((4, 1000, 3))}
    assert not diagnose(draws, 0).faults
    changed = draws["mu"][..., 2]
    if fault == "stuck":
        changed[:] = 1
    else:
        changed[0] = changed[0] + 1 if fault == "shifted" else 3 * changed[0]
    assert diagnose(draws, 0).faults


@pytest.mark.parametrize(
    ("where", "rhat", "ess", "divergences", "fault"),
    [
        ([], 1, 1000, 0, None),
        ([0], 1.01, 400, 0, None),
        ([5, 6], 1.04, 100, 0, None),
        ([], 1, 1000, 1, "1 divergent"),
        ([1], 1.011, 1000, 0, "hyperparameter"),
        ([1], 1, 399, 0, "hyperparameter"),
        ([5, 6, 7], 1.02, 1000, 0, "3 player parameters"),
        ([5, 6, 7], 1, 399, 0, "3 player parameters"),
        ([5], 1.051, 1000, 0, "R-hat of 1.051"),
    ],
)
def test_the_gate_on_two_hyperparameters_and_200_players(where, rhat, ess, divergences, fault):
    rhats, sizes = np.ones(202), np.full(202, 1000)
    rhats[where], sizes[where] = rhat, ess
    faults = Convergence(rhats, sizes, np.arange(202) < 2, divergences).faults
    assert [fault in found for found in faults] == ([True] if fault else [])


def test_a_failed_attempt_is_retried_with_more_effort(run):
    diagnostics = run((TOO_SHORT, ATTEMPTS[2])).diagnostics
    assert diagnostics["attempts"] == 2
    assert diagnostics["min_ess"] >= 400


def test_chains_that_lack_only_draws_go_on_where_they_stopped(run, monkeypatch):
    first = run(ATTEMPTS[:1])
    length = ATTEMPTS[0].iter_sampling
    monkeypatch.setattr(convergence, "GOOD_ESS", 1.1 * first.diagnostics["min_ess"])
    longer = run(ATTEMPTS[:1])
    assert longer.diagnostics["draws"] == CHAINS * longer.draws["mu"].shape[1] > CHAINS * length
    np.testing.assert_array_equal(longer.draws["mu"][:, :length], first.draws["mu"])
    np.testing.assert_allclose(np.ptp(longer.sample_stats["stepsize__"], axis=1), 0, atol=1e-5)
    before, after = (
        each.reshape(-1, each.shape[2]) for each in np.split(longer.draws["mu"], [length], axis=1)
    )
    assert (np.abs(after.mean(axis=0) - before.mean(axis=0)) < 0.15 * before.std(axis=0)).all()
    np.testing.assert_allclose(after.std(axis=0), before.std(axis=0), rtol=0.15)


@pytest.mark.parametrize(
    ("rhat", "divergences", "goes_on"),
    [(1, 0, False), (1.02, 0, True), (1.02, 1, False), (1.06, 0, False)],
)
def test_more_draws_are_no_cure_for_a_divergence_or_a_stuck_chain(rhat, divergences, goes_on):
    found = Convergence(np.array([rhat, 1]), np.full(2, 1000), np.array([True, False]), divergences)
    assert found.lacks_only_draws == goes_on


def test_a_fit_that_never_passes_gives_no_draws(run):
    with pytest.raises(NotConverged, match=r"did not converge in 2 attempts.*ESS below 400"):
        run((TOO_SHORT, TOO_SHORT))


def test_the_seed_alone_decides_the_draws(run):
    first, again, other = (run(seed=seed).draws["mu"] for seed in (1, 1, 2))
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first, other)
