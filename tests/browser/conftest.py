import os
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser import driver

expect.set_options(timeout=driver.PATIENCE / 2)


@pytest.fixture(scope="session")
def require():
    """Skips the test without these programs, and in CI fails it."""

    def require(*programs):
        if missing := [program for program in programs if shutil.which(program) is None]:
            reason = f"not on PATH: {', '.join(missing)}; .ci/run names Debian's packages"
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)

    return require


@pytest.fixture(scope="package")
def browser():
    """Not for the whole session: Playwright's event loop would block other tests' own."""
    if driver.chromium_path() is None:
        reason = "no browser: put chromium on PATH, or name one in ROCVIZ_CHROMIUM"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with driver.chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def server(private_home):
    with driver.serving() as address:
        yield address


@pytest.fixture
def page(browser):
    """A new visitor. The test fails on a script error, or on a request to another host."""
    page = driver.new_page(browser)
    faults = []
    page.on("pageerror", lambda error: faults.append(error.stack or error.message))
    page.on(
        "request",
        lambda request: (
            request.url.startswith(("http://127.0.0.1:", "blob:", "data:", "file:"))
            or faults.append(request.url)
        ),
    )
    yield page
    page.context.close()
    assert not faults
