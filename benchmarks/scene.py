"""Explore on large inputs: the time to its first plot, and what a slider's release sends."""

import time

import numpy as np

from benchmarks.drag import serving_both
from benchmarks.harness import print_table
from tests.browser import driver
from tests.browser.explore_page import type_value

DRAWN = '[data-settled="true"] .live-tag'
INPUTS = {
    "2,000,000 rows, 3 models": "rows=2000000",
    "5,000 rows, 300 models": "rows=5000&models=300",
    **{f"a hull of {n:,} corners": f"corners={n}" for n in (10_000, 100_000)},
}


def measured(browser, server, query):
    """Seconds to make the data and draw it, and then seconds and kB for a release."""
    page, received = driver.new_page(browser), []
    page.on("websocket", lambda socket: socket.on("framereceived", received.append))
    page.goto(f"{server}/?rows=200")
    page.wait_for_selector(DRAWN)
    received.clear()
    start = time.perf_counter()
    page.goto(f"{server}/?{query}")
    page.wait_for_selector(DRAWN)
    first = [time.perf_counter() - start, sum(map(len, received)) / 1000]
    releases = []
    for cost in "234":
        received.clear()
        start = time.perf_counter()
        type_value(page, "fn", cost)
        page.wait_for_function("document.querySelector('[data-settled=true]')", polling=5)
        releases.append([time.perf_counter() - start, sum(map(len, received)) / 1000])
    page.context.close()
    return *first, *np.median(releases, axis=0).tolist()


def main():
    with serving_both() as server, driver.chromium() as browser:
        print_table(
            ("input", "first plot s", "kB sent", "a release s", "kB sent"),
            ((name, *measured(browser, server, query)) for name, query in INPUTS.items()),
        )


if __name__ == "__main__":
    main()
