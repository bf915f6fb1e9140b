import numpy as np
import pandas as pd
import pytest

from rocviz.core.errors import InputError
from rocviz.inputs.joining import joined
from rocviz.inputs.reading import read_table
from rocviz.inputs.roles.roles import Choices, Roles
from rocviz.inputs.roles.scores import understand_scores
from rocviz.inputs.roles.unlabelled import scores_in
from tests.inputs.outputs import CHANCE, CONFIDENCE, ROWS, SAID, TRUTH, WEAK

CASES = pd.DataFrame({"id": np.arange(ROWS) * 7, "label": TRUTH})
LR, FOREST = CASES.assign(score=CHANCE), CASES.assign(score=WEAK).sample(frac=1, random_state=0)


def table(frame, name):
    return read_table(frame.to_csv(index=False).encode(), f"{name}.csv")


def read(**frames):
    tables = [table(frame, name) for name, frame in frames.items()]
    return understand_scores(Roles(joined(tables), Choices()))


@pytest.mark.parametrize(
    "frames",
    [
        {"lr": LR, "forest": FOREST},
        {"a": LR.rename(columns={"score": "lr"}), "b": FOREST.rename(columns={"score": "forest"})},
        {"truth": CASES, "lr": LR[["id", "score"]], "forest": FOREST[["id", "score"]]},
        {"lr": LR, "forest": FOREST.astype({"id": float, "label": bool})},
        {"lr": LR.drop(columns="id"), "forest": FOREST.sort_index().drop(columns="id")},
    ],
)
def test_each_file_is_a_model_on_the_same_cases(frames):
    sample = read(**frames).validation.sample
    assert (sample.labels == TRUTH).all() and list(sample.scores) == ["lr", "forest"]
    np.testing.assert_array_equal(list(sample.scores.values()), [CHANCE, WEAK])


def test_a_case_that_one_file_lacks_is_dropped_for_all():
    sample = read(lr=LR[1:], forest=FOREST.drop(index=5)).validation.sample
    assert sample.rows_dropped == 2
    assert sample.scores["forest"].tolist() == np.delete(WEAK, [0, 5]).tolist()


def test_a_models_own_file_can_be_scored_again():
    sure = CASES.assign(pred=SAID, score=CONFIDENCE)
    other = CASES.assign(pred=(WEAK >= 0.5).astype(int), score=np.maximum(WEAK, 1 - WEAK))
    for first, second in ((LR, FOREST), (sure, other)):
        result = read(lr=first, forest=second)
        model = result.validation.models[0]
        scores = scores_in(table(first, "new"), [model], result.account.conversions)
        np.testing.assert_allclose(scores[model], CHANCE, atol=1e-12)


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (FOREST.assign(label=1 - FOREST.label), "disagree about a case's label"),
        (FOREST.drop(columns="id"), "disagree.*Add an id"),
        (FOREST.drop(columns="id")[1:], "share no id"),
        (FOREST.assign(id=FOREST.id + 1), "No value of 'id'"),
        (pd.concat([FOREST, FOREST[:1]]), "'forest.csv': Row 2, column 'id'"),
    ],
)
def test_files_that_do_not_match_are_refused(second, message):
    with pytest.raises(InputError, match=message):
        read(lr=LR, forest=second)
