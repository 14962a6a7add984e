"""What differs between leagues: their calendars, the nights that count as big, and pronouns."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from hoopbook.errors import HoopbookError

FIRST_SEASON = 1946  # an id has two digits of the year in which its season begins


class Pronouns(NamedTuple):
    """The words for one player, in lower case."""

    subject: str
    object: str
    possessive: str
    reflexive: str


@dataclass(frozen=True)
class League:
    """One league. A season is named by the year in which it ends.

    Attributes:
        key: As `--league` takes it, or None for files that don't say.
        name: As pages print it, or "" for files that don't say.
        minutes: The length of a game without overtime.
        star_points: The points a game from which a scorer counts as a star.
        big_nights: Points in a big game, and in a historic one.
        thresholds: By stat, the counts in one game that fans ask about, lowest first.
        pronouns: The words for one of its players.
        id_prefix: The first two digits of its game ids on NBA.com.
        opening_month: When a season begins. From July on, it ends in the next year.
        season_games: The games of a whole regular season, each from that year until the next.
        team_games: One team's share of them, likewise, with seasons that were cut short left out.
        title_wins: The fewest playoff wins that take the title, likewise.
    """

    key: str | None
    name: str
    minutes: int
    star_points: int
    big_nights: tuple[int, int]
    thresholds: Mapping[str, tuple[int, ...]] = field(hash=False)
    pronouns: Pronouns
    id_prefix: str
    opening_month: int
    season_games: Mapping[int, int] = field(hash=False, repr=False)
    team_games: Mapping[int, int] = field(hash=False, repr=False)
    title_wins: Mapping[int, int] = field(hash=False, repr=False)

    @property
    def games(self) -> int:
        """A team's games in a present-day regular season."""
        return self.schedule_length(None)

    @property
    def spans_new_year(self) -> bool:
        """Whether a season ends in the year after it begins."""
        return self.opening_month > 6

    def season_label(self, year: int) -> str:
        """The season that ends in `year`, as fans write it: "2024-25", or "2024"."""
        return f"{year - 1}-{year % 100:02d}" if self.spans_new_year else str(year)

    def year_of(self, game_id: str) -> int | None:
        """The year in which a game's season ends, or None if the id is not this league's."""
        parts = re.fullmatch(rf"{self.id_prefix}[1-6](\d\d)0\d{{4}}", game_id)
        if not parts:
            return None
        return FIRST_SEASON + (int(parts[1]) - FIRST_SEASON) % 100 + self.spans_new_year

    def full_season(self, year: int) -> int:
        """The number of games in the whole regular season that ends in `year`."""
        return _in_force(self.season_games, year)

    def schedule_length(self, year: int | None) -> int:
        """A team's games in the regular season that ends in `year`, or else in the newest."""
        return _in_force(self.team_games, year or max(self.team_games))

    def wins_for_title(self, year: int) -> int:
        """The fewest playoff wins that took the title in `year`."""
        return _in_force(self.title_wins, year)


NBA = League(
    key="nba",
    name="NBA",
    minutes=48,
    star_points=20,
    big_nights=(40, 50),
    thresholds={
        "pts": (20, 30, 40), "reb": (10, 15), "ast": (5, 10), "stl": (2, 3), "blk": (2, 3),
        "tov": (5,), "fta": (10,), "fga": (20,), "fg3m": (3, 5),
    },
    pronouns=Pronouns("he", "him", "his", "himself"),
    id_prefix="00",
    opening_month=10,
    # 29 teams until 2003-04, two lock-outs, a cancelled game and the pandemic.
    season_games={
        1997: 1189, 1999: 725, 2000: 1189, 2005: 1230, 2012: 990, 2013: 1229, 2014: 1230,
        2020: 1059, 2021: 1080, 2022: 1230,
    },
    team_games={1997: 82},
    title_wins={1997: 15, 2003: 16},
)  # fmt: skip
# Its star and its big nights are about as rare as the NBA's.
WNBA = League(
    key="wnba",
    name="WNBA",
    minutes=40,
    star_points=16,
    big_nights=(30, 40),
    thresholds={
        "pts": (15, 20, 30), "reb": (10, 15), "ast": (5, 10), "stl": (2, 3), "blk": (2, 3),
        "tov": (5,), "fta": (8,), "fga": (15,), "fg3m": (3, 5),
    },
    pronouns=Pronouns("she", "her", "her", "herself"),
    id_prefix="10",
    opening_month=5,
    season_games={
        1997: 112, 1998: 150, 1999: 192, 2000: 256, 2003: 238, 2004: 221, 2006: 238, 2007: 221,
        2008: 238, 2009: 221, 2010: 204, 2018: 203, 2019: 204, 2020: 132, 2021: 192, 2022: 216,
        2023: 240, 2025: 286, 2026: 330,
    },
    team_games={1997: 28, 1998: 30, 1999: 32, 2003: 34, 2022: 36, 2023: 40, 2025: 44},
    title_wins={1997: 2, 1998: 4, 2000: 6, 2005: 7, 2016: 6, 2022: 8, 2025: 9},
)  # fmt: skip
UNKNOWN = replace(NBA, key=None, name="")
LEAGUES = {"nba": NBA, "wnba": WNBA}


def league_named(key: str | None) -> League:
    """The league for "nba" or "wnba". None gives `UNKNOWN`: no name, and the NBA's figures."""
    if key is None:
        return UNKNOWN
    if (league := LEAGUES.get(str(key).strip().lower())) is None:
        raise HoopbookError(f"{key!r} is not a league. Choose {' or '.join(LEAGUES)}.")
    return league


def _in_force(by_first_year: Mapping[int, int], year: int) -> int:
    earlier = (first for first in by_first_year if first <= year)
    return by_first_year[max(earlier, default=min(by_first_year))]
