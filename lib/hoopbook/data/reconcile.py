"""Whether a season's schedule, game logs and possessions tell the same story."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

from hoopbook.data.columns import SLOTS
from hoopbook.data.possessions import MOST_NOT_FIVE, NOT_FIVE, not_five
from hoopbook.data.table import Table
from hoopbook.errors import DataError

# Points by which a team's total in one game may miss its final score. Upstream's possessions omit
# most technical free throws, and give about one possession in 600 to the wrong team.
SLACK = {"game logs": 3, "possessions": 10}
SEASON_SLACK = 0.02  # the same misses added up, as a share of all points


def common_games(schedule: pd.DataFrame, tables: dict[str, Table], in_progress: bool) -> pd.Index:
    """The games in every file. Only the newest games of a season in progress may be lacking."""
    held = {"schedule": schedule.index[schedule["played"]]}
    held |= {
        what: pd.Index(table.rows["game_id"].unique(), dtype=str) for what, table in tables.items()
    }
    copies = pd.Index(np.concatenate(list(held.values())), dtype=str).value_counts()
    common = copies.index[copies == len(held)]
    lacking = copies.index.difference(common)
    if in_progress and len(common):
        logged = tables["game logs"].rows.groupby("game_id")["date"].first()
        dates = logged.combine_first(schedule["date"]).reindex(copies.index)
        lacking = lacking[dates[lacking] < dates[common].max()]
    for what, games in held.items():
        _stop(lacking.difference(games), f"missing from the {what}, or all zeros there")
    for table in tables.values():
        table.leave_out(~table.rows["game_id"].isin(common), "newest games, not yet in every file")
    return common


def compare_points(schedule: pd.DataFrame, what: str, scored: pd.Series) -> Counter[str]:
    """Checks points by (game, team) against the final scores, and counts the small misses."""
    final = pd.concat(
        schedule.set_index(side, append=True)[f"{side}_pts"] for side in ("home", "away")
    )
    misses = pd.concat([final, -scored]).groupby(level=[0, 1]).sum().abs()
    by_game = misses.groupby(level=0).max()
    _stop(by_game.index[by_game > SLACK[what]], f"far from the final score in the {what}")
    if misses.sum() > max(SEASON_SLACK * final.sum(), 2 * SLACK[what]):
        _stop(by_game.index[by_game > 0], f"off the final score in the {what}")
    return +Counter(
        {
            f"Games whose {what} miss the final score slightly": int((by_game > 0).sum()),
            f"Points by which the {what} miss the final scores": int(misses.sum()),
        }
    )


def check_lineups(possessions: Table, players: Iterable[str]) -> None:
    """Sets aside the odd possession without ten players who are known from the game logs."""
    rows = possessions.rows
    faulty = not_five(rows)
    for slot in SLOTS:
        faulty |= ~rows[slot].cat.categories.isin(players)[rows[slot].cat.codes]
    share = pd.Series(faulty, rows.index).groupby(rows["game_id"], observed=True).mean()
    most = 0 if faulty.mean() > MOST_NOT_FIVE else 0.5
    _stop(share.index[share > most], "without five known players a side in too many possessions")
    possessions.leave_out(faulty, NOT_FIVE)


def _stop(games: pd.Index, fault: str) -> None:
    if len(games):
        named = ", ".join(sorted(games)[:10]) + f" and {len(games) - 10:,} more" * (len(games) > 10)
        count = "1 game is" if len(games) == 1 else f"{len(games):,} games are"
        raise DataError(f"{count} {fault}: {named}.")
