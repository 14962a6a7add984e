"""Finding a player: in an explorer's box, in a link, and with the site's search."""

import pytest
from playwright.sync_api import expect

TYPED = {
    "doncic": "Luka Dončić",
    "Nurkic": "Jusuf Nurkić",
    "Klay Thompson": "Klay Thompson",
    "Morant": "Ja Morant",
    "Jimmy Butler": "Jimmy Butler III",
    "kanter": "Enes Freedom",
    "JOKIC nik": "Nikola Jokić",
    "curry": "Stephen Curry",
    "jovic": "Nikola Jović",
    "Antetokoumpo": "Giannis Antetokounmpo",
    "lebrom james": "LeBron James",
    "embidd": "Joel Embiid",
    "kevin durnat": "Kevin Durant",
    "Kevin Durant Jr": "Kevin Durant",
}


def test_the_box_forgives_accents_suffixes_old_names_and_a_slip(explorer):
    page = explorer("player")
    for typed, name in TYPED.items():
        page.fill("input[name=player]", typed)
        expect(page.get_by_role("listbox").get_by_role("option").first).to_contain_text(name)


@pytest.mark.full
def test_every_player_of_every_season_is_found_first_by_his_name(explorer, edition):
    page = explorer("game")
    for season in edition.seasons.values():
        for half in season.halves:
            names = season.roster(half)["player"]
            best = page.evaluate("all => all.map(x => explore.matchGroups(x)[0])", list(names[::5]))
            assert all(
                player in found for player, found in zip(names.index[::5], best, strict=True)
            )
            assert page.evaluate("all => all.every(x => explore.findPlayer(x))", list(names.index))


def test_site_search_leads_to_a_card(visit, site_url):
    page = visit(f"{site_url}search.html", "phone")
    for typed in ["doncic", "Nurkic", "Klay Thompson", "Morant", "kanter"]:
        page.goto(f"{site_url}search.html?q={typed}")
        expect(page.locator("#player-results a").first).to_have_text(TYPED[typed])
    page.locator("#player-results a").first.tap()
    expect(page.locator(".name")).to_have_text("Enes Freedom")
    expect(page.locator(".answer")).to_contain_text("was worth")


@pytest.mark.full
def test_site_search_has_no_code_or_latex(visit, site, site_url):
    index = (site / "searchindex.js").read_text("utf-8")
    assert [word for word in ("frac", "mathrm", "iloc", "load_ext") if f'"{word}":' in index] == []
    page = visit(f"{site_url}search.html?q=variance")
    expect(page.locator(".search-summary")).to_contain_text("found")
    expect(page.locator(".context").nth(3)).to_be_visible()
    excerpts = " ".join(page.locator(".context").all_inner_texts())
    assert [mark for mark in ("\\", "results.", " = ") if mark in excerpts] == []


@pytest.mark.full
def test_site_search_does_without_an_excerpt_that_is_lost(browser, site_url):
    with browser.new_context() as context:
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.route("**/rapm.html", lambda route: route.abort())
        with page.expect_event("requestfailed"):
            page.goto(f"{site_url}search.html?q=variance")
        expect(page.locator(".search-summary")).to_contain_text("found")
        expect(page.locator(".context").nth(3)).to_be_visible()
        expect(page.locator("#search-results a[href^='rapm.html']").first).to_be_visible()
        assert errors == []


def test_a_link_is_taken_to_the_letter(explorer, results):
    page = explorer("player", player="Jimmy Butler")
    expect(page.locator(".name")).to_have_text("Jimmy Butler III")
    expect(page.follow(player="Nikola Jokiv").slot("status")).to_contain_text("no player")
    expect(page.follow(player="Curry").slot("status")).to_contain_text("fits more than one")


def test_head_to_head_takes_the_obvious_player_and_swaps(explorer, results):
    curry, james = map(results.find, ["Stephen Curry", "LeBron James"])
    page = explorer("head-to-head", a=james, b=curry)
    assert page.choose("a", "curry").selected().items() >= {"a": curry, "b": james}.items()
    page.get_by_role("button", name="Swap").click()
    assert page.selected().items() >= {"a": james, "b": curry}.items()
    expect(page.locator("[name=a]")).to_have_value("LeBron James")


def test_finding_a_player_in_the_table_keeps_its_filters(explorer):
    filters = {"team": "DEN", "minutes": "500", "points": "5"}
    page = explorer("league-tables", **filters)
    passing = page.locator("tbody tr").count()
    for name, added in [("Nikola Jokić", 0), ("Stephen Curry", 1)]:
        assert page.choose("player", name).selected().items() >= filters.items()
        expect(page.locator("tr.found a")).to_have_text(name)
        assert page.locator("tbody tr").count() == passing + added
    expect(page.slot("answer")).to_contain_text("Stephen Curry is outside these filters")
    assert len(page.csv()) == passing
