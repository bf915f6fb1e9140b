"""The programs in the first release's manual, and how to turn what they give into plain values.

`store.py` runs this file with that release, so it may use only what that manual shows.
"""

import csv
import io
import json
import runpy
import shlex
import sqlite3
from contextlib import chdir, closing, redirect_stdout
from pathlib import Path

import pandas as pd

import rocviz
from rocviz.cli.main import main

HERE = Path(__file__).resolve().parent
FILES = HERE / "files"

# Arguments of `rocviz select`. Each has a record of its name.
WITHOUT_LIMITS = {
    "threshold": "scores.csv --prior 2% --cost-fn 10",
    "assumed-prior": "scores.csv",
    "lower-is-positive": "columns.csv --scores pvalue --scores lr --lower-is-positive pvalue "
    "--weights '' --prior 0.2",
    "infinite-threshold": "infinite.csv --prior 0.1",
    "minus-infinite-threshold": "minus-infinite.csv --lower-is-positive pvalue --prior 0.1",
    "flag-nobody": "useless.csv --prior 1%",
    "flag-everybody": "useless.csv --prior 99%",
    "classifier-rates": "rates.csv --prior 0.2",
    "classifier-counts": "counts.csv --prior 0.2 --cost-fn 5 --current checklist -",
    "calibrated": "scores.csv --prior 0.1 --cost-fn 5 --selector calibrated",
    "blend": "columns.csv --lower-is-positive pvalue --weights w --prior 0.1 --cost-fn 5 "
    "--selector blend",
    "ranges": "scores.csv --prior 0.1 --cost-fn 5 --prior-range 0.02 0.3 --cost-ratio-range 2 10",
    "weights": "columns.csv --scores lr --scores forest --weights w --prior 0.2",
    "test-data": "scores.csv --test test.csv --prior 0.1 --cost-fn 5 --metric normalized",
    "current": "scores.csv --prior 0.1 --cost-fn 4 --cost-fp 2 --current lr 0.6 --volume 300,000",
    "compare": "scores.csv --prior 0.1 --compare",
    "bootstrap": "scores.csv --prior 0.1 --cost-fn 5 --bootstrap 20 --seed 7",
    "bootstrap-one": "scores.csv --prior 0.1 --cost-fn 5 --bootstrap 50 --selector rocch",
    "unlabelled": "scores.csv --prior 0.1 --unlabelled unlabelled.csv",
    "rare": "scores.csv --prior 0.17% --cost-fn 50",
    "long-table": "long.csv --label truth --positive ill --model-column by --id-column case "
    "--split-column part --decimal , --prior 0.1 --cost-fn 5",
    "sheet": "scores.xlsx --sheet second --prior 0.1 --cost-fn 5",
}

# Every program with a limit is in one of the next two tables, and gets these options as well.
AS_MEASURED_FLAGS = "--confidence none --aim cost"
AS_MEASURED_KEYWORDS = {"confidence": None, "aim": "cost"}
WITH_LIMITS = {
    "limits-hybrid": "scores.csv --prior 0.1 --cost-fn 20 --max-fpr 0.12",
    "limits-and-ranges": "scores.csv --prior 0.1 --cost-fn 5 --min-sensitivity 0.8 "
    "--prior-range 0.05 0.2",
    "classifier-hybrid": "counts.csv --prior 0.2 --cost-fn 5 --max-fpr 0.2",
    "min-sensitivity": "scores.csv --prior 2% --min-sensitivity 90%",
    "min-sensitivity-with-split": "split.csv --prior 2% --min-sensitivity 0.8",
    "max-flags": "scores.csv --prior 0.17% --cost-fn 50 --max-flags 500 --volume 300000",
    "ppv-and-flag-rate": "scores.csv --prior 0.1 --cost-fn 20 --min-ppv 0.4 --max-flag-rate 0.3",
}
CALLS_WITH_LIMITS = {
    "hybrid": {"prior": 0.1, "cost_fn": 20, "max_fpr": 0.12},
    "all-limits": {
        "prior": "10%",
        "cost_fn": 20,
        "min_sensitivity": 0.5,
        "min_ppv": 0.4,
        "max_flag_rate": 0.3,
        "max_flags": 150,
        "volume": 1000,
    },
}

