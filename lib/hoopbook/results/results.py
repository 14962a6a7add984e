"""A results folder, opened: what it holds, and the questions that can be put to it."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from hoopbook.data.leagues import League, league_named
from hoopbook.errors import HoopbookError, check_choice
from hoopbook.models.frames import STATS, Bundle
from hoopbook.paths import REFERENCE_RESULTS
from hoopbook.results import careers, fits, lines
from hoopbook.results import players as about_players
from hoopbook.results import teams as about_teams
from hoopbook.results.fits import Fit, Half
from hoopbook.results.names import Directory, Player
from hoopbook.results.store import StoredBundle, read_manifest
from hoopbook.results.teams import Minutes, Players

if TYPE_CHECKING:
    from hoopbook.models.counts.posterior import CountPosterior
    from hoopbook.models.rapm.posterior import RapmPosterior
    from hoopbook.models.teams.ratings import TeamRatings


def open_results(folder: str | Path | None = None) -> "Results":
    """Open stored fits. This needs no data and no compiler.

    Args:
        folder: A results folder, or the `--out` folder that holds one. By default the reference
            edition, which ships with the package.

    Returns:
        The results. Each fit is read when it is first asked for.
    """
    path = Path(folder).expanduser() if folder else REFERENCE_RESULTS
    return Results(path / "results" if (path / "results").is_dir() else path)


class Results:
    """Every fit of one edition. Its two halves, "counts" and "rapm", may be different seasons.

    Ratings are points per 100 possessions, positive defence is good, and intervals are 95%.
    A player is given by id, by name or by part of a name, in any case and with or without accents.

    Args:
        folder: The results folder. `open_results` is the usual way to open one.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.manifest = read_manifest(folder)
        # Cached per instance, so that dropping the results frees their tables.
        self._bundle = cache(lambda name: StoredBundle(self.folder / name))
        self._posterior = cache(lambda kind, *parts: kind(*map(self.stored, parts)))
        self._directory = cache(self._names)
        self._careers = cache(lambda: careers.careers(self))

    def __repr__(self) -> str:
        seasons = ", ".join(f"{half}: {self.label(half)}" for half in self.halves)
        return f"{type(self).__name__}({seasons})"

    def ratings(self, model: str = "tuned") -> pd.DataFrame:
        """Every player's RAPM.

        Args:
            model: "tuned", or "classic" for the post's.

        Returns:
            By player_id, best first: player, team and the columns of `RapmPosterior.table`,
            in points per 100 possessions.
        """
        return about_players.named(self, self.rapm(model).table, Half.RAPM)

    def projection(self) -> pd.DataFrame:
        """Every player's rating next season, from the tuned rating and the ageing curve.

        Returns:
            By player_id, best first: player, team and the columns of `RapmPosterior.projection`,
            in points per 100 possessions.
        """
        if (table := self.rapm().projection) is None:
            raise HoopbookError(
                f"These results for {self.label(Half.RAPM)} have no projection. Playoffs and "
                "pooled seasons have none, and results from an earlier release need `hoopbook fit`."
            )
        return about_players.named(self, table, Half.RAPM)

    def consistency(self, stat: str = "pts", model: str = "tuned") -> pd.DataFrame:
        """Every player's inconsistency.

        Args:
            stat: pts, reb, ast, stl, blk, tov, fta, fga or fg3m.
            model: "tuned", "classic" or "per36".

        Returns:
            By player_id, steadiest first and the unranked last: player, team and the columns of
            `CountPosterior.summary`. Means are counts a game.
        """
        summary = self.counts(stat, model).summary
        return about_players.named(self, summary.sort_values("rank", kind="stable"), Half.COUNTS)

    def player(self, player: Player, model: str = "tuned") -> pd.DataFrame:
        """Everything that is estimated of one player.

        Args:
            player: Who.
            model: "tuned" or "classic".

        Returns:
            A row for each of net, offense and defense (points per 100 possessions), then for each
            stat's mean (a game) and inconsistency. Columns: player, season, estimate, low, high,
            rank, rank_low, rank_high. Ranks are NaN where the data cannot give one.
        """
        return about_players.measures(self, player, model)

    def compare(self, a: Player, b: Player, model: str = "tuned") -> pd.DataFrame:
        """One player against another.

        Args:
            a: The first player.
            b: The second.
            model: "tuned" or "classic".

        Returns:
            A row "net", and one for each stat's inconsistency. Columns: season; a and b, their
            estimates; chance, that A is better or steadier (NaN where the data cannot say); and
            for "net" the difference A - B with its sd, low and high, in points per 100 possessions.
        """
        return about_players.compare(self, a, b, model)

    def lineup(self, players: Sequence[Player], model: str = "tuned") -> pd.DataFrame:
        """Five players' expected margin against five who are rated zero.

        Args:
            players: The five.
            model: "tuned" or "classic".

        Returns:
            One row, with the columns of `RapmPosterior.lineup`, in points per 100 possessions.
        """
        return about_players.lineup(self, players, model)

    def covariance(
        self, players: Sequence[Player] | None = None, model: str = "tuned"
    ) -> pd.DataFrame:
        """The posterior covariance of offence and defence ratings.

        Args:
            players: Whose. By default the whole league's.
            model: "tuned" or "classic".

        Returns:
            A matrix with (player, side) on both axes, in squared points per 100 possessions.
        """
        return about_players.covariance(self, players, model)

    def chance_of_at_least(
        self, player: Player, n: float | Iterable[float], stat: str = "pts", model: str = "tuned"
    ) -> pd.DataFrame:
        """The chance of `n` or more in a future game that the player plays in.

        Args:
            player: Who.
            n: One threshold or several. 24.5 means 25 or more.
            stat: pts, reb, ast, stl, blk, tov, fta, fga or fg3m; or a sum of some of the first
                five, such as "pts+reb+ast".
            model: "tuned", "classic", "poisson" or "per36".

        Returns:
            A row for each threshold: player, stat, at_least and chance (0 to 1).
        """
        at_least = about_players.thresholds(n)
        return lines.chance_of_at_least(self, player, at_least, stat, model)

    def team(self, name: str | None = None, minutes: Minutes | None = None) -> pd.DataFrame:
        """A team's rating, from its current players and their minutes.

        Args:
            name: An abbreviation, or part of a name. By default every team, best first.
            minutes: Minutes a game for some players, of any team. The rest share what is left.

        Returns:
            By team: name; points, its expected margin a game against an average team on a neutral
            court, with sd, low, high and sd_independent (without covariances); net, the same per
            100 possessions; wins, expected over a whole season, with wins_low and wins_high.
        """
        return about_teams.team(self, name, minutes)

    def rotation(self, name: str, minutes: Minutes | None = None) -> pd.DataFrame:
        """The players and minutes behind a team's rating.

        Args:
            name: An abbreviation, or part of a name.
            minutes: As for `team`.

        Returns:
            By player_id, most minutes first: player; net and net_sd (points per 100 possessions);
            minutes (in the team's average game, absences included); points (added in that time).
        """
        return about_teams.rotation(self, name, minutes)

    def trade(
        self,
        a: str,
        b: str,
        a_sends: Players = (),
        b_sends: Players = (),
        minutes: Minutes | None = None,
    ) -> pd.DataFrame:
        """What each of two teams gains by moving players or minutes.

        Args:
            a: One team.
            b: The other.
            a_sends: Players who move from `a` to `b`, bringing their minutes with them.
            b_sends: Players who move from `b` to `a`.
            minutes: Minutes a game afterwards, for any players of the two teams.

        Returns:
            A row a team: name; before and after, its rating in points a game; points, the gain,
            with sd, low, high and chance_better; wins_before and wins_after; wins, the gain over a
            whole season, with wins_low and wins_high.
        """
        return about_teams.trade(self, a, b, a_sends, b_sends, minutes)

    def game(
        self,
        home: str,
        away: str,
        home_players: Players | None = None,
        away_players: Players | None = None,
        neutral: bool = False,
    ) -> pd.DataFrame:
        """The forecast of one game.

        Args:
            home: The home team.
            away: The visitors.
            home_players: Who plays, five or more from any team. By default its ten regulars.
            away_players: The same for the visitors.
            neutral: Give neither side the home court.

        Returns:
            One row: home, away; margin, the home side's in points; sd, low and high, of the final
            margin; rating_sd, the part of sd that is doubt about players; chance, of a home win.
        """
        return about_teams.game(self, home, away, home_players, away_players, neutral)

    def team_ratings(self) -> "TeamRatings":
        """The model behind `team`, `trade` and `game`, which takes players and teams by id."""
        return about_teams.team_ratings(self)

    def chance_of_line(
        self, player: Player, line: str | None = None, **at_least: float
    ) -> pd.DataFrame:
        """The chance of a whole stat line in a future game that the player plays in.

        Args:
            player: Who.
            line: "double-double" or "triple-double", in any stats.
            **at_least: Or the least of each of pts, reb, ast, stl and blk. 9.5 means 10 or more.

        Returns:
            One row: player, line, chance (0 to 1), and chance_independent, which is what it would
            be if the stats did not move together.
        """
        return lines.chance_of_line(self, player, line, at_least)

    def history(self, player: Player) -> pd.DataFrame:
        """A player's rating in each of `seasons`, and how it changed.

        Args:
            player: Who.

        Returns:
            A row a season, oldest first: season, player, team; net, net_sd, net_low, net_high,
            offense and defense (points per 100 possessions); possessions; change, in true rating
            since the season before, with change_sd, change_low, change_high and chance_improved.
            It is smaller than the difference of the two nets, part of which is only better
            knowledge of the player, and NaN after a season not played. The same five columns
            with `career_` in front count from since, the first season of that unbroken run.
        """
        return careers.history(self._careers(), player)

    def counts(self, stat: str = "pts", model: str = "tuned") -> "CountPosterior":
        """The posterior behind the answers about one stat.

        Args:
            stat: pts, reb, ast, stl, blk, tov, fta, fga or fg3m.
            model: "tuned", "classic", "poisson" or "per36".

        Returns:
            The posterior, which takes players by id.
        """
        from hoopbook.models.counts.posterior import CountPosterior

        check_choice(stat, STATS, "stat")
        check_choice(model, fits.COUNT_MODELS, "count model")
        return self._posterior(CountPosterior, fits.counts(stat, model))

    def rapm(self, model: str = "tuned") -> "RapmPosterior":
        """The joint posterior behind the answers about ratings.

        Args:
            model: "tuned" or "classic".

        Returns:
            The posterior, which takes players by id.
        """
        from hoopbook.models.rapm.posterior import RapmPosterior

        check_choice(model, fits.MODELS, "RAPM model")
        return self._posterior(RapmPosterior, fits.rapm(model), fits.TOTALS)

    @cached_property
    def seasons(self) -> dict[str, "Results"]:
        """Each season's own results by label, oldest first. With no archive, these results."""
        archived = (Results(self.folder / name) for name in self.manifest.get("archive", []))
        seasons = {each.title: each for each in archived if each._kind == self._kind}
        # Halves of different seasons stand aside only if the archive has both.
        labels = set(map(self.label, self.halves))
        if len(labels) == 1 or not labels <= seasons.keys() or not seasons:
            seasons[self.title] = self
        return dict(sorted(seasons.items(), key=lambda item: item[1]._last_date))

    @property
    def title(self) -> str:
        """The season, or the two where the halves differ."""
        return " and ".join(dict.fromkeys(map(self.label, self.halves)))

    @property
    def halves(self) -> list[str]:
        """Those of "counts" and "rapm" that were fitted."""
        return list(self.manifest["halves"])

    @property
    def league(self) -> League:
        """The league's name, game length, thresholds and pronouns."""
        return league_named(max((key for key in self._kind if key), default=None))

    @property
    def is_reference(self) -> bool:
        """Whether the halves are the seasons of the two posts."""
        return self.manifest["reference"]

    @property
    def simulated(self) -> bool:
        """Whether either half is of a simulated league."""
        return any(self.about(half).get("simulated") for half in self.halves)

    def label(self, half: str) -> str:
        """The season of `half`, "counts" or "rapm", as pages name it."""
        return self._half(half)["label"]

    def about(self, half: str) -> dict[str, Any]:
        """Where the data of `half` came from: see `Season.about`."""
        return self._half(half)["about"]

    def teams(self, half: str) -> dict[str, str]:
        """The full names of the teams of `half`, by abbreviation."""
        return self._half(half)["teams"]

    def roster(self, half: str) -> pd.DataFrame:
        """The players of `half`, by player_id: player, team, games, minutes (in all), starts."""
        return self.stored(fits.roster(half))["players"]

    def truth(self, half: str) -> pd.DataFrame | None:
        """The true values of the players of `half` in a simulated league; None in a real one."""
        return self.stored(fits.roster(half)).get("truth")

    def find(self, player: Player, half: str | None = None) -> str:
        """The id of `player`, in one `half` or in either."""
        return self._directory(half).find(player)

    def fitted(self, player_id: str, half: str) -> bool:
        """Whether the models of `half` include the player with this id."""
        if half == Half.RAPM:
            return self.has(fits.rapm("classic")) and player_id in self.rapm("classic").players
        return (
            self.has(fits.counts("pts", "classic"))
            and player_id in self.counts("pts", "classic").summary.index
        )

    def count_fits(self) -> list[tuple[str, str]]:
        """The (stat, model) of every count posterior here."""
        return [(s, m) for s in STATS for m in fits.COUNT_MODELS if self.has(fits.counts(s, m))]

    def has(self, fit: Fit) -> bool:
        """Whether `fit`, from `hoopbook.report.fits`, is here."""
        return self.why_missing(fit) is None

    def why_missing(self, fit: Fit) -> str | None:
        """A sentence on why `fit` is not here, or None if it is."""
        if (record := self.manifest["fits"].get(str(fit))) is not None:
            return record.get("missing")
        for half, needs in fits.NEEDS.items():
            if half not in self.halves and str(fit).startswith(half):
                return f"This edition was fitted without {needs}."
        return (
            f"This edition has no fit called {fit}. If it was fitted in part, or by an earlier "
            "release, a whole `hoopbook fit` may add it."
        )

    def stored(self, fit: Fit) -> Bundle:
        """The tables and values that `fit` stored, by name."""
        if reason := self.why_missing(fit):
            raise HoopbookError(reason)
        return self._bundle(str(fit))

    @property
    def _kind(self) -> set[str | None]:
        """Seasons make a career only within one league."""
        return {self.about(half).get("league") for half in self.halves}

    @property
    def _last_date(self) -> str:
        return max((self.about(half)["last_date"] or "" for half in self.halves), default="")

    def _half(self, half: str) -> dict[str, Any]:
        check_choice(half, list(Half), "half")
        if half not in self.halves:
            raise HoopbookError(self.why_missing(fits.roster(half)))
        return self.manifest["halves"][half]

    def _names(self, half: str | None) -> Directory:
        halves = [half] if half else self.halves
        names = {key: name for each in halves for key, name in self.roster(each)["player"].items()}
        return Directory(names, "player", " or ".join(dict.fromkeys(map(self.label, halves))))
