"""The checks that a fit must pass to be published."""

from dataclasses import dataclass

import numpy as np

GOOD_RHAT, WORST_RHAT, GOOD_ESS, GOOD_SHARE = 1.01, 1.05, 400, 0.99
PLAYER_PARAMETERS = ("mu", "phi", "level", "z")

Draws = dict[str, np.ndarray]


@dataclass(frozen=True)
class Convergence:
    """Each scalar's rank-normalised R-hat and bulk ESS, and whether it is a hyperparameter."""

    rhat: np.ndarray
    ess: np.ndarray
    is_hyper: np.ndarray
    divergences: int

    @property
    def faults(self) -> list[str]:
        """Why the fit may not be published."""
        good = (self.rhat <= GOOD_RHAT) & (self.ess >= GOOD_ESS)
        players = good[~self.is_hyper]
        short = f"R-hat above {GOOD_RHAT} or bulk ESS below {GOOD_ESS}"
        checks = {
            f"{self.divergences} divergent transitions": self.divergences == 0,
            f"an R-hat of {self.rhat.max():.3f}": self.rhat.max() <= WORST_RHAT,
            f"a hyperparameter with {short}": good[self.is_hyper].all(),
            f"{(~players).sum()} player parameters with {short}": players.mean() >= GOOD_SHARE,
        }
        return [fault for fault, passed in checks.items() if not passed]

    @property
    def lacks_only_draws(self) -> bool:
        """Whether it fails, but with no sign of a chain that is stuck or cannot explore."""
        return bool(self.faults and not self.divergences and self.rhat.max() <= WORST_RHAT)

    @property
    def shortfall(self) -> float:
        """How many times the draws would give the slowest hyperparameter twice the ESS asked."""
        return 2 * GOOD_ESS / self.ess[self.is_hyper].min(initial=2 * GOOD_ESS)


def diagnose(draws: Draws, divergences: int) -> Convergence:
    """Check draws that are each (chain, draw, ...)."""
    # It takes a second to import, which a process that only plans fits is spared.
    from arviz_stats.base import array_stats

    columns = {name: np.atleast_3d(each) for name, each in draws.items() if each.size}
    columns = {name: each.reshape(*each.shape[:2], -1) for name, each in columns.items()}
    by_parameter = np.concatenate([each.transpose(2, 0, 1) for each in columns.values()])
    is_hyper = [[name not in PLAYER_PARAMETERS] * each.shape[2] for name, each in columns.items()]
    # A parameter that never moves has an R-hat of NaN, which fails the gate.
    with np.errstate(invalid="ignore"):
        rhat, ess = array_stats.rhat(by_parameter), array_stats.ess(by_parameter)
    return Convergence(rhat, ess, np.concatenate(is_hyper), divergences)
