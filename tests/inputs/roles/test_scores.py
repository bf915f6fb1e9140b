import numpy as np
import pytest

from rocviz.core.errors import InputError
from rocviz.inputs.questions import Question
from tests.inputs.tables import CLEAN, FOREST, LABELS, SVM, contents, understood

REST = [round(1 - score, 3) for score in FOREST]
FLIPPED = [1 - label for label in LABELS]
WORDS = [("Good", "Poor")[label] for label in LABELS]


def test_bookkeeping_columns_are_not_models():
    extras = {
        "": range(8),
        "line": range(1, 9),
        "CustomerID": [907, 112, 530, 48, 771, 265, 19, 604],
        "visit": [f"2024-03-{day:02}" for day in range(1, 9)],
        "stamp": [20240301 + 2 * day for day in range(8)],
        "fold": [1, 1, 2, 2, 3, 3, 4, 4],
        "amount": [0.5, 0.25, 0.99, 0.1, 0.3, 0.7, 0.2, 0.6],
        "age": [41, 52, 67, 33, 60, 28, 47, 39],
        "y_pred": [1, 0, 1, 0, 1, 0, 0, 0],
        "version": [3] * 8,
        "comment": [""] * 8,
    }
    account = understood(extras | {"y_true": LABELS, "forest": FOREST, "svm": SVM}).account
    assert account.used == ("forest", "svm")
    assert set(account.skipped) == {name or "column 1" for name in extras}
    assert all(repr(name) in " ".join(account.notes) for name in account.skipped)
    assert "are pooled" in " ".join(account.notes)


def test_without_probabilities_any_measurement_is_a_model():
    table = {"y": LABELS, "marker": SVM, "grade": [5, 1, 4, 2, 2, 3, 1, 1], "id": range(50, 58)}
    assert understood(table).account.used == ("marker", "grade")


def test_one_slip_does_not_cost_a_model_its_place():
    table = {"y": LABELS, "a": FOREST, "b": [1.02, *FOREST[:-1]]}
    assert understood(table).account.used == ("a", "b")


def test_chosen_columns_overrule_the_guess():
    table = {"y": LABELS, "forest": FOREST, "age": range(40, 48)}
    assert understood(table, scores=("AGE",)).account.used == ("age",)
    sample = understood(table, lower_is_positive=("age",)).validation.sample
    assert sample.lower_is_positive == {"age"} and list(sample.scores) == ["forest", "age"]
    with pytest.raises(InputError, match="'y' has another role"):
        understood(table, label="y", scores=("y",))
    with pytest.raises(InputError, match="'height' is declared lower-is-positive"):
        understood(table, lower_is_positive=("height",))


@pytest.mark.parametrize(
    ("labels", "options"),
    [
        (WORDS, ("Good", "Poor")),
        ([label + 1 for label in LABELS], ("1", "2")),
        ([1, 0, 2, 0, 0, 1, 2, 0], ("0", "1", "2")),
        ([1, 0, -1, 0, 0, 1, -1, 0], ("-1", "0", "1")),
    ],
)
def test_the_positive_class_is_asked_for(labels, options):
    with pytest.raises(Question) as asked:
        understood({"label": labels, "forest": FOREST})
    assert (asked.value.field, asked.value.options) == ("positive", options)


@pytest.mark.parametrize(
    ("labels", "positive", "expected"),
    [
        (WORDS, " poor", LABELS),
        (LABELS, "0.0", FLIPPED),
        (map(bool, LABELS), "1", LABELS),
        (["Severe", "None", "Severe", "Mild", "None", "Severe", "Mild", "None"], "severe", LABELS),
        ([("control", "Positive")[label] for label in LABELS], None, LABELS),
    ],
)
def test_the_positive_class_as_given(labels, positive, expected):
    space = understood({"label": labels, "forest": FOREST}, positive=positive).validation
    assert contents(space)[0] == expected


def test_two_possible_labels_are_asked_about():
    with pytest.raises(Question) as asked:
        understood({"smoker": FLIPPED, "died": LABELS, "sex": "mfmmffmf", "forest": FOREST})
    assert asked.value.options == ("smoker", "died")


def test_a_class_lost_to_gaps_is_explained():
    gaps = ["" if label else 0.4 for label in LABELS]
    with pytest.raises(InputError, match=r"'label' lacks a class.*3 in 'other_score'"):
        understood({"label": LABELS, "forest": FOREST, "other_score": gaps})


