"""The post's two models: stan/poisson.stan and stan/classic.stan."""

import numpy as np

from hoopbook.counts.fit import Fit, negative_binomial_pmf, thin
from hoopbook.counts.sampling import Guess, Problem, Sample
from hoopbook.counts.tallies import Tally, gamma_terms


def poisson_problem(tally: Tally) -> Problem:
    mean = (tally.total + 0.5) / tally.games
    mu = Guess(mean, 1 / np.sqrt(tally.total + 0.5), positive=True)
    return Problem("poisson", _totals(tally), _league(tally, mean), {"mu": mu})


def poisson_fit(tally: Tally, sample: Sample) -> Fit:
    mu = thin(sample.players["mu"])
    no_excess = np.full_like(mu, 1e-12)
    return Fit(tally, sample, mu, mu, None, negative_binomial_pmf(mu, no_excess, len(tally.values)))


def classic_problem(tally: Tally) -> Problem:
    player, k, above = gamma_terms(tally, np.ones(len(tally.rows)))
    data = _totals(tally) | {"C": len(k), "player": player, "k": k, "above": above}
    mean = (tally.total + 0.5) / tally.games
    phi, phi_scale = _rough_precision(tally, mean)
    mu_scale = np.sqrt((1 / mean + 1 / phi) / tally.games).clip(max=1)
    players = {"mu": Guess(mean, mu_scale, True), "phi": Guess(phi, phi_scale, True)}
    return Problem("classic", data, _league(tally, mean), players)


def classic_fit(tally: Tally, sample: Sample) -> Fit:
    mu, phi = thin(sample.players["mu"]), thin(sample.players["phi"])
    pmf = negative_binomial_pmf(mu, mu / phi, len(tally.values))
    inconsistency = mu**2 / phi
    return Fit(tally, sample, mu, mu + inconsistency, inconsistency, pmf, {"phi": phi.mean(axis=0)})


def _totals(tally: Tally) -> dict:
    return {
        "P": len(tally.players),
        "games": tally.games,
        "total": tally.total,
        "pool": int(tally.pool),
    }


def _league(tally: Tally, mean: np.ndarray) -> dict[str, Guess]:
    if not tally.pool:
        return {"theta": Guess(15, 1, positive=True), "sigma": Guess(5, 1.5, positive=True)}
    spread, root = mean.std() + 0.1, np.sqrt(len(mean))
    return {
        "theta": Guess(mean.mean(), spread / mean.mean() / root, positive=True),
        "sigma": Guess(spread, 0.75 / root, positive=True),
    }


def _rough_precision(tally: Tally, mean: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each phi and the s.d. of its logarithm, from a grid with the mean held at his average."""
    log_phi = np.linspace(-4, 4, 81)
    phi, games, total = np.exp(log_phi), tally.games[:, None], tally.total[:, None]
    above = games - tally.histogram.cumsum(axis=1)
    log_density = (
        above @ np.log(phi + tally.values[:, None])
        + (games * phi + 2) * log_phi
        - (total + games * phi) * np.log(mean[:, None] + phi)
        - 2 * phi
    )
    weight = np.exp(log_density - log_density.max(axis=1, keepdims=True))
    weight /= weight.sum(axis=1, keepdims=True)
    centre = weight @ log_phi
    return np.exp(centre), np.sqrt(weight @ log_phi**2 - centre**2).clip(0.02)
