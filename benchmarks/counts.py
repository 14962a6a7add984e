"""The classic negative binomial against the same model as a row-by-row Stan loop.

Both sides get every core. Each clock runs from games in memory to draws in memory, warm-up
included and compilation left out. Ours also covers its convergence checks and any retry.
"""

import time
from pathlib import Path

import cmdstanpy
import numpy as np
from arviz_stats.base import array_stats

from hoopbook.data.season import Season
from hoopbook.models.counts.classic import classic_problem
from hoopbook.models.counts.sampling import CHAINS, sample
from hoopbook.models.counts.tallies import tally_of
from hoopbook.pipeline.toolchain import STAN_FOLDER, compiled

BASELINE = Path(__file__).with_name("row_by_row.stan")
# Among a thousand or so comparisons, a gap this large arises by chance about once in a thousand.
LARGEST_GAP_IN_ERRORS = 5


def measure(season: Season, seed: int = 1) -> dict:
    """Timings, smallest bulk ESS and their ratio. Raises if the two posteriors disagree."""
    assert season.games is not None
    games = season.games[["player_id", "pts"]].astype({"pts": int})
    fast = compiled(STAN_FOLDER / "fast" / "post.stan")
    baseline = cmdstanpy.CmdStanModel(exe_file=compiled(BASELINE, optimised=False))

    began = time.perf_counter()
    tally = tally_of(games, "pts")
    draws = sample(classic_problem(tally), fast, plain=False, seed=seed, last_resort=True).draws
    ours = np.hstack([np.concatenate(draws[name]) for name in ("mu", "phi")])
    our_seconds = time.perf_counter() - began

    began = time.perf_counter()
    player = tally.players.get_indexer(games["player_id"]) + 1
    rows = {"N": len(games), "P": len(tally.players), "player": player, "y": games["pts"]}
    with cmdstanpy.disable_logging():
        fit = baseline.sample(rows, seed=seed, show_progress=False)
    theirs = np.hstack([fit.stan_variable("mu"), fit.stan_variable("phi")])
    baseline_seconds = time.perf_counter() - began

    our_ess, our_error = _precision(ours)
    baseline_ess, baseline_error = _precision(theirs)
    gap = np.abs(ours.mean(axis=0) - theirs.mean(axis=0)) / np.hypot(our_error, baseline_error)
    if gap.max() > LARGEST_GAP_IN_ERRORS:
        raise AssertionError(f"A posterior mean differs by {gap.max():.1f} Monte Carlo errors.")
    return {
        "ratio": (our_ess / our_seconds) / (baseline_ess / baseline_seconds),
        "seconds": our_seconds,
        "min_ess": our_ess,
        "baseline_seconds": baseline_seconds,
        "baseline_min_ess": baseline_ess,
        "largest_gap_in_errors": float(gap.max()),
    }


def _precision(draws: np.ndarray) -> tuple[float, np.ndarray]:
    """By ArviZ: the smallest bulk ESS, and the Monte Carlo error of each posterior mean."""
    by_chain = draws.T.reshape(draws.shape[1], CHAINS, -1)
    return float(array_stats.ess(by_chain).min()), array_stats.mcse(by_chain)
