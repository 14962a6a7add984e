"""The reference edition in WebKitGTK, which shares its engine with Safari.

Playwright drives only its own build of WebKit, so Debian's has this short suite, over WebDriver.
"""

import base64
import contextlib
import functools
import io
import os
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml
from matplotlib.image import imread
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from hoopbook.paths import ASSETS

pytestmark = [
    pytest.mark.full,
    # Selenium's WebKitGTK driver warns of its own call.
    pytest.mark.filterwarnings("ignore:setting remote_server_addr:DeprecationWarning"),
]

CONTENTS = yaml.safe_load((ASSETS / "_toc.yml").read_bytes())
PAGES = ["index", *(at["file"] for part in CONTENTS["parts"] for at in part["chapters"])]
FAULTS = Path(__file__).with_name("faults.js").read_text(encoding="utf-8")
SCREENS = {"phone": (360, "light"), "desktop": (1280, "dark")}
# This driver has no console to read and no requests to refuse, so each page watches itself.
WATCH = """<head>
<meta http-equiv="Content-Security-Policy"
  content="default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:">
<script>{
  const note = (what) => (sessionStorage.problems = `${sessionStorage.problems ?? ""}${what}\\n`);
  addEventListener("error", (event) => note(event.message ?? event.target.outerHTML), true);
  addEventListener("unhandledrejection", (event) => note(event.reason));
  addEventListener("securitypolicyviolation", (event) => note(`request to ${event.blockedURI}`));
  console.error = note;
}</script>"""
DRAWN = "!document.querySelector('.chart .panel:not(.drawn), [aria-busy=true], .unloaded')"
SHOWN = """[
  document.querySelector("article").textContent,
  [...document.querySelectorAll("article data")].map((each) => Number(each.value)),
]"""


class Tab:
    """What the tests ask of a WebDriver session, with the waits that Playwright would make."""

    def __init__(self, driver, root):
        self.driver, self.root = driver, root

    def open(self, link):
        self.driver.get(self.root + link)
        self.evaluate("document.querySelectorAll('.solution').forEach((fold) => fold.open = true)")
        self.evaluate("Promise.resolve(window.MathJax?.startup?.promise).then(() => {})")
        self.evaluate("document.fonts.ready.then(() => {})")
        self.wait(DRAWN)
        return self

    def evaluate(self, expression, *arguments):
        return self.driver.execute_script(f"return (\n{expression}\n)", *arguments)

    def wait(self, expression, *arguments):
        """The expression's value, once it is true."""
        waiting = WebDriverWait(self.driver, 60, poll_frequency=0.1)
        return waiting.until(lambda _: self.evaluate(expression, *arguments), expression)

    def find(self, selector):
        """The first match, in the middle of the window and so not under the top bar."""
        found = self.wait("document.querySelector(arguments[0])", selector)
        self.evaluate("arguments[0].scrollIntoView({ block: 'center' })", found)
        return found

    def expect(self, selector, text):
        script = "document.querySelector(arguments[0])?.textContent.includes(arguments[1])"
        self.wait(script, selector, text)

    def take_problems(self):
        return self.evaluate("[sessionStorage.problems ?? '', sessionStorage.clear()][0]")


@pytest.fixture(scope="module")
def watched_url(site, serve, tmp_path_factory):
    copy = shutil.copytree(site, tmp_path_factory.mktemp("watched") / "site")
    for page in copy.glob("*.html"):
        before, after = page.read_bytes().split(b"<head>", 1)
        page.write_bytes(before + WATCH.encode() + after)
    return serve(copy)


@pytest.fixture(scope="module")
def desktop(program, tmp_path_factory):
    """The environment of a virtual display and an empty home."""
    home = tmp_path_factory.mktemp("home")
    (home / "gtk-3.0").mkdir()
    # The toolbar would otherwise hold the window wider than a phone.
    (home / "gtk-3.0" / "gtk.css").write_text("* { min-width: 0; padding: 0; margin: 0; }")
    folders = dict.fromkeys(["XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"], str(home))
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1700x800x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as display:
        try:
            number = int(display.stdout.readline())
            yield os.environ | folders | {"DISPLAY": f":{number}", "GDK_BACKEND": "x11"}
        finally:
            display.terminate()


