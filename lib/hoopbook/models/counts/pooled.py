"""The negative binomial with pooled dispersion: stan/pooled.stan and stan/per36.stan."""

from dataclasses import replace
from functools import partial

import numpy as np

from hoopbook.models.counts import priors as defaults
from hoopbook.models.counts.estimates import DRAWS, Estimates, negative_binomial_pmf
from hoopbook.models.counts.hierarchy import (
    RoughDispersion,
    hierarchical_problem,
    player_draws,
    rough_levels,
    small_file_priors,
)
from hoopbook.models.counts.sampling import Init, Problem, Sample
from hoopbook.models.counts.tallies import Tally, gamma_terms

# A log that rounds minutes records 0 for anything under half a minute.
SHORTEST_APPEARANCE = 0.5
SMALL_FILE_TAU = 0.2
NO_DOUBLE_POISSON: dict[str, object] = {"Q": 0, "L": 0, "lump_sd": 1} | {
    name: [] for name in ["sums", "at_nodes", "base", "lump_at_nodes", "lump_games"]
}


def pooled_problem(tally: Tally, changes: object = None) -> Problem:
    """Counts a game, with the user's `changes` to the priors."""
    return _problem(tally, changes, np.ones(len(tally.rows)))


def pooled_estimates(tally: Tally, problem: Problem, sample: Sample) -> Estimates:
    """Means, forecasts, and each s.d. over the typical one (a Poisson's if nothing is pooled)."""
    level, typical, gap = player_draws(problem, sample, DRAWS)
    mean, excess = np.exp(level), np.exp(typical + gap)
    yardstick = 1 + np.exp(typical) if tally.pool else 1
    pmf = partial(negative_binomial_pmf, mean, excess, len(tally.values))
    return Estimates(mean, mean * (1 + excess), np.sqrt((1 + excess) / yardstick), pmf)


def per36_problem(tally: Tally, changes: object = None) -> Problem:
    """Counts per 36 minutes, with the user's `changes` to the priors."""
    minutes = tally.rows["minutes"].clip(SHORTEST_APPEARANCE).to_numpy(float)
    problem = _problem(tally, changes, minutes / 36)
    return replace(problem, data=problem.data | {"minutes": minutes})


def per36_estimates(tally: Tally, problem: Problem, sample: Sample) -> Estimates:
    """Adds the share of a player's variance from game to game that his minutes account for."""
    per36 = pooled_estimates(tally, problem, sample)
    minutes = tally.rows["minutes"].clip(SHORTEST_APPEARANCE).groupby(tally.rows["player_id"])
    average, variance = minutes.agg(["mean", "var"]).reindex(tally.players).to_numpy().T
    from_minutes, from_play = per36.mean**2 * variance / 36**2, per36.variance * average / 36
    share = (from_minutes / (from_minutes + from_play)).mean(axis=0)
    return replace(per36, columns={"minutes": average, "minutes_share": share})


def _problem(tally: Tally, changes: object, exposure: np.ndarray) -> Problem:
    small_file = small_file_priors(tally, SMALL_FILE_TAU)
    priors = defaults.with_changes({**defaults.POOLED, **small_file}, changes)
    rough = rough_levels(tally, np.bincount(tally.owner, exposure))
    excess = max(tally.dispersion - 1, 0.1)
    information = tally.games / 2 * (excess / (1 + excess)) ** 2
    information *= tally.total / (tally.total + tally.games * excess)
    slope = tally.surplus_scatter / 2 * excess / (1 + excess)
    dispersion = RoughDispersion(np.log(excess), slope, information)
    fast = gamma_terms(tally, exposure) | NO_DOUBLE_POISSON
    return hierarchical_problem(tally, priors, rough, dispersion, Init(np.empty(0), 1), fast)
