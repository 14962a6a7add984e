"""How fast the explorers answer, and what each page weighs, in real Chromium at a phone's size.

python benchmarks/pages.py SITE_FOLDER
"""

import gzip
import json
import random
import shutil
import statistics
import sys
from pathlib import Path
from typing import Any
from urllib.parse import urlparse
from urllib.request import url2pathname

from playwright.sync_api import Page, sync_playwright

SELECTIONS = 20
# The box or menu that is changed on each explorer.
CONTROLS = {"player": "player", "head-to-head": "b", "lineup-builder": "p5"}
MENUS = {"league-tables": ["table", "sort", "team"]}
# From the reader's action until the frame after the new answer has been painted.
STOPWATCH = """() => {
  window.lap = new Promise((resolve) => {
    const article = document.querySelector("article");
    let start;
    for (const type of ["keydown", "change"]) {
      addEventListener(type, (event) => (start ??= event.timeStamp), { capture: true, once: true });
    }
    new MutationObserver((_, observer) => {
      if (article.ariaBusy !== "false") return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    }).observe(article, { attributeFilter: ["aria-busy"] });
  });
}"""
UNUSED_NAMES = """() => {
  const { names, halves } = explore.league;
  const used = Object.values(explore.selection());
  const { roster } = halves.rapm ?? halves.counts;
  return names.filter((_, player) => roster.team[player] !== null && !used.includes(player));
}"""


def measure(site_folder: Path) -> dict[str, Any]:
    """Measure a built site, read from disk, so that no network's delay is counted.

    Returns:
        selection_ms: by explorer, the median and the slowest of up to 20 seeded random selections,
            with any data that they had to load.
        first_view_kb: by page, everything that it loads unprompted, each file gzipped.
    """
    times, weights = {}, {}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        for path in sorted(Path(site_folder).resolve().glob("*.html")):
            page = browser.new_page(viewport={"width": 360, "height": 740})
            weights[path.stem] = _first_view(page, path)
            if page.locator("[data-slot=status]").count() and (laps := _laps(page, path.stem)):
                middle, slowest = round(statistics.median(laps), 1), round(max(laps), 1)
                times[path.stem] = {"median": middle, "slowest": slowest}
            page.close()
        browser.close()
    return {"selection_ms": times, "first_view_kb": weights}


def _first_view(page: Page, path: Path) -> float:
    addresses: list[str] = []
    page.on("request", lambda request: addresses.append(request.url))
    page.goto(path.as_uri(), wait_until="networkidle")
    if page.locator("[data-slot=status]").count():
        page.wait_for_selector("article[aria-busy=false]")
    parts = [urlparse(address) for address in addresses]
    files = {Path(url2pathname(part.path)) for part in parts if part.scheme == "file"}
    return round(sum(len(gzip.compress(file.read_bytes(), 6)) for file in files) / 1000, 1)


def _laps(page: Page, explorer: str) -> list[float]:
    generator, laps = random.Random(0), []
    if explorer in CONTROLS:
        box = page.locator(f"input[name={CONTROLS[explorer]}]")
        names = page.evaluate(UNUSED_NAMES)
        for name in generator.sample(names, min(SELECTIONS, len(names))):
            box.fill(name)
            page.evaluate(STOPWATCH)
            box.press("Enter")
            laps.append(page.evaluate("lap"))
        return laps
    for _ in range(SELECTIONS):
        menus = [page.locator(f"select[name={name}]") for name in MENUS[explorer]]
        menu = generator.choice([each for each in menus if each.is_visible()])
        page.evaluate(STOPWATCH)
        menu.select_option(index=generator.randrange(menu.locator("option").count()))
        laps.append(page.evaluate("lap"))
    return laps


if __name__ == "__main__":
    print(json.dumps(measure(Path(sys.argv[1])), indent=1))
