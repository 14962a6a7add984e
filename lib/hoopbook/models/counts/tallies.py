"""What the likelihoods need from the games: histograms, and long sums made short."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from hoopbook.errors import HoopbookError, NotEnoughData
from hoopbook.models.frames import STATS

FEWEST_TO_POOL = 8
FEWEST_GAMES_FOR_SPREAD = 6
COUNTED_IN_TWOS = ("pts", "fta")
LARGEST_COUNT = 500
TERMS_PER_PLAYER = 6
NO_GAMMA_TERMS: dict[str, Any] = {"C": 0, "owner": [], "term": [], "weight": []}


def histogram(games: pd.DataFrame, stat: str, players: pd.Index, top: int) -> np.ndarray:
    """Games in which each player had each count. The last column is `top` or more."""
    cell = players.get_indexer(games["player_id"]) * (top + 1) + games[stat].clip(upper=top)
    return np.bincount(cell.astype(int), minlength=len(players) * (top + 1)).reshape(-1, top + 1)


@dataclass(frozen=True)
class Tally:
    """One stat's games, summed by player. Arrays follow the order of `players`."""

    rows: pd.DataFrame
    stat: str
    previous: pd.DataFrame | None = None

    @cached_property
    def players(self) -> pd.Index:
        return pd.Index(self.rows["player_id"].unique(), name="player_id").sort_values()

    @cached_property
    def values(self) -> np.ndarray:
        """The counts that forecasts cover: far beyond the largest seen, above all if few were."""
        largest = self.rows[self.stat].max()
        return np.arange(int(1.5 * largest) + 16 if self.pool else 2 * largest + 60)

    @cached_property
    def owner(self) -> np.ndarray:
        """Each row's player, as his position in `players`."""
        return self.players.get_indexer(self.rows["player_id"])

    @property
    def stan_data(self) -> dict[str, Any]:
        """The games, as every plain program takes them."""
        y = self.rows[self.stat].to_numpy()
        return {"N": len(y), "P": len(self.players), "player": self.owner + 1, "y": y}

    @cached_property
    def histogram(self) -> np.ndarray:
        return histogram(self.rows, self.stat, self.players, self.values[-1])

    @cached_property
    def games(self) -> np.ndarray:
        return self.histogram.sum(axis=1)

    @cached_property
    def total(self) -> np.ndarray:
        return self.histogram @ self.values

    @cached_property
    def scatter(self) -> np.ndarray:
        """The sum of squared distances from his own average."""
        return self.histogram @ self.values**2 - self.total**2 / self.games

    @cached_property
    def dispersion(self) -> float:
        """The league's variance over mean, with a few imagined games to steady a tiny file."""
        poisson_scatter = (self.games - 1) @ (self.total / self.games)
        usual = 3 if self.stat in COUNTED_IN_TWOS else 1.3
        return float((self.scatter.sum() + 10 * usual) / (poisson_scatter + 10))

    @cached_property
    def surplus_scatter(self) -> np.ndarray:
        """His scatter beyond the league's dispersion, in units of about one game's variance."""
        typical = (self.games - 1) * self.total / self.games * self.dispersion
        variance = self.dispersion * ((self.total + 0.5) / self.games + self.dispersion / 2)
        return (self.scatter - typical) / variance

    @property
    def pool(self) -> bool:
        return len(self.players) >= FEWEST_TO_POOL

    @property
    def has_few_games(self) -> bool:
        """Whether these are a league's first days: many players, with a game or a few each."""
        return self.pool and not self.shows_dispersion

    @property
    def shows_dispersion(self) -> bool:
        """Whether there are enough players, and games each, to see how their dispersions differ."""
        return self.pool and bool(np.median(self.games) >= FEWEST_GAMES_FOR_SPREAD)


def tally_of(games: pd.DataFrame, stat: str, previous: pd.DataFrame | None = None) -> Tally:
    """The rows of `games` that record `stat`, which must be counts."""
    counts = games[stat].dropna() if stat in games else pd.Series()
    if counts.empty or (len(counts) > 1 and not counts.any()):
        raise NotEnoughData(f"These games record no {STATS.get(stat, stat)}.")
    numbers = pd.to_numeric(counts, errors="coerce").astype(float)
    if not (wrong := counts[~numbers.between(0, LARGEST_COUNT) | (numbers % 1 != 0)]).empty:
        raise HoopbookError(
            f"{stat} must be a whole number from 0 to {LARGEST_COUNT}, "
            f"but row {wrong.index[0]} has {wrong.iloc[0]}."
        )
    rows = games.dropna(subset=stat).assign(**{stat: numbers.to_numpy(int)})
    return Tally(rows if "minutes" in rows else rows.assign(minutes=np.nan), stat, previous)


def gauss_rule(points: np.ndarray, weights: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """At most `size` points and weights with the same weighted sum of any smooth function.

    This is Gaussian quadrature (Golub and Welsch), exact for polynomials of degree below
    2 * size. The points must be distinct and in order.
    """
    if len(points) <= size:
        return points, weights
    unit = np.interp(points, points[[0, -1]], [-1, 1])
    polynomials = np.polynomial.chebyshev.chebvander(unit, size - 1)
    basis, _ = np.linalg.qr(np.sqrt(weights)[:, None] * polynomials)
    nodes, vectors = np.linalg.eigh(basis.T @ (points[:, None] * basis))
    return nodes, weights.sum() * vectors[0] ** 2


def gamma_terms(tally: Tally, exposure: np.ndarray) -> dict[str, Any]:
    """The negative binomial's lgamma terms, as the fast programs take them.

    Over a player's games, lgamma(y + shape * exposure) - lgamma(shape * exposure) sums, up to a
    constant, to that of weight * log(shape + term), with a term k / exposure for each k < y.
    """
    counts = tally.rows[tally.stat].to_numpy(int)
    k = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
    terms = pd.Series(k / np.repeat(exposure, counts)).groupby(np.repeat(tally.owner, counts))
    cells = [np.empty((3, 0))]
    for player, own in terms:
        values, times = np.unique(own.to_numpy(), return_counts=True)
        # The first term is 0, which has no logarithm.
        nodes, shares = gauss_rule(np.log(values[1:]), times[1:], TERMS_PER_PLAYER)
        cells.append(
            np.array([[player + 1] * (len(nodes) + 1), [0, *np.exp(nodes)], [times[0], *shares]])
        )
    owner, term, weight = np.hstack(cells)
    return {"C": len(term), "owner": owner.astype(int), "term": term, "weight": weight}
