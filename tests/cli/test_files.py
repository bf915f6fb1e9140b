"""From a file to the answer and back, through `rocviz select` and `rocviz apply`."""

import csv
import gzip
import io
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from rocviz.cli.main import main
from tests.inputs.tables import CLEAN, FOREST, LABELS, text_of


@pytest.fixture
def rocviz(tmp_path, capsys):
    """Runs the command. Bytes among the arguments become files."""

    def run(*arguments):
        words = []
        for position, argument in enumerate(arguments):
            if isinstance(argument, bytes):
                path = tmp_path / f"input-{position}"
                path.write_bytes(argument)
                argument = path
            words.append(str(argument))
        return main(words), *capsys.readouterr()

    return run


def flags(options):
    return [
        word
        for name, values in options.items()
        for value in (values if isinstance(values, list) else [values])
        for word in (f"--{name.replace('_', '-')}", value)
    ]


def record_of(rocviz, content, **options):
    status, printed, errors = rocviz("select", content, *flags(options), "--json")
    assert (status, errors) == (0, "")
    return json.loads(printed)


def applied(rocviz, record, content):
    status, printed, _ = rocviz("apply", json.dumps(record).encode(), content)
    assert status == 0
    return list(csv.reader(io.StringIO(printed, newline="")))


def flagged_rows(rocviz, record, content):
    return [n for n, row in enumerate(applied(rocviz, record, content)[1:]) if row[-1] == "1"]


def rates(record):
    return record["pick"]["fpr"], record["pick"]["tpr"]


def corners(record):
    return np.array([(corner["fpr"], corner["tpr"]) for corner in record["hull"]])


@pytest.fixture
def reference(shared):
    folder = shared / "reference" / "scores"
    return folder, json.loads((folder / "expected.json").read_text())


def conditions(case):
    return {name: case[name] for name in ("prior", "cost_fn", "cost_fp")}


@pytest.mark.parametrize("name", ["aSAH.csv", "aSAH_semicolon.csv"])
def test_agrees_with_proc(rocviz, reference, name):
    file, expected = reference[0] / name, reference[1]["aSAH"]
    for marker, results in expected["markers"].items():
        for best in results["best"]:
            record = record_of(rocviz, file, positive="Poor", scores=marker, **conditions(best))
            first = best["optima"][0]
            assert rates(record) == pytest.approx((1 - first["specificity"], first["sensitivity"]))
            assert record["auc"] == pytest.approx({marker: results["auc"]}, abs=1e-12)
    assert "leakage: 'gos6'" in rocviz("select", file, "--positive", "Poor")[1]


def test_agrees_with_rocr(rocviz, reference):
    expected = reference[1]["ROCR_simple"]
    for best in expected["min_cost"]:
        record = record_of(rocviz, reference[0] / "ROCR_simple.csv", **conditions(best))
        assert rates(record) == pytest.approx((best["optima"][0]["fpr"], best["optima"][0]["tpr"]))
        assert record["auc"]["score"] == pytest.approx(expected["auc"], abs=1e-12)
        assert corners(record) == pytest.approx(np.array(expected["hull_fpr_tpr"]))


