"""The reference edition's explorers, and a handle on one of them in the browser."""

from urllib.parse import parse_qsl, urlencode, urlparse

import pandas as pd
import pytest

import hoopbook
from hoopbook.paths import REFERENCE_RESULTS
from hoopbook.publish import build_site
from hoopbook.report import prose

PAGES = ["player", "head-to-head", "lineup-builder", "league-tables", "teams", "game"]
FIGURES = "all => all.map(each => [each.dataset.name, Number(each.value), each.textContent])"


class Explorer:
    """A page that has drawn its selection. Whatever it lacks is Playwright's `Page`'s."""

    def __init__(self, page, save):
        self.page, self.save = page, save
        self.drawn()

    def __getattr__(self, name):
        return getattr(self.page, name)

    def drawn(self):
        self.page.wait_for_selector("article[aria-busy=false]")
        return self

    def follow(self, **selection):
        """Go to another link without loading the page again, as the back button does."""
        script = "to => { history.pushState(null, '', to); dispatchEvent(new Event('popstate')) }"
        self.page.evaluate(script, f"?{urlencode(selection, doseq=True)}")
        return self.drawn()

    def selected(self):
        return dict(parse_qsl(urlparse(self.drawn().url).query))

    def slot(self, name):
        return self.page.locator(f"[data-slot={name}]")

    def choose(self, key, text):
        self.page.fill(f"input[name={key}]", text)
        self.page.keyboard.press("Enter")
        return self.drawn()

    def csv(self):
        saved = self.save(self.page.get_by_role("button", name="Download CSV"))
        table = pd.read_csv(saved, dtype={"player_id": str}, index_col="player_id")
        table.attrs["name"] = saved.name
        return table

    def files(self):
        """The data files that it has asked for."""
        names = self.drawn().evaluate("performance.getEntriesByType('resource').map(x => x.name)")
        return [name.split("/data/")[1].split(".js")[0] for name in names if "/data/" in name]

    def assert_shows(self, part, expected, tolerance=2e-4):
        """In a slot or locator, each figure has the expected value, and its text is that, rounded.

        A value of NaN must not be shown.
        """
        part = self.slot(part) if isinstance(part, str) else part
        figures = part.locator("data").evaluate_all(FIGURES)
        shown = {name: value for name, value, _ in figures if name in expected}
        known = {name: value for name, value in dict(expected).items() if pd.notna(value)}
        assert shown == pytest.approx(known, rel=1e-4, abs=tolerance)
        for name, value, text in figures:
            if name.startswith(("chance", "career_chance")):
                assert text == prose.chance(value)
            elif text[0] in "+−0123456789":
                number = text.split()[0].rstrip("stndrh").replace("−", "-").replace(",", "")
                places = len(number.partition(".")[2]) or len(number.rstrip("0") or "0") - len(
                    number
                )
                assert abs(float(number) - value) <= 0.51 * 10**-places

    def assert_range(self, part, name, figures, **options):
        """Likewise for an estimate and its interval: `figures` are value, low and high."""
        names = [name, f"{name}_low", f"{name}_high"]
        self.assert_shows(part, dict(zip(names, figures, strict=True)), **options)


def pytest_generate_tests(metafunc):
    if "each_page" in metafunc.fixturenames:
        metafunc.parametrize("each_page", PAGES)


@pytest.fixture(scope="session")
def build_explorers(tmp_path_factory):
    def build(results_folder, **subjects):
        folder = tmp_path_factory.mktemp("explorers")
        build_site(results_folder, folder / "site", folder / "work", only=PAGES, **subjects)
        return folder / "site"

    return build


@pytest.fixture(scope="session")
def edition():
    return hoopbook.open_results(REFERENCE_RESULTS)


@pytest.fixture(scope="session")
def results(edition):
    """The newest season, on which the explorers open."""
    return list(edition.seasons.values())[-1]


@pytest.fixture(scope="session")
def regulars(results):
    return sorted(results.roster("rapm").query("minutes > 1000").index)


@pytest.fixture
def explorer(visit, save, request):
    """explorer(name, screen, scheme, **selection) opens a link. `site` is another, on disk."""

    def explorer(name, screen="desktop", scheme="light", site=None, **selection):
        root = f"{site.as_uri()}/" if site else request.getfixturevalue("site_url")
        query = urlencode(selection, doseq=True)
        return Explorer(visit(f"{root}{name}.html?{query}", screen, scheme), save)

    return explorer
