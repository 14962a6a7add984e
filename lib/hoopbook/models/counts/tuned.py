"""The book's model, a double Poisson with pooled widths: stan/tuned.stan."""

from dataclasses import replace
from functools import partial

import numpy as np
from scipy.special import gammaln, xlogy

from hoopbook.models.counts import priors as defaults
from hoopbook.models.counts.estimates import DRAWS, Estimates
from hoopbook.models.counts.hierarchy import (
    RoughDispersion,
    hierarchical_problem,
    player_draws,
    rough_levels,
    small_file_priors,
)
from hoopbook.models.counts.sampling import Init, Problem, Sample
from hoopbook.models.counts.tallies import COUNTED_IN_TWOS, NO_GAMMA_TERMS, Tally, gauss_rule

# Part of the distribution's definition, as in the Stan programs.
TILT_OFFSET = 0.4
# Baskets and trips to the line mostly come in twos. Each group of values shares one lump.
LUMPS = {"pts": [[1], [2], [3, 5], [7]], "fta": [[1], [3], [5], [7, 9, 11]]}
SMALL_FILE_TAU = 0.09
FORECAST_DRAWS = 600


def tuned_problem(tally: Tally, changes: object = None) -> Problem:
    """The double Poisson, with the user's `changes` to its priors."""
    small_file = small_file_priors(tally, SMALL_FILE_TAU)
    if not tally.shows_dispersion:
        # Counting in twos doubles a variance.
        small_file |= {"trend_mean": 0.6 if tally.stat in COUNTED_IN_TWOS else 0.2, "trend_sd": 0.2}
    priors = defaults.with_changes({**defaults.TUNED, **small_file}, changes)
    rough = rough_levels(tally, tally.games)
    information = 2 * tally.games / (1 + tally.dispersion / 2 / np.exp(rough.level))
    dispersion = RoughDispersion(np.log(tally.dispersion) / 2, tally.surplus_scatter, information)
    lump_at = _lump_at(tally.values, tally.stat)
    lump_games = tally.histogram.sum(axis=0) @ lump_at
    lump = Init(0 * lump_games, 1.2 / np.sqrt(lump_games + 1.5 / priors["lump_sd"] ** 2))
    nodes, weights = _normaliser_rule(tally)
    fast = {
        "Q": len(nodes),
        "sums": tally.histogram @ _statistics(tally.values).T,
        "at_nodes": _statistics(nodes),
        "base": _base(nodes) + np.log(weights),
        "lump_at_nodes": _lump_at(nodes, tally.stat),
        "lump_games": lump_games,
    }
    problem = hierarchical_problem(tally, priors, rough, dispersion, lump, fast | NO_GAMMA_TERMS)
    data = problem.data | {"K": len(tally.values), "L": len(lump_games), "lump_at": lump_at}
    return replace(problem, data=data)


def tuned_estimates(tally: Tally, problem: Problem, sample: Sample) -> Estimates:
    """Means, forecasts, and each width over the typical one (a Poisson's if nothing is pooled)."""
    level, log_width, typical = _player_draws(problem, sample, DRAWS)
    nodes, weights = _normaliser_rule(tally)
    log_weight = np.log(weights) + sample.thinned("lump", DRAWS) @ _lump_at(nodes, tally.stat).T
    powers = np.column_stack([nodes, nodes**2])
    draws = zip(level, log_width, log_weight, strict=True)
    moments = np.array([double_poisson_pmf(nodes, *draw) @ powers for draw in draws])
    mean, square = moments[..., 0], moments[..., 1]
    inconsistency = np.exp(log_width - typical * tally.pool)
    pmf = partial(forecast, tally, problem, sample)
    return Estimates(mean, square - mean**2, inconsistency, pmf)


def forecast(
    tally: Tally, problem: Problem, sample: Sample, shift: np.ndarray | float = 0
) -> np.ndarray:
    """(player, value) chances averaged over `FORECAST_DRAWS`, with each level moved by `shift`."""
    level, log_width, _ = _player_draws(problem, sample, FORECAST_DRAWS)
    log_weight = sample.thinned("lump", FORECAST_DRAWS) @ _lump_at(tally.values, tally.stat).T
    pmf = np.zeros(tally.histogram.shape)
    for draw in zip(level + shift, log_width, log_weight, strict=True):
        pmf += double_poisson_pmf(tally.values, *draw)
    return pmf / pmf.sum(axis=1, keepdims=True)


def double_poisson_pmf(
    values: np.ndarray, level: np.ndarray, log_width: np.ndarray, log_weight: np.ndarray
) -> np.ndarray:
    """(player, value) chances for one draw of the parameters."""
    power = np.exp(-2 * log_width)
    tilt = level - (1 - power) * np.log(np.exp(level) + TILT_OFFSET)
    log_chance = np.column_stack([tilt, power]) @ _statistics(values)
    log_chance += _base(values) + log_weight
    log_chance -= log_chance.max(axis=1, keepdims=True)
    # Exponentials that underflow are very slow.
    chance = np.exp(log_chance.clip(-100, out=log_chance), out=log_chance)
    return chance / chance.sum(axis=1, keepdims=True)


def _player_draws(
    problem: Problem, sample: Sample, keep: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(draw, player) levels, log widths, and the log widths typical of their volumes."""
    level, typical, gap = player_draws(problem, sample, keep)
    return level, typical + np.tanh(gap), typical


def _statistics(values: np.ndarray) -> np.ndarray:
    return np.array([values, values - xlogy(values, values)])


def _base(values: np.ndarray) -> np.ndarray:
    return xlogy(values, values) - values - gammaln(values + 1)


def _lump_at(values: np.ndarray, stat: str) -> np.ndarray:
    columns = [np.isin(values, group) for group in LUMPS.get(stat, [])]
    return np.array(columns, float).reshape(-1, len(values)).T


def _normaliser_rule(tally: Tally) -> tuple[np.ndarray, np.ndarray]:
    """Values and weights for the normaliser: small counts one by one, the rest by quadrature.

    On the square-root scale every player's distribution is a bell of much the same width, so
    nodes a little closer than its s.d. are enough.
    """
    lumpy = [value + 1 for group in LUMPS.get(tally.stat, []) for value in group]
    exact, roots = np.split(tally.values, [max(lumpy, default=3)])
    roots = np.sqrt(roots)
    width = np.sqrt(tally.dispersion)
    size = int(np.ceil(np.ptp(roots) * 3.5 / width))
    nodes, weights = gauss_rule(roots, np.ones(len(roots)), size if tally.pool else len(roots))
    return np.append(exact, nodes**2), np.append(np.ones(len(exact)), weights)
