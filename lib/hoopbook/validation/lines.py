"""Whole stat lines, fitted on the first half of a season and counted in the second."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from hoopbook.errors import NotEnoughData
from hoopbook.models.counts.fitting import fit_counts
from hoopbook.models.frames import Bundle
from hoopbook.models.lines import DOUBLE_FIGURES, DOUBLES, StatLines, fit_loadings
from hoopbook.validation.counts.holdout import NO_FIRST_HALF

SCORED_STATS = ["pts", "reb", "ast"]
ALL_ROUND = {"pts": 20, "reb": 5, "ast": 5}
BIG_TOTALS = (40, 50)


def holdout_bundle(games: pd.DataFrame, first_half: pd.Index, **options: Any) -> Bundle:
    """Fits points, rebounds and assists on the first half, and scores the lines of the second.

    `options` go to `fit_counts`.
    """
    early = games["game_id"].isin(first_half)
    if not early.any():
        raise NotEnoughData(NO_FIRST_HALF)
    pmfs = {
        stat: fit_counts(games[early], stat, "tuned", target="later", **options).pmf
        for stat in SCORED_STATS
    }
    return {"lines": score_lines(pmfs, fit_loadings(games[early]), games[~early])}


def score_lines(
    pmfs: Mapping[str, pd.DataFrame], loadings: pd.DataFrame, unseen: pd.DataFrame
) -> pd.DataFrame:
    """Each line's totals over the `unseen` games of players who have every forecast.

    Returns:
        A row a line: games; seen; expected, and independent (if the stats were); loss and
        loss_independent (log losses); and squares, the sum over players of (seen - expected)^2.
    """
    known = np.all([unseen["player_id"].isin(pmf.index) for pmf in pmfs.values()], axis=0)
    games = unseen[known].dropna(subset=SCORED_STATS).set_index("player_id")[SCORED_STATS]
    model = StatLines(pmfs, loadings.loc[games.index.unique()])
    seen = _outcomes(games).astype(float)
    joint, independent = (_chances(each).loc[games.index] for each in (model, model.independent()))
    return pd.DataFrame(
        {
            "games": len(games),
            "seen": seen.sum(),
            "expected": joint.sum(),
            "independent": independent.sum(),
            "loss": _log_loss(seen, joint),
            "loss_independent": _log_loss(seen, independent),
            "squares": ((seen - joint).groupby("player_id").sum() ** 2).sum(),
        }
    )


def _by_line(doubles: list, all_round: pd.Series, totals: list) -> pd.DataFrame:
    names = [*DOUBLES, "-".join(map(str, ALL_ROUND.values()))]
    names += [f"{total} or more in all" for total in BIG_TOTALS]
    return pd.concat([*doubles, all_round, *totals], axis=1, keys=names)


def _chances(model: StatLines) -> pd.DataFrame:
    return _by_line(
        [model.chance_of_doubles(number) for number in DOUBLES.values()],
        model.chance_of_line(ALL_ROUND),
        [model.chance_of_total(SCORED_STATS, total) for total in BIG_TOTALS],
    )


def _outcomes(games: pd.DataFrame) -> pd.DataFrame:
    return _by_line(
        [games.ge(DOUBLE_FIGURES).sum(axis=1) >= number for number in DOUBLES.values()],
        games.ge(pd.Series(ALL_ROUND)).all(axis=1),
        [games.sum(axis=1) >= total for total in BIG_TOTALS],
    )


def _log_loss(seen: pd.DataFrame, chances: pd.DataFrame) -> pd.Series:
    return -np.log((1 - seen - chances).abs().clip(1e-12)).sum()


def scoreboards(bundles: Iterable[Bundle]) -> dict[str, pd.DataFrame]:
    """Pools the seasons' held-out counts.

    Returns:
        lines: line, games, seen, expected, independent (expected if the stats were); ratio
            (expected over seen) and ratio_se (clustered by player-season); ratio_independent;
            log_loss and log_loss_independent (a game).
    """
    sums = pd.concat(bundle["lines"] for bundle in bundles).groupby(level=0, sort=False).sum()
    seen = sums["seen"].where(sums["seen"] > 0)
    table = sums[["games", "seen", "expected", "independent"]].assign(
        ratio=sums["expected"] / seen,
        ratio_se=np.sqrt(sums["squares"]) * sums["expected"] / seen**2,
        ratio_independent=sums["independent"] / seen,
        log_loss=sums["loss"] / sums["games"],
        log_loss_independent=sums["loss_independent"] / sums["games"],
    )
    return {"lines": table.astype({"seen": int}).rename_axis("line").reset_index()}
