"""The command and the Python API, timed as users call them."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd

import hoopbook
from hoopbook.data.season import Season
from hoopbook.pipeline.toolchain import STAN_FOLDER, compiled

FOLDERS = {"games": "nba_stats_player_game_logs", "possessions": "nba_stats_possessions"}


def seconds(action: Callable[[], object], repeats: int = 1) -> float:
    laps = []
    for _ in range(repeats):
        began = time.perf_counter()
        action()
        laps.append(time.perf_counter() - began)
    return statistics.median(laps)


def command(*arguments: str | Path, repeats: int = 1, **environment: str) -> float:
    words = [Path(sys.executable).with_name("hoopbook"), *arguments]
    settings = os.environ | environment
    return seconds(
        lambda: subprocess.run(words, check=True, env=settings, stdout=subprocess.DEVNULL), repeats
    )


def compile_stan() -> None:
    for program in STAN_FOLDER.glob("fast/*.stan"):
        compiled(program)


def queries(out: Path) -> dict[str, dict[str, float]]:
    """Milliseconds for each question: on freshly opened results, then when asked again."""
    opened = hoopbook.open_results(out)
    a, b, *_ = five = list(opened.ratings().index[:5])
    home, away, *_ = opened.roster("rapm")["team"].unique()
    star = opened.rotation(home).index[0]
    questions = {
        "player": lambda results: results.player(a),
        "compare": lambda results: results.compare(a, b),
        "lineup": lambda results: results.lineup(five),
        "covariance": lambda results: results.covariance(five),
        "chance_of_at_least": lambda results: results.chance_of_at_least(a, 30),
        "chance_of_line": lambda results: results.chance_of_line(a, pts=10, reb=10, ast=10),
        "team": lambda results: results.team(home),
        "trade": lambda results: results.trade(home, away, [star]),
        "game": lambda results: results.game(home, away),
        "history": lambda results: results.history(a),
    }

    # Pooled seasons have none.
    if opened.rapm().projection is not None:
        questions["projection"] = lambda results: results.projection()

    def laps(ask: Callable) -> dict[str, float]:
        results = hoopbook.open_results(out)
        first, again = (seconds(lambda: ask(results), repeats) for repeats in (1, 9))
        return {"first": 1000 * first, "again": 1000 * again}

    return {name: laps(ask) for name, ask in questions.items()}


def fits(season: Season) -> dict[str, float]:
    """Seconds for each model's Python call on a DataFrame, after a first call's imports."""
    hoopbook.fit_counts(season.games.head(5), model="poisson").to_arviz()
    counts = hoopbook.fit_counts(season.games, model="poisson")
    calls = {
        "fit_counts": lambda: hoopbook.fit_counts(season.games),
        "fit_counts_classic": lambda: hoopbook.fit_counts(season.games, model="classic"),
        "to_arviz": counts.to_arviz,
        "fit_rapm": lambda: hoopbook.fit_rapm(season.possessions),
        "fit_rapm_tuned": lambda: hoopbook.fit_rapm(season, "tuned"),
    }
    return {name: seconds(call) for name, call in calls.items()}


def edition(data: list[str | Path], file: Path, out: Path) -> dict:
    """Every interface on one input. `build` finds the fits done, so it times the pages."""
    return {
        "check": command("check", file, repeats=3),
        "fit": command("fit", *data, "--out", out),
        "build": command("build", *data, "--out", out),
        "queries_ms": queries(out),
    }


def ten_games(source: Path, out: Path) -> list[str | Path]:
    """Writes the newest season's first ten games, and returns the options that name the files."""
    out.mkdir()
    data: list[str | Path] = []
    for kind, folder in FOLDERS.items():
        rows = pd.read_parquet(max((source / folder).iterdir()))
        first_ten = rows["game_id"].drop_duplicates().sort_values()[:10]
        rows[rows["game_id"].isin(first_ten)].to_csv(out / f"{kind}.csv", index=False)
        data += [f"--{kind}", out / f"{kind}.csv"]
    return data


def small(source: Path, name: str, out: Path) -> dict:
    """Every interface on ten games, beside a whole season's `fit`."""
    data, whole = ten_games(source, out), ["--season", name, "--source", source]
    season = hoopbook.load_season(name, source)
    week = ["--until", f"{season.schedule['date'].min() + pd.Timedelta(days=6):%Y-%m-%d}"]
    return edition(data, out / "games.csv", out) | {
        "api": fits(hoopbook.load_files(*data[1::2])),
        "whole_season_api": fits(season),
        "first_week": command("fit", *whole, *week, "--out", out / "week"),
        "help": command("--help", repeats=9),
        "fit_logs": command("fit", *data[:2], "--out", out / "logs"),
        "whole_season": command("fit", *whole, "--out", out / "whole"),
        "ratings": command("fit", *whole, "--only", "ratings", "--out", out / "ratings"),
    }


def all_pooled(source: Path, out: Path) -> dict:
    data: list[str | Path] = []
    for kind, folder in FOLDERS.items():
        data += [f"--{kind}", *sorted((source / folder).iterdir())]
    out.mkdir()
    pd.read_parquet(source / FOLDERS["possessions"]).to_parquet(out / "pooled.parquet")
    return edition(data, out / "pooled.parquet", out)


def first_run(source: Path, out: Path) -> dict:
    """Ten games' logs on an empty cache, which installs and compiles, and then on a full one."""
    logs = ten_games(source, out)[:2]
    with tempfile.TemporaryDirectory() as cache:
        # The installer keeps downloaded packages in a cache of its own.
        caches = {"HOOPBOOK_CACHE": cache, "RATTLER_CACHE_DIR": str(Path(cache, "packages"))}
        return {
            run: command("fit", *logs, "--out", out / run, **caches)
            for run in ("empty_cache", "later")
        }


def morning_update(source: Path, name: str, out: Path) -> float:
    """A season's `build` when the day before's is already in `out`."""
    data = ["--season", name, "--source", source, "--out", out]
    dates = hoopbook.load_season(name, source).schedule["date"].drop_duplicates()
    return [command("build", *data, "--until", f"{day:%Y-%m-%d}") for day in dates[-2:]][-1]


def archive(source: Path, seasons: str, out: Path) -> dict:
    """Every season fitted and built, and the same command with nothing left to fit."""
    words = ["archive", seasons, "--source", source, "--out", out]
    return {"first": command(*words), "again": command(*words), "queries_ms": queries(out)}
