"""The name of each fit in a results folder. `str` of one is its folder there."""

from dataclasses import dataclass
from enum import StrEnum

from hoopbook.models.frames import STATS


class Half(StrEnum):
    """The book's two questions, which may be answered for different seasons."""

    COUNTS = "counts"
    RAPM = "rapm"


NEEDS = {Half.COUNTS: "game logs (--games)", Half.RAPM: "possessions (--possessions)"}
# The posts' models and ours, which both halves have.
MODELS = ("classic", "tuned")
COUNT_MODELS = ("poisson", *MODELS, "per36")


@dataclass(frozen=True)
class Fit:
    """Anything that is fitted and stored."""

    half: Half
    name: str

    def __str__(self) -> str:
        return f"{self.half}/{self.name}"

    @property
    def title(self) -> str:
        """What a reader would call it."""
        first, _, model = self.name.partition("-")
        model = {"poisson": "Poisson", "per36": "per-36"}.get(model, model)
        if self.half == Half.COUNTS and first in STATS:
            return f"the {model} model of {STATS[first]}"
        if self.half == Half.COUNTS and first == "holdout":
            return f"the {model} model's held-out test"
        return _TITLES.get(self, f"the {self.name} ratings" if self.name in MODELS else str(self))

    @classmethod
    def parse(cls, folder: str) -> "Fit":
        half, name = folder.split("/")
        return cls(Half(half), name)


def counts(stat: str, model: str) -> Fit:
    """One stat's posterior under one count model."""
    return Fit(Half.COUNTS, f"{stat}-{model}")


def count_holdout(model: str) -> Fit:
    """A count model's scores on the points of the season's second half."""
    return Fit(Half.COUNTS, f"holdout-{model}")


def rapm(model: str) -> Fit:
    """The ratings' posterior under one model."""
    return Fit(Half.RAPM, model)


def roster(half: str) -> Fit:
    """The half's players, with their true values in a simulated league."""
    return Fit(Half(half), "roster")


OBSERVED = Fit(Half.COUNTS, "observed")
SKILL = Fit(Half.COUNTS, "skill")
TOTALS = Fit(Half.RAPM, "totals")
RAPM_HOLDOUT = Fit(Half.RAPM, "holdout")
COVERAGE = Fit(Half.RAPM, "coverage")
LINES = Fit(Half.COUNTS, "lines")
LINES_HOLDOUT = Fit(Half.COUNTS, "lines-holdout")
ROTATIONS = Fit(Half.RAPM, "rotations")
GAMES_HOLDOUT = Fit(Half.RAPM, "games-holdout")
CAREERS_HOLDOUT = Fit(Half.RAPM, "careers-holdout")

_TITLES = {
    OBSERVED: "the counts of real games",
    SKILL: "the test of whether consistency repeats",
    TOTALS: "the on-court totals",
    RAPM_HOLDOUT: "the ratings' held-out test",
    COVERAGE: "the simulated seasons",
    LINES: "whole stat lines",
    ROTATIONS: "the teams' rotations",
    GAMES_HOLDOUT: "the held-out test of game forecasts",
}