@pytest.mark.parametrize(
    ("labels", "positive", "negative_name", "positive_name"),
    [
        (LABELS, None, "proba_0", "proba_1"),
        (LABELS, None, "0", "1"),
        (LABELS, None, "model1_p0", "model1_p1"),
        (LABELS, None, "p_neg", "p_pos"),
        (FLIPPED, "0", "p1", "p0"),
        (WORDS, "Poor", ".pred_Good", ".pred_Poor"),
        ([("not spam", "spam")[label] for label in LABELS], "spam", "not spam", "spam"),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_class_probabilities_are_one_model(labels, positive, negative_name, positive_name, order):
    pair = dict([(negative_name, REST), (positive_name, FOREST)][::order])
    space = understood({"label": labels} | pair, positive=positive).validation
    assert contents(space) == (LABELS, {positive_name: FOREST})


def test_unnamed_probabilities_follow_predict_proba_or_are_asked_about():
    assert understood({"y": WORDS, "0": REST, "1": FOREST}, positive="Poor").account.used == ("1",)
    assert understood({"y": WORDS, "a": REST, "b": FOREST}, positive="Good").account.used == ("a",)
    with pytest.raises(Question, match="sum to 1"):
        understood({"y": LABELS, "a": FOREST, "b": REST})


def test_three_class_probabilities_are_one_model():
    half = [score / 2 for score in REST]
    table = {"y": "cacbbcab", "p_a": half, "p_b": half, "p_c": FOREST}
    assert contents(understood(table, positive="c").validation) == (LABELS, {"p_c": FOREST})


def test_weights_are_used_only_where_their_name_is_sure():
    weights = [0.5, 1, 2, 1, 0, 1, 3, 1]
    table = {"y": LABELS, "forest": FOREST}
    sample = understood(table | {"sample_weight": weights}).validation.sample
    assert sample.weights.tolist() == [weight for weight in weights if weight]
    unsure = understood(table | {"weight": weights})
    assert unsure.validation.sample.weights is None and unsure.account.used == ("forest",)
    assert "'weight' holds sampling weights" in unsure.account.hints[0]
    with pytest.raises(InputError, match="Row 3, column 'w', holds '-1'"):
        understood(table | {"w": [1, -1, *[1] * 6]}, weights="w")


def test_hints_of_leakage_and_of_a_wrong_direction():
    disguised = [5 - 3 * label for label in LABELS]
    result = understood({"y": LABELS, "marker": SVM, "grade": disguised})
    (hint,) = result.account.hints
    assert "leakage: 'grade'" in hint and "worse than chance" in hint
    reversed_too = understood({"y": LABELS, "marker": [-s for s in SVM], "grade": disguised})
    assert "chance: 'marker'" in reversed_too.account.hints[1]
    assert result.validation.curves["grade"].auc == 0
    assert understood(CLEAN).account.hints == ()


def test_hints_of_a_misspelt_label_and_of_pooled_models():
    result = understood({"y": ["Poor.", *WORDS[1:]], "forest": FOREST}, positive="Poor")
    assert "Row 2, column 'y', holds 'Poor.', a rare label" in result.account.hints[0]
    result = understood({"id": [7, 8, 9, 10] * 2, "y": LABELS, "score": FOREST})
    assert "ids in 'id' repeat" in result.account.hints[0]


SPLIT = ["val", "Val", "test", "test", "train", "val", "TEST", "val"]


def test_a_split_column_brings_test_rows_and_sets_training_rows_aside():
    result = understood({"y": LABELS, "forest": FOREST, "part": SPLIT})
    assert contents(result.validation) == ([1, 0, 1, 0], {"forest": [0.91, 0.35, 0.48, 0.351]})
    assert contents(result.test) == ([1, 0, 0], {"forest": [0.62, 0.1, 0.2]})
    assert "Set aside 1 training row" in " ".join(result.account.notes)
    assert understood({"y": LABELS, "forest": FOREST, "part": SPLIT}, split_column="").test is None


def test_with_only_train_and_test_the_test_rows_choose():
    result = understood({"y": LABELS, "forest": FOREST, "set": ["train"] * 4 + ["test"] * 4})
    assert contents(result.validation) == (LABELS[4:], {"forest": FOREST[4:]})
    assert result.test is None


def test_an_unknown_part_is_reported():
    with pytest.raises(InputError, match="Row 9, column 'split', holds 'tset'"):
        understood({"y": LABELS, "forest": FOREST, "split": [*SPLIT[:-1], "tset"]})


def test_a_test_file_is_read_with_the_first_files_roles():
    test = {"SVM": FOREST, "Forest": SVM, "extra": FOREST, "Label": map(bool, FLIPPED)}
    result = understood(CLEAN, test, lower_is_positive=("svm",))
    assert contents(result.test) == (FLIPPED, {"forest": SVM, "svm": FOREST})
    assert result.test.sample.lower_is_positive == {"svm"}


@pytest.mark.parametrize(
    ("test", "message"),
    [
        ({"label": LABELS, "forest": FOREST}, "no column 'svm'"),
        ({"label": np.add(LABELS, 1), "forest": FOREST, "svm": SVM}, "labels hold '2'"),
        ({"label": WORDS, "forest": FOREST, "svm": SVM}, "but no '1'"),
    ],
)
def test_a_test_file_that_differs_is_refused(test, message):
    with pytest.raises(InputError, match=f"^In the test file: .*{message}") as error:
        understood(CLEAN, test)
    assert not isinstance(error.value, Question)
