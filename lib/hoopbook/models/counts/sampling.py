"""Run NUTS until a fit passes its diagnostics, with more effort each time it does not."""

import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import cmdstanpy
import numpy as np

from hoopbook.errors import HoopbookError, NotConverged
from hoopbook.models.counts.convergence import Convergence, Draws, diagnose

CHAINS = 4
# Chains that lack only draws go on, for between these multiples of their length, on unused seeds.
EXTENSION, EXTENSION_SEED = (0.6, 3), 2**31


class Settings(NamedTuple):
    """One attempt's arguments for CmdStan. Without `adapt_metric` only the step size adapts."""

    iter_warmup: int
    iter_sampling: int
    adapt_delta: float
    adapt_metric: bool
    max_treedepth: int = 10


# The first attempts trust the estimated scales, so their warm-up only has to find a step size.
ATTEMPTS = (
    Settings(iter_warmup=60, iter_sampling=750, adapt_delta=0.72, adapt_metric=False),
    Settings(iter_warmup=100, iter_sampling=1200, adapt_delta=0.85, adapt_metric=False),
    Settings(iter_warmup=500, iter_sampling=2000, adapt_delta=0.95, adapt_metric=True),
    Settings(iter_warmup=1000, iter_sampling=4000, adapt_delta=0.998, adapt_metric=True),
)
# With a few games a player, means mix quickly, and the gate mostly waits on the tails' R-hat.
# A full trajectory lands opposite its start, and so in a tail again. Half of one needs fewer draws.
FEW_GAMES_ATTEMPTS = (Settings(60, 540, 0.65, adapt_metric=False, max_treedepth=3), *ATTEMPTS[1:])
# The same length, in the shorter steps that the skewed posteriors of rare counts need.
RARE_COUNT_ATTEMPTS = (Settings(60, 540, 0.88, adapt_metric=False, max_treedepth=4), *ATTEMPTS[1:])
# Where the players' spread may be near zero, it needs both short steps and a long way to go.
FUNNEL_ATTEMPTS = (Settings(60, 540, 0.85, adapt_metric=False, max_treedepth=5), *ATTEMPTS[1:])
# Nothing is known of an edited program's scales.
FIRST_PLAIN_ATTEMPT = Settings(300, 1000, adapt_delta=0.8, adapt_metric=True)


class Init(NamedTuple):
    """Roughly where a parameter's posterior is and how wide: a start, with no say in the answer.

    For a `positive` parameter the `scale` is that of its logarithm. A `folded` one enters the
    model only by its size, which samples better than a logarithm when it may be close to zero.
    `multiplier` is roughly the one that the fast program declares for it.
    """

    value: np.ndarray | float
    scale: np.ndarray | float
    positive: bool = False
    folded: bool = False
    multiplier: np.ndarray | float = 1

    def draw(self, random: np.random.Generator) -> np.ndarray:
        """An overdispersed starting point for one chain."""
        step = random.uniform(-2, 2, np.shape(self.value)) * self.scale
        if self.positive:
            return self.value * np.exp(step)
        # A spread that started near zero would leave the players absurdly far out.
        return self.value + (np.abs(step) if self.folded else step)


@dataclass(frozen=True)
class Problem:
    """One model and one set of games, ready for Stan.

    Attributes:
        priors: Their constants, for both programs.
        data: The rest of the plain program's data.
        fast_data: What the fast program needs besides.
        inits: For the fast program's parameters, in the order in which it declares them.
        to_plain: Turns values of those into values of the plain program's parameters.
        attempts: The settings to try, in turn.
    """

    priors: dict[str, float]
    data: dict[str, Any]
    fast_data: dict[str, Any]
    inits: dict[str, Init]
    to_plain: Callable[[Draws], Draws]
    attempts: tuple[Settings, ...] = ATTEMPTS


@dataclass(frozen=True)
class Sample:
    """Draws that passed their checks, by the plain program's names, each (chain, draw, ...)."""

    draws: Draws
    sample_stats: Draws
    diagnostics: dict[str, Any]

    def thinned(self, name: str, keep: int) -> np.ndarray:
        """At most `keep` evenly spaced draws, as (draw, element)."""
        chains, length = self.draws[name].shape[:2]
        return thin(self.draws[name].reshape(chains * length, self.draws[name][0, 0].size), keep)


def thin(draws: np.ndarray, keep: int) -> np.ndarray:
    """At most `keep` evenly spaced rows."""
    return draws[np.linspace(0, len(draws) - 1, min(keep, len(draws))).astype(int)]


