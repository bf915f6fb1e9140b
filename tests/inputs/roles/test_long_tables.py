import numpy as np
import pandas as pd
import pytest

from rocviz.core.errors import InputError
from rocviz.inputs.questions import Question
from rocviz.inputs.roles.unlabelled import scores_in
from tests.inputs.tables import FOREST, LABELS, SVM, contents, table_of, understood

WIDE = pd.DataFrame(
    {"id": np.arange(8) + 2**60, "fold": [1, 1, 1, 1, 2, 2, 2, 2], "y_true": LABELS}
    | {"first": FOREST, "second": SVM}
)
LONG = WIDE.melt(["id", "fold", "y_true"], var_name="model", value_name="y_score")
CASES = sorted(zip(LABELS, FOREST, SVM, strict=True))


def read(frame, test=None, **choices):
    return understood(frame.to_csv(index=False), test, **choices)


def cases(space):
    labels, scores = contents(space)
    return sorted(zip(labels, scores["first"], scores["second"], strict=True))


def shuffled(frame):
    return frame.sample(frac=1, random_state=0)


@pytest.mark.parametrize(
    "frame",
    [
        LONG,
        shuffled(LONG),
        LONG.drop(columns="id"),
        LONG.sort_values("id", kind="stable").drop(columns="id"),
        LONG.iloc[[*range(8), *range(12, 16), *range(8, 12)]].drop(columns="id"),
        LONG.assign(id=range(16)),
        shuffled(LONG.assign(id=LONG.id % 4)),
        shuffled(LONG.assign(fold=[1, 2] * 4 + [2, 2, 1, 1] * 2)),
        LONG.assign(id=LONG.id % 2).drop(columns="fold"),
    ],
    ids=[
        "ids",
        "shuffled ids",
        "order",
        "interleaved",
        "folds in another order",
        "ids that only count rows",
        "ids that restart in each fold",
        "each model has its own folds",
        "several rows an id",
    ],
)
def test_each_model_is_paired_with_the_others(frame):
    assert cases(read(frame).validation) == CASES


def test_the_account_says_how_rows_were_paired_and_that_folds_are_pooled():
    notes = " ".join(read(LONG).account.notes)
    assert "paired by 'id'" in notes and "'fold' are pooled" in notes


def test_a_case_that_one_model_lacks_is_dropped_for_all():
    space = read(LONG.drop(index=9)).validation
    assert cases(space) == [case for case in CASES if case[1] != FOREST[1]]
    assert space.sample.rows_dropped == 1


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (shuffled(LONG).drop(columns="id"), "cannot be paired by order"),
        (LONG.drop(index=9, columns="id"), "'first' has 8 rows and 'second' has 7"),
        (LONG.assign(y_true=[*LABELS, 0, *LABELS[1:]]), "Row 10, .* row 2 .* Check the ids"),
        (LONG.assign(model=["", *LONG.model[1:]]), "Row 2, column 'model'.* names no model"),
    ],
)
def test_rows_that_cannot_be_paired_are_refused(frame, message):
    with pytest.raises(InputError, match=message):
        read(frame)


def test_an_unusual_model_column_is_asked_about_and_never_pooled():
    frame = LONG.rename(columns={"model": "approach"})
    for variant in (frame.drop(columns="id"), shuffled(frame)):
        with pytest.raises(Question, match="'approach' name the models"):
            read(variant)
    assert cases(read(frame, model_column="approach").validation) == CASES
    assert len(read(frame, model_column="").validation.sample) == 16
    known = frame.replace({"first": "xgboost", "second": "random forest"})
    assert read(known).validation.models == ("xgboost", "random forest")


def test_numbered_score_columns_are_not_model_names():
    table = {"y": [1, 0, 1, 0], "model_1": [3, 1, 3, 1], "model_2": [0.2, 0.3, 0.8, 0.1]}
    assert understood(table).validation.models == ("model_1", "model_2")
    with pytest.raises(InputError, match="column 'model', holds 'oops'"):
        understood({"y": LABELS, "model": ["oops", *FOREST[1:]]})


def test_predictions_as_tidymodels_collects_them():
    frame = pd.DataFrame(
        {"id": "Fold" + LONG.fold.astype(str), ".pred_yes": [*FOREST, *FOREST[::-1]]}
    ).assign(**{".row": [*range(1, 9)] * 2, ".config": np.repeat(["Model1", "Model2"], 8)})
    frame[".pred_no"] = 1 - frame[".pred_yes"]
    frame["Class"] = LONG.y_true.map({0: "no", 1: "yes"})
    result = read(frame)
    assert contents(result.validation) == (LABELS, {"Model1": FOREST, "Model2": FOREST[::-1]})
    assert "'id' are pooled" in " ".join(result.account.notes)


def test_lower_is_positive_names_a_model_or_the_column():
    for name, models in (("second", {"second"}), ("y_score", {"first", "second"})):
        assert read(LONG, lower_is_positive=(name,)).validation.sample.lower_is_positive == models


def test_long_test_rows_and_weights():
    frame = LONG.assign(split=LONG.fold.map({1: "valid", 2: "test"}), sample_weight=LONG.id % 8 + 1)
    result = read(frame)
    assert contents(result.test) == (LABELS[4:], {"first": FOREST[4:], "second": SVM[4:]})
    assert result.test.sample.weights.tolist() == [5, 6, 7, 8]
    assert cases(read(LONG, shuffled(LONG).to_csv(index=False)).test) == CASES


def test_a_models_scores_in_an_unlabelled_long_table():
    table = table_of(LONG.drop(columns="y_true").to_csv(index=False))
    np.testing.assert_equal(scores_in(table, ["second"], {})["second"], [np.nan] * 8 + SVM)
