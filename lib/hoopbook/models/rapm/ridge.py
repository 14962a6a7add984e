"""Classic RAPM at many values of lambda at once, and the choice among them.

The search makes its large products with SciPy's BLAS, which also factors the final fit. NumPy
brings a second one, and the idle threads of each would spin on the cores that the other needs.
"""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.linalg import blas, eigh, orth
from scipy.sparse.linalg import LinearOperator

from hoopbook.errors import NotEnoughData
from hoopbook.models.rapm.gaussian import checked_penalty, conjugate_gradients
from hoopbook.models.rapm.stints import INTERCEPT, Stints
from hoopbook.models.rapm.table import with_intervals

LAMBDAS = 5000 * 2 ** (np.arange(-16, 17) / 4)
FOLDS = 5
SOLVED_LAMBDAS = np.geomspace(LAMBDAS[0], LAMBDAS[-1], 7)


def centre(gram: np.ndarray, moment: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The players' part of X'WX and X'Wy, once a free intercept has been solved for."""
    played = gram[INTERCEPT, :INTERCEPT]
    share = played / gram[INTERCEPT, INTERCEPT]
    centred = np.outer(played, -share)
    centred += gram[:INTERCEPT, :INTERCEPT]
    return centred, moment[:INTERCEPT] - share * moment[INTERCEPT]


class RidgePath:
    """Classic RAPM at any lambda, from one eigendecomposition of the stored totals."""

    def __init__(
        self, players: pd.Index, gram: np.ndarray, moment: np.ndarray, mean: np.ndarray, s2: float
    ) -> None:
        centred, target = centre(gram, moment - gram @ mean)
        self._prior_mean = mean[:INTERCEPT]
        values, vectors = eigh(centred, driver="evd")
        self.players, self.s2 = players, s2
        self.eigenvalues = values.clip(min=0)
        self._rotated = vectors.T @ target
        self._vectors = vectors

    def at(self, lam: float) -> pd.DataFrame:
        """offense, defense, net, net_sd, net_low and net_high by player_id, with s2 held fixed."""
        shrink = 1 / (self.eigenvalues + checked_penalty(lam))
        offense, defense = np.split(self._prior_mean + self._vectors @ (shrink * self._rotated), 2)
        sd = np.sqrt(self.s2 * np.add(*np.split(self._vectors, 2)) ** 2 @ shrink)
        columns = {"offense": offense, "defense": defense, "net": offense + defense, "net_sd": sd}
        return with_intervals(pd.DataFrame(columns, self.players))

    def effective_parameters(self, lam: float) -> float:
        """How many ratings' worth of freedom the penalty leaves."""
        return float(np.sum(self.eigenvalues / (self.eigenvalues + checked_penalty(lam))))


def _solve_roughly(centred: np.ndarray, target: np.ndarray, lam: float) -> np.ndarray:
    # A symmetric product reads half of the matrix, and adds lambda without a copy of it.
    def shifted(vector: np.ndarray) -> np.ndarray:
        return blas.dsymv(1, centred.T, vector, beta=lam, y=vector)

    jacobi = sparse.diags_array(1 / (centred.diagonal() + lam))
    matrix = LinearOperator(centred.shape, shifted, dtype=float)
    return conjugate_gradients(matrix, target, jacobi, rtol=1e-5)


def ridge_means(gram: np.ndarray, moment: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    """Coefficients, one column for each lambda.

    The solutions change smoothly with lambda, so a few of them span the rest. The regression is
    solved again within that span, at a tenth of the cost of a whole eigendecomposition.
    """
    centred, target = centre(gram, moment)
    basis = orth(np.column_stack([_solve_roughly(centred, target, lam) for lam in SOLVED_LAMBDAS]))
    values, vectors = eigh(basis.T @ blas.dsymm(1, centred.T, basis))
    basis = basis @ vectors
    coefficients = np.zeros((len(moment), len(lambdas)))
    coefficients[:INTERCEPT] = basis @ ((target @ basis)[:, None] / (values[:, None] + lambdas))
    explained = gram[INTERCEPT] @ coefficients
    coefficients[INTERCEPT] = (moment[INTERCEPT] - explained) / gram[INTERCEPT, INTERCEPT]
    return coefficients


def cross_validate(stints: Stints, seed: int) -> pd.DataFrame:
    """Held-out error by lambda, holding out whole games.

    Returns:
        lambda; gain, the fall in possession-weighted mean squared error from rating everyone 0;
        and se, the standard error over folds of its distance from the best lambda's gain.
    """
    games = np.unique(stints["game"][stints["possessions"] > 0])
    if len(games) < FOLDS:
        raise NotEnoughData(
            f"Choosing lambda holds out whole games, which takes at least {FOLDS} games with ids."
        )
    fold_of = np.zeros(stints["game"].max() + 1, int)
    fold_of[games] = np.random.default_rng(seed).permutation(len(games)) % FOLDS
    gram, moment = stints.gram, stints.moment()

    # A function, so that each fold's matrices are freed before the next one's are made.
    def gains_on(fold: int) -> np.ndarray:
        held = stints.where(fold_of[stints["game"]] == fold)
        held_gram, held_moment = held.gram, held.moment()
        # The last column has every player at zero.
        means = ridge_means(gram - held_gram, moment - held_moment, np.append(LAMBDAS, np.inf))
        fitted = blas.dsymm(1, held_gram.T, means)
        errors = np.sum(means * (fitted - 2 * held_moment[:, None]), axis=0)
        return (errors[-1] - errors[:-1]) * FOLDS / gram[INTERCEPT, INTERCEPT]

    gains = np.array([gains_on(fold) for fold in range(FOLDS)])
    gain = gains.mean(axis=0)
    se = (gains - gains[:, [gain.argmax()]]).std(axis=0, ddof=1) / np.sqrt(FOLDS)
    return pd.DataFrame({"lambda": LAMBDAS, "gain": gain, "se": se})
