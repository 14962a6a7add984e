"""What every count model says about its players, and the tables that summarise it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from hoopbook.models.counts.convergence import PLAYER_PARAMETERS
from hoopbook.models.counts.posterior import RANKABLE_RELIABILITY, has_enough_games, reliability
from hoopbook.models.counts.sampling import Sample
from hoopbook.models.counts.tallies import Tally

DRAWS = 1200
INTERVAL = [0.025, 0.975]


@dataclass(frozen=True)
class Estimates:
    """A posterior in common terms. `mean`, `variance` and `inconsistency` are (draw, player).

    Attributes:
        forecast: Gives (player, value) chances for another game like those fitted.
        columns: Further per-player figures for the summary.
    """

    mean: np.ndarray
    variance: np.ndarray
    inconsistency: np.ndarray | None
    forecast: Callable[[], np.ndarray]
    columns: dict[str, Any] = field(default_factory=dict)


def negative_binomial_pmf(mean: np.ndarray, excess: np.ndarray, size: int) -> np.ndarray:
    """(player, value) probabilities averaged over (draw, player) parameters.

    The variance is mean * (1 + excess). The last value takes the whole tail.
    """
    step, slope = mean / (1 + excess), excess / (1 + excess)
    chance = np.exp(-mean * np.log1p(excess) / excess)
    pmf = np.empty((mean.shape[1], size))
    for value in range(size - 1):
        pmf[:, value] = chance.mean(axis=0)
        chance *= step / (value + 1)
        step += slope
    pmf[:, -1] = np.maximum(1 - pmf[:, :-1].sum(axis=1), chance.mean(axis=0))
    return pmf


def player_table(tally: Tally, estimates: Estimates, pmf: np.ndarray) -> pd.DataFrame:
    """`CountPosterior.summary`, where `pmf` is the forecast that goes with it."""
    table = pd.DataFrame({"games": tally.games}, index=tally.players)
    table["mean"] = estimates.mean.mean(axis=0)
    table["mean_low"], table["mean_high"] = np.quantile(estimates.mean, INTERVAL, axis=0)
    table["sd"] = np.sqrt(estimates.variance).mean(axis=0)
    table["forecast"] = pmf @ tally.values
    ranks = ["rank", "rank_low", "rank_high"]
    table[["inconsistency", "low", "high", *ranks, "log_mean", "log_sd"]] = np.nan
    if (draws := estimates.inconsistency) is not None:
        table["inconsistency"] = draws.mean(axis=0)
        table["low"], table["high"] = np.quantile(draws, INTERVAL, axis=0)
        table["log_mean"], table["log_sd"] = np.log(draws).mean(axis=0), np.log(draws).std(axis=0)
        ranked = has_enough_games(table).to_numpy()
        if tally.pool and ranked.any() and reliability(table) >= RANKABLE_RELIABILITY:
            table.loc[ranked, ranks] = _ranks(draws[:, ranked])
    return table.assign(**estimates.columns)


def hyperparameter_table(sample: Sample) -> pd.DataFrame:
    """`CountPosterior.hyper`."""
    rows = {}
    for name, draws in sample.draws.items():
        if name in PLAYER_PARAMETERS:
            continue
        for position, column in enumerate(sample.thinned(name, draws.size + 1).T, start=1):
            label = name if draws[0, 0].size == 1 else f"{name}[{position}]"
            rows[label] = (column.mean(), column.std(), *np.quantile(column, INTERVAL))
    table = pd.DataFrame.from_dict(rows, "index", columns=["mean", "sd", "low", "high"])
    return table.rename_axis("name")


def _ranks(draws: np.ndarray) -> np.ndarray:
    """Each player's rank by posterior mean, and the interval of his rank in joint draws."""
    rank = draws.mean(axis=0).argsort().argsort() + 1
    joint = draws.argsort(axis=1).argsort(axis=1) + 1
    low, high = np.quantile(joint, INTERVAL, axis=0, method="nearest")
    return np.column_stack([rank, np.minimum(low, rank), np.maximum(high, rank)])
