"""Drag to paint on Explore, against the same plot behind st.slider and st.plotly_chart.

Each time runs from the pointer event that carries a new value (a move for the live plot, the
release for st.slider, which sends nothing before it) to the end of the first frame painted after
the picture changed. Chromium holds a move back until its next frame begins, 8 ms on average, so
each time is given twice: from the event itself, and from its delivery to the page.
"""

import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from benchmarks.harness import print_table
from tests.browser import driver

WATCH = """([picture, trigger]) => {
  window.paints = [];
  let began = null;
  addEventListener(trigger, (event) => { began = [event.timeStamp, performance.now()]; }, true);
  new MutationObserver((changes) => {
    if (began === null || !changes.some((change) => change.target.closest(picture))) return;
    const start = began;
    began = null;
    requestAnimationFrame(() => {
      const afterPaint = new MessageChannel();
      afterPaint.port1.onmessage = () => paints.push(start.map((at) => performance.now() - at));
      afterPaint.port2.postMessage(0);
    });
  }).observe(document.body, { subtree: true, childList: true, attributes: true });
}"""


def drag_to_paint(page, control, picture, *, moves=40, release=False):
    """Milliseconds to paint, from the event and from its delivery, for moves along `control`."""
    page.wait_for_timeout(1500)
    box = page.locator(control).first.bounding_box()
    page.evaluate(WATCH, [picture, "pointerup" if release else "pointermove"])
    y = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + box["width"] / 2, y)
    for move in range(moves):
        if release or move == 0:
            page.mouse.down()
        painted = page.evaluate("paints.length")
        page.mouse.move(box["x"] + box["width"] * (0.15 + 0.7 * (move * 0.37 % 1)), y)
        if release:
            page.mouse.up()
        page.wait_for_function("painted => paints.length > painted", arg=painted, polling=5)
        page.wait_for_timeout(400 if release else 20 + move % 17)  # at any phase of the frame
    page.mouse.up()
    return page.evaluate("paints")[-moves:]


@contextmanager
def serving_both():
    app = Path(__file__).with_name("drag_app.py")
    env = {"STREAMLIT_SERVER_ADDRESS": "127.0.0.1", "STREAMLIT_BROWSER_GATHER_USAGE_STATS": "false"}
    command = [sys.executable, "-m", "streamlit", "run", str(app)]
    with driver.serving(*command, env=env, cwd=app.parents[1]) as server:
        yield server


def baseline_times(browser, server, rows):
    page = driver.new_page(browser)
    page.goto(f"{server}/?rows={rows}&baseline=1")
    page.wait_for_selector(".scatterlayer .trace", state="attached")
    track = '[data-testid="stSlider"] [role="group"] > div'
    times = drag_to_paint(page, track, ".scatterlayer", moves=15, release=True)
    page.context.close()
    return times


def live_times(browser, server, rows):
    page = driver.new_page(browser)
    page.goto(f"{server}/?rows={rows}&compare=1")
    page.wait_for_selector(".live-tag")
    times = drag_to_paint(page, 'input[name="prior"]', ".live-square .live-overlay")
    page.context.close()
    return times


COLUMNS = [
    f"{start}: {column}"
    for start in ("from the event", "from delivery")
    for column in ("st.slider ms", "live ms", "times faster")
]


def summary(baseline, live):
    medians = zip(np.median(baseline, axis=0), np.median(live, axis=0), strict=True)
    return [figure for slow, fast in medians for figure in (slow, fast, slow / fast)]


def main():
    with serving_both() as server, driver.chromium() as browser:
        print_table(
            ("rows", *COLUMNS),
            (
                (rows, *summary(*(f(browser, server, rows) for f in (baseline_times, live_times))))
                for rows in (200, 20_000, 2_000_000)
            ),
        )


if __name__ == "__main__":
    main()
