"""Thirty visitors on one server while a study runs, against a visitor who has it alone.

The visitors speak Streamlit's protocol on loopback, since thirty browsers would measure the
browsers. A wait therefore runs from a change until the page's script has ended, without drawing.
Exits with 1 if a claim fails.
"""

import asyncio
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil

from benchmarks import counted_server
from benchmarks.harness import print_table
from benchmarks.pupils import KINDS, Habits, Notes, attend, own_file
from benchmarks.visitor import arriving
from rocviz.study.jobs.store import MANIFEST, Run
from rocviz.study.selection.presets import PRESETS
from tests.browser import driver

PUPILS = 30
ARRIVING_SECONDS = 15
CLASS = Habits(pauses=(2, 8))
LONE = Habits(pauses=(0.1, 0.2))
SECOND_CLASS = Habits(pauses=(0.1, 0.2), upload_every=1)
"""It finds the shared fits and figures in place, so all the memory that it takes is its own."""
LONE_VISITS = 5
KEPT_SECONDS = 3
"""How long the server keeps a closed tab's state for it, cut from two minutes."""
SETTLING_SECONDS = 20
MOST_SECONDS = 600


@contextmanager
def classroom_server():
    """A fresh server, and the folder of its runs. No run outlives it."""
    with tempfile.TemporaryDirectory() as home:
        settings = {
            "ROCVIZ_HOME": home,
            "ROCVIZ_SHARED": "1",
            "STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": str(KEPT_SECONDS),
        }
        with driver.serving(sys.executable, "-m", counted_server.__name__, env=settings) as server:
            try:
                yield server, Path(home)
            finally:
                for run in runs_in(Path(home)):
                    run.delete()


def runs_in(home):
    return [Run(manifest.parent) for manifest in home.glob(f"runs/*/{MANIFEST}")]


def files_of_a_first_visit(server):
    """What a real browser fetches for Explore and Learn."""
    asked = {}
    with driver.chromium() as browser:
        page = driver.new_page(browser)
        page.on("request", lambda request: asked.setdefault(request.url))
        page.goto(server)
        page.wait_for_selector(".live .live-tag", state="attached")
        page.get_by_role("link", name="Learn").first.click()
        page.wait_for_selector('.live[data-scene="learn"] svg')
    return [url.removeprefix(server) for url in asked if url.startswith(f"{server}/")]


def megabytes(server):
    return psutil.Process(server.process.pid).memory_info().rss / 1e6


def processor_seconds(server):
    used = psutil.Process(server.process.pid).cpu_times()
    return used.user + used.system


async def alone(server, files):
    notes = Notes()
    for number in range(LONE_VISITS):
        await attend(server, files, number, LONE, notes)
    return notes


async def together(server, files, habits, notes):
    """The server's peak memory while the class attends."""

    async def arrive(number):
        await asyncio.sleep(ARRIVING_SECONDS * number / PUPILS)
        await attend(server, files, number, habits, notes)

    lesson = asyncio.gather(*map(arrive, range(PUPILS)))
    peak = 0
    while not lesson.done():
        peak = max(peak, megabytes(server))
        await asyncio.sleep(0.1)
    await lesson
    return peak


async def settled(server):
    await asyncio.sleep(SETTLING_SECONDS)
    return megabytes(server)


async def two_classes(server, home, files):
    """What each class met with, the server's memory, and the study's status after the first."""
    first, second, memory = Notes(), Notes(), {}
    async with arriving(server) as teacher:
        await teacher.open("study")
        await teacher.change(teacher.widget("radio", "Preset"), PRESETS["everything"].title)
        await teacher.press(teacher.widget("button", "Start"))
        (run,) = runs_in(home)
        while run.status().active and not run.status().done:
            await asyncio.sleep(0.5)
        await asyncio.sleep(5)  # the teacher's page draws the first results
        memory["before the class"] = megabytes(server)
        start = processor_seconds(server)
        memory["peak"] = await together(server, files, CLASS, first)
        print(f"The class took {processor_seconds(server) - start:.1f} s of the server's CPU.\n")
        study = run.status()
        first.errors += teacher.errors
        run.cancel()
    memory["after they left"] = await settled(server)
    memory["peak of a second class, all with uploads"] = await together(
        server, files, SECOND_CLASS, second
    )
    memory["after the second left"] = await settled(server)
    return first, second, memory, study


def p95(waits):
    return float(np.percentile(waits, 95)) if waits else float("nan")


def wait_rows(lone, crowd):
    groups = [(kind, lone.waits[kind], crowd.waits[kind]) for kind in KINDS]
    for name, few, many in [*groups, ("any change", lone.changes, crowd.changes)]:
        figures = [1000 * float(f(waits)) for waits in (few, many) for f in (np.median, p95)]
        yield name, f"{len(few)} / {len(many)}", *figures, p95(many) / p95(few)


def claims(lone, first, second, memory, study, log):
    """Each claim, what was measured, and whether it holds."""
    errors = lone.errors + first.errors + second.errors
    errors += ["a traceback in the server's log"] * log.count("Traceback")
    leaks = first.leaks + second.leaks
    for fault, count in Counter(errors + leaks).most_common(10):
        print(f"{count} × {fault}", file=sys.stderr)
    if "Traceback" in log:
        print(log[log.index("Traceback") :][:4000], file=sys.stderr)
    fits = [line for line in log.splitlines() if line.startswith(counted_server.MARK)]
    ratio = p95(first.changes) / p95(lone.changes)
    *_, after, peak, after_second = memory.values()
    returned = (peak - after_second) / (peak - after)
    return [
        (
            "a study runs throughout",
            f"{study.state}, {study.done} of {study.total} units",
            study.state == "running" and not study.failures,
        ),
        ("no errors", f"{len(errors)} errors", not errors),
        (
            "each fit is computed once",
            f"{len(fits)} fits, {len(set(fits))} distinct",
            0 < len(fits) == len(set(fits)),
        ),
        ("p95 wait within 3 times a lone visitor's", f"{ratio:.2f} times", ratio <= 3),
        (
            "memory comes back: 90% of the second class's",
            f"{returned:.0%} of {(peak - after) / PUPILS:.1f} MB a visitor",
            returned >= 0.9,
        ),
        (
            "memory is bounded: a second class leaves under 5% more",
            f"{after_second / after - 1:+.1%}",
            after_second < 1.05 * after,
        ),
        ("no one sees another's upload or settings", f"{len(leaks)} sightings", not leaks),
    ]


def bounded(work):
    with asyncio.Runner() as runner:
        # A thread each, so that no pupil's requests wait for another's on this side.
        runner.get_loop().set_default_executor(ThreadPoolExecutor(PUPILS))
        return runner.run(asyncio.wait_for(work, MOST_SECONDS))


def main():
    for number in range(PUPILS):
        own_file(number)
    with classroom_server() as (server, _):
        files = files_of_a_first_visit(server)
        lone = bounded(alone(server, files))
    with classroom_server() as (server, home):
        first, second, memory, study = bounded(two_classes(server, home, files))
        log = server.log()

    header = ["wait, ms", "count", "alone: median", "p95", f"{PUPILS}: median", "p95", "p95 ratio"]
    print_table(header, wait_rows(lone, first))
    print_table(["server's memory", "MB"], memory.items())
    results = claims(lone, first, second, memory, study, log)
    verdicts = [(claim, seen, "holds" if holds else "FAILS") for claim, seen, holds in results]
    print_table(["claim", "measured", "verdict"], verdicts)
    return 0 if all(holds for *_, holds in results) else 1


if __name__ == "__main__":
    sys.exit(main())