def sample(problem: Problem, executable: Path, plain: bool, seed: int, last_resort: bool) -> Sample:
    """Draw from the posterior with the fast program, or the `plain` one, or raise NotConverged.

    Without `last_resort`, the final attempt, which can take ten minutes, is not made.
    """
    model = cmdstanpy.CmdStanModel(exe_file=executable)
    attempts = (FIRST_PLAIN_ATTEMPT, *ATTEMPTS[2:]) if plain else problem.attempts
    attempts = attempts if last_resort else attempts[:-1]
    program = _Program(model, problem, plain)
    began, enough_draws = time.perf_counter(), 0
    for attempt, least in enumerate(attempts, start=1):
        settings = least._replace(iter_sampling=max(least.iter_sampling, enough_draws))
        # A new seed, or a chain that stuck at its start would stick again.
        chains = program.start(settings, seed + attempt - 1)
        draws, convergence = program.checked(chains)
        if convergence.lacks_only_draws and not settings.adapt_metric:
            more = np.clip(convergence.shortfall - 1, *EXTENSION) * settings.iter_sampling
            settings = settings._replace(iter_sampling=round(more))
            chains = program.extend(chains, settings, EXTENSION_SEED + seed + attempt)
            draws, convergence = program.checked(chains)
        length = chains.sample_stats["lp__"].shape[1]
        if not convergence.faults:
            diagnostics = {
                "max_rhat": float(convergence.rhat.max()),
                "min_ess": float(convergence.ess.min()),
                "divergences": convergence.divergences,
                "attempts": attempt,
                "edited": plain,
                "chains": CHAINS,
                "draws": CHAINS * length,
                "cmdstan": "{stan_version_major}.{stan_version_minor}.{stan_version_patch}".format(
                    **model.exe_info()
                ),
                "seconds": round(time.perf_counter() - began, 2),
            }
            return Sample(draws, chains.sample_stats, diagnostics)
        enough_draws = min(round(length * convergence.shortfall), ATTEMPTS[-1].iter_sampling)
    faults = "; ".join(convergence.faults)
    raise NotConverged(f"Stan did not converge in {len(attempts)} attempts: {faults}.")


class _Chains(NamedTuple):
    """What CmdStan wrote, by the sampled program's own names, each (chain, draw, ...)."""

    draws: Draws
    sample_stats: Draws


class _Program(NamedTuple):
    """A compiled program, fast or `plain`, and the problem that it is to sample."""

    model: cmdstanpy.CmdStanModel
    problem: Problem
    plain: bool

    def start(self, settings: Settings, seed: int) -> _Chains:
        """New chains, from overdispersed starts."""
        inits = self._inits(seed)
        options: dict[str, Any] = {"step_size": 0.1, "adapt_delta": settings.adapt_delta}
        if not settings.adapt_metric:
            options |= {"adapt_init_phase": 0, "adapt_metric_window": 0}
            options["adapt_step_size"] = settings.iter_warmup
        return self._run(
            settings, inits=inits, seed=seed, iter_warmup=settings.iter_warmup, **options
        )

    def extend(self, chains: _Chains, settings: Settings, seed: int) -> _Chains:
        """The same chains with further draws, each from where it stopped and at its step size."""
        more = self._run(
            settings,
            inits=[
                {name: each[chain, -1] for name, each in chains.draws.items()}
                for chain in range(CHAINS)
            ],
            step_size=chains.sample_stats["stepsize__"][:, -1].tolist(),
            seed=seed,
            iter_warmup=0,
            adapt_engaged=False,
        )
        return _Chains(*map(_joined, chains, more))

    def checked(self, chains: _Chains) -> tuple[Draws, Convergence]:
        """The draws by the plain program's names, and their diagnostics."""
        draws = self._own(chains.draws) if self.plain else self.problem.to_plain(chains.draws)
        return draws, diagnose(draws, int(chains.sample_stats["divergent__"].sum()))

    def _inits(self, seed: int) -> list[Draws]:
        random, rough = np.random.default_rng(seed), self.problem.inits
        inits = [{name: init.draw(random) for name, init in rough.items()} for _ in range(CHAINS)]
        return list(map(self.problem.to_plain, inits)) if self.plain else inits

    def _own(self, draws: Draws) -> Draws:
        """An edited program's draws, less any constants, which say nothing of convergence."""
        needed = self._inits(seed=0)[0]
        if missing := ", ".join(sorted(needed.keys() - draws.keys())):
            raise HoopbookError(f"{self.model.name}.stan must still define {missing}.")
        return {
            name: each
            for name, each in draws.items()
            if name in needed or np.ptp(each, axis=(0, 1)).all()
        }

    def _run(self, settings: Settings, **options: Any) -> _Chains:
        model, problem = self.model, self.problem
        data = problem.priors | problem.data
        if not self.plain:
            data |= problem.fast_data
            scales = [
                np.ones(np.size(i.value)) * i.scale / i.multiplier for i in problem.inits.values()
            ]
            options["inv_metric"] = np.concatenate(scales) ** 2
        with tempfile.TemporaryDirectory() as folder, cmdstanpy.disable_logging():
            try:
                fit = model.sample(
                    data,
                    chains=CHAINS,
                    iter_sampling=settings.iter_sampling,
                    max_treedepth=settings.max_treedepth,
                    output_dir=folder,
                    sig_figs=6,
                    show_progress=False,
                    **options,
                )
            except RuntimeError as error:
                cause = str(error)[:600]
                raise HoopbookError(f"Stan could not run {model.name}: {cause}") from error
            draws = {
                name: each.reshape(CHAINS, settings.iter_sampling, *each.shape[1:])
                for name, each in fit.stan_variables().items()
            }
            sample_stats = {name: each.T for name, each in fit.method_variables().items()}
        # CmdStan leaves out a parameter of size 0.
        empty = [name for name, init in problem.inits.items() if not np.size(init.value)]
        draws |= dict.fromkeys(empty, np.empty((CHAINS, settings.iter_sampling, 0)))
        return _Chains(draws, sample_stats)


def _joined(earlier: Draws, later: Draws) -> Draws:
    return {name: np.concatenate([each, later[name]], axis=1) for name, each in earlier.items()}
