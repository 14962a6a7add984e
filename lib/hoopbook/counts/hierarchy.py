"""The prior that stan/pooled.stan and stan/tuned.stan share.

A player's level (log mean) is pooled with others in his role. His dispersion is pooled around a
quadratic trend in the level.
"""

from typing import NamedTuple

import numpy as np

from hoopbook.counts.fit import thin
from hoopbook.counts.sampling import Guess, Sample
from hoopbook.counts.tallies import Tally


class RoughLevels(NamedTuple):
    """Moment estimates of the players' levels, shrunk toward what their roles imply."""

    level: np.ndarray
    scale: np.ndarray
    centre: float
    beta: np.ndarray
    sigma: float


def rough_levels(tally: Tally, exposure: np.ndarray) -> RoughLevels:
    raw = np.log((tally.total + 0.5) / exposure)
    noise = tally.dispersion / (tally.total + 0.5)
    centre = float(np.average(raw, weights=tally.games))
    root = 1 / np.sqrt(noise + 0.1)
    beta = np.linalg.lstsq(tally.role * root[:, None], (raw - centre) * root)[0]
    expected = tally.role @ beta + centre
    spread = max(np.average((raw - expected) ** 2 - noise, weights=root**4), 0.01)
    spread = spread if tally.pool else 4
    level = expected + (raw - expected) * spread / (spread + noise)
    scale = 1 / np.sqrt(1 / spread + exposure * np.exp(level) / tally.dispersion)
    return RoughLevels(level, scale, centre, beta, np.sqrt(spread))


def hierarchy_data(tally: Tally, rough: RoughLevels) -> dict:
    players, columns = tally.role.shape
    return {
        "P": players,
        "pool": int(tally.pool),
        "J": columns,
        "role": tally.role,
        "centre": rough.centre,
    }


def hierarchy_guesses(
    tally: Tally, rough: RoughLevels, typical: float, information: np.ndarray, prior_sd: float
) -> tuple[dict[str, Guess], dict[str, Guess]]:
    """Guesses for the hyperparameters and the players.

    `typical` is the league's log dispersion, `information` the precision with which a player's
    own games measure his, and `prior_sd` the scale of the prior on tau.
    """
    players, tau = len(tally.players), prior_sd / 2
    powers = np.vander(rough.level - rough.centre, 3, increasing=True)
    trend_scale = 1.5 / np.sqrt(information @ powers**2 + [1, 4, 16] / np.square(2 * prior_sd))
    tau_scale = 2 / np.sqrt(information.sum() * tau**2 + 6) if tally.pool else 1
    hyper = {
        "beta": Guess(rough.beta, 1.2 * rough.sigma / np.sqrt(players)),
        "sigma": Guess(rough.sigma, 1 / np.sqrt(players) if tally.pool else 1, positive=True),
        "trend": Guess([typical, 0, 0], trend_scale),
        "tau": Guess(tau, tau_scale, positive=True),
    }
    z = Guess(np.zeros(players), 1 / np.sqrt(1 + information * tau**2))
    return hyper, {"level": Guess(rough.level, rough.scale), "z": z}


def dispersion_draws(
    tally: Tally, sample: Sample, prior_sd: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(draw, player) levels, log dispersions, and log dispersions typical of those levels."""

    level, trend = thin(sample.players["level"]), thin(sample.hyper["trend"])
    x = level - sample.problem.data["centre"]
    typical = trend[:, [0]] + x * (trend[:, [1]] + trend[:, [2]] * x)
    tau = thin(sample.hyper["tau"]) if tally.pool else prior_sd
    return level, typical + tau * thin(sample.players["z"]), typical
