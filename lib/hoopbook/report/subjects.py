"""Whom the chapters are about: the posts' own players, the reader's choice, or the data's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from hoopbook.errors import HoopbookError
from hoopbook.report.published import published
from hoopbook.results import fits
from hoopbook.results.names import Directory
from hoopbook.results.results import Results


def find_team(team: str, teams: Mapping[str, str], label: str) -> str:
    if not teams:
        raise HoopbookError(
            f"--team needs possessions that name their teams, and {label} has none."
        )
    return Directory(teams, "team", label).find(team)


@dataclass
class Subjects:
    """Player ids for each chapter. `player` and `team` are the notebooks' parameters."""

    results: Results
    player: str | int | Sequence[str | int] | None = None
    team: str | None = None

    @cached_property
    def chosen(self) -> dict[str, list[str]]:
        """The players that the reader asked for, in each half where they played."""
        named = [self.player] if isinstance(self.player, str | int) else self.player or []
        ids = list(dict.fromkeys(map(self.results.find, named)))
        return {
            half: [each for each in ids if self.results.fitted(each, half)] for half in fits.Half
        }

    @cached_property
    def ranked(self) -> list[str]:
        """Up to eight scorers to rank: the chosen, then the post's or the highest-scoring."""
        if self.results.is_reference:
            post = published("scoring")
            usual = self._find(post["scorers"] + post["ranked"], "counts")
        else:
            usual = list(self.results.counts("pts", "classic").summary["mean"].nlargest(8).index)
        return list(dict.fromkeys(self.chosen["counts"] + usual))[:8]

    @property
    def scorers(self) -> list[str]:
        """The two whose nights are predicted. Only one, if the data has only one."""
        return self.ranked[:2]

    @cached_property
    def big_night(self) -> int:
        """The league's historic score for a star scorer; for another, one as far out of reach."""
        # After a game or two, the classic model takes any star for an average player.
        level = self.results.counts("pts", "tuned").summary.at[self.scorers[0], "mean"]
        reach, historic = level + 4.5 * level**0.5, self.results.league.big_nights[-1]
        return historic if 0.9 <= reach / historic <= 1.3 else max(5, 5 * round(reach / 5))

    @cached_property
    def leader(self) -> str:
        """The first case study: classic RAPM's leader, unless the post or the reader names one."""
        if self.chosen["rapm"]:
            return self.chosen["rapm"][0]
        if self.results.is_reference:
            return self.results.find(published("rapm")["leader"]["player"], "rapm")
        return self.results.rapm("classic").table.index[0]

    @cached_property
    def mid_table(self) -> str:
        """The second: of the more-used half, the one nearest the middle by both models."""
        preferred = self.chosen["rapm"][1:]
        if self.results.is_reference:
            preferred += self._find([published("rapm")["mid_table"]["player"]], "rapm")
        table = self.results.rapm("classic").table
        regulars = table[table["possessions"] >= table["possessions"].median()]
        models = [model for model in fits.MODELS if self.results.has(fits.rapm(model))]
        places = [self.results.rapm(model).table["net"].rank(pct=True) for model in models]
        distance = pd.concat(places, axis=1).sub(0.5).abs().max(axis=1)
        by_distance = distance[regulars.index].sort_values(kind="stable")
        return next(each for each in [*preferred, *by_distance.index] if each != self.leader)

    @cached_property
    def lineup_team(self) -> str | None:
        """The line-up chapter's team: by default, the one whose usual five played together most.

        None where the possessions name no teams.
        """
        rapm = self.results.rapm("classic")
        fives = rapm.usual_fives
        if self.team:
            names = {team: self.results.teams("rapm").get(team, team) for team in fives}
            return find_team(self.team, names, self.results.label("rapm"))
        if self.results.is_reference:
            return published("rapm")["lineup"]["team"]
        together = {team: rapm.lineup(five)["possessions_together"] for team, five in fives.items()}
        return max(together, key=together.__getitem__, default=None)

    @property
    def five_is_the_posts(self) -> bool:
        return self.results.is_reference and self.lineup_team == published("rapm")["lineup"]["team"]

    @cached_property
    def five(self) -> list[str]:
        """That team's usual five, or the post's; with no teams, the most-used unit."""
        rapm = self.results.rapm("classic")
        if self.five_is_the_posts:
            return self._find(published("rapm")["lineup"]["players"], "rapm")
        if self.lineup_team:
            return rapm.usual_fives[self.lineup_team]
        busiest = self.results.stored(fits.TOTALS)["units"].nlargest(1, "possessions")
        return list(rapm.players[busiest.iloc[0, :5].astype(int)])

    @cached_property
    def dream_five(self) -> list[str]:
        """The post's line-up that never played, or classic RAPM's top five."""
        if self.results.is_reference:
            return self._find(published("rapm")["dream_lineup"], "rapm")
        return list(self.results.rapm("classic").table.index[:5])

    def _find(self, names: Sequence[str], half: str) -> list[str]:
        return [self.results.find(name, half) for name in names]
