import numpy as np
import pytest

from rocviz.core.errors import InputError
from rocviz.learning.split import PAPER_SPLITS, Split, split_rows

LABELS = np.arange(500) < 100


@pytest.mark.parametrize("split", PAPER_SPLITS, ids=str)
def test_parts_are_stratified_and_hold_every_row_once(split):
    parts = split_rows(LABELS, split, seed=3)
    rows = (parts.train, parts.validation, parts.test)
    assert sorted(np.concatenate(rows)) == list(range(500))
    assert [len(part) for part in rows] == [5 * split.train, 5 * split.validation, 5 * split.test]
    assert [LABELS[part].mean() for part in rows] == [0.2] * 3


def test_training_rows_depend_on_the_seed_and_the_training_share_alone():
    first = split_rows(LABELS, Split(40, 20, 40), 1).train
    assert np.array_equal(first, split_rows(LABELS, Split(40, 40, 20), 1).train)
    assert not np.array_equal(first, split_rows(LABELS, Split(40, 20, 40), 2).train)


def test_three_positives_are_enough_and_two_are_refused():
    labels = np.arange(50) < 3
    parts = split_rows(labels, Split(60, 20, 20), 0)
    assert [labels[rows].sum() for rows in (parts.train, parts.validation, parts.test)] == [1, 1, 1]
    with pytest.raises(InputError, match="too few rows"):
        split_rows(np.arange(50) < 2, Split(60, 20, 20), 0)
