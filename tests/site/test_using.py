"""What a reader does with a chapter: tap, slide, save, print and download."""

import io
import re
import shutil
import zipfile

import pytest
from matplotlib.image import imread
from playwright.sync_api import expect

pytestmark = pytest.mark.full  # These need the whole reference edition.


def drawn(page):
    page.wait_for_function("!document.querySelector('.chart .panel:not(.drawn)')")
    return page


@pytest.mark.chromium_only("needs a touchscreen")
def test_a_tap_near_a_dot_shows_its_tooltip_and_a_tap_elsewhere_hides_it(visit, site_url):
    page = drawn(visit(f"{site_url}rapm.html", "phone"))
    dot = page.locator(".drawing .role-mark.mark-symbol path").first
    dot.scroll_into_view_if_needed()
    box = dot.bounding_box()
    page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] + 4)
    expect(page.locator("#vg-tooltip-element.visible")).to_contain_text("Estimate")
    page.locator("figcaption").first.tap()
    expect(page.locator("#vg-tooltip-element.visible")).to_have_count(0)


@pytest.mark.chromium_only("turns scripts off")
def test_a_chart_is_dark_before_any_script_has_run(visit, site_url):
    page = visit(f"{site_url}index.html", scheme="dark", java_script_enabled=False)
    pixels = imread(io.BytesIO(page.locator(".panel img").first.screenshot()))[..., :3]
    assert pixels.mean() < 0.3 < 0.6 < pixels.max()


def test_a_chart_that_cannot_load_keeps_its_picture_and_says_so(browser, site_url):
    with browser.new_page() as page:
        page.route("**/vega.js", lambda route: route.abort())
        page.goto(f"{site_url}index.html")
        expect(page.locator(".panel").first).to_contain_text("could not be loaded")
        expect(page.locator(".panel img").first).to_be_visible()


@pytest.mark.parametrize(("name", "last"), [("scoring-nights", "10"), ("rapm", "25000")])
def test_a_slider_shows_its_value_and_keeps_its_size_and_place(visit, site_url, name, last):
    page = drawn(visit(f"{site_url}{name}.html", "phone"))
    slider, control = page.get_by_role("slider").first, page.locator(".vega-bind").first
    slider.press("Home")
    width = slider.bounding_box()["width"]
    slider.press("End")
    expect(control).to_contain_text(last)
    assert slider.bounding_box()["width"] == width
    page.set_viewport_size({"width": 700, "height": 360})
    page.wait_for_function("document.querySelector('[type=range]')?.clientWidth > 400")
    expect(slider).to_have_value(last)


def test_every_chart_can_be_saved_with_its_title_season_and_credit(visit, save, site_url):
    page = drawn(visit(f"{site_url}index.html", "phone"))
    expect(page.locator(".chart > .save-image")).to_have_count(page.locator(".chart").count())
    page.evaluate("""() => {
      const { fillText } = CanvasRenderingContext2D.prototype;
      window.painted = [];
      CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
        painted.push(text);
        fillText.call(this, text, ...rest);
      };
    }""")
    assert imread(save(page.locator(".save-image").first), "png").shape[1] >= 1400
    painted = "".join(page.evaluate("painted"))
    for part in ("figcaption", ".chart .small", ".brand", ".credit"):
        assert re.sub(r"\s", "", page.locator(part).first.text_content()) in painted


@pytest.mark.chromium_only("emulates print")
def test_all_solutions_open_at_once_and_print_whole(visit, site_url):
    page = visit(f"{site_url}leader.html")
    page.emulate_media(media="print")
    expect(page.get_by_text("Solution", exact=True).locator("visible=true")).to_have_count(0)
    page.emulate_media(media="screen")
    page.get_by_role("button", name="Open all solutions").click()
    expect(page.locator(".solution:not([open])")).to_have_count(0)
    expect(page.get_by_role("button", name="Close all solutions")).to_be_visible()
    page.emulate_media(media="print")
    expect(page.locator(".solution > summary").first).to_have_css("break-after", "avoid")


def test_a_page_leads_to_the_install_command_and_a_notebook_says_how_to_run(visit, site_url):
    page = visit(f"{site_url}leader.html")
    with page.expect_download() as saving:
        page.get_by_role("link", name="This page as a notebook").click()
    assert saving.value.suggested_filename == "leader-solved.ipynb"
    assert "To run this notebook" in saving.value.path().read_text(encoding="utf-8")
    page.get_by_role("link", name="Run it yourself").click()
    expect(page.locator("#run-it-yourself")).to_contain_text("pip install")


def test_the_student_edition_is_readable_by_all_and_has_the_glossary(site, tmp_path):
    with zipfile.ZipFile(site / "student-edition.zip") as archive:
        assert {entry.external_attr >> 16 & 0o777 for entry in archive.infolist()} == {0o644}
    shutil.unpack_archive(site / "student-edition.zip", tmp_path)
    folder = tmp_path / "student-edition"
    assert "-m venv" in (folder / "README.md").read_text(encoding="utf-8")
    glossary = (folder / "glossary.md").read_text(encoding="utf-8")
    assert "\n**bootstrap.** Measuring" in glossary
    assert not re.search(r"```|\{term\}", glossary)
