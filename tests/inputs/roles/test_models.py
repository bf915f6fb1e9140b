"""What other tools write becomes the right score, and the best column is never skipped unasked."""

import numpy as np
import pandas as pd
import pytest

from rocviz.core.errors import InputError
from rocviz.inputs.questions import Question
from rocviz.inputs.scales import ranks_of
from tests.inputs.outputs import (
    CHANCE,
    CONFIDENCE,
    LOGIT,
    NOISE,
    OTHER_VERDICT,
    ROWS,
    SAID,
    TRUTH,
    WEAK,
    csv_of,
    named,
    only_scores,
    read,
)
from tests.inputs.tables import roles_of

LOW_CUT = CHANCE >= 0.3
PAIRS = list(zip((1 - CHANCE).round(5), CHANCE, strict=True))
POINTS = np.rint(1000 * CHANCE).astype(int)
STEPS = np.digitize(LOGIT, [-3, -1.5, 0, 1.5])
PROBABILITIES = {
    "PyCaret": {"age": NOISE, "left": TRUTH, "Label": SAID, "Score": CONFIDENCE},
    "PyCaret with a threshold": {
        "y": TRUTH,
        "prediction_label": LOW_CUT.astype(int),
        "prediction_score": np.where(LOW_CUT, CHANCE, 1 - CHANCE),
    },
    "a pipeline": {"label": named(SAID, "LABEL_0", "LABEL_1"), "score": CONFIDENCE, "gold": TRUTH},
    "a pipeline's own words": {
        "target": TRUTH,
        "label": named(SAID, "harmless", "toxic"),
        "score": CONFIDENCE,
    },
    "Weka": {
        "inst#": range(1, ROWS + 1),
        "actual": named(TRUTH, "1:no", "2:yes"),
        "predicted": named(SAID, "1:no", "2:yes"),
        "error": named(SAID == TRUTH, "+", ""),
        "prediction": CONFIDENCE,
    },
    "no telling names": {"label": TRUTH, "b": named(SAID, "no", "yes"), "c": CONFIDENCE},
    "a prediction called label": {"label": SAID, "p": CHANCE, "renewed": TRUTH},
    "a prediction called class": {"class": named(SAID, "no", "yes"), "p": CHANCE, "sick": TRUTH},
    "a cut, and whether it was right": {
        "y": TRUTH,
        "p": CHANCE,
        "alarm": SAID,
        "wrong": (SAID != TRUTH).astype(int),
    },
    "two labels": {"label": TRUTH, "target": TRUTH, "class": named(TRUTH, "a", "b"), "p": CHANCE},
    "a prediction at another cut": {"target": LOW_CUT.astype(int), "p": CHANCE, "fraud": TRUTH},
    "classes 1 and 2": {"y": 2 - TRUTH, "pred": 2 - SAID, "p": CHANCE},
    "noise beside a score": {"y": TRUTH, "score": CHANCE, "tenure": NOISE},
    "a value for each class": {"y": TRUTH, "p": [f"{{'no': {a}, 'yes': {b}}}" for a, b in PAIRS]},
    "lists": {"y": TRUTH, "p": [f"[{a}, {b}]" for a, b in PAIRS], "prediction": SAID},
    "NumPy's arrays": {"y": TRUTH, "p": [f"[{a:.5f} {b:.5f} ]" for a, b in PAIRS]},
    "tensors": {"y": TRUTH, "p": [f"tensor([{a}, {b}])" for a, b in PAIRS]},
    "one number in a list": {"y": TRUTH, "p": [f"[{b}]" for b in CHANCE]},
    "logits beside them": {"y": TRUTH, "logit0": -LOGIT / 2, "logit1": LOGIT / 2, "p": CHANCE},
}


@pytest.mark.parametrize("tool", PROBABILITIES)
def test_each_tool_gives_the_positives_probability(tool):
    columns, positive = PROBABILITIES[tool], {"Weka": "2:yes", "classes 1 and 2": "1"}.get(tool)
    result = read(columns, columns, positive=positive)
    np.testing.assert_allclose(only_scores(result), CHANCE, atol=1e-12)
    np.testing.assert_array_equal(*result.test.sample.scores.values(), only_scores(result))
    assert roles_of(csv_of(columns)).kind == "scores"


