"""The explorers of editions unlike the reference: odd names, failed fits, a half, the WNBA."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

import hoopbook
from hoopbook.results.store import MANIFEST, read_json, write_json

pytestmark = [pytest.mark.full, pytest.mark.chromium_only("each run builds a site")]

HOSTILE = [
    "<script>window.ran = 1</script>",
    "=1+1",
    '$x$ {{x}} "A", B',
    "<img src=x onerror='window.ran = 1'>",
    "Đorđe Sørensen",
]
NOT_CONVERGED = "The fit of blocks did not converge."
OF_PLAYERS = ["player", "head-to-head", "lineup-builder", "league-tables"]


@pytest.fixture
def altered_site(results, build_explorers, tmp_path):
    """The explorers of the newest season alone, after `alter(manifest, results_folder)`."""

    def build(alter, **subjects):
        copy = shutil.copytree(results.folder, tmp_path / "results")
        manifest = read_json(copy / MANIFEST) | {"archive": []}
        alter(manifest, copy)
        write_json(copy / MANIFEST, manifest)
        return build_explorers(copy, **subjects)

    return build


def test_hostile_names_stay_text_and_failed_fits_say_so(explorer, results, altered_site):
    team, five = "BOS", results.rapm().usual_fives["BOS"]

    def alter(manifest, copy):
        manifest["fits"]["counts/blk-tuned"] = {"missing": NOT_CONVERGED}
        manifest["halves"]["rapm"]["teams"][team] = HOSTILE[3]
        for half in results.halves:
            roster = results.roster(half).copy()
            roster.loc[five, "player"] = HOSTILE
            roster.to_parquet(copy / half / "roster" / "players.parquet")

    site = altered_site(alter, player=five[:2], team=team)
    shown = dict(zip([*OF_PLAYERS, "teams", "game"], [1, 2, 5, 5, 5, 5], strict=True))
    pages = {name: explorer(name, "phone", site=site) for name in shown}
    pages["league-tables"].follow(team=team)
    for name, page in pages.items():
        for hostile in HOSTILE[: shown[name]]:
            expect(page.locator("article")).to_contain_text(hostile)
        assert page.evaluate("[window.ran, document.documentElement.scrollWidth]") == [None, 360]
        assert page.locator("article :is(img, script)").count() == 0
        assert "<script>window" not in (site / f"{name}.html").read_text("utf-8")
        expect(page.locator("[name=season]")).to_be_hidden()
    saved = pages["league-tables"].csv().loc[five, "player"]
    assert list(saved) == [f"'{name}" if name == "=1+1" else name for name in HOSTILE]
    for typed in ("dorde sorensen", "Đorđe"):
        assert pages["player"].follow().choose("player", typed).selected()["player"] == five[4]

    panels = {"player": "night", "head-to-head": "steadier", "league-tables": "answer"}
    for name, panel in panels.items():
        expect(pages[name].follow(stat="blk", table="blk").slot(panel)).to_contain_text(
            NOT_CONVERGED
        )


@pytest.mark.parametrize(("absent", "kept"), [("counts", "rapm"), ("rapm", "counts")])
def test_half_an_edition(explorer, visit, results, altered_site, absent, kept):
    def alter(manifest, copy):
        del manifest["halves"][absent]
        fits = manifest["fits"].items()
        manifest["fits"] = {name: fit for name, fit in fits if name.startswith(kept)}
        shutil.rmtree(copy / absent)

    site = altered_site(alter)
    for name in [*OF_PLAYERS, "teams", "game"]:
        if absent == "rapm" and name in ("lineup-builder", "teams", "game"):
            page = visit(f"{site.as_uri()}/{name}.html")
            expect(page.locator("article")).to_contain_text("fitted without")
            continue
        page = explorer(name, site=site)
        expect(page.locator(".answer")).to_contain_text(results.label(kept))
        assert page.locator("article .whisker").count() > 0


def test_a_womens_league_has_its_own_words(explorer, altered_site):
    def alter(manifest, copy):
        for half in manifest["halves"].values():
            half["about"]["league"] = "wnba"

    site = altered_site(alter)
    for name in [*OF_PLAYERS, "teams", "game"]:
        text = explorer(name, site=site).locator("article").inner_text()
        assert "WNBA" in text
        assert re.findall(r"\b(?:[Hh]e|[Hh]im|[Hh]is|NBA)\b", text) == []


def test_results_of_the_first_format_still_have_explorers(explorer, build_explorers):
    folder = Path(__file__).parents[2] / "format-1"
    results, site = hoopbook.open_results(folder), build_explorers(folder)
    best = results.ratings().iloc[0]
    card = explorer("player", site=site, player=best.name)
    card.assert_range("impact", "net", best[["net", "net_low", "net_high"]])
    table = explorer("league-tables", site=site, sort="defense")
    best = results.ratings().nlargest(1, "defense").iloc[0]
    expect(table.slot("answer")).to_contain_text(f"{best.player} has the best defence")
    table.assert_shows(
        table.locator("tbody tr").first, {"defense_low": best.defense - 1.959964 * best.defense_sd}
    )
