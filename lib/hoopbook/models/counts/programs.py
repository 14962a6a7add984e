"""Which Stan program to sample, so that the numbers always belong to the plain one.

stan/NAME.stan is the model as a reader sees it. A program in stan/fast/ has the same posterior, as
tests/counts/test_log_densities.py proves for the code whose fingerprints are here. Once either is
edited, the proof no longer holds, and the plain program itself is sampled.
"""

import hashlib
import re
from pathlib import Path
from typing import NamedTuple

from hoopbook.errors import HoopbookError


class Proof(NamedTuple):
    """A fast program's name, and fingerprints of both programs' code and of the likelihood."""

    fast: str
    code: str
    likelihood: str


PROOFS = {
    "poisson": Proof("post", "21e5c62b73c3", "b7b5ce593d46"),
    "classic": Proof("post", "4803f33bf136", "3ed02a8451ac"),
    "pooled": Proof("hierarchy", "f3c1e741c1d2", "bf422a193f8b"),
    "per36": Proof("hierarchy", "e1b101659e58", "bf422a193f8b"),
    "tuned": Proof("hierarchy", "b49d78007962", "6b7495168fc8"),
}


class Program(NamedTuple):
    """A model's plain `text`, and the `path` to sample: its own if `edited`, or the fast one's."""

    text: str
    path: Path
    edited: bool


def code_of(text: str) -> str:
    """A Stan program's tokens, one space apart, without its comments."""
    return " ".join(re.findall(r"[\w.]+|\S", re.sub(r"//[^\n]*|/\*.*?\*/", " ", text, flags=re.S)))


def fingerprints(model: str, folder: Path) -> Proof:
    """What `PROOFS[model]` would be for the programs now in `folder`."""
    fast = PROOFS[model].fast
    plain_code, fast_code = (
        code_of((folder / f"{name}.stan").read_text("utf-8")) for name in (model, f"fast/{fast}")
    )
    functions = plain_code.partition("data {")[0]
    statements = re.split("[;{}]", plain_code.partition("model {")[2].partition("generated")[0])
    likelihood = functions + "".join(each for each in statements if "y" in each.split())
    return Proof(fast, _digest(plain_code + fast_code), _digest(likelihood))


def choose_program(model: str, folder: Path) -> Program:
    """The program that gives the posterior of `folder`/`model`.stan as it now stands."""
    plain, proven, found = folder / f"{model}.stan", PROOFS[model], fingerprints(model, folder)
    if found.likelihood != proven.likelihood:
        raise HoopbookError(
            f"{plain} gives y another distribution than the one from which hoopbook computes this "
            "model's forecasts. Restore its functions and the statement on y. The priors are "
            "free to change."
        )
    edited = found.code != proven.code
    path = plain if edited else folder / "fast" / f"{proven.fast}.stan"
    return Program(plain.read_text("utf-8"), path, edited)


def _digest(code: str) -> str:
    return hashlib.sha256(code.encode()).hexdigest()[:12]
