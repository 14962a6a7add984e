"""From a table of games to a posterior."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from hoopbook.errors import HoopbookError, NotEnoughData
from hoopbook.models.counts import classic, pooled, tuned
from hoopbook.models.counts.convergence import PLAYER_PARAMETERS
from hoopbook.models.counts.estimates import Estimates, hyperparameter_table, player_table
from hoopbook.models.counts.form import Form, target_of
from hoopbook.models.counts.posterior import TARGETS, CountPosterior, pack_pmf
from hoopbook.models.counts.priors import Priors
from hoopbook.models.counts.programs import choose_program
from hoopbook.models.counts.sampling import Problem, Sample, sample, thin
from hoopbook.models.counts.tallies import Tally, tally_of
from hoopbook.models.frames import Bundle

if TYPE_CHECKING:
    from xarray import DataTree

STORED_DRAWS = 300
ARVIZ_NAMES = {
    "lp__": "lp",
    "accept_stat__": "acceptance_rate",
    "stepsize__": "step_size",
    "treedepth__": "tree_depth",
    "n_leapfrog__": "n_steps",
    "divergent__": "diverging",
    "energy__": "energy",
}


class Model(NamedTuple):
    """A model's two halves: before Stan and after it."""

    problem: Callable[[Tally, object], Problem]
    estimates: Callable[[Tally, Problem, Sample], Estimates]


MODELS = {
    "poisson": Model(classic.poisson_problem, classic.poisson_estimates),
    "classic": Model(classic.classic_problem, classic.classic_estimates),
    "pooled": Model(pooled.pooled_problem, pooled.pooled_estimates),
    "per36": Model(pooled.per36_problem, pooled.per36_estimates),
    "tuned": Model(tuned.tuned_problem, tuned.tuned_estimates),
}


def fit_counts(
    games: pd.DataFrame,
    stat: str = "pts",
    model: str = "tuned",
    *,
    programs: Path,
    compiler: Callable[[Path], Path],
    priors: Priors | Mapping[str, float] | None = None,
    previous: pd.DataFrame | None = None,
    target: str | None = None,
    late_rise: bool = True,
    seed: int = 1,
    last_resort: bool = True,
) -> "CountFit":
    """Sample a count model's posterior for every player in `games`.

    Args:
        games: A row for each player in each game, oldest first: player_id, the `stat`, and where
            known minutes, date, and the shot attempts fga, fta and fg3a.
        stat: Any column of counts. Rows where it is missing are left out.
        model: A key of `MODELS`.
        programs: The folder of Stan programs.
        compiler: Gives the executable for a Stan file.
        priors: Constants to change, such as {"phi_rate": 0.1}. See `priors.py` for the names.
        previous: Last season's rows (player_id and the `stat`), for the forecast of later games.
        target: What `pmf` forecasts: "later" games, or a game "similar" to those fitted. By
            default "similar" if the dates span a whole season, which has no later games.
        late_rise: Whether later games bring higher counts, as the NBA's do, above all for reserves.
        seed: For the sampler.
        last_resort: Whether to make a final attempt, which can take ten minutes.

    Returns:
        The posterior, with counts per game (per 36 minutes in "per36").

    Raises:
        NotEnoughData: If the games record none of the stat, or no minutes for "per36".
        NotConverged: If no attempt passes the diagnostics.
    """
    if model not in MODELS:
        raise HoopbookError(f"{model!r} is not a count model. Choose from {', '.join(MODELS)}.")
    if target not in (None, *TARGETS):
        raise HoopbookError(f"{target!r} is not a target. Choose {' or '.join(TARGETS)}.")
    if model == "per36":
        if "minutes" not in games or not games["minutes"].any():
            raise NotEnoughData("These games record no minutes, which a per-36 model needs.")
        games = games.dropna(subset="minutes")
    tally = tally_of(games, stat, previous)
    problem, program = MODELS[model].problem(tally, priors), choose_program(model, programs)
    draws = sample(problem, compiler(program.path), program.edited, seed, last_resort)
    sampled = Sampled(model, program.text, tally, problem, draws, late_rise)
    return CountFit(sampled, target or target_of(games))


