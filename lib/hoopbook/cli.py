"""The `hoopbook` command: its options, and how it fails. The work is in `commands`."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from hoopbook.errors import HoopbookError, OutOfMemory

EXAMPLES = """examples:
  hoopbook build                          the reference edition, with no download
  hoopbook build --season latest          this season's book
  hoopbook build --games logs.csv         the consistency half, from your own file
  hoopbook archive 2016-17..2024-25       every season fitted apart, in one site
  hoopbook build --demo                   a simulated league with known truth
  hoopbook check logs.csv                 how that file is read
"""


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="hoopbook",
        description="Basketball with Error Bars: fit the models and build the book.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, module: str, summary: str) -> argparse.ArgumentParser:
        own = commands.add_parser(name, help=summary, description=summary)
        own.set_defaults(module=module, only=None, league=None, playoffs=False, with_playoffs=False)
        return own

    build = command("build", "editions", "fit what is missing or out of date, then write OUT/site")
    fit = command("fit", "editions", "write OUT/results and OUT/tables only")
    archive = command("archive", "editions", "fit each season of a range apart, into one site")
    check = command("check", "check", "show how files are read")
    evaluate = command("evaluate", "scores", "score the models on unseen games, over seasons")
    train = command("train", "scores", "learn the tuned ratings' prior from a range of seasons")

    for each in (build, fit):
        data = each.add_argument_group("data (default: the results in OUT, or the reference's)")
        data.add_argument("--season", help="2024-25, latest, or a range such as 2017-18..2019-20")
        data.add_argument("--playoffs", action="store_true", help="fit that season's playoffs")
        data.add_argument("--with-playoffs", action="store_true", help="join its playoffs to it")
        for option, what in (("--games", "game logs"), ("--possessions", "possessions or stints")):
            data.add_argument(
                option, type=Path, nargs="+", action="extend", default=[], metavar="FILE",
                help=f"your own {what}: CSV, parquet or Excel",
            )  # fmt: skip
        data.add_argument("--demo", action="store_true", help="a seeded, simulated league")
        data.add_argument("--since", metavar="DATE", help="only games from this day: 2025-02-01")
        data.add_argument("--until", metavar="DATE", help="only games up to and including this day")
    for each in (build, fit, check):
        each.add_argument(
            "--columns", type=_column, nargs="+", action="extend", default=[], metavar="OURS=YOURS",
            help="which column of your files is what, such as pts=Punkte date=Data",
        )  # fmt: skip
    for each in (archive, train):
        each.add_argument("seasons", metavar="RANGE", help="such as 2016-17..2024-25")
    evaluate.add_argument("seasons", nargs="+", metavar="SEASON", help="such as 2023-24 2024-25")

    for each in (build, fit, archive, evaluate, train):
        each.add_argument(
            "--source", metavar="DIR_OR_URL",
            help="where seasons come from (default: HOOPBOOK_SOURCE, or SportsDataverse)",
        )  # fmt: skip
        each.add_argument("--offline", action="store_true", help="use earlier downloads only")
    for each in (build, fit, archive, evaluate):
        each.add_argument("--league", type=str.lower, choices=("nba", "wnba"), help="default: nba")
        each.add_argument("--out", type=Path, metavar="DIR", help="default: _build/<edition>")
        each.add_argument("--refit", action="store_true", help="repeat fits that have not changed")
        each.add_argument("--seed", type=int, help="the same seed gives the same numbers")
    fit.add_argument(
        "--only", choices=("rapm", "counts", "ratings"),
        help="one half of the models; ratings is RAPM with no held-out test or simulation",
    )  # fmt: skip
    evaluate.add_argument(
        "--only", choices=("rapm", "counts", "ratings"),
        help="one half of the models; ratings is the quick test on each next season alone",
    )  # fmt: skip
    evaluate.add_argument(
        "--against", type=Path, metavar="FILE",
        help="score these ratings beside ours on each next season: metric, season, player_id, "
        "rating. The other tests then run only with --only rapm",
    )  # fmt: skip
    train.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="fits read a clone's data/prior"
    )

    for each in (build, archive):
        each.add_argument(
            "--player", action="append", default=[], metavar="NAME",
            help="the player to feature; give it twice for the second subject too",
        )  # fmt: skip
        each.add_argument("--team", help="the team whose five is studied: a name or abbreviation")
        each.add_argument(
            "--edition", nargs=2, action="append", default=[], metavar=("LABEL", "URL"),
            help="link to another edition from every page; URL is relative to this site's top",
        )  # fmt: skip

    check.add_argument("files", type=Path, nargs="+", metavar="FILE")
    check.add_argument("--json", action="store_true", help="print the report as JSON")
    return parser


def _column(text: str) -> tuple[str, str]:
    ours, equals, yours = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f'"{text}" needs an equals sign, as in pts=Punkte')
    return ours, yours


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe on Windows cannot carry every letter of a name.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        getattr(import_module(f"hoopbook.commands.{options.module}"), options.command)(options)
    except (HoopbookError, OSError, MemoryError) as error:
        cause = OutOfMemory() if isinstance(error, MemoryError) else error
        print(f"hoopbook: {cause}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("hoopbook: stopped. Finished fits are kept for the next run.", file=sys.stderr)
        return 130
    return 0
