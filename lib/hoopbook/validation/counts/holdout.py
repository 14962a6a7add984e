"""Fit a count model on some games, and score it on the others."""

from typing import Any

import pandas as pd

from hoopbook.errors import NotEnoughData
from hoopbook.models.counts.fitting import fit_counts
from hoopbook.models.counts.form import FEATURES_BY_STEP
from hoopbook.models.counts.tallies import tally_of
from hoopbook.models.frames import Bundle
from hoopbook.validation.counts.scoring import Landmarks, score

# A second half tests the forecast of later games, and even games that of games like the odd ones.
TARGET_OF_SPLIT = {"halves": "later", "odd-even": "similar"}
FEWEST_SCORED_GAMES = 20
NO_FIRST_HALF = "A held-out test needs dated games, with no more than half on the first day."


def holdout_bundle(
    games: pd.DataFrame,
    unseen: pd.DataFrame,
    stat: str,
    model: str,
    season: str,
    split: str,
    landmarks: Landmarks,
    **options: Any,
) -> Bundle:
    """The tables that `scoring` pools, for a fit of `games` scored on `unseen`.

    `season` and `split` label the rows, and `options` go to `fit_counts`.
    """
    if games.empty:
        raise NotEnoughData(NO_FIRST_HALF)
    seen = tally_of(games, stat).players
    if unseen.dropna(subset=stat)["player_id"].isin(seen).sum() < FEWEST_SCORED_GAMES:
        raise NotEnoughData(
            f"A held-out test needs {FEWEST_SCORED_GAMES} later games by players already seen."
        )
    fit = fit_counts(games, stat, model, target=TARGET_OF_SPLIT[split], **options)
    forecasts = {}
    if (stat, model, split) == ("pts", "tuned", "halves"):
        steps = {step: fit.sampled.forecast("later", step) for step in list(FEATURES_BY_STEP)[:-1]}
        forecasts = {"shape": fit.sampled.forecast("similar")} | steps
    forecasts[model] = fit.pmf.to_numpy()
    scores = score(fit.sampled.tally, forecasts, unseen, season, split, landmarks)
    return scores | {"diagnostics": fit.diagnostics}
