"""A caller's estimators and selector functions, held against the built-in ones."""

import json
import pickle
import subprocess
import sys
import textwrap
import threading
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

import rocviz
from rocviz.study.jobs.runs import runs_folder
from rocviz.study.own import library
from rocviz.study.own.shipping import fingerprint, packed
from tests.study.toy import InProcess, own_table

SMALL = {"datasets": "simulated-2", "repeats": 1, "prior_ratios": [0.5, 1], "costs_fn": 3}


@pytest.fixture(autouse=True)
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("ROCVIZ_HOME", str(tmp_path / "home"))


@pytest.fixture
def pools(monkeypatch):
    """The pools that the calls have used, none of which starts a process."""
    used = []
    monkeypatch.setattr(library, "pool_for", lambda *_: used.append(InProcess()) or used[-1])
    return used


@pytest.fixture
def study(pools):
    return partial(rocviz.run_study, **SMALL, models={"mine": GaussianNB()}, mismatches=())


def rows_of(results, selector, *columns):
    return results.loc[results["selector"] == selector, list(columns)].reset_index(drop=True)


def test_a_callers_copies_of_built_in_methods_give_the_same_results(study):
    settings = {"shifts": ["random", "smote-nearmiss"], "mismatches": [0.25, 4]}
    ours = study(models=["lr", "tree"], selectors="rocch", **settings)
    models = {
        "logistic regression": LogisticRegression(),
        "decision tree": DecisionTreeClassifier(),
    }
    theirs = study(models=models, selectors=["rocch", {"again": rocviz.select}], **settings)

    assert_frame_equal(theirs[theirs["selector"] != "again"].reset_index(drop=True), ours)
    columns = ("regret", "kind", "model", "threshold")
    assert_frame_equal(rows_of(theirs, "again", *columns), rows_of(ours, "rocch", *columns))
    misled = pd.read_parquet(f"{theirs.attrs['folder']}/mismatch.parquet")
    assert_frame_equal(
        *(rows_of(misled, name, "mismatch", "regret") for name in ("again", "rocch"))
    )
    assert misled.groupby("mismatch")["regret"].mean().nunique() == 2


@dataclass
class Above(rocviz.Rule):
    cut: float

    def flags(self, columns, rows):
        return columns["mine"] >= self.cut


def spoils_its_arguments(labels, scores):
    labels[:] = False
    scores.iloc[:] = 0.0
    return "mine", 0.3


def test_every_form_of_answer_is_the_same_rule(study):
    answers = [
        *(("mine", 0.3), [np.float64(0.3), "mine"], ("mine", ">=", 0.3), 0.3, Above(0.3)),
        *({"model": "mine", "threshold": 0.3}, pd.Series({"model": "mine", "threshold": 0.3})),
        lambda scores: scores["mine"] >= 0.3,
    ]
    others = {"below": ("mine", "<=", 0.3), "all": True, "none": False}
    selectors = {"spoils": spoils_its_arguments} | {
        str(name): lambda labels, scores, answer=answer: answer
        for name, answer in [*enumerate(answers), *others.items()]
    }
    results = study(selectors=selectors, costs_fn=1).query("metric == 'normalized'")
    costs = results.pivot_table("cost", "selector", "prior_ratio")

    for name in ["spoils", *map(str, range(len(answers)))]:
        assert list(costs.loc[name]) == pytest.approx(list(costs.loc["0"]))
    assert (costs.loc["0"] < 0.8).all() and (costs.loc[["all", "none"]] == 1).all(axis=None)
    assert list(costs.loc["below"]) == pytest.approx(list(2 - costs.loc["0"]))
    assert {"blend", "rocch", "oracle"} < set(costs.index)


