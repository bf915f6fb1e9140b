import numpy as np
import pandas as pd
import pytest

from rocviz.core.errors import InputError
from rocviz.inputs.arrays import labels_from, read_arrays, scores_from
from rocviz.inputs.class_columns import proba_position
from tests.inputs.tables import FOREST, LABELS, SVM

PROBA = np.column_stack([1 - np.array(FOREST), FOREST])
WORDS = [("Good", "Poor")[label] for label in LABELS]


def read(labels, scores, **options):
    sample = read_arrays(labels, scores, **options).sample
    return sample.labels.astype(int).tolist(), {k: v.tolist() for k, v in sample.scores.items()}


@pytest.mark.parametrize(
    "labels",
    [
        LABELS,
        tuple(map(bool, LABELS)),
        np.array(LABELS, np.float32),
        np.array(LABELS)[:, None],
        2 * np.array(LABELS) - 1,
        np.where(LABELS, b"yes", b"no"),
        pd.Series(LABELS, dtype="Int64"),
        pd.Series(LABELS).astype("boolean"),
        pd.Series(np.where(LABELS, "Yes", "No"), dtype="category"),
        pd.DataFrame({"y": LABELS}),
    ],
)
def test_labels_of_any_type(labels):
    assert read(labels, FOREST) == (LABELS, {"score": FOREST})


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ({"a": FOREST, 7: np.array(SVM, np.float32).round(3).astype(str)}, {"a": FOREST, "7": SVM}),
        (pd.DataFrame({"a": FOREST, "b": SVM}), {"a": FOREST, "b": SVM}),
        (pd.Series(FOREST, name="forest"), {"forest": FOREST}),
        (np.column_stack([FOREST, SVM]), {"model 1": FOREST, "model 2": SVM}),
        (PROBA, {"score": FOREST}),
        (pd.DataFrame(PROBA), {"1": FOREST}),
        ({"a": PROBA, "b": SVM}, {"a": FOREST, "b": SVM}),
        ({"p1": FOREST, "p0": PROBA[:, 0]}, {"p1": FOREST}),
    ],
)
def test_scores_of_any_shape(scores, expected):
    assert read(LABELS, scores) == (LABELS, expected)


def test_predict_proba_follows_the_positive_class():
    assert read(WORDS, PROBA, positive="Good")[1] == {"score": PROBA[:, 0].tolist()}
    assert read(LABELS, PROBA, positive=0)[1] == {"score": PROBA[:, 0].tolist()}
    assert (
        proba_position(labels_from(WORDS, "Good")),
        proba_position(labels_from([10, 9], 10)),
    ) == (0, 1)


def test_missing_values_drop_their_rows_for_all_models():
    labels = pd.Series([None, *LABELS[1:]], dtype="boolean")
    scores = {
        "a": [0.5, None, *FOREST[2:]],
        "b": pd.array([0.5, 0.5, pd.NA, *SVM[3:]], dtype="Float64"),
        "c": np.ma.masked_equal(FOREST, FOREST[3]),
    }
    given = read_arrays(labels, scores, weights=[1, 1, 1, 1, np.nan, 1, 2, 1])
    sample, notes = given.sample, given.notes
    assert sample.scores["b"].tolist() == SVM[5:] and sample.rows_dropped == 5
    assert notes == ("Dropped 5 rows with a missing value.",)
    assert read([np.nan, *LABELS[1:]], FOREST) == (LABELS[1:], {"score": FOREST[1:]})


def test_lower_is_positive_as_a_name_or_for_all():
    scores = {"forest": FOREST, "svm": SVM}
    for declared, expected in (("svm", {"svm"}), (["svm"], {"svm"}), (True, set(scores))):
        assert (
            read_arrays(LABELS, scores, lower_is_positive=declared).sample.lower_is_positive
            == expected
        )


@pytest.mark.parametrize(
    ("labels", "scores", "message"),
    [
        (WORDS, FOREST, "'Good' and 'Poor'.*positive="),
        ([1] * 8, FOREST, "only one class"),
        ([], [], "no labels"),
        (np.arange(2000) / 7, np.arange(2000), "too many for classes"),
        (LABELS, FOREST[1:], "8 labels but 7 values"),
        (LABELS, {}, "no scores"),
        (LABELS, [*FOREST[1:], "high"], "Position 7 .* 'high'"),
        (LABELS, [FOREST, SVM], "shape"),
        (LABELS, 0.5, "shape"),
        (LABELS, pd.date_range("2024", periods=8), "plain numbers"),
        (LABELS, pd.DataFrame(PROBA, columns=["a", "a"]), "same name"),
        (pd.Series(LABELS), pd.Series(FOREST).sort_values(), "indexes .* differ"),
        (pd.Series(LABELS, range(8, 16)), pd.DataFrame({"a": FOREST}), "indexes .* differ"),
    ],
)
def test_faults(labels, scores, message):
    with pytest.raises(InputError, match=message):
        read_arrays(labels, scores)


def test_scores_of_new_cases():
    frame = pd.DataFrame({"a": [0.2, None], "note": ["x", "y"]})
    for scores in (frame, frame.a.rename("other"), [0.2, None], {"a": [[0.8, 0.2], [None, None]]}):
        np.testing.assert_equal(
            scores_from(scores, ["a"], proba_column=1), ({"a": [0.2, np.nan]}, 2)
        )
    assert scores_from(frame, []) == scores_from([0.2, 0.3], []) == ({}, 2)
    with pytest.raises(InputError, match="no scores for 'b'"):
        scores_from(frame, ["b"])
    with pytest.raises(InputError, match="shape"):
        scores_from(PROBA, ["a"])
