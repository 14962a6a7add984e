"""Every page of the reference edition."""

import gzip
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
import yaml
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup

from hoopbook.paths import ASSETS

pytestmark = pytest.mark.full  # These need the whole reference edition.

CONTENTS = yaml.safe_load((ASSETS / "_toc.yml").read_bytes())
PAGES = ["index", *(at["file"] for part in CONTENTS["parts"] for at in part["chapters"])]
UNFOLD = "document.querySelectorAll('details.solution').forEach(fold => fold.open = true)"
DRAWN = "!document.querySelector('.chart .panel:not(.drawn), [aria-busy=true]')"
FAULTS = Path(__file__).with_name("faults.js").read_text(encoding="utf-8")
BACKGROUND = "Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0])"


def read(site, name):
    return BeautifulSoup((site / f"{name}.html").read_bytes(), "html.parser")


@pytest.mark.parametrize(
    ("screen", "schemes"), [("phone", "light dark"), ("desktop", "dark light")]
)
@pytest.mark.parametrize("name", [*PAGES, "search"])
def test_a_page_is_drawn_whole_and_is_accessible(visit, site_url, engine, name, screen, schemes):
    first, second = schemes.split()
    page = visit(f"{site_url}{name}.html", screen, first)
    page.evaluate(UNFOLD)
    page.wait_for_function(DRAWN)
    check_drawn(page, first)
    # Firefox keeps the scheme that it was started in, and axe would judge the same markup there.
    if engine == "chromium":
        page.emulate_media(color_scheme=second)
        check_drawn(page, second)
        check_accessible(page)
    if screen == "phone":
        check_first_screen_and_menu(page)


def check_accessible(page):
    # Once for each screen and once for each scheme. Vega's and MathJax's markup is not ours.
    ours = {"exclude": [[".drawing svg > *"], ["mjx-container"]]}
    found = Axe().run(page, ours, {"resultTypes": ["violations"]}).response["violations"]
    serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
    assert [(fault["id"], fault["nodes"][0]["html"]) for fault in serious] == []


def check_drawn(page, scheme):
    assert page.evaluate(FAULTS) == []
    assert (page.evaluate(BACKGROUND) < 128) == (scheme == "dark")


def check_first_screen_and_menu(page):
    page.evaluate("scrollTo(0, 0)")
    for answer in page.locator(".answer").all()[:1]:
        box = answer.bounding_box()
        assert box["y"] + box["height"] <= page.viewport_size["height"]
    assert not page.locator("#menu").is_visible()
    page.get_by_role("button", name="Menu").tap()
    page.locator("#menu").get_by_role("link", name="Glossary").tap()
    page.wait_for_url(re.compile(r"glossary\.html"))


def test_no_internal_link_is_dead(site):
    pages = {f"{name}.html": read(site, name) for name in PAGES}
    anchors = {file: {tag["id"] for tag in page.select("[id]")} for file, page in pages.items()}
    dead = []
    for file, page in pages.items():
        for tag in page.select("[href], [src]"):
            address = urlsplit(tag.get("href") or tag["src"])
            target = unquote(address.path) or file
            # An explorer keeps its selection after the "#", as name=value.
            anchor = address.fragment if "=" not in address.fragment else ""
            if address.scheme and tag.name == "a":
                continue
            if not (site / target).is_file() or (anchor and anchor not in anchors[target]):
                dead.append((file, address.geturl()))
    assert dead == []


@pytest.mark.parametrize("name", PAGES)
def test_a_first_view_is_under_one_and_a_half_megabytes(site, name):
    page = read(site, name)
    files = {site / (tag.get("src") or tag["href"]) for tag in page.select("[src], link[href]")}
    if page.select(".math"):
        files |= set(site.glob("_static/mathjax/**/*.woff"))
    sizes = [len(gzip.compress(file.read_bytes(), 6)) for file in {*files, site / f"{name}.html"}]
    assert sum(sizes) < 1_500_000


# The API reference speaks of NaN on purpose.
@pytest.mark.parametrize("name", [name for name in PAGES if name != "api"])
def test_no_template_or_missing_value_shows_in_the_text(site, name):
    article = read(site, name).article
    for tag in article.select(".math, pre, code, script"):
        tag.decompose()
    leaks = r"\{\{|\{%|\{term\}|\*\*|\\|\b(?:nan|NaN|inf|n/a)\b|np\.float"
    assert re.findall(rf".{{0,40}}(?:{leaks}).{{0,40}}", article.get_text()) == []


def test_no_path_of_this_machine_is_published(site):
    files = [file for file in site.rglob("*") if file.suffix in (".html", ".ipynb", ".js")]
    private = [str(ASSETS).encode(), str(site.parent).encode()]
    assert [file.name for file in files if any(path in file.read_bytes() for path in private)] == []


@pytest.mark.chromium_only("emulates print")
def test_a_page_works_from_a_folder_and_prints_its_charts(visit, site):
    page = visit((site / "rapm.html").as_uri(), scheme="dark")
    page.evaluate(UNFOLD)
    page.wait_for_function(DRAWN)
    assert page.evaluate(FAULTS) == []
    page.emulate_media(media="print")
    assert page.evaluate(BACKGROUND) == 255
    assert page.locator(".panel img:visible").count() == page.locator(".panel").count() > 0
    assert page.locator("nav:visible, .drawing:visible").count() == 0


@pytest.mark.chromium_only("turns scripts off")
def test_charts_have_pictures_without_scripts(visit, site_url):
    page = visit(f"{site_url}index.html", java_script_enabled=False)
    assert page.locator(".panel img:visible").count() == page.locator(".panel").count() > 0


@pytest.mark.parametrize("name", ["scoring-nights", "rapm"])
def test_a_slider_moves_its_chart_by_keyboard(visit, site_url, name):
    page = visit(f"{site_url}{name}.html", "phone")
    page.wait_for_function(DRAWN)
    panel = page.locator(".panel", has=page.get_by_role("slider")).first
    before = panel.locator("svg").inner_html()
    panel.get_by_role("slider").first.press("End")
    page.wait_for_function(
        "([svg, before]) => svg.innerHTML !== before",
        arg=[panel.locator("svg").element_handle(), before],
    )
    assert page.evaluate(FAULTS) == []


def test_a_chosen_theme_is_kept(visit, site_url):
    page = visit(f"{site_url}glossary.html", scheme="light")
    page.get_by_role("button", name="light and dark").click()
    page.goto(f"{site_url}notation.html")
    assert page.evaluate(BACKGROUND) < 128


def test_search_finds_a_player(visit, site_url):
    page = visit(f"{site_url}glossary.html")
    page.get_by_label("Search the book").fill("Korver")
    page.keyboard.press("Enter")
    page.locator("#search-results a[href^='mid-table.html']").first.click()
    assert "Korver" in page.locator("article").inner_text()
