"""Drag to paint in each of Explore's views, beside the same plot behind st.slider and Plotly.

A time runs from the delivery of the pointer event that carries a new value (a move for the live
view, the release for st.slider, which sends nothing before it) to the end of the first frame
painted after the picture changed. The target is 95% of frames within 16.7 ms.

`python -m benchmarks.drag [ROWS ...]`; the default is 2,000,000.
"""

import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from benchmarks.harness import print_table
from tests.browser import driver

FRAME_MS = 16.7
VIEWS = {
    "cost curve, prior": ("", "prior"),
    "cost curve, cost": ("", "fn"),
    "log axes and test curves, cost": ("log=1&test=1", "fn"),
    "zoom to pick, prior": ("zoom=1&test=1", "prior"),
    "by threshold, threshold": ("panel=threshold", "yours"),
    "by threshold, prior": ("panel=threshold", "prior"),
    "precision-recall, prior": ("panel=precision", "prior"),
    "net benefit, prior": ("panel=benefit", "prior"),
    "isometrics of MCC, prior": ("iso=mcc", "prior"),
    "all of those at once, prior": ("log=1&test=1&zoom=1&iso=mcc&panel=precision", "prior"),
}
WATCH = """([picture, trigger]) => {
  window.paints = [];
  let began = null;
  addEventListener(trigger, () => { began = performance.now(); }, true);
  new MutationObserver((changes) => {
    if (began === null || !changes.some((change) => change.target.closest(picture))) return;
    const start = began;
    began = null;
    requestAnimationFrame(() => {
      const afterPaint = new MessageChannel();
      afterPaint.port1.onmessage = () => paints.push(performance.now() - start);
      afterPaint.port2.postMessage(0);
    });
  }).observe(document.body, { subtree: true, childList: true, attributes: true });
}"""


def drag_to_paint(page, control, picture, *, moves=60, release=False):
    """Milliseconds to paint, for jumps to and fro along `control`."""
    page.wait_for_timeout(700)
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
    times = drag_to_paint(page, track, ".scatterlayer", moves=10, release=True)
    page.context.close()
    return times


def live_times(page, server, rows, view, control):
    page.goto(f"{server}/?rows={rows}&compare=1&{view}")
    page.wait_for_selector(".live-tag")
    return drag_to_paint(page, f'input[name="{control}"]', ".live-overlay")


COLUMNS = ("median ms", "95th percentile ms", f"% within {FRAME_MS} ms")


def summary(times):
    within = 100 * float(np.mean(np.array(times) <= FRAME_MS))
    return [*np.percentile(times, [50, 95]).tolist(), within]


def results(browser, server, rows):
    page = driver.new_page(browser)
    for name, (view, control) in VIEWS.items():
        yield rows, name, *summary(live_times(page, server, rows, view, control))
    page.context.close()
    yield rows, "st.slider and Plotly", *summary(baseline_times(browser, server, rows))


def main():
    with serving_both() as server, driver.chromium() as browser:
        for rows in map(int, sys.argv[1:] or [2_000_000]):
            print_table(
                ("rows", "view, and what is dragged", *COLUMNS), results(browser, server, rows)
            )


if __name__ == "__main__":
    main()
