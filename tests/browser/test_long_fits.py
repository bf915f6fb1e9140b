"""A long fit shows its progress, and ends when it is cancelled or its visitor leaves."""

import time

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import expect

from rocviz.learning import workers
from tests.browser import driver
from tests.browser.test_upload import upload


def wait_for_fits(server, *, running):
    deadline = time.monotonic() + 30
    while True:
        try:
            commands = [child.cmdline() for child in psutil.Process(server.process.pid).children()]
        except psutil.NoSuchProcess:
            continue
        if any(workers.__name__ in command for command in commands) == running:
            return
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_cancelling_or_leaving_ends_the_fits(server, browser):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(1000, size=(100_000, 9))).add_prefix("x")
    content = table.assign(label=rng.integers(2, size=len(table))).to_csv(index=False).encode()
    page = driver.new_page(browser)
    page.goto(f"{server}/?data=upload&models=boosting")
    upload(page, "large.csv", content)
    expect(page.get_by_text("Fitting gradient boosting (0 of 6 fits done")).to_be_visible()
    wait_for_fits(server, running=True)
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Fitting was cancelled")).to_be_visible()
    wait_for_fits(server, running=False)

    page.get_by_role("button", name="Fit the models").click()
    wait_for_fits(server, running=True)
    page.context.close()
    wait_for_fits(server, running=False)
