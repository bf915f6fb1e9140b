"""Other libraries' containers, through the library's own functions."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import rocviz
from rocviz.core.errors import InputError
from rocviz.inputs.arrays import read_arrays
from tests.inputs.outputs import CHANCE, CONFIDENCE, LOGIT, NOISE, ROWS, SAID, TRUTH, WEAK, named

SCORES = {"weak": WEAK, "good": CHANCE}
PROBA = np.column_stack([1 - CHANCE, CHANCE])


class Tensor:
    """Like torch's: NumPy takes it only without gradients, and in a precision that it has."""

    def __init__(self, values, faults=("grad", "bfloat16")):
        self.values, self.faults = values, set(faults)

    def detach(self):
        return Tensor(self.values, self.faults - {"grad"})

    def double(self):
        return Tensor(self.values, self.faults - {"bfloat16"})

    def cpu(self):
        return self

    def is_floating_point(self):
        return True

    def __array__(self, dtype=None, copy=None):
        if self.faults:
            raise RuntimeError(self.faults)
        return self.values


@pytest.mark.parametrize("frame", [pl.DataFrame, pl.LazyFrame, pa.table, pd.DataFrame])
def test_frames_are_read_by_their_names(frame):
    decision = rocviz.select(pl.Series(TRUTH), frame(SCORES), prior=0.3)
    flags = decision.predict(frame({"good": CHANCE, "weak": 1 - CHANCE}))
    assert decision.pick.model == "good" and (flags == (decision.pick.threshold <= CHANCE)).all()
    with pytest.raises(InputError, match="no scores for 'good'"):
        decision.predict(frame({"weak": WEAK}))


def test_a_tensor_of_two_logits_is_one_model():
    logits = np.column_stack([NOISE - LOGIT / 2, NOISE + LOGIT / 2])
    decision = rocviz.select(Tensor(TRUTH), Tensor(logits), prior=0.3)
    assert (decision.predict(Tensor(logits)) == (decision.pick.threshold <= LOGIT)).all()
    assert decision.to_dict()["format"] == 2


def test_ordered_categories_and_detection_limits():
    steps, order = np.digitize(CHANCE, [0.1, 0.5]), ["quiet", "odd", "loud"]
    words = np.array(order)[steps]
    lab = [f"{step}" if step else "<1" for step in steps]
    for scores in (
        pd.Categorical(words, order, ordered=True),
        pl.Series(words, dtype=pl.Enum(order)),
        lab,
    ):
        decision = rocviz.select(TRUTH, scores, prior=0.3)
        assert (decision.predict(scores) == (steps == 2)).all()


def test_labels_are_taken_as_scikit_learn_takes_them():
    as_text = read_arrays(named(TRUTH, "10", "9"), PROBA, positive="9").sample
    assert as_text.scores["score"].tolist() == CHANCE.tolist()
    for no, yes in (("EU", "NA"), ("a", "A"), ("None", "null")):
        assert (
            read_arrays(named(TRUTH, no, yes), CHANCE, positive=yes).sample.labels == TRUTH
        ).all()
    with pytest.raises(InputError, match="'-100'"):
        read_arrays(np.where(NOISE > 1, -100, TRUTH), CHANCE, positive=1)


def test_shuffled_test_series_are_refused():
    with pytest.raises(InputError, match=r"indexes .* differ"):
        rocviz.select(TRUTH, CHANCE, test=(pd.Series(TRUTH), pd.Series(CHANCE).sort_values()))


def test_unlabelled_scores_of_the_deployed_model_alone():
    for new in ({"good": CHANCE}, CHANCE):
        estimate = rocviz.select(TRUTH, SCORES, unlabelled=new).statistics.prior_estimate
        assert estimate.models == ("good",) and estimate.low < TRUTH.mean() < estimate.high


def test_clusters_and_leaning_gaps():
    ids = [None, None, *(f"p{row // 2}" for row in range(2, ROWS))]
    given = read_arrays(TRUTH, np.where(TRUTH & (CHANCE < 0.2), np.nan, CHANCE))
    assert "lean to one class" in given.hints[0]
    sizes = np.bincount(read_arrays(TRUTH, CHANCE, clusters=ids).sample.clusters)
    assert sorted(sizes) == [1, 1, *[2] * (ROWS // 2 - 1)]


@pytest.mark.parametrize("said", [SAID, named(SAID, "no", "yes")])
def test_a_frame_with_a_prediction_and_its_confidence(said):
    frame = pd.DataFrame({"prediction_label": said, "prediction_score": CONFIDENCE})
    decision = rocviz.select(TRUTH, frame, prior=0.3, cost_fn=5)
    assert (decision.predict(frame) == (decision.pick.threshold <= CHANCE)).all()
    assert decision.pick.tpr == rocviz.select(TRUTH, CHANCE, prior=0.3, cost_fn=5).pick.tpr


def test_models_that_the_caller_named_stay_apart():
    assert list(read_arrays(TRUTH, {"a": -LOGIT, "b": LOGIT}).sample.scores) == ["a", "b"]
