"""Changing a limit or a range on Decide, against Streamlit's rerun of the page at 1,000 rows.

Timed on a real server, from the browser's message to the end of the script's run.
"""

import asyncio
import io
import statistics
import time
from contextlib import AsyncExitStack

import numpy as np
import pandas as pd

from benchmarks.harness import print_table
from benchmarks.visitor import arriving
from tests.browser.driver import serving

SIZES = (1_000, 1_000_000)
REPEATS = 9
CHANGES = {
    "nothing": ("", "Cost of a false alarm", 1, 0),
    "a loose limit": ("", "Greatest FPR", 90, 0.5),
    "a binding limit": ("", "Least sensitivity", 80, 1),
    "four limits": ("max-fpr=0.7&min-ppv=0.12&max-flag-rate=0.7", "Least sensitivity", 70, 1),
    "a range": ("prior-high=0.3&ratio-low=2&ratio-high=20", "Lowest prior", 2, 0.5),
    "limits and ranges": (
        "prior-low=0.02&prior-high=0.3&ratio-low=2&ratio-high=20&max-fpr=0.7",
        "Least sensitivity",
        70,
        1,
    ),
}
"""What else is set, the box that changes, its first value, and its step."""


def scores_file(rows):
    """Three close rivals, so that no curve can be ruled out early."""
    rng = np.random.default_rng(0)
    labels = rng.integers(2, size=rows)
    columns = {
        name: 1 / (1 + np.exp(0.6 - gap * labels - rng.normal(size=rows) * (1 + spread * labels)))
        for name, gap, spread in (("a", 1.2, 0), ("b", 1.3, 0.2), ("c", 1.1, -0.2))
    }
    file = io.BytesIO()
    pd.DataFrame({"label": labels, **columns}).to_parquet(file)
    return file.getvalue()


async def change_seconds(visitor, label, value):
    start = time.perf_counter()
    await visitor.change(visitor.widget("text_input", label), str(value))
    assert not visitor.errors and visitor.elements("plotly_chart"), visitor.errors
    return time.perf_counter() - start


async def measure(address, query, label, first, step):
    """Median seconds at each size, and of the baseline. The three take turns."""
    async with AsyncExitStack() as stack:
        visitors = []
        for rows in (SIZES[0], *SIZES):
            visitor = await stack.enter_async_context(arriving(address))
            settings = query if visitors else ""
            await visitor.open("decide", f"data=upload&prior=0.1&fn=5&{settings}")
            uploader = visitor.widget("file_uploader", "Scores")
            await visitor.upload(uploader, "scores.parquet", scores_file(rows))
            visitors.append(visitor)
        baseline, *sized = visitors
        turns = [
            [await change_seconds(baseline, *CHANGES["nothing"][1:3])]
            + [await change_seconds(visitor, label, first + step * turn) for visitor in sized]
            for turn in range(REPEATS)
        ]
    return [statistics.median(times) for times in zip(*turns, strict=True)]


def table_rows(address):
    for name, change in CHANGES.items():
        rerun, small, large = asyncio.run(measure(address, *change))
        yield name, 1000 * rerun, 1000 * small, 1000 * large, large / rerun


if __name__ == "__main__":
    with serving() as server:
        print_table(
            ["changed", "rerun at 1,000 (ms)", "1,000 (ms)", "1 million (ms)", "ratio"],
            table_rows(server),
        )
