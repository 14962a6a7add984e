"""What every teaching chapter owes its reader."""

import json

import pytest
import yaml
from bs4 import BeautifulSoup

from hoopbook.paths import ASSETS

PARTS = yaml.safe_load((ASSETS / "_toc.yml").read_bytes())["parts"]
FILES = {part["caption"]: [at["file"] for at in part["chapters"]] for part in PARTS}
CHAPTERS = [*FILES["Consistency"], *FILES["Impact"], "trust"]


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_chapter_has_an_answer_objectives_a_summary_and_solved_exercises(site, name):
    page = BeautifulSoup((site / f"{name}.html").read_bytes(), "html.parser")
    assert page.select("h1 + .answer")
    assert page.select(".objectives li")
    assert page.select(".box.summary")
    assert page.select(".chart")
    assert len(page.select(".exercise + details.solution:not([open])")) >= 3
    assert len(page.select(".exercise")) == len(page.select("details.solution"))
    assert page.select("details.solution .highlight-python")


def test_every_page_is_listed_and_in_the_reference_edition(site):
    listed = {"index"}.union(*FILES.values())
    assert {path.stem for path in (ASSETS / "book").glob("*.*")} - {"references"} == listed
    assert {path.stem for path in site.glob("*.html")} - {"search"} == listed


def test_no_chapter_warns(site):
    executed = {
        path.name: json.loads(path.read_bytes()) for path in site.parent.glob("work/executed/*")
    }
    warnings = {name: book["metadata"]["hoopbook"]["warnings"] for name, book in executed.items()}
    assert len(warnings) > len(CHAPTERS)
    assert {name: found for name, found in warnings.items() if found} == {}
