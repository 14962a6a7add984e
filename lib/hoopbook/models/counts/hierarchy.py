"""The prior that stan/pooled.stan, stan/per36.stan and stan/tuned.stan share.

A player's level (log mean) is pooled with those of players who get similar minutes. His dispersion
is pooled with those of players who have a similar volume. Both pool less for a player seldom seen.
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from hoopbook.models.counts.convergence import Draws
from hoopbook.models.counts.sampling import (
    ATTEMPTS,
    FEW_GAMES_ATTEMPTS,
    RARE_COUNT_ATTEMPTS,
    Init,
    Problem,
    Sample,
)
from hoopbook.models.counts.tallies import Tally

PLAYERS_PER_TERM = 25
FEWEST_FOR_A_TREND = 5
# A stat is rare if the median player has had fewer than this in all.
RARE_TOTAL = 5
# So wide a spread of levels that each player is left to his own games.
UNPOOLED_SIGMA = 1.5


class RoughLevels(NamedTuple):
    """Moment estimates of the levels, moved toward `role @ beta` by the share `shrinkage`."""

    level: np.ndarray
    shrinkage: np.ndarray
    role: np.ndarray
    beta: np.ndarray
    sigma: float
    exposure: np.ndarray


class RoughDispersion(NamedTuple):
    """The league's log dispersion, and each player's log likelihood there: slope and curvature."""

    league: float
    slope: np.ndarray
    information: np.ndarray


def small_file_priors(tally: Tally, tau: float) -> dict[str, float]:
    """Defaults that pin down the spreads that these games are too few to teach."""
    pinned: dict[str, float] = {}
    if not tally.shows_dispersion:
        # Where everyone has few games, having few says little about a player.
        pinned |= {"tau_mean": tau, "tau_sd": tau / 10, "tau_games": 3, "sigma_games": 1}
    if not tally.pool:
        pinned |= {"sigma_log_mean": np.log(UNPOOLED_SIGMA), "sigma_log_sd": 0.05, "sigma_games": 0}
        # Centred a little above their average, so that one scoreless game leaves room to score.
        centre = np.log(tally.total.sum() / tally.games.sum() + tally.dispersion)
        pinned |= {"beta_mean": centre, "beta_sd": 0.5}
    return pinned


def rough_levels(tally: Tally, exposure: np.ndarray) -> RoughLevels:
    """Each player's level without Stan, given his total `exposure`."""
    minutes = tally.rows.groupby("player_id")["minutes"].mean().reindex(tally.players)
    log_minutes = np.log(minutes.fillna(minutes.median()).fillna(0).to_numpy() + 2)
    raw, noise = np.log((tally.total + 0.5) / exposure), tally.dispersion / (tally.total + 0.5)
    weight = 1 / (noise + 0.1)
    role = _polynomial(log_minutes, weight, terms=3)
    beta = np.average(role * raw[:, None], axis=0, weights=weight)
    surprise = raw - role @ beta
    variance = max(np.average(surprise**2 - noise, weights=weight**2), 0.025)
    variance = variance if tally.pool else UNPOOLED_SIGMA**2
    level = raw - surprise * noise / (variance + noise)
    shrinkage = 1 / (1 + variance * exposure * np.exp(level) / tally.dispersion)
    return RoughLevels(level, shrinkage, role, beta, np.sqrt(variance), exposure)


def hierarchical_problem(
    tally: Tally,
    priors: dict[str, float],
    rough: RoughLevels,
    dispersion: RoughDispersion,
    lump: Init,
    likelihood: dict[str, Any],
) -> Problem:
    """The data and inits that the three models have in common, with their `likelihood`'s sums."""
    # With only a count or two each, a player's volume is mostly the very noise to be measured.
    has_trend = tally.shows_dispersion and np.median(tally.total) >= FEWEST_FOR_A_TREND
    volume = _polynomial(rough.level, dispersion.information + 1, terms=4 if has_trend else 1)
    level_spread = _spread(tally.games, priors["sigma_games"])
    rough = _settled(tally, rough, level_spread, priors)
    expected = rough.exposure * np.exp(rough.level)
    # Games of 0 or 1 say nothing of dispersion.
    information = (dispersion.information * -np.expm1(-1.5 * expected / tally.games)).clip(1e-6)
    data: dict[str, Any] = {"games": tally.games, "role": rough.role, "volume": volume}
    data |= {"R": rough.role.shape[1], "V": volume.shape[1]}
    fast = likelihood | {
        "exposure": rough.exposure,
        "total": tally.total,
        "own_level": rough.level + tally.total / expected - 1,
        "level_precision": expected,
        "own_dispersion": dispersion.league + dispersion.slope / information,
        "dispersion_precision": information * tally.shows_dispersion,
    }
    evidence, sigma = 1 - rough.shrinkage, rough.sigma * level_spread
    beta_precision = evidence / sigma**2 @ rough.role**2 + 2 / priors["beta_sd"] ** 2
    sigma_precision = 2 * evidence @ evidence + 1 / priors["sigma_log_sd"] ** 2
    trend, tau, z = _dispersion_inits(tally, priors, volume, dispersion.league, information)
    inits = {
        "beta": Init(rough.beta, 1.3 / np.sqrt(beta_precision)),
        "sigma": Init(rough.sigma, 1.2 / np.sqrt(sigma_precision), positive=True),
        "trend": trend,
        "tau": tau,
        "lump": lump,
        "level_raw": Init(np.zeros(len(expected)), 1),
        "z_raw": z,
    }
    attempts = ATTEMPTS
    if tally.has_few_games:
        is_rare = np.median(tally.total) < RARE_TOTAL
        attempts = RARE_COUNT_ATTEMPTS if is_rare else FEW_GAMES_ATTEMPTS
    to_plain = partial(_to_plain, priors | data | fast)
    return Problem(priors, tally.stan_data | data, fast, inits, to_plain, attempts)