# Arguments of `rocviz`, with fewer data sets, models and repeats than in the manual.
STUDIES = {
    "selection": "study --preset quick --dataset habermans-survival --repeats 3 --model bayes "
    "--prior-ratio 0.5 --cost-fn 3 --mismatch 2 --covariate-shift",
    "upload": "study --file loans.csv --label default --prior-ratio 0.1 --prior-ratio 1 "
    "--cost-fn 20 --repeats 1 --model bayes --mismatch 1 --seed 3 --split 60/20/20 "
    "--shift random --selector rocch --selector blend",
    "sampling": "sampling --dataset habermans-survival --repeats 1 --prior 30% --claims",
    "sampling-upload": "sampling --file loans.csv --label default --positive yes "
    "--measure auroc --repeats 1 --seed 3",
}

_RESULTS = ("fpr", "tpr", "expected_cost", "normalized_cost", "ppv", "npv", "flag_rate")
_RULE = ("selector", "kind", "model", "operator", "threshold")
_OUTCOME = ("tp", "fp", "fn", "tn", "cost", "lr_positive", "lr_negative")
_STATISTICS = ("evidence", "comparison", "bootstrap", "prior_estimate")


def rocviz_command(line):
    """The exit code and the standard output of `rocviz LINE`, run among the files."""
    output = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True)
    with chdir(FILES), redirect_stdout(output):
        code = main(shlex.split(line))
    return code, output.buffer.getvalue().decode()


def applied(record):
    """One character for each row of new.csv: 1, 0, or - for no flag. None if it is refused."""
    code, output = rocviz_command(f"apply {shlex.quote(str(record))} new.csv")
    if code == 2:
        return None
    return "".join(row["flagged"] or "-" for row in csv.DictReader(io.StringIO(output)))


def calls():
    """Keywords of `rocviz.select`, by name."""
    rows, test = pd.read_csv(FILES / "scores.csv"), pd.read_csv(FILES / "test.csv")
    more, models = pd.read_csv(FILES / "columns.csv"), ["lr", "forest"]
    data = {"labels": rows["label"], "scores": {"lr": rows["lr"], "forest": rows["forest"]}}
    stated = {"prior": 0.1, "cost_fn": 5}
    return {
        "readme": {**data, "prior": 0.02, "cost_fn": 10},
        "blend": {**data, **stated, "selector": "blend"},
        "ranges": {**data, **stated, "prior_range": (0.02, 0.3), "cost_ratio_range": (2, 10)},
        "one-array": {"labels": list(rows["label"]), "scores": rows["lr"].to_numpy(), **stated},
        "predict-proba": {
            "labels": rows["label"].to_numpy(),
            "scores": pd.concat([1 - rows["lr"], rows["lr"]], axis=1).to_numpy(),
        },
        "columns": {
            "labels": more["label"].map({1: "ill", 0: "well"}),
            "scores": more[["lr", "pvalue"]],
            "positive": "ill",
            "lower_is_positive": ["pvalue"],
            "weights": more["w"],
            "test": (more["label"].map({1: "ill", 0: "well"})[:60], more[:60], more["w"][:60]),
            **stated,
        },
        "statistics": {
            **data,
            **stated,
            "cost_fp": 2,
            "test": (test["label"], test[models]),
            "metric": "normalized",
            "current": ("lr", 0.6),
            "unlabelled": pd.read_csv(FILES / "unlabelled.csv"),
            "compare": True,
            "bootstrap": 20,
            "seed": 7,
        },
        "classifiers": {
            "classifiers": {"strict": (0.02, 0.35), "broad": (0.3, 0.85)},
            "current": "strict",
            **stated,
        },
    } | {name: data | limits | AS_MEASURED_KEYWORDS for name, limits in CALLS_WITH_LIMITS.items()}


