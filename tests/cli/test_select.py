import csv
import io
import json
import re
import subprocess
import sys

import numpy as np
import pytest

import rocviz
from rocviz.cli.main import main

RNG = np.random.default_rng(0)
LABELS = RNG.random(400) < 0.3
SCORES = {
    name: (1 / (1 + np.exp(1 - gap * LABELS - RNG.normal(size=400)))).round(4)
    for name, gap in (("lr", 1.5), ("forest", 1.7))
}


@pytest.fixture
def run(capsys):
    def run(*words):
        status = main(list(map(str, words)))
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def record(run):
    def record(*words):
        status, out, err = run("select", *words, "--json")
        assert status == 0, err
        return json.loads(out, parse_constant=pytest.fail)

    return record


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "scores.csv"
    rows = zip(LABELS.astype(int), *SCORES.values(), strict=True)
    path.write_text("label,lr,forest\n" + "".join(f"{y},{a},{b}\n" for y, a, b in rows))
    return path


def flags_of(options):
    for name, values in options.items():
        flag = "--" + name.replace("_", "-")
        if isinstance(values, tuple):
            yield from (flag, *values)
        elif values is True:
            yield flag
        else:
            for value in values if isinstance(values, list) else [values]:
                yield from (flag, value)


def test_every_reference_case_is_selected_and_replayed(shared, tmp_path, run, subtests):
    for case in json.loads((shared / "reference/cases.json").read_text()):
        with subtests.test(case["name"]):
            data, saved, expect = tmp_path / "case.csv", tmp_path / "record.json", case["expect"]
            data.write_text(case["csv"])
            status, out, err = run("select", data, *flags_of(case["options"]), "--json")
            if "error" in expect:
                assert status == 2 and expect["error"] in err
                continue
            record = json.loads(out, parse_constant=pytest.fail)
            for name in {"model", "tpr", "fpr", "expected_cost", "ppv"} & set(expect):
                assert record["pick"][name] == pytest.approx(expect[name])
            assert record["auc"] == pytest.approx(expect["auc"])
            assert record["rows_used"] == expect["rows_used"]
            hull = [[corner["fpr"], corner["tpr"]] for corner in record["hull"]]
            np.testing.assert_allclose(hull, expect["hull"])

            saved.write_text(out)
            options = case["options"]
            rows = csv.DictReader(io.StringIO(run("apply", saved, data)[1]))
            flagged = [
                position
                for position, row in enumerate(rows)
                if row["flagged"] == "1"
                and all(row[c] not in ("", "NA") for c in (options["label"], *options["scores"]))
            ]
            assert flagged == expect["flagged_rows"]


def test_best_points_agree_with_proc(shared, record):
    folder = shared / "reference/scores"
    expected = json.loads((folder / "expected.json").read_text())["aSAH"]
    data = {"label": "outcome", "positive": "Poor", "scores": list(expected["markers"])}
    for best in expected["best_over_markers"]:
        conditions = {name: best[name] for name in ("prior", "cost_fn", "cost_fp")}
        found = record(folder / "aSAH.csv", *flags_of(data | conditions))
        for name in ("model", "tpr", "expected_cost"):
            assert found["pick"][name] == pytest.approx(best[name])
        assert found["auc"] == pytest.approx({m: e["auc"] for m, e in expected["markers"].items()})
        youden = expected["markers"]["wfns"]["best"][0]["optima"][0]
        assert found["baselines"]["youden"]["threshold"] == youden["proc_threshold"]


@pytest.mark.parametrize(
    "options",
    [
        {"prior": "0.17%", "cost_fn": 400, "cost_fp": 2, "current": ("lr", 0.4), "volume": 500},
        {"selector": "blend", "metric": "normalized", "cost_fn": 3},
        {"prior": 0.1, "min_sensitivity": "60%", "max_fpr": 0.4, "min_ppv": 0.2},
        {"prior": 0.1, "cost_fn": 50, "max_flags": 500, "volume": 3000, "max_flag_rate": 0.9},
        {"prior": 0.1, "prior_range": ("5%", 0.3), "cost_ratio_range": (1, 9)},
        {"min_sensitivity": 0.8, "compare": True, "bootstrap": 5, "seed": 3},
    ],
)
def test_the_command_and_the_library_make_the_same_record(file, record, options):
    by_command = record(file, *flags_of(options), "--test", file)
    by_library = rocviz.select(LABELS, SCORES, test=(LABELS, SCORES), **options).to_dict()
    assert by_command.pop("data")["source"] == "scores.csv"
    del by_library["data"]
    assert by_command == by_library


def test_comparisons_agree_with_proc(shared, record):
    folder = shared / "reference/scores"
    expected = json.loads((folder / "expected.json").read_text())["aSAH"]
    data = {"label": "outcome", "positive": "Poor", "scores": list(expected["markers"])}
    found = record(folder / "aSAH.csv", *flags_of(data), "--compare")["comparisons"]
    assert {tuple(test["models"]): test["p_value"] for test in found} == pytest.approx(
        {(test["a"], test["b"]): test["p"] for test in expected["delong_paired"]}
    )