def test_confidences_in_percent_for_two_models_and_the_other_positive():
    columns = {"y": TRUTH, "a_pred": SAID, "b_pred": (WEAK >= 0.5).astype(int)}
    columns |= {"a_score": 100 * CONFIDENCE, "b_score": np.maximum(WEAK, 1 - WEAK)}
    first, second = read(columns, positive="0").validation.sample.scores.values()
    np.testing.assert_allclose([first / 100, second], [1 - CHANCE, 1 - WEAK], atol=1e-9)


def test_a_high_probability_is_no_confidence():
    high = 0.5 + CHANCE / 2
    for beside in ({"pred": (high > 0.8).astype(int)}, {"smoker": (NOISE > 0).astype(int)}, {}):
        np.testing.assert_array_equal(only_scores(read({"y": TRUTH, "p": high} | beside)), high)
    assert "never below 0.5" in read({"y": TRUTH, "confidence": CONFIDENCE}).account.hints[-1]


@pytest.mark.parametrize("names", [("logit_0", "logit_1"), ("out_neg", "out_pos"), ("0", "1")])
def test_two_logits_are_one_model(names):
    columns = {"y": TRUTH} | dict(zip(names, (NOISE - LOGIT / 2, NOISE + LOGIT / 2), strict=True))
    np.testing.assert_allclose(only_scores(read(columns)), LOGIT, atol=1e-9)


def test_numbered_models_are_not_two_logits():
    for first in (LOGIT + NOISE, 3 * NOISE):
        assert len(read({"y": TRUTH, "svm_0": first, "svm_1": LOGIT}).validation.models) == 2


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("cost_sensitive", CHANCE),
        ("price_aware", CHANCE),
        ("id_risk_score", POINTS),
        ("bureau", POINTS),
        ("ferritin", np.exp(LOGIT).round(2)),
        ("marker", [f"{x:.2f}" if x >= 0.4 else "<0.4" for x in np.exp(LOGIT)]),
        ("marker", [f"{x:.2f}" if x >= 0.4 else "Not detected" for x in np.exp(LOGIT)]),
        ("reader", np.array(["Very low", "low", "Moderate", "High", "very high"])[STEPS]),
        ("legacy", OTHER_VERDICT),
        ("legacy", named(OTHER_VERDICT, "No", "Yes")),
    ],
)
def test_a_strong_column_is_used(name, values):
    assert read({"label": TRUTH, "weak": WEAK, name: values}).validation.models == ("weak", name)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("amount", np.exp(LOGIT + 4).round(2)),
        ("txn", np.exp(LOGIT + 4).round(2)),
        ("day_count", POINTS),
        ("id_check", POINTS),
        ("weight", POINTS),
        ("band", np.array(["quiet", "calm", "odd", "loud", "wild"])[STEPS]),
    ],
)
def test_a_strong_column_that_looks_like_no_model_is_asked_about(name, values):
    columns = {"label": TRUTH, "logit": np.log(WEAK / (1 - WEAK)), name: values}
    with pytest.raises(Question, match=name) as asked:
        read(columns)
    yes, no = (read(columns, scores=answer) for answer in asked.value.answers.values())
    assert no.validation.models == ("logit",) and yes.validation.curves[name].auc > 0.8


def test_a_label_that_may_or_may_not_be_a_prediction_is_asked_about():
    perfect = 0.1 + 0.7 * TRUTH + WEAK / 10
    for columns in ({"label": TRUTH, "p": perfect}, {"label": SAID, "confidence": CONFIDENCE}):
        with pytest.raises(Question, match="'label' and 'smoker'"):
            read(columns | {"smoker": OTHER_VERDICT})


def test_scores_that_cannot_be_read_get_a_hint():
    for cells in (
        [f"p={p}" for p in CHANCE],
        [str({"label": "a", "score": p}) for p in WEAK.tolist()],
    ):
        assert "Not compared: 'out'" in read({"y": TRUTH, "p": WEAK, "out": cells}).account.hints[0]


