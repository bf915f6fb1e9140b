"""From a file to the printed answer, start-up included: `rocviz select` against a plain script.

The script reads with pandas, and is told each file's separator, decimal mark, encoding, title
rows and gaps, all of which rocviz must find out. `--quick` leaves out the largest file.
"""

import compileall
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import rocviz
from benchmarks.harness import print_table

PRIOR, COST_FN = 0.02, 10

SCRIPT = f"""
import atexit, gc, json, os, sys
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the same quick start as rocviz
gc.set_threshold(200_000)
atexit.register(gc.freeze)
import numpy as np, pandas as pd
from scipy.spatial import ConvexHull
from sklearn.metrics import roc_curve

path = sys.argv[1]
read = pd.read_parquet if path.endswith(".parquet") else pd.read_csv
table = read(path, **json.loads(sys.argv[2])).dropna()
if "model" in table:
    models = [(name, part.label, part.score) for name, part in table.groupby("model")]
else:
    models = [(name, table.label, table[name]) for name in table if name.startswith("model")]
points, rules = [], []
for name, labels, scores in models:
    if not pd.api.types.is_numeric_dtype(labels):
        labels = labels == "sí"
    if not pd.api.types.is_numeric_dtype(scores):
        scores = scores.str.rstrip("%").astype(float) / 100
    fpr, tpr, thresholds = roc_curve(labels, scores)
    points.append(np.column_stack([fpr, tpr]))
    rules.append(thresholds)
points, rules = np.concatenate(points), np.concatenate(rules)
corners = ConvexHull(points).vertices
fpr, tpr = points[corners].T
costs = {PRIOR} * {COST_FN} * (1 - tpr) + (1 - {PRIOR}) * fpr
print(costs.min(), rules[corners[costs.argmin()]])
"""

MESSY = {"sep": ";", "decimal": ",", "encoding": "cp1252", "skiprows": 2, "na_values": "?"}
FILES = [
    # kind, rows, models, what the script is told
    ("clean", 1_000, 3, {}),
    ("clean", 1_000_000, 1, {}),
    ("clean", 1_000_000, 3, {}),
    ("messy", 1_000_000, 3, MESSY),
    ("percentages", 1_000_000, 3, {}),
    ("long, with ids", 1_000_000, 4, {}),
    ("Parquet", 1_000_000, 3, {}),
    ("clean", 50_000, 100, {}),
    ("clean", 10_000_000, 3, {}),
]


def write_file(folder, kind, rows, models):
    import numpy as np
    import pandas as pd
    import pyarrow as pa
    from pyarrow import csv

    rng = np.random.default_rng(rows + models)
    cases = rows // models if kind.startswith("long") else rows
    labels = rng.random(cases) < 0.1
    table = pd.DataFrame(
        {"label": labels.astype(int)}
        | {
            f"model_{n}": 1 / (1 + np.exp(2 - rng.normal(labels * rng.uniform(1, 2))))
            for n in range(models)
        }
    )
    path = Path(folder) / ("scores.parquet" if kind == "Parquet" else "scores.csv")
    if kind == "Parquet":
        table.to_parquet(path)
        return path
    if kind == "messy":
        table["label"] = np.where(labels, "sí", "no")
        table.loc[::500, "model_1"] = np.nan
    elif kind == "percentages":
        table = table[["label"]].join((100 * table.iloc[:, 1:]).round(3).astype(str) + "%")
    elif kind.startswith("long"):
        table = table.reset_index(names="id")
        table = table.melt(["id", "label"], var_name="model", value_name="score")
    options = csv.WriteOptions(quoting_style="none")
    csv.write_csv(pa.Table.from_pandas(table, preserve_index=False), path, options)
    if kind == "messy":
        text = path.read_text("utf-8").replace(",", ";").replace(".", ",").replace(";;", ";?;")
        path.write_text(f"Validación;;;\n;;;\n{text};;;\n", "cp1252", newline="\r\n")
    return path


def run(*command):
    """Wall seconds, CPU seconds, peak megabytes and the output of one process."""
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, *map(str, command)], stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    cpu = usage.ru_utime + usage.ru_stime
    return time.perf_counter() - start, cpu, usage.ru_maxrss / 1024, output


def compare(folder, kind, rows, models, options):
    # In a process of its own, because a child's peak memory starts from its parent's.
    with ProcessPoolExecutor(1) as pool:
        path = pool.submit(write_file, folder, kind, rows, models).result()
    select = ["-m", "rocviz", "select", path, "--prior", PRIOR, "--cost-fn", COST_FN]
    select += ["--positive", "sí"] if kind == "messy" else []
    turns = [
        (run("-c", SCRIPT, path, json.dumps(options)), run(*select))
        for _ in range(1 if rows > 1_000_000 else 3)
    ]
    cost = json.loads(run(*select, "--json")[3])["pick"]["expected_cost"]
    assert math.isclose(cost, float(turns[0][0][3].split()[0])), "the answers differ"
    (wall, cpu, memory), (our_wall, our_cpu, our_memory) = (
        [statistics.median(turn[side][figure] for turn in turns) for figure in range(3)]
        for side in range(2)
    )
    return kind, rows, models, wall, our_wall, wall / our_wall, cpu / our_cpu, memory, our_memory


def main():
    # As pip does for rocviz and for the script's libraries, but not for a checkout.
    compileall.compile_dir(Path(rocviz.__file__).parent, quiet=1)
    files = FILES[:-1] if "--quick" in sys.argv else FILES
    header = ["file", "rows", "models", "script s", "rocviz s", "times faster", "by CPU time"]
    with tempfile.TemporaryDirectory() as folder:
        print_table([*header, "script MB", "rocviz MB"], (compare(folder, *f) for f in files))


if __name__ == "__main__":
    main()