def test_a_function_is_told_what_it_asks_for(study):
    def tells(labels, scores, prior, cost_fn, metric):
        assert labels.dtype == bool and list(scores) == ["mine"] and len(scores) == len(labels)
        return "mine", prior + cost_fn + 10 * (metric == "normalized")

    told = rows_of(study(selectors=tells), "tells", "threshold")["threshold"]
    assert sorted(told) == pytest.approx([3.125, 3.25, 13.125, 13.25])


def test_a_pipeline_gets_the_callers_columns_and_needs_no_probabilities(study):
    table = own_table()
    pipeline = make_pipeline(make_column_transformer(("passthrough", ["x"])), LinearSVC())
    own = partial(study, datasets=None, table=(table.features, table.labels), models=pipeline)
    with pytest.raises(rocviz.InputError, match="pass encode=False"):
        own()
    results = own(encode=False)
    assert set(results["dataset"]) == {"upload"} and "Pipeline" in set(results["model"])
    assert results.query("selector == 'oracle' and metric == 'normalized'")["cost"].max() < 1


def test_code_that_reads_a_changed_file_gets_no_stored_run(study, pools, tmp_path):
    def from_file(labels, scores):
        return float((tmp_path / "cut").read_text())

    def threshold(cut, **options):
        (tmp_path / "cut").write_text(cut)
        return rows_of(study(selectors=from_file, **options), "from_file", "threshold").iloc[0, 0]

    assert [threshold("0.2"), threshold("0.4")] == [0.2, 0.4]
    assert threshold("0.4", resume=True) == 0.4 and not hasattr(pools[-1], "_ended")
    assert len(list(runs_folder().iterdir())) == 1

    with pytest.raises(rocviz.InputError, match="ValueError"):
        threshold("no number")
    assert threshold("0.4", resume=True) == 0.4 and not hasattr(pools[-1], "_ended")


CELL = """
import functools
import numpy as np
from sklearn.base import BaseEstimator
CUT, WORDS = 0.3, {"a", "b", "c", "d"}
@functools.cache
def helper(scale=1):
    return CUT * scale * np.sqrt(len(WORDS))
class Mine(BaseEstimator):
    bias = 0
    def __init__(self, depth=2):
        self.depth = depth
    def fit(self, X, y):
        return Mine(self.depth + self.bias)
def made(shift):
    return lambda labels, scores: ("mine", helper() + shift)
methods = Mine(depth=3), made(0.01)
"""


def defined(cell, file="cell"):
    names = {"__name__": "__main__"}
    exec(compile(cell, file, "exec"), names)
    return names["methods"]


@pytest.mark.parametrize(
    "change",
    [
        ("0.3", "0.4"),
        ("scale=1", "scale=2"),
        ("sqrt", "log"),
        ("bias = 0", "bias = 1"),
        ("depth=3", "depth=4"),
        ("0.01", "0.02"),
        ("+ self", "- self"),
        ('"d"', '"e"'),
    ],
)
def test_any_change_of_code_or_value_changes_the_fingerprint(change):
    assert fingerprint(defined(CELL.replace(*change))) != fingerprint(defined(CELL))


def test_the_same_code_in_another_cell_has_the_same_fingerprint():
    assert fingerprint(defined("\n\n" + CELL, "other")) == fingerprint(defined(CELL))


def test_resuming_with_a_changed_estimator_computes_anew_or_is_refused(study, tmp_path):
    def with_depth(depth, **options):
        return study(models=DecisionTreeClassifier(max_depth=depth), resume=True, **options)

    assert not with_depth(1).equals(with_depth(4))
    with_depth(1, out=tmp_path / "out")
    with pytest.raises(rocviz.InputError, match="other settings: code was"):
        with_depth(4, out=tmp_path / "out")


