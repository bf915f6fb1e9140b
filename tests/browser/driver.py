"""A real server and a real browser, for tests, benchmarks and screenshots."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager

from playwright.sync_api import TimeoutError as PlaywrightTimeoutError
from playwright.sync_api import sync_playwright

LAPTOP = {"width": 1366, "height": 768}
PHONE = {"width": 390, "height": 844}
PATIENCE = 90_000


def chromium_path():
    names = (os.environ.get("ROCVIZ_CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server(str):
    """A running dashboard's address, with its `process` and its `log()`."""

    def log(self):
        self.output.seek(0)
        return self.output.read().decode(errors="replace")


@contextmanager
def serving(*command, env=None, host="127.0.0.1", port=None, base="", cwd=None):
    """Run `command` (by default `rocviz`) on a free port until the block ends."""
    port = port or free_port()
    settings = {"STREAMLIT_SERVER_PORT": str(port), "STREAMLIT_SERVER_HEADLESS": "true"}
    server = Server(f"http://{host}:{port}{base}")
    with tempfile.TemporaryFile("a+b") as server.output:
        server.process = subprocess.Popen(
            command or [sys.executable, "-m", "rocviz"],
            env=os.environ | settings | (env or {}),
            cwd=cwd,
            stdout=server.output,
            stderr=subprocess.STDOUT,
        )
        try:
            _wait_until_healthy(server)
            yield server
        finally:
            server.process.terminate()
            try:
                server.process.wait(20)
            except subprocess.TimeoutExpired:
                server.process.kill()


def _wait_until_healthy(server):
    deadline = time.monotonic() + PATIENCE / 1000
    while server.process.poll() is None and time.monotonic() < deadline:
        try:
            urllib.request.urlopen(f"{server}/_stcore/health", timeout=5).close()
            return
        except OSError:
            time.sleep(0.02)
    raise RuntimeError(f"The server did not start:\n{server.log()}")


@contextmanager
def chromium(*flags):
    with sync_playwright() as playwright:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
        browser = playwright.chromium.launch(
            executable_path=chromium_path(),
            args=["--disable-gpu", "--disable-quic", offline, *flags],
        )
        try:
            yield browser
        finally:
            browser.close()


def new_page(browser, viewport=LAPTOP, **options):
    """A page for a new visitor, with cookies of their own."""
    context = browser.new_context(viewport=viewport, **options)
    context.set_default_timeout(PATIENCE)
    return context.new_page()


def nav_link(page, title):
    """A page's link in the navigation, with its menu opened if it is in one."""
    if title in ("Study", "Sampling"):
        page.get_by_test_id("stTopNavSection").filter(has_text="Research").click()
        return page.get_by_test_id("stTopNavDropdownLink").filter(has_text=title)
    return page.get_by_test_id("stTopNavLink").filter(has_text=title)


def settle(page):
    """Wait until the page's script has run to its end, and fail if it raised."""
    page.wait_for_selector(
        '[data-testid="stMainBlockContainer"] [data-testid="stElementContainer"]', state="attached"
    )
    page.wait_for_selector('[data-testid="stApp"][data-test-script-state="notRunning"]')
    errors = page.locator('[data-testid="stException"]').all_inner_texts()
    assert not errors, errors


def choose(page, menu, option, exact=False):
    """A list shuts whenever the page scrolls, as it does while a fold opens, so open it again."""
    for tries_left in reversed(range(10)):
        menu.click()
        menu.fill(option)
        try:
            return page.get_by_role("option", name=option, exact=exact).first.click(timeout=3_000)
        except PlaywrightTimeoutError:
            if not tries_left:
                raise
            menu.blur()
    return None