def test_a_slip_in_a_rating_or_a_confidence_does_not_hide_it():
    words = np.array(["very low", "low", "medium", "high", "very high"])[STEPS].tolist()
    assert (only_scores(read({"y": TRUTH, "r": [f"{words[0]}.", *words[1:]]})) == STEPS + 1).all()
    with pytest.raises(InputError, match="Row 2, column 'r', holds 'hihg'"):
        read({"y": TRUTH, "r": ["hihg", *words[1:]]})
    coded = {"y": TRUTH, "pred": SAID, "score": [-1, *CONFIDENCE[1:]]}
    (scores,) = read(coded, missing_scores=("-1",)).validation.sample.scores.values()
    np.testing.assert_allclose(scores, CHANCE[1:], atol=1e-12)


def test_a_strong_column_that_runs_the_other_way_gets_a_hint():
    result = read({"y": TRUTH, "p": WEAK, "bureau": 1000 - POINTS})
    assert result.validation.models == ("p",) and "'bureau'" in result.account.hints[0]


@pytest.mark.parametrize("seed", range(12))
def test_ordinary_files_ask_nothing(seed):
    rng = np.random.default_rng(seed)
    rows = np.argsort(TRUTH, kind="stable") if seed % 2 else np.arange(ROWS)
    truth = TRUTH[rows]
    columns = {
        "customer_id": np.arange(ROWS) + 1000,
        "date": pd.date_range("2024-01-01", periods=ROWS).astype(str),
        "batch": np.arange(ROWS) % 3,
        "site_id": rng.integers(4, size=ROWS),
        "region": rng.choice(["north", "south", "east"], ROWS),
        "priority": rng.choice(["low", "medium", "high"], ROWS),
        "age": rng.integers(20, 80, ROWS) + 4 * truth,
        "amount": rng.lognormal(4, 1.5, ROWS).round(2),
        "is_mobile": rng.integers(2, size=ROWS),
        "label": truth,
        "logit": LOGIT[rows],
        "forest": WEAK[rows],
    }
    result = read(columns)
    assert result.validation.models == ("logit", "forest") and not result.account.hints
    assert result.account.amounts == ("amount",) and result.validation.sample.clusters is None


def test_values_past_a_limit_tie_beyond_all_measured_ones():
    cells = ["<0.04", "0.02", "< 0.01", "5", ">100", "100", "≥50", "<LOD"]
    columns = {"y": [0, 1, 0, 0, 1, 1, 1, 0], "x": cells}
    result = read(columns, {"y": [0, 1], "x": ["<0.5", ">7"]})
    ranks = np.unique(result.validation.sample.scores["x"], return_inverse=True)[1]
    assert ranks.tolist() == [0, 1, 0, 2, 4, 3, 4, 0]
    assert result.test.sample.scores["x"].tolist() == [
        result.validation.sample.scores["x"][row] for row in (0, 4)
    ]


@pytest.mark.parametrize(
    "scale",
    [
        "very low, low, low to medium, medium, high, very high",
        "none, mild, moderate, severe",
        "definitely normal, probably normal, questionable, probably abnormal, definitely abnormal",
        "very unlikely, unlikely, possible, likely, very likely",
        "strongly disagree, disagree, neutral, agree, strongly agree",
        "low risk, medium risk, high risk",
        "negative, trace, 1+, 2+",
        "stage i, stage ii, stage iiia, stage iiib, stage iv",
        "1 - fine, 2 - odd, 3 - bad",
    ],
)
def test_scales(scale):
    assert list(ranks_of(sorted(scale.split(", ")))) == scale.split(", ")


@pytest.mark.parametrize(
    ("classes", "code"),
    [("01", "-100"), ("01", "9"), ("12", "99"), ("01", "pending"), (["ok", "bad"], "Unknown")],
)
def test_a_code_among_labels_is_asked_about(classes, code):
    columns = {"label": np.where(NOISE > 1, code, named(TRUTH, *classes)), "p": CHANCE}
    with pytest.raises(Question, match=code):
        read(columns, positive=classes[1])
    known = read(columns, positive=classes[1], missing_labels=(code,)).validation.sample
    assert known.scores["p"].tolist() == CHANCE[NOISE <= 1].tolist()
    assert len(read(columns, positive=classes[1], missing_labels=()).validation.sample) == ROWS