@pytest.fixture(scope="module")
def windows(program, desktop, watched_url):
    """windows(screen) is a browser of that width and colour scheme, started once."""
    with contextlib.ExitStack() as running:

        @functools.cache
        def windows(screen):
            width, scheme = SCREENS[screen]
            themed = desktop | {"GTK_THEME": f"Adwaita:{scheme}"}
            service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=themed)
            driver = running.enter_context(webdriver.WebKitGTK(service=service))
            # Side by side, or the covered one would not be drawn.
            driver.set_window_rect(0 if screen == "desktop" else 1300, 0, width, 780)
            tab = Tab(driver, watched_url)
            tab.wait(f"innerWidth === {width}")
            return tab

        yield windows


@pytest.fixture
def webkit(windows):
    """webkit(link, screen) is a drawn page. Any error or outside request fails the test."""
    tabs = set()

    def webkit(link, screen="phone"):
        tabs.add(windows(screen))
        return windows(screen).open(link)

    yield webkit
    assert [problems for tab in tabs if (problems := tab.take_problems())] == []


def test_errors_are_noticed(webkit):
    tab = webkit("glossary.html")
    for code in ("absent()", "Promise.reject('refused')", "console.error('logged')"):
        tab.evaluate(
            "document.head.append(Object.assign(document.createElement('script'), arguments[0]))",
            {"text": code},
        )
    tab.wait("['absent', 'refused', 'logged'].every((x) => sessionStorage.problems?.includes(x))")
    assert len(tab.take_problems().splitlines()) == 3


@pytest.mark.parametrize("screen", SCREENS)
@pytest.mark.parametrize("name", [*PAGES, "search"])
def test_a_page_is_drawn_whole(webkit, name, screen):
    tab = webkit(f"{name}.html", screen)
    assert tab.evaluate(f"({FAULTS})()") == []
    red = tab.evaluate(r"Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0])")
    assert (red < 128) == (SCREENS[screen][1] == "dark")


@pytest.mark.chromium_only("other tests hold Chromium to the Python API")
@pytest.mark.parametrize(
    "link",
    [
        "player.html?player=Nikola+Jokic&stat=ast&n=12&pts=24.5&reb=10&ast=10",
        "head-to-head.html?a=Stephen+Curry&b=Klay+Thompson&season=2018-19&model=classic",
        "lineup-builder.html?team=GSW&p5=Nikola+Jokic",
        "league-tables.html?team=BOS&sort=defense",
        "teams.html?team=DEN&other=BOS&move=Nikola+Jokic&minutes=30:Nikola+Jokic",
        "game.html?home=DEN&away=BOS&out=Nikola+Jokic",
    ],
    ids=lambda link: link.partition(".")[0],
)
def test_an_explorer_answers_as_in_chromium(webkit, visit, site_url, link):
    page = visit(site_url + link, "phone")
    page.wait_for_selector("article[aria-busy=false]")
    assert page.locator("[data-slot=status]").inner_text() == ""
    (words, figures), (our_words, our_figures) = page.evaluate(SHOWN), webkit(link).evaluate(SHOWN)
    assert len(figures) > 5
    assert our_figures == pytest.approx(figures, rel=1e-9)
    assert our_words == words


def test_the_menu_and_the_search_lead_to_a_card(webkit):
    tab = webkit("glossary.html")
    assert not tab.find("#menu").is_displayed()
    tab.find(".menu-button").click()
    tab.find("#menu input").send_keys("doncic", Keys.ENTER)
    tab.find("#player-results a").click()
    tab.expect(".name", "Luka Dončić")


def test_a_player_is_chosen_and_the_back_button_undoes_it(webkit):
    tab = webkit("player.html?player=LeBron+James")
    box = tab.find("input[name=player]")
    box.click()
    box.send_keys("jokic")
    tab.find("[role=option]").click()
    tab.expect(".name", "Nikola Jokić")
    tab.find("[name=stat][value=ast]").click()
    tab.expect("[data-slot=chance]", "assists")
    tab.evaluate("history.go(-2)")
    tab.expect(".name", "LeBron James")
    assert tab.find("[name=stat][value=pts]").is_selected()


