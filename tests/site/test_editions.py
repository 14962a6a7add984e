"""The whole book for a league of awkward names, and the notebooks that readers take away."""

import os
import re
import shutil
import zipfile

import nbformat
import numpy as np
import pandas as pd
import papermill
import pytest
from bs4 import BeautifulSoup
from nbclient import NotebookClient

from hoopbook.paths import REFERENCE_RESULTS
from hoopbook.publish import build_site
from hoopbook.results.store import MANIFEST, read_json, write_json

pytestmark = pytest.mark.full  # These need the whole reference edition.

AWKWARD = "=1+1 </script><u>$x$ {{x}} *a*|`b` \\(c\\) [d](e)"
TRUE_VALUES = ["offense", "defense", "net", "mean_points", "volatility"]
SUBJECT_CHAPTERS = ["scoring-nights", "consistency-rankings", "better-counts", "rapm"]
SUBJECT_CHAPTERS += ["better-rapm", "leader", "mid-table", "lineup"]
# The student's Python has neither a compiler nor the libraries that only fitting needs.
AS_A_STUDENT = """
import os, sys
os.environ["PATH"] = ""
sys.modules.update(dict.fromkeys(
    ["cmdstanpy", "arviz_stats", "rattler", "sklearn", "vl_convert", "joblib", "rich", "filelock"]
))
import hoopbook
assert hoopbook.__file__.startswith(os.getcwd())
"""


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    """The reference results under other names, marked as a simulated WNBA, and built."""
    folder = tmp_path_factory.mktemp("awkward")
    shutil.copytree(REFERENCE_RESULTS, folder / "results")
    manifest = read_json(folder / "results" / MANIFEST) | {"reference": False}
    for half, described in manifest["halves"].items():
        described["label"] += AWKWARD
        described["about"] |= {"simulated": True, "credit": AWKWARD, "league": "wnba"}
        described["about"]["set_aside"] = {"0021": "it has no possessions"}
        described["teams"] = {team: AWKWARD + team for team in described["teams"]}
        path = folder / "results" / half / "roster" / "players.parquet"
        players = pd.read_parquet(path)
        players.assign(player=AWKWARD + players.index).to_parquet(path)
        made_up = dict.fromkeys(TRUE_VALUES, np.linspace(0.1, 3, len(players)))
        pd.DataFrame(made_up, players.index).to_parquet(path.with_stem("truth"))
    write_json(folder / "results" / MANIFEST, manifest)
    build_site(folder / "results", folder / "site", folder / "work")
    return folder / "site"


@pytest.fixture(scope="module")
def other(tmp_path_factory):
    """The reference edition's pages that follow --player and --team, for other subjects."""
    folder, players = tmp_path_factory.mktemp("other"), ["Damian Lillard", "Joe Ingles"]
    pages = [*SUBJECT_CHAPTERS, "index", "published"]
    build_site(REFERENCE_RESULTS, folder / "site", folder / "work", players, "POR", pages)
    return folder / "site"


def unzip(site, folder):
    with zipfile.ZipFile(site / "student-edition.zip") as archive:
        archive.extractall(folder)
    return folder / "student-edition"