def test_a_script_with_no_main_guard_runs_on_workers_and_stores_no_code(tmp_path):
    (tmp_path / "helpers.py").write_text("CUT = 0.1\ndef cut():\n    return CUT\n")
    script = f"""
        import helpers, rocviz
        from sklearn.naive_bayes import GaussianNB
        class Mine(GaussianNB):
            pass
        def choose(labels, scores):
            return "mine", helpers.cut()
        helpers.CUT = 0.25
        print("once")
        results = rocviz.run_study(
            models={{"mine": Mine()}}, selectors=choose, workers=1, **{SMALL}
        )
        print(*set(results.query("selector == 'choose'")["threshold"]))
    """
    (tmp_path / "script.py").write_text(textwrap.dedent(script))
    assert subprocess.check_output([sys.executable, tmp_path / "script.py"]).split() == [
        *(b"once", b"0.25")
    ]
    (folder,) = runs_folder().iterdir()
    assert {path.suffix for path in folder.iterdir()} == {".json", ".parquet"}
    assert json.loads((folder / "run.json").read_text())["settings"]["functions"] == ["choose"]


def test_a_dask_client_gives_the_same_results_and_stays_open(monkeypatch, tmp_path):
    distributed = pytest.importorskip("distributed")
    study = partial(rocviz.run_study, **SMALL, models={"mine": GaussianNB()})
    selector = {"mine": defined(CELL)[1]}
    with distributed.Client(
        processes=False,
        n_workers=1,
        host="127.0.0.1",
        protocol="tcp",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        local_directory=str(tmp_path),
    ) as client:
        there = study(selectors=selector, scheduler=client)
        assert client.status == "running"
    monkeypatch.setattr(library, "pool_for", lambda *_: InProcess())
    assert_frame_equal(there, study(selectors=selector))


def slips(labels, scores):
    return scores["nope"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"selectors": slips, "repeats": 1000}, r"KeyError in slips, at line \d+.*'mine'"),
        ({"selectors": lambda labels, scores: None}, "returned None, which is no rule"),
        ({"selectors": lambda labels, scores: ("other", 1)}, "'other', which is not in"),
        ({"selectors": lambda labels, scores: ("mine", np.nan)}, "nan as a threshold"),
        ({"selectors": lambda labels, scores: lambda new: new["mine"]}, "does not flag rows"),
        ({"selectors": lambda labels, scores, slope: True}, "cannot be called.*slope"),
        ({"selectors": {"rocch": slips}}, "built-in selector is named"),
        ({"selectors": [slips, slips]}, "Two selectors"),
        ({"selectors": partial(lambda _, labels, scores: True, threading.Lock())}, "be sent"),
        ({"models": GaussianNB}, "is a class"),
        ({"models": {"mine": 3}}, "cannot be trained"),
        ({"models": LogisticRegression(C=-1)}, "'C' parameter"),
        ({"models": "nope"}, "no model 'nope'"),
        ({"repeats": 2.5}, "whole number"),
        ({"costs_fn": "much"}, "FN cost"),
        ({"table": ({"x": [1, None]}, [0, 1])}, "gaps or infinities in 'x'"),
    ],
)
def test_a_mistake_is_named_at_once_and_leaves_no_run(study, arguments, message):
    with pytest.raises(rocviz.InputError, match=message):
        study(**arguments)
    assert not list(runs_folder().glob("*"))


def test_units_that_fail_are_left_out_with_a_warning(study):
    def picky(labels, scores):
        return 0.5 if len(labels) < 150 else 1 / 0

    with pytest.warns(RuntimeWarning, match="(?s)1 of 2 units failed.*simulated-3.*ZeroDivision"):
        results = study(datasets=["simulated-2", "simulated-3"], selectors=picky)
    assert set(results["dataset"]) == {"simulated-2"}


def test_workers_in_the_callers_process_leave_its_classes_alone():
    names = {"__name__": "__main__"}
    exec("SIGN = 1\nclass Mine:\n    def sign(self):\n        return SIGN", names)
    assert pickle.loads(packed(names["Mine"]())).sign() == 1
    names["SIGN"] = -1
    assert pickle.loads(packed(names["Mine"]())).sign() == -1
