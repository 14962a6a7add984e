"""The fits behind teams, games and whole stat lines, and their held-out tests."""

from hoopbook.data.background import background
from hoopbook.data.leagues import league_named
from hoopbook.data.season import Season
from hoopbook.models.lines import LINE_STATS, loadings_bundle
from hoopbook.models.teams.rotations import fit_rotations
from hoopbook.pipeline.jobs import Job
from hoopbook.pipeline.toolchain import STAN_FOLDER, compiled
from hoopbook.results import fits
from hoopbook.validation import careers, games, lines


def jobs(season: Season, seed: int) -> list[Job]:
    """One season's build. A fit that lacks its columns raises NotEnoughData when it is run."""
    planned = []
    if season.games is not None:
        rows = season.games.filter(["player_id", "minutes", *LINE_STATS])
        planned.append(Job(fits.LINES, loadings_bundle, {"games": rows}, 0.1))
    if season.possessions is not None:
        league = league_named(season.about.get("league"))
        length = league.schedule_length(season.about.get("year"))
        lengths = {"game_minutes": league.minutes, "season_games": length}
        arguments = {"possessions": season.possessions} | lengths
        planned += [Job(fits.ROTATIONS, fit_rotations, arguments, 0.3), _games_holdout(season)]
    return planned


def evaluation_jobs(season: Season, seed: int) -> list[Job]:
    """The held-out tests for the multi-season scoreboard."""
    planned = []
    if season.games is not None:
        arguments = {
            "games": season.games,
            "first_half": season.first_half(),
            "previous": season.previous and season.previous.games,
            "seed": seed,
            "programs": STAN_FOLDER,
            "compiler": compiled,
            "late_rise": season.about.get("league") != "wnba",
        }
        planned.append(Job(fits.LINES_HOLDOUT, lines.holdout_bundle, arguments, 25))
    if season.possessions is not None:
        planned.append(_games_holdout(season))
        planned.append(Job(fits.CAREERS_HOLDOUT, careers.holdout_bundle, {"season": season}, 4))
    return planned


def _games_holdout(season: Season) -> Job:
    arguments = {
        "possessions": season.possessions,
        "games": season.games,
        "background": background(season),
        "first_half": season.first_half(),
        "game_minutes": league_named(season.about.get("league")).minutes,
    }
    return Job(fits.GAMES_HOLDOUT, games.holdout_bundle, arguments, 3)
