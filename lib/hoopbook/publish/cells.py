"""What a cell's tags and headings mean to the book. docs/writing-chapters.md has the rules."""

import itertools
import re
from collections.abc import Iterable, Iterator
from typing import Any

Cell = Any  # nbformat's NotebookNode: a dict whose keys are also attributes.

BOXES = {
    "answer": "",
    "note": "",
    "objectives": "You will be able to",
    "summary": "Summary",
}
TAGS = {*BOXES, "parameters", "injected-parameters", "show", "exercise", "solution", "site-only"}


def tags(cell: Cell) -> set[str]:
    return set(cell.metadata.get("tags", ()))


def box(cell: Cell) -> str | None:
    return next((name for name in BOXES if name in tags(cell)), None)


def level(cell: Cell) -> int | None:
    """The level of the heading that the cell starts with. A summary ends sections as `##` does."""
    if "summary" in tags(cell):
        return 2
    hashes = re.match(r"\s*(#+) ", cell.source) if cell.cell_type == "markdown" else None
    return len(hashes[1]) if hashes else None


def title_first(cells: list[Cell]) -> tuple[Cell, list[Cell], list[Cell]]:
    """The title, the set-up cells that ran before it, and the rest."""
    at = [level(cell) for cell in cells].index(1)
    return cells[at], cells[:at], cells[at + 1 :]


def stretches(cells: Iterable[Cell]) -> Iterator[tuple[str, Iterator[Cell]]]:
    """Runs of cells, each labelled "Exercise 1" and so on, "Solution", or "" for the main text."""
    numbers = itertools.count(1)
    for part, run in itertools.groupby(cells, lambda cell: tags(cell) & {"exercise", "solution"}):
        if "exercise" in part:
            yield f"Exercise {next(numbers)}", run
        else:
            yield "Solution" if part else "", run
