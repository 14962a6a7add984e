"""Read a page's source as a notebook, and have papermill run it."""

import logging
import re
import sys
from pathlib import Path
from typing import Any

import jupytext
import nbformat
import papermill
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpec
from myst_nb.core.read import read_myst_markdown_notebook
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode

from hoopbook import errors
from hoopbook.publish.cells import markdown_cell, tags, title, with_cells
from hoopbook.report import prose

log = logging.getLogger(__name__)

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


class OwnPython(AsyncKernelManager):
    """Starts this environment's kernel, whichever one the user has installed as "python3"."""

    @property
    def kernel_spec(self) -> KernelSpec:
        # Chapters run side by side, so one thread each. A kernel exits when its parent dies.
        threads = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
        options = ["--HistoryManager.enabled=False", "--InteractiveShell.xmode=Plain"]
        options += ["--log-level=CRITICAL", "-f", "{connection_file}"]
        return KernelSpec(
            argv=[sys.executable, "-P", "-m", "ipykernel_launcher", *options],
            env=dict.fromkeys(threads, "1"),
            language="python",
        )


def read(path: Path) -> NotebookNode:
    """A jupytext script, a Jupyter notebook or a MyST Markdown page, as a notebook."""
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".md":
        return read_myst_markdown_notebook(text, path=path)
    if path.suffix == ".ipynb":
        return nbformat.reads(text, as_version=4)
    notebook = jupytext.reads(text, fmt="py:percent")
    for cell in notebook.cells:
        is_template = cell.cell_type == "markdown" and re.search(r"\{\{ |\{% ", cell.source)
        if is_template or {"when", "needs"} & set(cell.metadata):
            raise errors.HoopbookError(
                f"{path.name} has a cell that would not follow the run. Use %%prose and %%if, as "
                f"docs/writing-chapters.md shows, for:\n{cell.source}"
            )
        if cell.cell_type == "code" and not tags(cell) & {"show", "exercise", "solution"}:
            cell.metadata["tags"] = [*tags(cell), "hide-input"]
    return notebook


def run(path: Path, parameters: dict[str, Any]) -> NotebookNode:
    """The executed page. Where the data are too few for it, its title and a note of the reason."""
    notebook = read(path)
    if not any(cell.cell_type == "code" for cell in notebook.cells):
        return notebook
    notebook.metadata["kernelspec"] = KERNEL
    for cell in notebook.cells:
        cell.metadata.setdefault("tags", [])
    declared = papermill.inspect_notebook(notebook)
    try:
        executed = papermill.execute_notebook(
            notebook,
            None,
            {name: value for name, value in parameters.items() if name in declared},
            progress_bar=False,
            kernel_manager_class=OwnPython,
            # A graceful end takes half a second, and now and then three.
            shutdown_kernel="immediate",
            resources={"metadata": {"path": str(path.parent)}},
        )
    except DeadKernelError as error:
        raise errors.HoopbookError(f"The kernel of the page {path.stem} died.") from error
    except papermill.PapermillExecutionError as error:
        if error.ename != errors.NotEnoughData.__name__:
            raise errors.HoopbookError(
                f"The page {path.stem} could not be built: {_cause(error)}"
            ) from error
        name = notebook.metadata.get("title") or title(notebook.cells) or path.stem
        reason = markdown_cell(prose.escape(error.evalue), ["note"])
        return with_cells([markdown_cell(f"# {name}"), reason], {})
    for cell in executed.cells:
        for warning in [each for each in cell.get("outputs", ()) if each.get("name") == "stderr"]:
            log.info("%s: %s", path.stem, warning.text)
            cell.outputs.remove(warning)
    return executed


def _cause(error: papermill.PapermillExecutionError) -> str:
    if error.ename in vars(errors):
        return error.evalue
    trace = COLOUR_CODE.sub("", "\n".join(error.traceback))
    return f"{error.ename}: {error.evalue}\n\nIn this cell:\n{error.source}\n\n{trace}"