def fit_bundle(games: pd.DataFrame, **arguments: Any) -> Bundle:
    """The plain tables of `fit_counts`, to be stored."""
    return fit_counts(games, **arguments).bundle


@dataclass(frozen=True)
class Sampled:
    """A model, its plain program's text, the games that it saw, and its draws."""

    model: str
    program: str
    tally: Tally
    problem: Problem
    sample: Sample
    late_rise: bool

    @cached_property
    def estimates(self) -> Estimates:
        return MODELS[self.model].estimates(self.tally, self.problem, self.sample)

    @cached_property
    def form(self) -> Form:
        return Form(self.tally, self.late_rise)

    def forecast(self, target: str, step: str = "tuned") -> np.ndarray:
        """(player, value) chances. Only "tuned" tells the targets apart, by a `step` of `Form`."""
        if (self.model, target) != ("tuned", "later"):
            return self.estimates.forecast()
        shifts = self.form.shifts(step, tuned.FORECAST_DRAWS)
        return tuned.forecast(self.tally, self.problem, self.sample, shifts)


class CountFit(CountPosterior):
    """A `CountPosterior` fresh from the sampler, which still has every draw.

    Attributes:
        bundle: The plain tables from which a `CountPosterior` is made.
        sampled: The games, the data for Stan and the draws.
    """

    def __init__(self, sampled: Sampled, target: str) -> None:
        self.sampled, self.bundle = sampled, _bundle(sampled, target)
        super().__init__(self.bundle)

    def to_arviz(self) -> "DataTree":
        """Every draw by chain, for ArviZ.

        Returns:
            Groups `posterior` (the plain program's parameters, with the coordinate player_id),
            `sample_stats`, `observed_data` (y) and `constant_data` (whose game each y is).
        """
        # xarray is slow to import, and most fits never need it.
        from arviz_base import from_dict

        tally, sample = self.sampled.tally, self.sampled.sample
        stats = {ARVIZ_NAMES[name]: each for name, each in sample.sample_stats.items()}
        groups = {
            "posterior": {name: each for name, each in sample.draws.items() if each.size},
            "sample_stats": stats | {"diverging": stats["diverging"].astype(bool)},
            "observed_data": {"y": tally.stan_data["y"]},
            "constant_data": {"player": tally.rows["player_id"].to_numpy()},
        }
        dims = {name: ["player_id"] for name in PLAYER_PARAMETERS}
        dims |= {"y": ["game"], "player": ["game"]}
        return from_dict(groups, coords={"player_id": tally.players.to_numpy()}, dims=dims)


def _bundle(sampled: Sampled, target: str) -> dict[str, Any]:
    tally, estimates, pmf = sampled.tally, sampled.estimates, sampled.forecast(target)
    summary = player_table(tally, estimates, pmf)
    if sampled.model == "tuned":
        summary["later"] = summary["mean"] * sampled.form.ratio()
    bundle = {
        "about": {"stat": tally.stat, "model": sampled.model, "pooled": tally.pool},
        "target": target,
        "program": sampled.program,
        "priors": sampled.problem.priors,
        "diagnostics": sampled.sample.diagnostics,
        "summary": summary.astype(dict.fromkeys(summary.columns[1:], "f4")).reset_index(),
        "hyper": hyperparameter_table(sampled.sample).reset_index(),
        "packed_pmf": pack_pmf(pmf),
    }
    if sampled.model == "tuned":
        bundle["form"] = sampled.form.describe()
    if tally.stat == "pts":
        for name, draws in [("mean", estimates.mean), ("inconsistency", estimates.inconsistency)]:
            if draws is not None:
                bundle[f"log_{name}_draws"] = np.log(thin(draws, STORED_DRAWS)).T.astype("f2")
    return bundle