INF, JUST_OVER = float("inf"), float(np.nextafter(0.7, 1))
PITFALLS = {
    "ties": ({"y": [1, 1, 0, 1, 0, 0], "s": [7, 4, 4, 4, 4, 1]}, {}),
    "adjacent floats": ({"y": [0, 1, 0, 1], "s": [0.7, JUST_OVER, 0.2, 0.9]}, {}),
    "nobody, with scores of 1": ({"y": [0, 1, 1, 0], "s": [1.0, 1.0, 0.6, 0.3]}, {"prior": 0.01}),
    "everybody": ({"y": [1, 0, 0, 1], "s": [0.8, 0.6, 0.2, 0.2]}, {"cost_fn": 30}),
    "infinities": ({"y": [1, 1, 0, 0, 0, 1], "s": [INF, INF, INF, 3, -INF, -INF]}, {}),
    "lower is positive": (
        {"y": [1, 0, 1, 0], "s": [0.3, 0.8, 0.9, 0.1], "t": [0.002, 0.3, 0.04, 0.06]},
        {"lower_is_positive": "t"},
    ),
    "zero as the positive class": ({"y": [0, 1, 0, 1], "s": [0.9, 0.3, 0.6, 0.4]}, {"positive": 0}),
    "gaps in one model": (
        {"y": [1, 0, 1, 0, 1, 0], "s": [0.9, 0.5, 0.1, 0.2, 0.6, 0.95]}
        | {"t": [0.4, 0.6, "NA", 0.1, 0.8, ""]},
        {},
    ),
    "tied optima": ({"y": [1, 0, 1, 0, 1, 0], "s": [0.6, 0.5, 0.4, 0.3, 0.2, 0.1]}, {}),
    "whole-number scores": ({"y": [1, 0, 1, 0, 1], "s": [2, 1, 2, 0, 4]}, {}),
    "fractional weights": (
        {"y": [1, 0, 1, 0], "s": [0.9, 0.7, 0.5, 0.1], "w": [0.4, 0.1, 0.7, 0.9]},
        {"weights": "w"},
    ),
    "unequal costs": (
        {"y": [1, 1, 0, 0, 0], "s": [0.9, 0.1, 0.5, 0.4, 0.3], "t": [0.6, 0.5, 0.9, 0.2, 0.1]},
        {"cost_fn": 6},
    ),
    "a rare prior": (
        {"y": [1, 1, 0, 0], "s": [0.8, 0.7, 0.9, 0.1]},
        {"prior": 0.03, "cost_fn": 90},
    ),
    "a floor off the hull": (
        {"y": [1, 1, 0, 0, 1, 1, 0], "s": [0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.1]},
        {"prior": 0.1, "min_sensitivity": 0.75},
    ),
}


@pytest.mark.parametrize("decimal", ".,")
@pytest.mark.parametrize("pitfall", PITFALLS)
def test_the_applied_rule_is_the_cheapest_by_counting(rocviz, pitfall, decimal):
    columns, options = PITFALLS[pitfall]
    options = {"prior": 0.5, "cost_fn": 1} | options
    frame = pd.DataFrame(columns).apply(pd.to_numeric, errors="coerce").dropna()
    positive = frame.y == options.get("positive", 1)
    weights = frame.get("w", pd.Series(1, frame.index))

    def judged(flagged):
        fpr, tpr = (np.average(flagged[c], weights=weights[c]) for c in (~positive, positive))
        cost = options["prior"] * options["cost_fn"] * (1 - tpr) + (1 - options["prior"]) * fpr
        return round(cost, 12), fpr, tpr

    rules = [pd.Series(False, frame.index)]
    for model in {"s", "t"} & set(frame):
        scores = -frame[model] if options.get("lower_is_positive") == model else frame[model]
        rules += [scores >= cut for cut in scores]
    allowed = [rule for rule in map(judged, rules) if rule[2] >= options.get("min_sensitivity", 0)]
    cost, fpr, tpr = min(allowed)

    content = text_of(columns, ";").replace(".", decimal).encode()
    record = record_of(rocviz, content, **options)
    flagged = frame.index.to_series().isin(flagged_rows(rocviz, record, content))
    assert judged(flagged) == pytest.approx((cost, fpr, tpr))
    assert rates(record) == pytest.approx((fpr, tpr)) and record["rows_used"] == len(frame)
    if caught := options["prior"] * tpr:
        ppv = caught / (caught + (1 - options["prior"]) * fpr)
        assert record["pick"]["ppv"] == pytest.approx(ppv)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([b"verdict,s\n0,0.2\n0,0.4\n", "--label", "verdict"], "'verdict' holds only one class"),
        ([b"y,s\nGood,0.2\nPoor,0.4\n"], "'Good' and 'Poor'. Which is the positive class? Say so "),
        ([b"y,s\n1,0.2\n2,0.4\n"], "with --positive."),
        ([b'y,s\n1,"1,200"\n0,4\n'], "with --decimal."),
        ([b""], "The file is empty"),
        (["no-such-file.csv"], "Cannot read 'no-such-file.csv'"),
        (["."], "Cannot read"),
        ([CLEAN.encode(), "--test", b""], "In the test file: The file is empty"),
        ([CLEAN.encode(), "--sheet", "2"], "Only a workbook has sheets"),
        ([b"name,fpr,tpr\nA,0.1,0.5\n", "--weights", "w"], "table of classifiers"),
    ],
)
def test_bad_input_gets_one_message(rocviz, arguments, message):
    status, printed, errors = rocviz("select", *arguments)
    assert (status, printed, errors.count("\n")) == (2, "", 1) and message in errors


