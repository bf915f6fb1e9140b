import dataclasses
import doctest
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rocviz
from rocviz.decision import decision as decision_module
from rocviz.decision import library
from rocviz.record.writing import record_to_dict

RELEASED = sorted((Path(__file__).parents[1] / "released" / "records").glob("*.json"))
RNG = np.random.default_rng(0)
LABELS = pd.Series(np.where(RNG.random(400) < 0.4, "bad", "good"), name="outcome")
SCORES = {model: RNG.normal(size=400) + 1.5 * (LABELS == "bad").to_numpy() for model in "ab"}


def select(scores=SCORES, **options):
    return rocviz.select(LABELS, scores, positive="bad", prior=0.2, **options)


def saved(decision, folder):
    decision.save(folder / "decision.json")
    return rocviz.load(folder / "decision.json")


def assert_within(old, new):
    """Every value of the old record is in the new one."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert_within(value, new[key])
    elif isinstance(old, list):
        for value, other in zip(old, new, strict=True):
            assert_within(value, other)
    else:
        assert new == (pytest.approx(old, abs=1e-3) if isinstance(old, float) else old)


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.stem)
def test_a_released_record_opens_whole_and_reports(path):
    written, decision = json.loads(path.read_text()), rocviz.load(path)
    assert decision.to_dict() == written
    assert_within(written, record_to_dict(decision))
    assert written["sentence"] in str(decision)
    assert "Methods" in decision.to_html()


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"selector": "blend", "compare": True, "bootstrap": 5, "unlabelled": SCORES},
        {"min_sensitivity": 0.7, "prior_range": (0.1, 0.3), "test": (LABELS, SCORES)},
        {"max_flags": 900, "current": ("a", 1.0), "weights": RNG.random(400)},
    ],
)
def test_a_saved_decision_says_and_flags_what_the_fresh_one_did(options, tmp_path):
    fresh = select(**options)
    loaded = saved(fresh, tmp_path)
    assert record_to_dict(loaded) == fresh.to_dict()
    assert (str(loaded), loaded.to_sql()) == (str(fresh), fresh.to_sql())
    assert np.array_equal(loaded.predict(SCORES), fresh.predict(SCORES))
    assert (loaded.origin.label, loaded.origin.positive) == ("outcome", "bad")


def test_what_needs_rows_says_so(tmp_path):
    loaded = saved(select(), tmp_path)
    for ask in (loaded.figure, loaded.map_figure, lambda: loaded.save(tmp_path / "all.csv")):
        with pytest.raises(rocviz.InputError, match="needs the validation rows"):
            ask()
    assert not (tmp_path / "all.csv").exists()


def test_a_damaged_record_names_what_it_lacks(tmp_path):
    record = select().to_dict()
    del record["baselines"]
    (tmp_path / "cut.json").write_text(json.dumps(record))
    with pytest.raises(rocviz.InputError, match="no 'baselines'"):
        rocviz.load(tmp_path / "cut.json")


@pytest.mark.parametrize("sign", [1, -1])
def test_binned_scores_count_each_class_and_give_no_row_away(sign):
    scores = sign * SCORES["a"]
    decision = select(scores, lower_is_positive=sign < 0)
    binned, edges = decision.binned_scores, [-np.inf, *decision.binned_scores.edges, np.inf]
    assert binned.positives == np.histogram(scores[LABELS == "bad"], edges)[0].tolist()
    assert binned.negatives == np.histogram(scores[LABELS != "bad"], edges)[0].tolist()
    assert decision.pick.threshold in edges and not np.isin(edges, scores).any()


@pytest.mark.parametrize("name", ["pick", "statistics", "sentence"])
def test_a_decision_cannot_be_changed(name):
    with pytest.raises(dataclasses.FrozenInstanceError):
        setattr(select(), name, None)


@pytest.mark.parametrize("module", [rocviz, library, decision_module])
def test_the_examples_in_docstrings_run(module):
    failed, tried = doctest.testmod(module)
    assert tried and not failed
