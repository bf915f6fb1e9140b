import numpy as np
import pytest

from rocviz.core.errors import InputError
from rocviz.core.roc.sample import LeakingCostError
from rocviz.data.dataset import MAX_LEVELS
from rocviz.inputs.questions import Question
from rocviz.inputs.roles.features import understand_features
from rocviz.learning.training import Training
from rocviz.paths import ASSETS
from rocviz.study.jobs.manifest import digest_of
from tests.inputs.tables import LABELS, SVM, roles_of

ROWS = 60
rng = np.random.default_rng(0)
TABLE = {
    "PassengerId": rng.permutation(ROWS) + 500,
    "survived": np.arange(ROWS) % 3 // 2,
    "age": rng.integers(1, 80, ROWS),
    "fare": rng.gamma(2, 20, ROWS).round(2),
    "port": rng.choice(["Cork", "cork ", "Brest"], ROWS),
    "children": rng.choice(["0", "1", "2", "3+"], ROWS),
    "ticket": [f"T-{number}" for number in range(ROWS)],
    "remark": [f"passenger {number} asked for tea" for number in range(ROWS)],
    "boarded": [f"2024-05-{1 + number % 28:02}" for number in range(ROWS)],
    "ship": ["Aurora"] * ROWS,
}


def read(changes=(), **choices):
    return understand_features(roles_of(TABLE | dict(changes), **choices))


def test_ids_constants_dates_and_free_text_are_left_out_visibly():
    dataset, account = read()
    assert account.skipped == {
        "PassengerId": "ids",
        "ticket": "ids",
        "remark": "free text",
        "boarded": "dates",
        "ship": "constant",
    }
    assert dataset.features.dtypes.astype(str).to_dict() == {
        "age": "float64",
        "fare": "float64",
        "port": "category",
        "children": "category",
    }
    assert dataset.features.fare.tolist() == TABLE["fare"].tolist()
    assert dataset.features.port.nunique() == 2
    assert dataset.labels.tolist() == TABLE["survived"].astype(bool).tolist()


def test_a_column_can_be_brought_back():
    assert list(read(features=("age", "ticket"))[0].features) == ["age", "ticket"]


def test_gaps():
    gaps = {
        "age": ["?", *TABLE["age"][1:]],
        "port": [*TABLE["port"][:-1], ""],
        "bonus": [1.5, 2.5, *[""] * (ROWS - 2)],
    }
    dataset, account = read(gaps)
    assert len(dataset) == ROWS - 1 and dataset.features.port.iloc[-1] == "(missing)"
    assert account.skipped["bonus"] == "mostly missing" and "1 in 'age'" in account.notes[-1]


def test_rows_with_gaps_are_kept_for_the_pages_and_left_out_of_the_studies():
    table = TABLE | {"age": ["", *TABLE["age"][1:]], "port": ["Oslo", *TABLE["port"][1:]]}
    whole, account = understand_features(roles_of(table), keep_gaps=True)
    assert len(whole) == ROWS and "gaps filled in 1 row" in account.summary
    complete, _ = understand_features(roles_of(table))
    assert digest_of(whole.for_studies) == digest_of(complete)
    assert whole.for_studies.levels == complete.levels != whole.levels


@pytest.mark.parametrize(("word", "count"), [("Unknown", 1), ("unknown", 15), ("withheld", 4)])
def test_a_word_for_a_gap_leaves_a_column_numeric(word, count):
    ages = [*[word] * count, *TABLE["age"][count:]]
    dataset, account = understand_features(roles_of(TABLE | {"age": ages}), keep_gaps=True)
    np.testing.assert_equal(dataset.features.age.to_numpy(), [*[np.nan] * count, *ages[count:]])
    assert f"Read as gaps: {word.lower()!r} in 'age'." in account.notes