def test_the_answer_lists_the_columns_used_and_skipped(rocviz):
    content = text_of({"id": range(8), "y": LABELS, "forest": FOREST, "age": range(30, 38)})
    printed = rocviz("select", content.encode())[1]
    assert "Scores: 'forest'" in printed and "'id' (ids); 'age' (a quantity" in printed


def test_a_table_of_classifiers(rocviz):
    content = b"name,fpr,tpr\nA,0.1,0.5\nB,0.3,0.8\nC,0.6,0.9\n"
    picks = [record_of(rocviz, content, prior=prior)["pick"] for prior in (0.25, 0.5)]
    assert [(pick["kind"], pick["model"]) for pick in picks] == [
        ("classifier", "A"),
        ("classifier", "B"),
    ]


@pytest.fixture
def record(rocviz):
    """Flags `forest` >= 0.4."""
    return record_of(rocviz, CLEAN.encode(), scores="forest", cost_fn=5)


def test_apply_keeps_each_cell_as_it_was_written(rocviz, record):
    content = (
        'Title\n;id;Name ; FOREST;flagged\n1;007;"Zoë; ""Z""";0,500;x\n'
        '2;1e5;"two\nlines";NA;\n\n3;1.10;=A1;39%;y\n'
    )
    assert applied(rocviz, record, content.encode("cp1252")) == [
        ["", "id", "Name ", "FOREST", "flagged (before)", "flagged"],
        ["1", "007", 'Zoë; "Z"', "0,500", "x", "1"],
        ["2", "1e5", "two\nlines", "NA", "", ""],
        ["3", "1.10", "=A1", "39%", "y", "0"],
    ]


def test_apply_reads_parquet_and_single_columns(rocviz, record):
    frame = pd.DataFrame({"id": [2**60 + 1, 2], "forest": [0.4, None]})
    assert applied(rocviz, record, frame.to_parquet())[1:] == [
        [str(2**60 + 1), "0.4", "1"],
        ["2", "", ""],
    ]
    assert flagged_rows(rocviz, record, b"forest\n0.1\n\n0.9\n") == [2]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"id,svm\n1,0.5\n", "no column 'forest'"),
        (b"id,forest\n1,0.5\n2,high\n3,0.1\n", "Row 3, column 'forest', holds 'high'"),
    ],
)
def test_apply_prints_no_rows_for_a_faulty_file(rocviz, record, content, message):
    status, printed, errors = rocviz("apply", json.dumps(record).encode(), content)
    assert (status, printed) == (2, "") and message in errors


def test_a_messy_file_on_standard_input_loads_no_heavy_library():
    script = (
        "import sys; from rocviz.cli.main import main; status = main(['select', '-']); "
        "heavy = {'pandas', 'sklearn', 'streamlit'} & set(sys.modules); "
        "sys.exit(status or ', '.join(heavy) or 0)"
    )
    messy = (
        "Résumé\n\n" + CLEAN.replace(",", ";").replace("0.62", "62%").replace(".", ",") + "1;?;2"
    )
    content = gzip.compress(messy.replace("\n0;", "\n;;\n0;").encode("utf-16"))
    done = subprocess.run([sys.executable, "-c", script], input=content, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"") and b"Dropped 1 row" in done.stdout
