"""The headline study against its bare fits, on one worker and on two, and opening a full run.

python -m benchmarks.study [--repeats N] [--only running|opening]
"""

import argparse
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import product

import pandas as pd

from benchmarks.harness import print_table
from rocviz.data.catalog import load
from rocviz.learning.models import MODELS
from rocviz.learning.split import DEFAULT_SPLIT, split_rows
from rocviz.learning.training import Training
from rocviz.study.jobs.files import write_json
from rocviz.study.jobs.runs import folder_for
from rocviz.study.jobs.store import PRECOMPUTED, Run
from rocviz.study.selection.presets import PRESETS


def bare_seconds(repeats):
    """CPU time of `fit` and `predict_proba` alone: no start-up, loading, splitting or encoding."""
    from threadpoolctl import threadpool_limits

    study, total = PRESETS["headline"].study, 0.0
    for seed, name in product(range(repeats), study.datasets):
        dataset = load(name)
        training = Training(dataset, split_rows(dataset.labels, DEFAULT_SPLIT, seed).train, seed)
        rows, held_out = training.encoded[training.rows], training.encoded[training.held_out]
        estimators = [MODELS[model].build(seed, len(rows)) for model in study.models]
        with threadpool_limits(1):
            start = time.process_time()
            for estimator in estimators:
                estimator.fit(rows, dataset.labels[training.rows]).predict_proba(held_out)
            total += time.process_time() - start
    return total


def command_seconds(repeats, workers):
    """CPU time of all the command's processes, and its wall time."""
    with tempfile.TemporaryDirectory() as out:
        flags = ["--repeats", str(repeats), "--workers", str(workers), "--out", out]
        before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "rocviz", "study", *flags], check=True, capture_output=True
        )
        after, wall = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter() - start
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, wall


def running(repeats):
    bare = bare_seconds(repeats)
    yield "bare fits and predictions", bare, 1.0, "", ""
    cpu, alone = command_seconds(repeats, 1)
    yield "rocviz study, 1 worker", cpu, cpu / bare, alone, 1.0
    cpu, wall = command_seconds(repeats, 2)
    yield "rocviz study, 2 workers", cpu, cpu / bare, wall, alone / wall


def full_size_run():
    """A stand-in for "everything": as many rows, copied from the shipped results."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    study, shipped = PRESETS["everything"].study, Run(PRECOMPUTED / "selection")
    run = Run.create(folder_for(study), study)
    originals = shipped.study.datasets
    copies = dict(zip(originals, study.datasets[len(originals) :], strict=False))
    for name in ("results", "mismatch", "test_sets"):
        table = shipped.table(name).astype({"dataset": str})
        more = table[table["dataset"].isin(copies)].replace({"dataset": copies})
        table = pd.concat([table, more], ignore_index=True)
        text = dict.fromkeys(("dataset", "split", "shift"), "category")
        groups = [
            pa.Table.from_pandas(table.assign(split=split, shift=shift).astype(text))
            for split, shift in product(study.splits, study.shifts)
        ]
        pq.write_table(pa.concat_tables(groups), run.folder / f"{name}.parquet", len(table))
    write_json(run.folder / "outcome.json", {"failures": [], "cpu_seconds": 0})
    return run


def opening():
    from tests.browser import driver

    def visit(address, ready):
        page = driver.new_page(browser)
        start = time.perf_counter()
        page.goto(address)
        page.wait_for_selector(ready, state="attached")
        seconds = time.perf_counter() - start
        page.context.close()
        return seconds

    with tempfile.TemporaryDirectory() as home:
        os.environ["ROCVIZ_HOME"] = home
        pages = {
            "Explore": ("/", ".live[data-settled=true] .live-tag"),
            "Study, precomputed": ("/study", ".st-key-claims button"),
            "Study, a full run": (
                f"/study?selection-run={full_size_run().id}",
                ".st-key-claims button",
            ),
        }
        with driver.serving() as server, driver.chromium() as browser:
            visit(server, pages["Explore"][1])
            for name, (path, ready) in pages.items():
                first, *later = (visit(server + path, ready) for _ in range(4))
                yield name, first, statistics.median(later)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=30)
    parser.add_argument("--only", choices=["running", "opening"])
    arguments = parser.parse_args()
    if arguments.only != "opening":
        header = ["Headline preset", "CPU s", "× bare", "wall s", "× one worker"]
        print_table(header, running(arguments.repeats))
    if arguments.only != "running":
        print_table(["Seconds to the plot or the claims", "first visitor", "later ones"], opening())
