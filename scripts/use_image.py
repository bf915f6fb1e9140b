"""Starts a built image and uses it in a browser. scripts/check_image.sh runs this."""

import os
import re
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
from playwright.sync_api import expect

from rocviz.data import catalog
from rocviz.data.entry import Remote
from rocviz.study.jobs.store import MANIFEST, Run
from scripts.container import container_of
from tests.browser import driver, explore_page, tour

PORT = 8501
GRACE_SECONDS = 10
"""What `docker stop` allows before it kills."""
RUN_SECONDS = 400
"""For a run's next unit. Runs give way to all other work on the machine."""


def passed(claim):
    print(f"ok: {claim}", flush=True)


@contextmanager
def started(container, env=(), base=""):
    """The dashboard. At the end it gets SIGTERM, and must stop in time and leave nothing."""
    with driver.serving(*container.command(env=env), port=PORT, base=base) as server:
        (first,) = psutil.Process(server.process.pid).children()
        try:
            assert first.uids().real == first.uids().effective == container.user != 0
            assert container.is_healthy(env)
            yield server
            everything, start = [first, *first.children(recursive=True)], time.monotonic()
            first.terminate()
            assert server.process.wait(GRACE_SECONDS) == 0, server.log()
            seconds = time.monotonic() - start
        finally:
            if first.is_running():
                first.kill()
        assert not any(process.is_running() for process in everything)
        assert "Traceback" not in server.log(), server.log()
    assert not container.is_healthy(env)
    passed(f"healthy as user {container.user}; SIGTERM ends it in {seconds:.1f} s; then unhealthy")


def fetched_data_sets(container):
    """Those fetched at build time: at least all that the build's mirror folder has."""
    listed = re.findall(r"^(\S+) .*% +fetched", container.run("data", "list"), re.MULTILINE)
    for name, entry in catalog.CATALOG.items():
        if isinstance(entry.source, Remote) and catalog.is_available(name):
            assert name in listed, f"{name} is not in the image"
    passed(f"fetched at build time, and not hidden by the volume: {', '.join(listed) or 'none'}")
    return listed


def check_compiled_code_is_kept(container):
    def compile_log(out):
        study = ("sampling", "--dataset", "habermans-survival", "--workers", "1", "--out", out)
        return container.run(*study, env=["NUMBA_DEBUG_CACHE=1"])

    assert "data saved" in compile_log("/tmp/first")
    again = compile_log("/tmp/second")
    assert "data loaded" in again and "data saved" not in again
    passed("numba compiles once, and a later container loads that")


def use_pages(page, server, data_sets):
    tour.open_every_page(page, server)
    page.goto(f"{server}/?data={data_sets[0] if data_sets else 'spambase'}")
    tour.drag_the_prior(page)
    tour.upload_scores(page, rows=200_000)
    passed("every page, the live plot and an upload")


def start_a_run(page, stranger, server, volume):
    page.goto(f"{server}/study")
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_text(re.compile(r"Running: [1-9]"))).to_be_visible(
        timeout=1000 * RUN_SECONDS
    )
    expect(page.get_by_role("button", name="Cancel")).to_be_enabled()
    stranger.goto(page.url)
    expect(stranger.get_by_role("button", name="Cancel")).to_be_disabled()
    expect(stranger.get_by_role("button", name="Delete")).to_have_count(0)
    stranger.context.close()
    passed("a run belongs to the browser that started it")
    (manifest,) = volume.glob(f"runs/*/{MANIFEST}")
    return Run(manifest.parent)


def resume(page, run):
    kept = run.status().done
    page.reload()
    expect(page.get_by_text(f"Interrupted after {kept:,} of")).to_be_visible()
    page.get_by_role("button", name="Resume").click()
    expect(page.get_by_role("button", name="Cancel")).to_be_enabled()
    deadline = time.monotonic() + RUN_SECONDS
    while (status := run.status()).done == kept and time.monotonic() < deadline:
        time.sleep(0.2)
    assert status.done > kept > 0 and not status.failures, status
    run.cancel()
    passed(f"after a restart, its owner resumes it from {kept} units")


def main(image):
    assert list(psutil.net_if_addrs()) == ["lo"], "Run this through scripts/check_image.sh."
    expect.set_options(timeout=driver.PATIENCE)
    with (
        tempfile.TemporaryDirectory() as volume,
        container_of(image, volume) as container,
        driver.chromium() as browser,
    ):
        os.chown(volume, container.user, container.group)
        data_sets = fetched_data_sets(container)
        check_compiled_code_is_kept(container)
        page, stranger = driver.new_page(browser), driver.new_page(browser)
        with started(container) as server:
            run = start_a_run(page, stranger, server, Path(volume))
        with started(container) as server:
            resume(page, run)
            use_pages(page, server, data_sets)
        with started(container, ["STREAMLIT_SERVER_BASE_URL_PATH=rocviz"], "/rocviz") as server:
            page.goto(f"{server}/")
            explore_page.ready(page)
            passed("under a sub-path")


if __name__ == "__main__":
    main(sys.argv[1])
