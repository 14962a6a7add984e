"""What a model hands to the pipeline: independent fits, each returning plain tables."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

# Values are DataFrames, numpy arrays (numbers or fixed-width text) or JSON-ready values.
Bundle = Mapping[str, Any]


@dataclass(frozen=True)
class Job:
    """One fit. It is run again only when its arguments or its model's code change.

    `function(**arguments)` runs in a worker process with one BLAS thread. It may raise
    NotEnoughData or NotConverged, which the results record in place of the fit.

    Attributes:
        name: Its folder in the results, such as "counts/pts-tuned".
        seconds: A rough cost, so that long fits start first.
        required: Whether NotConverged stops the whole run.
    """

    name: str
    function: Callable[..., Bundle]
    arguments: dict[str, Any]
    seconds: float = 1.0
    required: bool = False
