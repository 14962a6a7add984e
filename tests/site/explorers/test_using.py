"""The explorers' controls, by keyboard and by touch, and what they save."""

import re
import struct

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from hoopbook.report import Observed, fits

# Notes every word that a canvas is given.
WATCH_CANVAS = """() => {
  const { prototype } = CanvasRenderingContext2D;
  const fillText = prototype.fillText;
  window.painted = [];
  prototype.fillText = function (...given) { painted.push(given[0]); fillText.apply(this, given) };
}"""


def test_tables_page_filter_and_headline_what_is_sorted(explorer, results):
    page = explorer("league-tables")
    names = page.locator("tbody th a")
    ratings = results.ratings().dropna(subset="rank").join(results.roster("rapm")["minutes"])
    ratings["points"] = Observed(results.stored(fits.OBSERVED)).summary()["mean"]
    assert names.all_inner_texts() == list(ratings["player"][:50])
    page.get_by_role("button", name="Next").click()
    expect(names).to_have_text(list(ratings["player"][50:100]))

    for key, value in {"team": "BOS", "minutes": "1000", "points": "10"}.items():
        page.select_option(f"[name={key}]", value)
    kept = ratings.query("team == 'BOS' and minutes >= 1000 and points >= 10").sort_values(
        "defense"
    )
    page.drawn().get_by_role("button", name="Defence").press("Enter")
    expect(names).to_have_text(list(kept["player"][::-1]))
    best, row = kept.iloc[-1], page.locator("tbody tr").first
    expect(page.slot("answer")).to_contain_text(f"{best.player} has the best defence")
    page.assert_range(row, "defense", best[["defense", "defense_low", "defense_high"]])
    page.assert_shows(row, {"rank": best.defense_rank, "rank_high": best.defense_rank_high})
    saved = page.csv()
    assert list(saved.index) == list(kept.index[::-1])
    words = "impact-rapm-bos-1000-minutes-10-points-best-defence-tuned"
    assert saved.attrs["name"] == f"nba-{results.title}-{words}.csv"

    page.get_by_role("button", name="Defence").press("Enter")
    expect(page.slot("answer")).to_contain_text(f"{kept['player'].iloc[0]} has the worst defence")
    page.reload()
    expect(names).to_have_text(list(kept["player"]))


@pytest.mark.full
def test_keyboard_and_back_button(explorer, results):
    page = explorer("player")
    opening = page.locator(".name").inner_text()
    box = page.get_by_role("combobox", name="Search for a player")
    box.press_sequentially("zzzz")
    expect(page.get_by_text("No player has that name.")).to_be_visible()
    box.press("Escape")
    box.press_sequentially("nikola")
    box.press("ArrowDown")
    second = page.get_by_role("listbox").get_by_role("option").nth(1)
    expect(box).to_have_attribute("aria-activedescendant", second.get_attribute("id"))
    box.press("Escape")
    expect(box).to_have_attribute("aria-expanded", "false")

    expect(page.choose("player", "LeBron").locator(".name")).to_have_text("LeBron James")
    page.get_by_role("radio", name="Tuned").press("ArrowRight")
    assert page.selected()["model"] == "classic"
    n = int(page.input_value("[name=n]"))
    page.press("[name=n]", "ArrowRight")
    page.keyboard.press("ArrowRight")
    expect(page.slot("chance")).to_contain_text(f"Chance of {n + 2} or more")
    assert page.selected()["n"] == str(n + 2)

    page.go_back()
    expect(page.get_by_role("radio", name="Tuned")).to_be_checked()
    page.go_back()
    expect(page.locator(".name")).to_have_text(opening)
    page.go_forward()
    expect(page.locator(".name")).to_have_text("LeBron James")


@pytest.mark.full
def test_touch_and_the_links_between_explorers(explorer, results):
    page = explorer("player", "phone")
    page.tap("[name=player]")
    page.keyboard.type("doncic")
    page.get_by_role("option", name="Luka Dončić").tap()
    page.drawn().get_by_role("radio", name="Assists").tap()
    page.drawn().locator(".nights .target").nth(7).tap()
    page.drawn().get_by_role("button", name="One more", exact=True).tap()
    page.drawn().get_by_label("Rebounds", exact=True).last.select_text()
    page.keyboard.type("9.5")
    page.keyboard.press("Enter")
    chosen = {"player": results.find("Dončić"), "stat": "ast", "n": "8", "reb": "9.5"}
    assert page.selected().items() >= chosen.items()
    expect(page.slot("line")).to_contain_text("over 9.5 rebounds")

    page.get_by_role("link", name="Put him in a line-up").tap()
    expect(page.locator("[name=p1]")).to_have_value("Luka Dončić")
    page.select_option("[name=team]", "GSW")
    warriors = results.rapm().usual_fives["GSW"]
    assert [page.selected()[f"p{at}"] for at in range(1, 6)] == warriors
    name = results.roster("rapm").at[warriors[2], "player"]
    page.slot("parts").get_by_role("link", name=name).tap()
    page.slot("impact").get_by_role("link", name="See him in the table").tap()
    expect(page.locator("tr.found a")).to_have_text(name)
    expect(page.locator("tr.found")).to_be_in_viewport()
    page.tap("tr.found a")
    page.get_by_role("link", name="Compare", exact=True).tap()
    expect(page.locator("[name=a]")).to_have_value(name)