def attributes(keywords, folder):
    """What each documented attribute of the decision gives, apart from words and figures."""
    decision = rocviz.select(**keywords)
    holds = decision.robustness
    found = {
        "pick": _pick(decision.pick),
        "picks": {name: _pick(pick) for name, pick in decision.picks.items()},
        "baselines": {name: _pick(pick) for name, pick in decision.baselines.items()},
        "auc": dict(decision.auc),
        "outcome": _fields(decision.outcome(), _OUTCOME),
        "savings": {name: decision.saving(name) for name in decision.baselines},
        "reach": _fields(holds.reach, ("slope", "prior", "cost_ratio")),
        "regret": holds.regret,
        "never_best": list(holds.never_best),
        "binding": len(holds.binding),
        "hybrid": _fields(holds.hybrid, ("fpr", "tpr", "expected_cost")),
        "stretch": [_fields(corner, ("fpr", "tpr")) for corner in holds.stretch],
        "statistics": {
            name: part and _recorded(decision.to_dict(), name)
            for name, part in _fields(decision.statistics, _STATISTICS).items()
        },
    }
    if "scores" in keywords:
        found["predicted"] = _bits(decision.predict(keywords["scores"]))
        decision.save(folder / "thresholds.csv")
        found["thresholds"] = _summary(
            pd.read_csv(folder / "thresholds.csv").query("model != 'blend'")
        )
    return json.loads(json.dumps(found))


def _recorded(record, part):
    if part == "comparison":
        return {key: record[key] for key in ("auc_intervals", "comparisons")}
    return record[part]


def exported_flags(arguments, folder):
    """What the command's exported Python and SQL make of the complete rows of new.csv."""
    exports = (f"--export {shlex.quote(str(folder / name))}" for name in ("rule.py", "rule.sql"))
    if rocviz_command(f"select {arguments} {' '.join(exports)}")[0] == 2:
        return None
    rows = pd.read_csv(FILES / "new.csv").dropna()
    with closing(sqlite3.connect(":memory:")) as database:
        rows.to_sql("cases", database)
        query = f"SELECT {(folder / 'rule.sql').read_text(encoding='utf-8')}\nFROM cases"
        in_sql = [flag for (flag,) in database.execute(query)]
    in_python = runpy.run_path(str(folder / "rule.py"))["flag"](rows)
    return {"python": _bits(in_python), "sql": _bits(in_sql)}


def learners():
    """The programs in data.md and sampling.md, on a smaller data set."""
    from rocviz.data.catalog import load
    from rocviz.learning import C45Classifier, SamplingWrapper

    spambase, data = load("spambase"), load("habermans-survival")
    tree = C45Classifier(laplace=True).fit(data.features, data.labels)
    wrapper = SamplingWrapper("auroc", laplace=True, random_state=0).fit(data.features, data.labels)
    return {
        "spambase": [*spambase.features.shape, int(spambase.labels.sum())],
        "tree": tree.predict_proba(data.features)[::20, 1].tolist(),
        "wrapper": wrapper.predict_proba(data.features)[::20, 1].tolist(),
        "level": list(wrapper.level_),
        "path": [[*level, score] for level, score in wrapper.path_.items()],
    }


def _fields(value, names):
    return None if value is None else {name: getattr(value, name) for name in names}


def _pick(pick):
    return _fields(pick, _RULE + _RESULTS) | {"test": _fields(pick.test, _RESULTS)}


def _bits(flags):
    return "".join(str(int(flag)) for flag in flags)


def _summary(table):
    """Sums stand in for a table that is too long to store."""
    numbers = table.select_dtypes("number").replace([float("inf"), -float("inf")], 0)
    return {"rows": len(table), "sums": numbers.sum().to_dict()}
