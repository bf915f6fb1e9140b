"""From starting the server to the first plot, in a new browser profile with an empty cache."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.harness import print_table
from tests.browser import driver

BARE = [
    *(sys.executable, "-m", "streamlit", "run", str(Path(__file__).with_name("bare_app.py"))),
    *("--server.address=127.0.0.1", "--browser.gatherUsageStats=false"),
    "--server.fileWatcherType=none",
]
REPEATS = 9


def first_plot(browser, command, drawn, home):
    page = driver.new_page(browser)
    start = time.perf_counter()
    with driver.serving(*command, env={"ROCVIZ_HOME": home}, cwd=home) as server:
        page.goto(server, wait_until="commit")
        page.wait_for_function("s => document.querySelector(s)", arg=drawn, polling=20)
        elapsed = time.perf_counter() - start
        page.context.close()
    return elapsed


def main():
    times = {"bare page": [], "rocviz": []}
    bare, ours = times.values()
    with driver.chromium() as browser:
        for _ in range(REPEATS):
            with tempfile.TemporaryDirectory() as home:
                bare.append(first_plot(browser, BARE, ".scatterlayer .trace", home))
                ours.append(first_plot(browser, (), ".live-tag", home))
    medians = {name: statistics.median(values) for name, values in times.items()}
    print_table(
        ("app", "seconds to the first plot", "times the bare page"),
        ((name, median, median / medians["bare page"]) for name, median in medians.items()),
    )


if __name__ == "__main__":
    main()