def test_a_repeating_patient_is_a_cluster_on_the_pages_only():
    table = TABLE | {"patient_id": ["", "", *(f"P{row // 2}" for row in range(2, ROWS))]}
    dataset, account = understand_features(roles_of(table), keep_gaps=True)
    assert sorted(np.bincount(dataset.clusters)) == [1, 1, *[2] * 29]
    assert "clustered by 'patient_id'" in account.summary and dataset.for_studies.clusters is None
    assert understand_features(roles_of(table, cluster=""), keep_gaps=True)[0].clusters is None


def test_a_column_can_be_each_cases_cost_unless_it_gives_the_label_away():
    table = TABLE | {"amount": ["", *TABLE["fare"][1:]]}
    dataset, account = understand_features(roles_of(table, costs=("amount",)), keep_gaps=True)
    assert dataset.costs["amount"].tolist() == TABLE["fare"][1:].tolist()
    assert "amount" in account.amounts and not dataset.for_studies.costs
    with pytest.raises(LeakingCostError):
        read({"amount": TABLE["fare"] * TABLE["survived"]}, costs=("amount",), label="survived")


def test_each_column_can_be_switched():
    codes = {"ward": [11, 24, 32] * 20}
    assert read(codes)[0].features.ward.dtype == float
    dataset, _ = read(codes, feature_kinds=(("ward", "category"), ("children", "number")))
    assert dataset.levels["ward"] == ["11", "24", "32"]
    assert dataset.features.children.tolist() == [int(c) for c in TABLE["children"] if c != "3+"]


def test_one_class_against_the_rest():
    classes = {"class": ["low", "mid", "high"] * 20}
    dataset, _ = read(classes, label="class", positive="mid")
    assert dataset.labels.tolist() == [False, True, False] * 20


def test_a_feature_that_gives_the_label_away_gets_a_hint():
    assert read()[1].hints == ()
    (hint,) = read({"boat": np.where(TABLE["survived"], "A", "left")}, label="survived")[1].hints
    assert "leakage: 'boat'" in hint


def test_thousands_of_levels_stay_narrow():
    rows = np.arange(12_000)
    table = {"y": rows % 2, "shop": [f"s{row % 3001}" for row in rows]}
    dataset, account = understand_features(roles_of(table))
    assert Training(dataset, rows[:4000], 0).encoded.shape == (12_000, MAX_LEVELS)
    assert "count as one" in " ".join(account.notes)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"fare": ["free", *TABLE["fare"][1:]]}, "Row 2, column 'fare', holds 'free'"),
        ({"fare": ["~5", "~5", *TABLE["fare"][2:]]}, "Row 2, column 'fare', holds '~5'"),
        ({"fare": ["inf", *TABLE["fare"][1:]]}, "Row 2, column 'fare'.* too large"),
        ({"survived": [1, 1, *[0] * (ROWS - 2)]}, "too few rows to split"),
    ],
)
def test_faults(changes, message):
    with pytest.raises(InputError, match=message):
        read(changes, label="survived")


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("scores", "scores"),
        ("scores-long", "scores"),
        ("classifiers", "classifiers"),
        ("features", "features"),
    ],
)
def test_each_example_is_taken_for_its_kind(name, kind):
    assert roles_of((ASSETS / "examples" / f"{name}.csv").read_bytes()).kind == kind


def test_many_columns_between_0_and_1_are_scores_only_if_they_agree():
    def kind(columns):
        return roles_of(
            {"label": TABLE["survived"]} | dict(zip("abcdefghij", columns, strict=False))
        ).kind

    noise = np.random.default_rng(1).random((10, ROWS))
    assert kind((noise + 2 * noise[0]) / 3) == "scores"
    assert kind([*noise[:5], *(100 * noise[5:])]) == "features"
    with pytest.raises(Question):
        kind(noise)


def test_a_few_measurements_could_be_either_kind():
    with pytest.raises(Question, match="scores to compare, or features"):
        _ = roles_of({"y": LABELS, "crp": SVM, "age": range(40, 56, 2)}).kind