@pytest.mark.parametrize(
    ("scores", "code"),
    [(POINTS // 25, 999), (POINTS // 17, 99), (POINTS // 25, -9), (CHANCE, -1), (LOGIT, 5000)],
)
def test_a_code_among_scores_is_asked_about(scores, code):
    columns = {"y": TRUTH, "score": np.where(NOISE > 1.5, code, scores)}
    with pytest.raises(Question, match=f"'{code}'"):
        read(columns)
    result = read(columns, columns, missing_scores=(str(code),))
    assert result.test.sample.scores["score"].tolist() == scores[NOISE <= 1.5].tolist()


@pytest.mark.parametrize(
    "scores",
    [POINTS.clip(max=999), np.exp(2 * LOGIT).round(), POINTS // 101, POINTS // 100 - 1, LOGIT],
)
def test_a_scale_that_reaches_its_end_has_no_code(scores):
    np.testing.assert_array_equal(only_scores(read({"y": TRUTH, "score": scores})), scores)


def tuned(settings, **beside):
    """A long table with a weaker model for each later setting."""
    parts = [
        pd.DataFrame({"y": TRUTH, "p": (CHANCE + at * WEAK) / (1 + at)} | beside | setting)
        for at, setting in enumerate(settings)
    ]
    return pd.concat(parts).to_dict("list")


@pytest.mark.parametrize("ids", [{"id": range(ROWS)}, {}])
def test_models_that_differ_by_tuning_values_are_never_pooled(ids):
    grid = tuned([{"alpha": a, "depth": d} for a in (0.1, 0.5) for d in (2, 8)], **ids)
    with pytest.raises(Question, match="'alpha' name the models"):
        read(grid)
    result = read(grid, grid, model_column="alpha")
    assert len(result.test.models) == 4 and result.validation.sample.clusters is None
    assert result.validation.sample.scores["alpha=0.1, depth=2"].tolist() == CHANCE.tolist()
    mixed = tuned([{"model": "lr"}, {"model": "svm", "C": 1}, {"model": "svm", "C": 10}], **ids)
    assert set(read(mixed).validation.models) == {"lr", "svm, C=1", "svm, C=10"}


def test_a_repeating_id_is_the_cluster():
    patients = {
        "patient": np.arange(ROWS) // 3,
        "visit": np.arange(ROWS) % 3,
        "n": np.arange(ROWS) % 3,
    }
    columns = patients | {"y": TRUTH, "p": CHANCE}
    result = read(columns, columns)
    assert "100 values are clusters" in " ".join(result.account.notes)
    for space in (result.validation, result.test):
        assert space.sample.clusters.tolist() == patients["patient"].tolist()
    assert read(columns, cluster="").validation.sample.clusters is None
    assert len(set(read(columns, cluster="visit").validation.sample.clusters)) == 3
    long = tuned([{"model": "a"}, {"model": "b"}], id=range(ROWS), patient_id=patients["patient"])
    assert np.bincount(read(long).validation.sample.clusters).tolist() == [3] * 100


def test_costs_travel_with_their_rows():
    cells = ["$1,200.50", "($12.50)", "", *["$3"] * (ROWS - 3)]
    columns = tuned([{"model": "a"}, {"model": "b"}], Amount=cells)
    result = read(columns, columns, costs=("amount",))
    assert result.test.sample.costs["amount"][:3].tolist() == [1200.5, -12.5, 3]
    assert "Row 4, column 'Amount'" in " ".join(result.account.notes)
    with pytest.raises(InputError, match="Row 2, column 'c', holds 'free'"):
        read({"y": TRUTH, "p": CHANCE, "c": ["free", *cells[1:]]}, costs=("c",))


def test_dropped_rows_that_lean_to_one_class():
    is_hard = (TRUTH == 1) & (CHANCE < 0.2)
    (hint,) = read({"y": TRUTH, "a": CHANCE, "b": np.where(is_hard, np.nan, WEAK)}).account.hints
    low = 0.9 * (1 - is_hard.sum() / TRUTH.sum())
    assert f"{is_hard.sum()} are positive" in hint and f"90% here could be {low:.0%}" in hint
    assert not read({"y": TRUTH, "a": np.where(NOISE > 1.5, np.nan, CHANCE)}).account.hints
