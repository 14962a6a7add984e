"""The data that a command's options name."""

from argparse import Namespace

from hoopbook.data import between, demo_season, load_files, load_season
from hoopbook.data.season import Season
from hoopbook.errors import HoopbookError
from hoopbook.pipeline.plans import SEED, check_seed


def seed(options: Namespace) -> int:
    chosen = SEED if options.seed is None else options.seed
    check_seed(chosen)
    return chosen


def download(options: Namespace, name: str) -> Season:
    return load_season(
        name,
        options.source,
        playoffs=options.playoffs,
        offline=options.offline,
        league=options.league or "nba",
        with_playoffs=options.with_playoffs,
    )


def named_season(options: Namespace) -> Season | None:
    """The season, files or simulated league. None if the options name no data."""
    _check_combination(options)
    if options.season is not None:
        season = download(options, options.season)
    elif options.demo:
        season = demo_season(seed=0 if options.seed is None else seed(options))
    elif options.games or options.possessions:
        season = load_files(options.games, options.possessions, dict(options.columns))
        season.about["league"] = options.league or season.about["league"]
    else:
        return None
    return between(season, options.since, options.until)


def _check_combination(options: Namespace) -> None:
    season, own_files = options.season is not None, bool(options.games or options.possessions)
    if season + own_files + options.demo > 1:
        raise HoopbookError("Choose one kind of data: --season, your own files, or --demo.")
    a_season, files = "a season, such as --season 2024-25", "your own --games or --possessions"
    needs = {
        "playoffs": (season, a_season),
        "with_playoffs": (season, a_season),
        "source": (not (own_files or options.demo), f"{a_season}: it says where seasons come from"),
        "columns": (own_files, files),
        "league": (season or own_files or options.league == "nba", f"a --season, or {files}"),
        "since": (season or own_files or options.demo, f"{a_season}, or {files}"),
    }
    for option, (is_met, what) in (needs | {"until": needs["since"]}).items():
        if getattr(options, option) and not is_met:
            raise HoopbookError(f"--{option.replace('_', '-')} needs {what}.")