def test_the_cards_slider_follows_a_drag_and_the_keys(webkit):
    tab = webkit("player.html?player=LeBron+James&n=10")
    slider = tab.find("[name=n]")
    ActionChains(tab.driver).drag_and_drop_by_offset(slider, 40, 0).perform()
    tab.wait("!location.search.includes('n=10')")
    n = int(slider.get_property("value"))
    assert n > int(slider.get_property("max")) / 2
    tab.expect("[data-slot=chance]", f"Chance of {n} or more")
    slider.send_keys(Keys.RIGHT)
    tab.expect("[data-slot=chance]", f"Chance of {n + 1} or more")


def test_a_key_held_on_the_slider_outlasts_the_limit_on_changes_of_address(webkit):
    tab = webkit("player.html?player=LeBron+James&n=10")
    tab.evaluate(
        """Array.from({ length: 150 }, (_, at) => {
          arguments[0].value = at < 149 ? 20 + (at % 2) : 30;
          arguments[0].dispatchEvent(new Event("change"));
        })""",
        tab.find("[name=n]"),
    )
    assert tab.take_problems() == ""
    tab.expect("[data-slot=chance]", "Chance of 30 or more")
    tab.find("[name=season] [value='2018-19']").click()
    tab.expect(".answer", "2018-19")
    tab.wait("['n=30', 'season=2018-19'].every((part) => location.search.includes(part))")


@pytest.mark.parametrize(("name", "last"), [("scoring-nights", "10"), ("rapm", "25000")])
def test_a_slider_moves_its_chart(webkit, name, last):
    tab = webkit(f"{name}.html")
    slider, drawing = tab.find("[type=range]"), tab.find(".drawing:has([type=range]) svg")
    before = drawing.get_property("innerHTML")
    slider.send_keys(Keys.END)
    tab.expect(".vega-bind", last)
    tab.wait("arguments[0].innerHTML !== arguments[1]", drawing, before)
    assert tab.evaluate(f"({FAULTS})()") == []


@pytest.mark.parametrize("name", ["index", "player"])
def test_a_saved_image_has_its_drawing(webkit, name):
    tab = webkit(f"{name}.html")
    # The browser would ask where to save, so the file is taken from its link.
    tab.evaluate("""void (HTMLAnchorElement.prototype.click = async function () {
      const reader = new FileReader();
      reader.onload = () => (window.saved = reader.result);
      reader.readAsDataURL(await (await fetch(this.href)).blob());
    })""")
    tab.find(".save-image").click()
    pixels = imread(io.BytesIO(base64.b64decode(tab.wait("window.saved").partition(",")[2])))
    assert pixels.shape[1] >= 1400
    # The words are grey, so colour comes from the drawing.
    assert (abs(pixels[..., 0] - pixels[..., 2]) > 0.3).mean() > 0.002


def test_a_glossary_term_is_underlined(webkit):
    tab = webkit("player.html")
    style = tab.find("a:has(> .std-term)").value_of_css_property
    assert [style("text-decoration-line"), style("text-decoration-style")] == [
        "underline",
        "dotted",
    ]


def test_no_line_starts_with_a_formulas_punctuation(webkit):
    stranded = webkit("rapm.html").evaluate("""[280, 296, 312, 328, 344].flatMap((width) => {
      document.querySelector("article").style.width = `${width}px`;
      return [...document.querySelectorAll("span.math")].flatMap((formula) => {
        const [after, mark] = [formula.nextSibling, new Range()];
        if (!/^[,.;:]/.test(after?.data ?? "")) return [];
        mark.setStart(after, 0);
        mark.setEnd(after, 1);
        return [...mark.getClientRects()].at(-1).right < formula.getBoundingClientRect().right;
      });
    })""")
    assert set(stranded) == {False}


def test_a_long_name_in_a_menu_does_not_widen_the_page(webkit):
    tab = webkit("game.html?home=POR&away=MIN")
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