def player_draws(
    problem: Problem, sample: Sample, keep: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(draw, player) levels, log dispersions typical of their volumes, and gaps from those."""
    level, trend, tau, z = (sample.thinned(name, keep) for name in ("level", "trend", "tau", "z"))
    typical = trend @ problem.data["volume"].T
    spread = _spread(problem.data["games"], problem.priors["tau_games"])
    return level, typical, tau * spread * z


def _spread(games: np.ndarray, doubling_games: float) -> np.ndarray:
    return np.sqrt(1 + doubling_games / games)


def _to_plain(data: dict[str, Any], fast: Draws) -> Draws:
    """Undo the standardising in stan/fast/hierarchy.stan, given all its `data`."""
    sigma, tau = (np.expand_dims(fast[name], -1) for name in ("sigma", "tau"))
    league = fast["trend"][..., :1]
    dispersion = np.exp(2 * league) if data["Q"] else 1 + np.exp(league)
    centre = fast["beta"] @ data["role"].T
    scale = sigma * _spread(data["games"], data["sigma_games"])
    level_z = _z_score(
        fast["level_raw"], scale, data["own_level"] - centre, data["level_precision"] / dispersion
    )
    z = _z_score(
        fast["z_raw"],
        tau * _spread(data["games"], data["tau_games"]),
        data["own_dispersion"] - fast["trend"] @ data["volume"].T,
        data["dispersion_precision"],
    )
    hyper = {name: fast[name] for name in ("beta", "sigma", "trend", "tau", "lump")}
    return hyper | {
        "tau": np.abs(fast["tau"]),
        "level": centre + scale * level_z,
        "z": np.sign(tau) * z,
    }


def _z_score(
    raw: np.ndarray, scale: np.ndarray, observed: np.ndarray, precision: np.ndarray
) -> np.ndarray:
    """The z ~ normal(0, 1) at `raw` s.d. from its posterior mean, with scale * z `observed`."""
    total = 1 + scale**2 * precision
    return scale * precision * observed / total + raw / np.sqrt(total)


def _dispersion_inits(
    tally: Tally, priors: dict[str, float], volume: np.ndarray, league: float, own: np.ndarray
) -> tuple[Init, Init, Init]:
    """For trend, tau and z. A player's games measure his log dispersion with precision `own`."""
    spread = _spread(tally.games, priors["tau_games"])
    tau = priors["tau_mean"] + priors["tau_sd"] * max(1 - 1 / tally.dispersion, 0.15) * 0.7
    ratio = own * (tau * spread) ** 2
    rescaled = ratio * tally.shows_dispersion
    # Discounted, since a player's level takes up much of what a few games have to say.
    trend_precision = own / (3 + rescaled) @ volume**2 + 1 / priors["trend_sd"] ** 2
    weight = rescaled / tau**2 / (1 + rescaled)
    # The second term takes over where tau may be zero.
    tau_precision = tau**2 * weight @ weight + np.linalg.norm(weight) / 2
    return (
        Init(league * np.eye(volume.shape[1])[0], 1.3 / np.sqrt(trend_precision)),
        Init(tau, 1 / np.sqrt(tau_precision + 1 / priors["tau_sd"] ** 2), folded=True),
        Init(np.zeros(len(own)), np.sqrt((1 + rescaled) / (1 + ratio))),
    )


def _settled(
    tally: Tally, rough: RoughLevels, spread: np.ndarray, priors: dict[str, float]
) -> RoughLevels:
    """Closer to the posterior, by penalised quasi-likelihood: moments mislead on rare counts."""
    level, role, log_sigma = rough.level, rough.role, np.log(max(rough.sigma, 0.3))
    for _ in range(20):
        expected, variance = rough.exposure * np.exp(level), (np.exp(log_sigma) * spread) ** 2
        working = level + tally.total / expected - 1
        weight = 1 / (variance + tally.dispersion / expected)
        precision = role.T * weight @ role + np.eye(role.shape[1]) / priors["beta_sd"] ** 2
        pull = role.T * weight @ working + priors["beta_mean"] / priors["beta_sd"] ** 2
        beta = np.linalg.solve(precision, pull)
        evidence, surprise = variance * weight, working - role @ beta
        level = role @ beta + evidence * surprise
        # A Newton step in log sigma.
        slope = evidence @ (weight * surprise**2 - 1)
        slope -= (log_sigma - priors["sigma_log_mean"]) / priors["sigma_log_sd"] ** 2
        step = slope / (2 * evidence @ evidence + 1 / priors["sigma_log_sd"] ** 2)
        log_sigma += step.clip(-1, 1) / 2
    return rough._replace(level=level, shrinkage=1 - evidence, beta=beta, sigma=np.exp(log_sigma))


def _polynomial(x: np.ndarray, weight: np.ndarray, terms: int) -> np.ndarray:
    """Orthonormal polynomials in x, the first constant, and no more than the players can bear.

    They are flat below the lowest 2% of the weight, where there is too little to learn from.
    """
    x = x.clip(*np.quantile(x, [0.02, 1], weights=weight, method="inverted_cdf"))
    terms = min(terms, 1 + len(x) // PLAYERS_PER_TERM, len(np.unique(x)))
    root = np.sqrt(weight / weight.sum())[:, None]
    basis, triangle = np.linalg.qr(root * np.vander(x, terms, increasing=True))
    return basis * np.sign(np.diag(triangle)) / root
