"""Which count fits a season needs."""

import pandas as pd

from hoopbook.data.leagues import league_named
from hoopbook.data.season import Season
from hoopbook.models.counts.fitting import fit_bundle
from hoopbook.models.counts.form import SHOT_COLUMNS, target_of
from hoopbook.models.counts.observed import count_games
from hoopbook.models.frames import STATS
from hoopbook.pipeline.jobs import Job
from hoopbook.pipeline.toolchain import STAN_FOLDER, compiled
from hoopbook.results import fits
from hoopbook.validation.counts.holdout import holdout_bundle
from hoopbook.validation.counts.scoring import Landmarks
from hoopbook.validation.counts.skill import is_odd_game, measure_skill

# Games that span this many days for each game on a team's schedule are taken for a whole season.
DAYS_A_GAME = 1.7
# Classic and tuned points start first, so a first run compiles its two programs side by side.
SECONDS = {"poisson": 3, "classic": 7, "pooled": 6, "per36": 6, "tuned": 7}
HELD_OUT_MODELS = ["poisson", "classic", "pooled", "tuned"]


def jobs(season: Season, seed: int) -> list[Job]:
    """One season's build. A fit that lacks its data raises NotEnoughData when it is run."""
    if season.games is None:
        return []
    target = _target(season)
    wanted = [("pts", "poisson"), ("pts", "per36")]
    wanted += [(stat, "classic") for stat in ["pts", "fta", "tov"]]
    wanted += [(stat, "tuned") for stat in STATS]
    planned = [
        Job(
            fits.counts(stat, model),
            fit_bundle,
            # The book cannot do without points, but no other stat is worth holding up a build for.
            _arguments(season, stat, model, seed)
            | {"target": target, "last_resort": stat == "pts"},
            SECONDS[model] * (1.5 if stat == "pts" else 1),
            required=stat == "pts",
        )
        for stat, model in wanted
    ]
    planned += [
        _held_out(fits.count_holdout(model), season, "pts", model, "halves", seed)
        for model in HELD_OUT_MODELS
    ]
    stats = [stat for stat in STATS if stat in season.games and season.games[stat].notna().any()]
    games = {"games": season.games[["player_id", "date", *stats]], "stats": stats}
    playoffs = _columns(season.playoff_games, ["player_id", "date", "pts"])
    previous = _columns(season.previous and season.previous.games, ["player_id", *stats])
    return [
        *planned,
        Job(fits.OBSERVED, count_games, games | {"playoffs": playoffs}, 0.1),
        Job(fits.SKILL, measure_skill, games | {"previous": previous}, 0.2),
    ]


def evaluation_jobs(season: Season, seed: int) -> list[Job]:
    """Every held-out fit for the multi-season scoreboard. `scoring.scoreboard` pools them."""
    if season.games is None:
        return []
    tests = [("pts", model, "halves") for model in HELD_OUT_MODELS]
    tests += [("pts", model, "odd-even") for model in ["poisson", "classic", "tuned"]]
    for stat in [stat for stat in STATS if stat != "pts"]:
        tests += [(stat, model, "halves") for model in ["poisson", "classic", "tuned"]]
        tests += [(stat, "tuned", "odd-even")]
    return [
        _held_out(
            fits.Fit(fits.Half.COUNTS, f"{split}-{stat}-{model}"), season, stat, model, split, seed
        )
        for stat, model, split in tests
    ]


def _target(season: Season) -> str:
    """Later games are forecast only while there are some to come."""
    if season.about.get("in_progress") or season.about.get("until"):
        return "later"
    if season.games is not None and "named_after_file" in season.about:
        # A user's own file does not say whether its season is over.
        league = league_named(season.about.get("league"))
        return target_of(season.games, DAYS_A_GAME * league.games)
    return "similar"


def _arguments(season: Season, stat: str, model: str, seed: int) -> dict:
    columns = ["player_id", stat]
    if model not in ["poisson", "classic"]:
        columns += ["minutes"]
    arguments = {"stat": stat, "model": model, "seed": seed}
    arguments |= {"programs": STAN_FOLDER, "compiler": compiled}
    if model == "tuned":
        previous = _columns(season.previous and season.previous.games, ["player_id", stat])
        columns += SHOT_COLUMNS.get(stat, {})
        # The WNBA's second halves look like its first.
        arguments["late_rise"] = season.about.get("league") != "wnba"
        return arguments | {"games": _columns(season.games, columns), "previous": previous}
    return arguments | {"games": _columns(season.games, columns)}


def _held_out(fit: fits.Fit, season: Season, stat: str, model: str, split: str, seed: int) -> Job:
    arguments = _arguments(season, stat, model, seed)
    games = arguments["games"]
    assert season.games is not None
    in_first_half = season.games["game_id"].isin(season.first_half())
    seen = in_first_half if split == "halves" else is_odd_game(games)
    arguments |= {"games": games[seen], "unseen": _columns(games[~seen], ["player_id", stat])}
    league = league_named(season.about.get("league"))
    landmarks = Landmarks(league.star_points, league.big_nights, league.thresholds[stat])
    arguments |= {"season": season.label, "split": split, "landmarks": landmarks}
    return Job(fit, holdout_bundle, arguments | {"last_resort": False}, SECONDS[model])


def _columns(games: pd.DataFrame | None, wanted: list[str]) -> pd.DataFrame | None:
    return None if games is None else games.filter(wanted)
