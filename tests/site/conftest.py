"""The reference edition, built once and served under a sub-path, and real browsers.

A test that uses `visit` or `browser` runs in Chromium, and again in Firefox among the `full` tests.
"""

import contextlib
import functools
import http.server
import logging
import os
import shutil
import threading
import time

import pytest
from filelock import FileLock
from playwright.sync_api import Locator, Page, sync_playwright

from hoopbook.paths import REFERENCE_RESULTS
from hoopbook.publish import build_site, execution

WIDTHS = {"phone": 360, "desktop": 1280}
SETTLED = """async () => {
  await window.MathJax?.startup?.promise;
  await document.fonts.ready;
}"""
FIREFOX_SCHEMES = {"dark": 0, "light": 1}
FIREFOX_PREFERENCES = {
    "ui.useOverlayScrollbars": 1,  # As on a phone, where they take no width.
    "browser.download.alwaysOpenPanel": False,
    # Playwright turns off updates and telemetry. These would still call home.
    "app.normandy.enabled": False,
    "browser.region.network.url": "",
    "dom.push.connection.enabled": False,
    "network.captive-portal-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}


def pytest_configure(config):
    config.addinivalue_line("markers", "chromium_only(why): a browser test that Firefox leaves out")


def pytest_generate_tests(metafunc):
    if "engine" in metafunc.fixturenames:
        engines = ["chromium"]
        if not metafunc.definition.get_closest_marker("chromium_only"):
            engines.append(pytest.param("firefox", marks=pytest.mark.full))
        metafunc.parametrize("engine", engines)


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@contextlib.contextmanager
def serving(folder):
    """The folder's address on loopback, below the server's root."""
    handler = functools.partial(QuietHandler, directory=folder.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{folder.name}/"
        finally:
            server.shutdown()


@pytest.fixture(scope="session")
def serve():
    with contextlib.ExitStack() as servers:
        yield lambda folder: servers.enter_context(serving(folder))


@pytest.fixture(scope="session")
def site(tmp_path_factory, worker_id):
    """The folder of the reference edition. Do not modify it."""
    shared = tmp_path_factory.getbasetemp()
    folder = (shared if worker_id == "master" else shared.parent) / "reference"
    with FileLock(folder.with_suffix(".lock")):
        if not (folder / "site").exists():
            shutil.rmtree(folder / "partial", ignore_errors=True)
            folder.mkdir(exist_ok=True)
            warnings = logging.FileHandler(folder / "warnings.txt", "w", encoding="utf-8")
            execution.log.setLevel(logging.INFO)
            execution.log.addHandler(warnings)
            build_site(REFERENCE_RESULTS, folder / "partial", folder / "work")
            execution.log.removeHandler(warnings)
            warnings.close()
            (folder / "partial").rename(folder / "site")
    return folder / "site"


@pytest.fixture(scope="session")
def site_url(site, serve):
    return serve(site)


@pytest.fixture(scope="session")
def program():
    """program(name) is its path. Without it a test is skipped, or in CI fails."""

    def program(name):
        if path := shutil.which(name):
            return path
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"needs {name}, which `make other-browsers` installs on Debian")

    return program


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


# Not for the whole session: Playwright's event loop would be in the way of other tests' kernels.
@pytest.fixture(scope="module")
def launch(program, downloads):
    """launch(engine, scheme) is a running browser. Only Firefox needs one for each scheme."""
    with sync_playwright() as playwright, contextlib.ExitStack() as running:

        @functools.cache
        def chromium():
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"),
                args=["--disable-background-networking", "--disable-component-update"],
            )
            return running.enter_context(contextlib.closing(browser))

        @functools.cache
        def firefox(scheme):
            colours = {"layout.css.prefers-color-scheme.content-override": FIREFOX_SCHEMES[scheme]}
            browser = playwright.firefox.launch(
                channel="moz-firefox",  # A stock Firefox, over WebDriver BiDi.
                executable_path=program("firefox-esr"),
                firefox_user_prefs=FIREFOX_PREFERENCES | colours,
                downloads_path=downloads,
                # Without this a release build ignores services.settings.server.
                env=os.environ | {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"},
            )
            return running.enter_context(contextlib.closing(browser))

        yield lambda engine, scheme="light": firefox(scheme) if engine == "firefox" else chromium()


@pytest.fixture
def browser(launch, engine):
    return launch(engine)


@pytest.fixture
def visit(launch, engine, monkeypatch):
    """visit(url, screen, scheme) is a loaded page. Any error or outside request fails the test."""
    if engine == "firefox":
        # Over BiDi Playwright's taps do nothing, so the mouse stands in for the finger.
        monkeypatch.setattr(Locator, "tap", Locator.click)
        monkeypatch.setattr(Page, "tap", Page.click)
    problems = []
    with contextlib.ExitStack() as contexts:

        def visit(url, screen="desktop", scheme="light", **options):
            context = launch(engine, scheme).new_context(
                viewport={"width": WIDTHS[screen], "height": 740},
                color_scheme=scheme,
                has_touch=screen == "phone",
                **options,
            )
            page = contexts.enter_context(context).new_page()
            inside = (url.partition("?")[0].rpartition("/")[0], "data:", "blob:")

            def refuse(route):
                problems.append(f"request to {route.request.url}")
                route.abort()

            page.route(lambda address: not address.startswith(inside), refuse)
            page.on("pageerror", lambda error: problems.append(str(error)))
            page.on("console", lambda line: line.type == "error" and problems.append(line.text))
            page.goto(url)
            if options.get("java_script_enabled", True):
                page.evaluate(SETTLED)
            return page

        yield visit
    assert problems == []


@pytest.fixture
def save(engine, downloads, tmp_path_factory):
    """save(button) is the file that a click on it downloads, under the name that the page gave."""

    def from_chromium(button, folder):
        with button.page.expect_download() as download:
            button.click()
        download.value.save_as(file := folder / download.value.suggested_filename)
        return file

    # Playwright misses Firefox's download of a blob, so the folder is watched.
    def from_firefox(button, folder):
        before, deadline = set(downloads.iterdir()), time.monotonic() + 30
        button.click()
        while time.monotonic() < deadline:
            # An empty file holds the name until the whole one replaces it.
            for file in set(downloads.iterdir()) - before:
                with contextlib.suppress(FileNotFoundError):
                    if file.suffix != ".part" and file.stat().st_size:
                        return file.rename(folder / file.name)
            button.page.wait_for_timeout(50)
        pytest.fail("nothing was downloaded")

    download = from_firefox if engine == "firefox" else from_chromium
    return lambda button: download(button, tmp_path_factory.mktemp("saved"))
