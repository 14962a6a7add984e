"""The Sphinx extension that _config.yml names. With it, `jupyter-book build .` builds the book."""

import importlib.metadata
import json
import shutil
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import joblib
import nbformat
import yaml
from sphinx.application import ENV_PICKLE_FILENAME, Sphinx
from sphinx.config import Config
from sphinx.errors import SphinxError

from hoopbook.errors import HoopbookError
from hoopbook.publish import contents, downloads, execution, explorer_data, figures, libraries
from hoopbook.publish.digests import digest, digest_files
from hoopbook.publish.pages import Page
from hoopbook.report.notes import notices
from hoopbook.results.results import open_results

HALVES = {"counts": "Consistency", "rapm": "Impact"}
SETTINGS: dict[str, Any] = {
    "results": None,  # A results folder. None is the reference edition's.
    "player": None,
    "team": None,
    "only": None,  # The pages of a preview.
    "editions": {},
    "reference_only": [],
}


class PageError(SphinxError):
    category = "Page error"


class Build:
    """One build. Pages run ahead of Sphinx's reading, each on a kernel that a thread waits for."""

    def configure(self, app: Sphinx, config: Config) -> None:
        self.results = open_results(config.hoopbook_results)
        self.subjects = {"player": config.hoopbook_player, "team": config.hoopbook_team}
        self.parameters = {"results_folder": str(self.results.folder), **self.subjects}
        self.executed = Path(app.doctreedir, "executed")
        # One more than the cores, since a kernel often waits for this process.
        self.pool = ThreadPoolExecutor(joblib.cpu_count() + 1)
        self.running: dict[str, Future[None]] = {}
        self.absent = contents.leave_out(config, self.results.is_reference)
        # Sphinx reads a page again when its source changes, and every page when this does.
        config.hoopbook_inputs = digest(
            self.parameters,
            sorted(self.absent),
            config.hoopbook_only,
            digest_files([*self.results.folder.rglob("*"), *downloads.library_files().values()]),
            [importlib.metadata.version(name) for name in downloads.LIBRARIES],
        )

    def start(self, app: Sphinx, env: Any, names: list[str]) -> None:
        # Sphinx saves this again once it has read. A killed build must not leave it vouching for
        # pages that have since been replaced.
        Path(app.doctreedir, ENV_PICKLE_FILENAME).unlink(missing_ok=True)
        static = Path(app.outdir, "_static")
        shutil.rmtree(static / "data", ignore_errors=True)
        (static / "data").mkdir(parents=True)
        self.writing = [
            self.pool.submit(explorer_data.write, self.results, static / "data"),
            self.pool.submit(libraries.write_vega, static),
            self.pool.submit(libraries.copy_mathjax, static),
        ]
        sources = {name: Path(env.doc2path(name)) for name in names}
        # Longest first, so that no core is left alone with a long one at the end.
        names.sort(key=lambda name: -sources[name].stat().st_size)
        for name in _notebooks(env, names):
            if name == app.config.root_doc and not contents.is_wanted(app.config, name):
                sources[name] = Path(app.srcdir, "_templates", "preview.md")
            self.running[name] = self.pool.submit(self._run, name, sources[name])

    def read(self, app: Sphinx, name: str, source: list[str]) -> None:
        if name not in self.running:
            return
        try:
            self.running[name].result()
        except HoopbookError as error:
            raise PageError(str(error)) from error
        source[0] = json.dumps(self._page(name).laid_out(self.absent))

    def describe(self, app: Sphinx, env: Any) -> set[str]:
        """Give the templates the edition. Every page is then written, since each has the menu."""
        results, config = self.results, app.config
        # Jupyter Book passes the repository's address only to its own theme.
        settings = yaml.safe_load(Path(app.srcdir.parent, "_config.yml").read_bytes())
        names = _notebooks(env, contents.in_order(config, env.found_docs))
        self.pages = [self._page(name) for name in names]
        self.context = {
            "assets": {page.name: page.assets for page in self.pages},
            "notebooks": [page.name for page in self.pages if page.has_download],
            "parts": contents.parts(config),
            "notices": notices(results),
            "seasons": {HALVES[at]: results.label(at) for at in HALVES if at in results.halves},
            "credits": [*dict.fromkeys(results.about(at).get("credit") for at in results.halves)],
            "editions": config.hoopbook_editions,
            "repository": settings.get("repository", {}).get("url"),
        }
        return env.found_docs

    def add_context(self, app: Sphinx, name: str, template: str, context: Any, tree: Any) -> None:
        context["book"] = self.context

    def finish(self, app: Sphinx, error: Exception | None) -> None:
        self.pool.shutdown(cancel_futures=error is not None)
        if error:
            return
        site = Path(app.outdir)
        for job in self.writing:
            job.result()
        (site / "_images").mkdir(exist_ok=True)
        for page in self.pages:
            for address in map(figures.address, figures.specifications(page.notebook.cells)):
                shutil.copy(self.executed / address, site / address)
        for name in self.absent:
            (site / f"{name}.html").unlink(missing_ok=True)
        shutil.rmtree(site / "notebooks", ignore_errors=True)
        downloads.write_downloads(self.pages, site, self.results, self.subjects)
        (site / ".nojekyll").touch()

    def _run(self, name: str, source: Path) -> None:
        notebook = execution.run(source, self.parameters)
        files = {f"{name}.ipynb": json.dumps(notebook)}
        for spec in figures.specifications(notebook.cells):
            files[figures.address(spec)] = figures.picture(spec)
        for address, text in files.items():
            (self.executed / address).parent.mkdir(parents=True, exist_ok=True)
            (self.executed / address).write_text(text, encoding="utf-8")

    def _page(self, name: str) -> Page:
        stored = json.loads((self.executed / f"{name}.ipynb").read_bytes())
        return Page(name, nbformat.from_dict(stored))


def _notebooks(env: Any, names: list[str]) -> list[str]:
    """The pages that MyST-NB renders: all but those in reStructuredText."""
    return [name for name in names if Path(env.doc2path(name)).suffix != ".rst"]


def setup(app: Sphinx) -> dict[str, Any]:
    # Jupyter Book takes the folder of _toc.yml for the pages' own, and ours are in book/.
    app.srcdir = app.confdir = app.srcdir / "book"
    app.warningiserror = True
    for name, default in SETTINGS.items():
        app.add_config_value(f"hoopbook_{name}", default, "", (str, list, dict, type(None)))
    app.add_config_value("hoopbook_inputs", "", "env")
    # Jupyter Book always sets this, for an extension that the book does not load.
    app.add_config_value("comments_config", None, "")

    build = Build()
    app.connect("config-inited", build.configure, priority=950)  # After _toc.yml is read.
    app.connect("env-before-read-docs", build.start)
    app.connect("source-read", build.read)
    app.connect("env-updated", build.describe)
    app.connect("html-page-context", build.add_context)
    app.connect("build-finished", build.finish)
    return {"parallel_read_safe": False}