def run(path, preamble="pass"):
    """Execute a notebook in a real kernel, as JupyterLab would, and return its outputs."""
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(preamble))
    client = NotebookClient(notebook, resources={"metadata": {"path": str(path.parent)}})
    client.execute(env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": ""})
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


def test_names_stay_text_and_simulated_data_is_labelled(awkward):
    pages = {
        path.stem: BeautifulSoup(path.read_bytes(), "html.parser")
        for path in awkward.glob("*.html")
    }
    assert "published" not in pages
    assert AWKWARD in pages["leader"].title.text
    assert AWKWARD in pages["glossary"].select_one("#menu").text
    for name, page in pages.items():
        assert "Simulated data" in page.select_one(".notice").text, name
        assert not page.select("u, a[href=e]"), name
        for tag in page.select("script"):
            tag.decompose()
        # Wherever the name begins, the whole of it follows.
        assert page.text.count("=1+1") == page.text.count(AWKWARD) > 0, name


def article(site, name):
    page = BeautifulSoup((site / f"{name}.html").read_bytes(), "html.parser").article
    for tag in page.select("pre"):
        tag.decompose()
    return page


def test_a_wnba_edition_speaks_of_women_in_its_prose_and_its_charts(awkward):
    assert "a WNBA player" in article(awkward, "index").text
    found = {}
    for name in {path.stem for path in awkward.glob("*.html")} - {"api"}:
        male = r"(?i).{0,30}\b(?:he|him|his|himself|man|men)\b.{0,30}"
        found[name] = re.findall(male, str(article(awkward, name)))
    assert {name: places for name, places in found.items() if places} == {}


def test_the_about_page_lists_games_set_aside(awkward):
    assert re.search("0021.*it has no possessions", article(awkward, "about").text)


def test_names_stay_text_in_charts_and_in_search(awkward, serve, visit):
    address = serve(awkward)
    page = visit(f"{address}leader.html")
    page.locator(".drawing text", has_text="=1+1 </script>").first.wait_for()
    assert AWKWARD in page.locator("h1").inner_text()
    assert page.locator("h1 mjx-container, u").count() == 0
    page = visit(f"{address}search.html?q=script")
    page.locator("#search-results a", has_text=AWKWARD).first.wait_for()
    page.wait_for_function("document.querySelector('.search-summary').textContent")
    assert page.locator("u").count() == 0


def test_the_student_edition_runs_alone_and_without_its_solutions(site, tmp_path):
    folder = unzip(site, tmp_path)
    notebooks = sorted(folder.glob("*.ipynb"))
    assert {path.name for path in notebooks} == {path.name for path in site.glob("notebooks/*")}
    assert len(notebooks) >= 10
    for path in notebooks:
        assert "#### Solution" not in path.read_text(encoding="utf-8")
        assert f"({path.name})" in (folder / "README.md").read_text(encoding="utf-8")
        assert run(path, AS_A_STUDENT), path.name


def test_another_editions_notebooks_run_in_its_student_edition(awkward, tmp_path):
    folder = unzip(awkward, tmp_path)
    for path in sorted((awkward / "notebooks").iterdir()):
        assert "Simulated data" in path.read_text(encoding="utf-8")
        assert run(shutil.copy(path, folder / path.name), AS_A_STUDENT), path.name


def test_a_reference_notebook_runs_anywhere(site, tmp_path):
    outputs = run(shutil.copy(site / "notebooks" / "leader.ipynb", tmp_path / "leader.ipynb"))
    assert any("application/vnd.vegalite.v5+json" in output.get("data", ()) for output in outputs)


def test_another_player_and_team_change_at_least_half_of_each_chapters_solutions(site, other):
    assert "seasons and players" not in article(other, "index").text
    for name in SUBJECT_CHAPTERS:
        ours, theirs = (article(each, name).select(".solution") for each in (site, other))
        changed = [one.text != two.text for one, two in zip(ours, theirs, strict=True)]
        assert sum(changed) >= len(changed) / 2, name


def words(site, name):
    return " ".join(article(site, name).text.split())


@pytest.mark.parametrize("promise", ["His chapter", "treats it as a game that the fit never saw"])
def test_only_an_edition_with_the_posts_players_sends_readers_to_their_pages(site, other, promise):
    assert promise in words(site, "published")
    assert promise not in words(other, "published")


def test_the_case_studies_are_announced_by_name(other):
    assert "to work on Damian Lillard, Joe Ingles and a line-up" in words(other, "rapm")


def test_a_players_rank_interval_is_the_same_in_the_text_and_in_the_table(site, other):
    for edition in (site, other):
        said = re.search(r"stored with the fit: (\d+)\w\w to (\d+)", words(edition, "leader"))
        row = article(edition, "leader").find(string="95% rank interval").find_parent("tr")
        assert row.select("td")[-2].text == f"{said[1]} to {said[2]}"


def test_the_possessions_exercise_checks_on_paper(site, other):
    for edition in (site, other):
        text = words(edition, "mid-table").replace(",", "")
        played = int(re.search(r"more possessions than his (\d+)", text)[1])
        assert f"more possessions or {played + 5000}." in text
        assert f"three times as many or {3 * (played + 5000)}." in text


def shown(notebook):
    """All the Markdown that a reader of the notebook sees."""
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    texts = [output.get("data", {}).get("text/markdown", "") for output in outputs]
    return "\n".join(texts + [c.source for c in notebook.cells if c.cell_type == "markdown"])


def rerun(site, name, **parameters):
    path = site / "notebooks" / f"{name}.ipynb"
    before = shown(nbformat.read(path, as_version=4))
    return before, shown(papermill.execute_notebook(path, None, parameters, progress_bar=False))


def test_a_notebooks_title_and_prose_follow_its_parameters(site):
    before, after = rerun(site, "leader", player="Damian Lillard")
    assert re.search("^# .*Danny Green", before, re.M)
    assert re.search("^# .*Damian Lillard", after, re.M)
    assert "Danny Green’s" not in after
    assert not re.search(r"\{\{ |\{term\}|\{cite", before + after)


def test_a_notebooks_sections_follow_its_parameters(site):
    before, after = rerun(site, "scoring-nights", player=["Stephen Curry"])
    assert "## A game that the fit never saw" in before
    assert "## A game that the fit never saw" not in after
    assert "for Stephen Curry in 2020-21" in after


def test_a_notebook_run_on_simulated_results_says_so(site, awkward):
    before, after = rerun(site, "mid-table", results_folder=str(awkward.parent / "results"))
    assert "Simulated data" not in before
    assert "Simulated data" in after
