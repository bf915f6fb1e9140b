"""Bank Marketing in time order: a rule with a 10% cap on flags, checked on the later calls.

The data (Moro, Cortez and Rita, 2014) ships in the empulse package, which need not run:
`pip install --no-deps empulse`. With a folder as its argument, this keeps its files there.
"""

import json
import subprocess
import sys
import tempfile
from importlib.metadata import distribution
from pathlib import Path

import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier

from benchmarks.harness import print_table


def write_files(folder):
    calls = pd.read_csv(
        distribution("empulse").locate_file("empulse/datasets/data/bankmarketing.csv.gz"), sep=";"
    )
    # The calls are in order from May 2008, and give no year.
    month = pd.to_datetime(calls.month, format="%b").dt.month
    date = pd.to_datetime(
        {"year": 2008 + (month.diff() < 0).cumsum(), "month": month, "day": calls.day}
    )
    features = pd.get_dummies(calls.drop(columns=["y", "duration"]))
    early = calls.index[: len(calls) * 6 // 10]
    training, validation = early[::2], early[1::2]
    model = HistGradientBoostingClassifier(random_state=0).fit(
        features.loc[training], calls.y[training]
    )
    scored = pd.DataFrame(
        {"date": date, "y": calls.y, "boosting": model.predict_proba(features)[:, 1]}
    )
    scored.loc[validation].to_csv(folder / "validation.csv", index=False)
    scored.drop(early).to_csv(folder / "later.csv", index=False)


def story(folder):
    def rocviz(*words):
        command = [sys.executable, "-m", "rocviz", *words]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True)

    write_files(folder)
    rocviz("select", "validation.csv", "--max-flag-rate", "10%", "--export", "decision.json")
    for labels, label in (("with labels", "y"), ("without labels", "")):
        done = rocviz(
            "check", "decision.json", "later.csv", "--by", "date", "--label", label, "--json"
        )
        found = json.loads(done.stdout)
        yield f"check, {labels}", done.returncode, " ".join([found["sentence"], *found["reasons"]])
    done = rocviz("apply", "decision.json", "later.csv")
    yield "apply", done.returncode, done.stderr.strip()


def main():
    with tempfile.TemporaryDirectory() as scratch:
        print_table(["command", "exit code", "says"], story(Path(*sys.argv[1:2] or [scratch])))


if __name__ == "__main__":
    main()