@pytest.mark.full
def test_a_trade_and_a_game_by_touch(explorer, results):
    page, jokic = explorer("teams", "phone", team="DEN", other="BOS"), results.find("Jokić")
    page.get_by_role("button", name="Send Nikola Jokić to BOS").tap()
    page.drawn().get_by_role("button", name="Nikola Jokić’s minutes: one fewer").tap()
    minutes = float(page.selected()["minutes"].split(":")[0])
    trade = results.trade("DEN", "BOS", [jokic], minutes={jokic: minutes})
    page.assert_shows("rosters", {"other_wins": trade.at["BOS", "wins"]}, tolerance=1e-3)
    expect(page.locator(".pinned")).to_be_in_viewport()
    full_time = [f"48:{player}" for player in results.rotation("DEN").index[:6]]
    page.follow(team="DEN", other="BOS", minutes=full_time)
    expect(page.locator(".pinned")).to_contain_text("DEN cannot play exactly 240 minutes")
    page.get_by_role("button", name="Undo all").tap()
    assert "minutes" not in page.selected()

    page.get_by_role("link", name="Play a game").tap()
    page.get_by_role("checkbox", name="Nikola Jokić").tap()
    assert page.selected().items() >= {"home": "DEN", "away": "BOS", "out": jokic}.items()
    page.follow(home="DEN", away="BOS", out=results.team_ratings().regulars("DEN")[4:])
    expect(page.slot("answer")).to_contain_text("Denver Nuggets need at least five players")


@pytest.mark.full
def test_every_drawing_answers_a_tap_and_saves_with_its_title_season_and_credit(
    explorer, results, each_page
):
    page = explorer(each_page, "phone")
    for drawing in page.locator("article :is(.drawing, .league)").all():
        mark = drawing.locator("[data-tip]").last
        mark.evaluate("mark => mark.scrollIntoView({ block: 'center' })")
        mark.tap()
        expect(page.get_by_role("tooltip")).to_have_text(re.compile(r"\d"))
        expect(page.get_by_role("tooltip")).to_be_in_viewport(ratio=1)

    page.drawn().evaluate(WATCH_CANVAS)
    saved = page.save(page.get_by_role("button", name="Save image").first)
    width, height = struct.unpack(">II", saved.read_bytes()[16:24])
    assert width >= 1400 and height > 500
    painted = "".join(page.evaluate("painted"))
    assert results.title in painted and results.about("rapm")["credit"].replace(" ", "") in painted
    assert saved.name.endswith(f"{results.title}-tuned-model.png")
    assert painted.lower().startswith(saved.name.split("-")[0])


def test_the_slider_holds_still_in_a_drag_and_keeps_its_place_for_another_player(explorer):
    page = explorer("player", player="Draymond Green", n=60)
    slider = page.locator("[name=n]")
    slider.evaluate("x => { x.value = 30; x.dispatchEvent(new Event('input')) }")
    expect(page.slot("chance")).to_contain_text("Chance of 30 or more")
    expect(slider).to_have_attribute("max", "60")
    slider.dispatch_event("change")
    assert page.choose("player", "Stephen Curry").selected()["n"] == "30"


def test_shared_links(explorer, results):
    page = explorer("lineup-builder", team="GSW", p5="nikola jokic")
    five = [*results.rapm().usual_fives["GSW"][:4], results.find("Jokić")]
    page.evaluate("() => { navigator.share = async ({ url }) => (window.shared = url) }")
    page.get_by_role("button", name="Share").click()
    page.goto(page.evaluate("shared"))
    assert [page.selected()[f"p{at}"] for at in range(1, 6)] == five

    page.follow(p1=five[0], p2=five[0], p3="<b>Nobody</b>", model="best", season="1891")
    complaints = [
        "names a player twice",
        "no player “<b>Nobody</b>”",
        "no model “best”",
        "no season",
    ]
    for complaint in complaints:
        expect(page.slot("status")).to_contain_text(complaint)
    assert len(set(page.locator(".five input").evaluate_all("x => x.map(y => y.value)"))) == 5


def test_data_of_another_edition_is_refused(explorer):
    page = explorer("player")
    newer = "explore.receive('impact-classic', 'another edition', {})"
    page.route("**/impact-classic.js*", lambda route: route.fulfill(body=newer))
    page.get_by_role("radio", name="Classic").click()
    expect(page.slot("status")).to_contain_text("The numbers did not load")
    assert page.locator("article data").count() == 0
    page.get_by_role("radio", name="Tuned").click()
    expect(page.locator(".nights .plot")).to_be_visible()


@pytest.mark.parametrize("lost", ["elements.js", "league.js", "season.js", "player.js"])
@pytest.mark.full
def test_a_failed_load_gives_a_message(browser, site_url, lost):
    with browser.new_context() as context:
        page = context.new_page()
        page.route(f"**/{lost}*", lambda route: route.abort())
        page.goto(f"{site_url}player.html")
        message = page.locator("[data-slot=status] .warning")
        expect(message).to_be_visible(timeout=30_000)
        expect(message).to_contain_text("not load")


@pytest.mark.full
def test_opens_on_an_accessible_answer_even_from_disk(explorer, site, each_page):
    page = explorer(each_page, "phone", "dark")
    answer = page.locator(".answer")
    expect(answer).to_be_in_viewport(ratio=1)
    strong = answer.locator("strong").first.inner_text()
    for box in page.locator("input[role=combobox]").all()[:1]:
        box.fill("an")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert Axe().run(page.page, "article").response["violations"] == []

    assert strong in explorer(each_page, site=site).locator(".answer").inner_text()


@pytest.mark.full
@pytest.mark.chromium_only("turns scripts off")
def test_opens_on_an_answer_without_scripts(visit, site, results, each_page):
    plain = visit(f"{site.as_uri()}/{each_page}.html", "phone", java_script_enabled=False)
    assert plain.locator(".answer").is_visible()
    assert not plain.locator(".unloaded").is_visible()
    assert results.title in plain.locator(".answer").inner_text()
