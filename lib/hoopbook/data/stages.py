"""Which part of a season a game belongs to, and how long a season is."""

import re

import pandas as pd

from hoopbook.data.columns import spelling_key
from hoopbook.data.table import Table
from hoopbook.data.values import identifier

REGULAR, PLAYOFFS = "regular season", "playoffs"
ALL_STAR, CUP_FINAL = "All-Star game", "Cup final"
# An NBA.com id: the league (00 NBA, 10 WNBA), the stage, the season's first year, the game.
NBA_ID = r"(00|10)[1-69]\d\d0\d{4}"
SHORT_NBA_ID = r"[1-6]\d\d0\d{4}"
BY_ID = {
    "1": "preseason", "2": REGULAR, "3": ALL_STAR, "4": PLAYOFFS, "5": "play-in", "6": CUP_FINAL,
    "9": "not a game",
}  # fmt: skip
# The digits are ESPN's codes.
BY_LABEL = {
    "1|pre(season)?": "preseason", "3|post(season)?|playoffs?": PLAYOFFS, "5|playin.*": "play-in",
    "4|allstar.*": ALL_STAR,
}  # fmt: skip
ALL_STAR_TEAMS = "LEB|DUR|GIA|STE|EAST|WEST"
ALL_STAR_NAMES = r"Team \w+|.*All-Stars|(Eastern|Western) Conf.*"
# Only NBA.com's ids mark these; other sites file them under the regular season.
CUP_FINALS = {"2023-12-09": "LAL|IND", "2024-12-17": "MIL|OKC", "2025-12-16": "NYK?|SAS?"}
SHORT_SEASONS = {1999: 725, 2012: 990, 2013: 1229, 2020: 1059, 2021: 1080}


def full_season(end_year: int) -> int:
    """The number of regular-season games in a finished NBA season."""
    return SHORT_SEASONS.get(end_year, 1230 if end_year > 2004 else 1189)


def mark_stages(table: Table, dates: pd.Series | None = None) -> None:
    """Restores the zeros of NBA.com game ids, and adds the column `stage`."""
    table.respell(["game_id"], identifier)
    if table.matches("game_id", f"{NBA_ID}|{SHORT_NBA_ID}").all():
        table.respell(["game_id"], lambda game: game.zfill(10))
        table.rows["stage"] = table.parse("game_id", lambda game: BY_ID[game[2]], "", "category")
        return
    stage = table.parse("season_type", _by_label, REGULAR, "str")
    if "season_type" in table and "game_id" in table:
        picked = table.matches("team", ALL_STAR_TEAMS)
        picked |= table.matches("team_display_name", ALL_STAR_NAMES)
        stage[picked.groupby(table.rows["game_id"], observed=True).transform("all")] = ALL_STAR
    if dates is not None:
        for day, finalists in CUP_FINALS.items():
            stage[dates.eq(day) & table.matches("team", finalists)] = CUP_FINAL
    table.rows["stage"] = stage.astype("category")


def copy_stages(games: Table, possessions: Table) -> None:
    """Possessions seldom say that their game was a playoff, where the game logs do."""
    marked = possessions.rows["stage"].cat.set_categories(list(BY_ID.values()))
    for stage, ids in games.rows.groupby("stage", observed=True)["game_id"]:
        if stage != REGULAR:
            marked = marked.mask(possessions.rows["game_id"].isin(ids), stage)
    possessions.rows["stage"] = marked


def main_stage(table: Table) -> str:
    """The regular season if there is any of it, or else whatever there is most of."""
    rows = table.rows["stage"].value_counts()
    return REGULAR if rows.get(REGULAR, 0) else str(rows.idxmax())


def keep_main_stage(table: Table) -> None:
    stage = main_stage(table)
    for other in table.rows["stage"].unique():
        if other != stage:
            table.leave_out(table.rows["stage"] == other, other)


def _by_label(label: str) -> str:
    key = spelling_key(label)
    return next((stage for words, stage in BY_LABEL.items() if re.fullmatch(words, key)), REGULAR)
