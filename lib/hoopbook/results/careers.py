"""Players' ratings season by season. `Results.history` documents the columns."""

from typing import TYPE_CHECKING

import pandas as pd

from hoopbook.errors import HoopbookError
from hoopbook.models.careers import Step, change, hindsight
from hoopbook.results import fits
from hoopbook.results.fits import Half
from hoopbook.results.names import Directory, Player

if TYPE_CHECKING:
    from hoopbook.results.results import Results

RATING = ["net", "net_sd", "net_low", "net_high", "offense", "defense", "possessions"]
CHANGE = ["change", "change_sd", "change_low", "change_high", "chance_improved"]


def careers(results: "Results") -> pd.DataFrame:
    """Everyone's `history`, oldest season first, with a player_id column."""
    seasons, tables = _rated_seasons(results), []
    # For each unbroken run of seasons: its first, and that season's rating in hindsight.
    since, origin = pd.Series(dtype=str), None
    for earlier, season in zip([None, *seasons], seasons, strict=False):
        table, step = season.ratings()[["player", "team", *RATING]], _step(earlier, season)
        yearly = career = pd.DataFrame(columns=CHANGE, dtype=float)
        if step:
            yearly, career = change(step), change(step, origin)
        origin = step and hindsight(step, origin)
        since = since.reindex(career.index).reindex(table.index).fillna(season.label(Half.RAPM))
        table = table.join(yearly).assign(since=since).join(career.add_prefix("career_"))
        tables.append(table.reset_index().assign(season=season.label(Half.RAPM)))
    table = pd.concat(tables, ignore_index=True)
    return table[["season", *table.columns.drop("season")]]


def history(table: pd.DataFrame, player: Player) -> pd.DataFrame:
    """One player's rows of `careers`."""
    names = table.groupby("player_id")["player"].last().to_dict()
    seasons = " to ".join(dict.fromkeys(table["season"].iloc[[0, -1]]))
    player_id = Directory(names, "player", seasons).find(player)
    return table[table["player_id"] == player_id].drop(columns="player_id").reset_index(drop=True)


def _step(earlier: "Results | None", later: "Results") -> Step | None:
    """None unless `earlier` is the season before, and has a projection."""
    if earlier is not None and (projection := earlier.rapm().projection) is not None:
        years = [each.about(Half.RAPM).get("year") or 0 for each in (earlier, later)]
        if years[1] == years[0] + 1:
            persistence = earlier.stored(fits.rapm("tuned"))["persistence"]
            return Step(earlier.rapm().table, projection, later.rapm().table, persistence)
    return None


def _rated_seasons(results: "Results") -> list["Results"]:
    tuned = fits.rapm("tuned")
    seasons = [season for season in results.seasons.values() if season.has(tuned)]
    if not seasons:
        raise HoopbookError(results.why_missing(tuned))
    return seasons