def test_unlabelled_scores_report_a_prior_and_change_nothing_else(file, record, run, tmp_path):
    rows = np.concatenate([np.flatnonzero(LABELS)] * 5 + [np.flatnonzero(~LABELS)])
    new = {name: scores[rows] for name, scores in SCORES.items()}
    path = tmp_path / "new.csv"
    path.write_text("lr,forest\n" + "".join(map("{},{}\n".format, *new.values())))
    found = record(file, "--unlabelled", path)
    estimate = found.pop("prior_estimate")
    assert estimate["low"] < LABELS[rows].mean() < estimate["high"]
    assert estimate["prior"] == pytest.approx(LABELS[rows].mean(), abs=0.05)
    assert found == record(file)
    assert estimate == rocviz.select(LABELS, SCORES, unlabelled=new).to_dict()["prior_estimate"]
    assert "unlabelled cases are positive" in run("select", file, "--unlabelled", path)[1]


def test_the_text_leads_with_the_answer_and_says_what_it_assumes(file, run):
    status, out, _ = run("select", file)
    assert status == 0
    assert out.splitlines()[0] == rocviz.select(LABELS, SCORES).sentence
    assert "case-control" in out and "f1-max" not in out
    whole = run("select", file, "--details")[1]
    assert all(word in whole for word in ("case-control", "luck", "f1-max", "Youden", "AUC"))
    stated = run("select", file, "--prior", "0.17%")[1]
    assert "1 in 588" in stated and "case-control" not in stated


def test_the_plain_text_is_short_and_error_bars_come_when_asked(file, run):
    plain = run("select", file, "--prior", 0.2, "--cost-fn", 4)[1]
    assert len(plain.splitlines()) <= 24 and len(plain.split()) < 220
    assert all(word in plain for word in ("Forecast", "95% interval", "saves", "within 5%", "Read"))
    assert "DeLong" not in plain and "DeLong" in run("select", file, "--compare")[1]


def test_a_conflict_over_a_number_of_flags_is_told_in_flags_that_work(file, run):
    stated = "--prior", 0.1, "--volume", "300,000", "--confidence", "none"
    limits = *stated, "--min-sensitivity", 0.9, "--max-flags"
    message = run("select", file, *limits, "1,500")[2]
    asked, nearest = re.findall(r"at most ([\d,]+) flags in 300,000 cases", message)
    assert asked == "1,500"
    assert run("select", file, *limits, nearest)[0] == 0
    assert run("select", file, *limits, 0.99 * int(nearest.replace(",", "")))[0] == 2


def test_a_table_of_rates_needs_a_prior_and_names_a_classifier(tmp_path, run, record):
    path = tmp_path / "rates.csv"
    path.write_text("name,fpr,tpr\nA,0.1,0.5\nB,0.3,0.8\n")
    assert "Give the prior" in run("select", path)[2]
    found = record(path, "--prior", 0.5, "--current", "A", "-")
    assert (found["pick"]["kind"], found["pick"]["model"]) == ("classifier", "B")
    assert found["baselines"]["current"]["saving"] == pytest.approx(500)
    assert found["rows_used"] is None
    assert "Use B" in run("select", path, "--prior", 0.5)[1]
    assert "needs each" in run("select", path, "--prior", 0.5, "--unlabelled", path)[2]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--prior 0", "above 0 and below 1"),
        ("--prior lots", "not a share"),
        ("--cost-fn -1", "false negative"),
        ("--cost-fp nan", "false positive"),
        ("--cost-fn dear", "dear"),
        ("--selector oracle", "no selector"),
        ("--selector rocch --max-fpr 0.1", "Leave out the selector"),
        ("--metric money", "no metric"),
        ("--volume 2.5", "whole number"),
        ("--max-flags 20000", "volume"),
        ("--min-sensitivity 90", "90%"),
        ("--min-sensitivity 1 --max-fpr 0", "nearest that can be had"),
        ("--prior-range 0.3 0.1", "lower one first"),
        ("--current svm 0.5", "not among the models"),
        ("--bootstrap 0", "resamples"),
        ("--bootstrap 5 --seed -1", "seed"),
        ("--export rule.doc", ".sql"),
    ],
)
def test_bad_options_get_one_message(file, run, flags, cause):
    status, out, err = run("select", file, *flags.split())
    assert (status, out) == (2, "")
    assert cause in err and err.count("\n") == 1


def test_exports_are_written_but_never_over_an_input(file, run, tmp_path):
    before = file.read_bytes()
    assert run("select", file, "--export", file)[0] == 2
    assert file.read_bytes() == before
    run("select", file, "--export", tmp_path / "rule.sql", "--export", tmp_path / "all.csv")
    assert (tmp_path / "rule.sql").read_text() == rocviz.select(LABELS, SCORES).to_sql()
    assert (tmp_path / "all.csv").read_text().count("forest") == len(set(SCORES["forest"]))


def test_a_plain_select_loads_no_heavy_library(file):
    script = (
        "import sys, rocviz\n"
        "assert 'numpy' not in sys.modules\n"
        "from rocviz.cli.main import main\n"
        "assert main(['select', sys.argv[1]]) == main(['select', sys.argv[1], '--json']) == 0\n"
        "for heavy in 'sklearn', 'plotly', 'streamlit', 'pandas', 'numba':\n"
        "    assert heavy not in sys.modules, heavy\n"
    )
    result = subprocess.run([sys.executable, "-c", script, file], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
