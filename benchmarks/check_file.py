"""A million rows in 12 months, start-up included: `rocviz check` against a pandas group-by script.

The script is told its columns and the dates' format. It gives each month's rates with exact
intervals, and nothing of a check's verdicts or causes.
"""

import compileall
import json
import statistics
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import rocviz
from benchmarks.harness import print_table
from benchmarks.select_file import run

ROWS = 1_000_000
SCRIPT = """
import atexit, gc, json, os, sys
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the same quick start as rocviz
gc.set_threshold(200_000)
atexit.register(gc.freeze)
import pandas as pd
from scipy.special import betaincinv

pick = json.load(open(sys.argv[1]))["pick"]
table = pd.read_csv(sys.argv[2], usecols=["date", "label", pick["model"]], engine=sys.argv[3])
table["flag"] = table[pick["model"]] >= pick["threshold"]
table["month"] = pd.to_datetime(table.date, format="ISO8601").dt.to_period("M")
found = table.groupby(["month", "label"]).flag.agg(["sum", "size", "mean"])
found["low"] = betaincinv(found["sum"], found["size"] - found["sum"] + 1, 0.025)
found["high"] = betaincinv(found["sum"] + 1, found["size"] - found["sum"], 0.975)
print(json.dumps(found.xs(1, level="label")["mean"].tolist()))
"""


def write_files(folder, unit):
    import numpy as np
    import pandas as pd

    rng = np.random.default_rng(0)
    labels = rng.random(ROWS + 10_000) < 0.1
    scores = 1 / (1 + np.exp(2 - rng.normal(2 * labels)))
    rocviz.select(labels[ROWS:], {"model": scores[ROWS:]}, cost_fn=5).save(folder / "decision.json")
    times = np.datetime64("2026-01-01") + np.sort(rng.integers(365 * 86_400, size=ROWS)).astype(
        "m8[s]"
    )
    columns = {
        "date": times.astype(f"M8[{unit}]"),
        "label": 1 * labels[:ROWS],
        "model": scores[:ROWS],
    }
    pd.DataFrame(columns).to_csv(folder / "new.csv", index=False)


def compare(folder, kind, unit):
    with ProcessPoolExecutor(1) as pool:
        pool.submit(write_files, folder, unit).result()
    files = folder / "decision.json", folder / "new.csv"
    commands = {engine: ("-c", SCRIPT, *files, engine) for engine in ("c", "pyarrow")}
    commands["rocviz"] = ("-m", "rocviz", "check", *files, "--by", "date", "--json")
    turns = [{name: run(*command) for name, command in commands.items()} for _ in range(5)]
    ours = [month["tpr"] for month in json.loads(turns[0]["rocviz"][3])["groups"].values()]
    assert ours == json.loads(turns[0]["c"][3]), "the answers differ"
    wall, cpu = (
        {name: statistics.median(t[name][k] for t in turns) for name in commands} for k in (0, 1)
    )
    for engine in ("c", "pyarrow"):
        ratios = (times[engine] / times["rocviz"] for times in (wall, cpu))
        yield kind, engine, wall[engine], wall["rocviz"], *ratios


def main():
    compileall.compile_dir(Path(rocviz.__file__).parent, quiet=1)
    header = ["dates", "pandas' reader", "script s", "rocviz s", "times faster", "by CPU time"]
    with tempfile.TemporaryDirectory() as folder:
        kinds = {"days": "D", "timestamps": "s"}
        print_table(header, (row for kind in kinds.items() for row in compare(Path(folder), *kind)))


if __name__ == "__main__":
    main()
