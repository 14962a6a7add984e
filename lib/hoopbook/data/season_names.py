"""Seasons as people type them. Inside the package a season is the year in which it ends."""

import re

from hoopbook.errors import HoopbookError

FIRST_YEAR = 1997
EXAMPLES = "Type a season as 2024-25, a range as 2017-18..2019-20, or latest."


def season_label(end_year: int) -> str:
    return f"{end_year - 1}-{end_year % 100:02d}"


def end_years(name: str) -> range:
    """The seasons in "2024-25" or "2017-18..2019-20"."""
    first, *rest = re.split(r"\.{2,}|…| to ", name, maxsplit=1)
    years = range(_end_year(first), _end_year(rest[0] if rest else first) + 1)
    if not years:
        raise HoopbookError(f"The range {name!r} runs backwards. {EXAMPLES}")
    return years


def _end_year(name: str) -> int:
    name = name.strip()
    if re.fullmatch(r"[0-9]{4}", name):
        options = " or ".join(season_label(int(name) + later) for later in (0, 1))
        raise HoopbookError(f"{name} could be either of two seasons. Did you mean {options}?")
    parts = re.fullmatch(r"([0-9]{4}|[0-9]{2}) ?[-–—/_] ?([0-9]{4}|[0-9]{2})", name)
    if not parts:
        raise HoopbookError(f"{name!r} is not a season. {EXAMPLES}")
    start = int(parts[1])
    year = 1 + (start if len(parts[1]) == 4 else start + (1900 if start > 75 else 2000))
    if not str(year).endswith(parts[2]):
        raise HoopbookError(f"{name} is not one season: {season_label(year)} is. {EXAMPLES}")
    if year < FIRST_YEAR:
        raise HoopbookError(
            f"Play-by-play begins with {season_label(FIRST_YEAR)}, so {name} cannot be "
            "downloaded. Bring game logs of your own with --games, or try --demo."
        )
    return year
