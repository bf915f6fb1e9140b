"""Timing and printing, shared by the benchmarks."""

import statistics
import time
import tracemalloc


def seconds(work, repeats=3, clock=time.perf_counter):
    """The median time of `work()`."""
    times = []
    for _ in range(repeats):
        start = clock()
        work()
        times.append(clock() - start)
    return statistics.median(times)


def peak_megabytes(work):
    """The most memory that Python and NumPy held at once during `work()`."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def print_table(header, rows):
    """A Markdown table. Each row is printed as soon as `rows` yields it."""
    print("| " + " | ".join(header) + " |\n|" + "---|" * len(header), flush=True)
    for row in rows:
        cells = (
            f"{cell:.3g}"
            if isinstance(cell, float) and cell < 1000
            else f"{cell:,.0f}"
            if isinstance(cell, float | int)
            else str(cell)
            for cell in row
        )
        print("| " + " | ".join(cells) + " |", flush=True)
    print()
