import numpy as np
import pandas as pd
import pytest

from rocviz.core.errors import InputError
from rocviz.data.dataset import Dataset
from rocviz.learning.cross_validation import CrossValidation, parse_split, schedule_for


def dataset_of(labels, clusters=None):
    return Dataset("", pd.DataFrame({"x": np.zeros(len(labels))}), labels, clusters=clusters)


@pytest.mark.parametrize("text", ["cv5", "cv10-20", "40/20/40"])
def test_a_split_reads_back_as_it_is_written(text):
    assert str(parse_split(text)) == text


@pytest.mark.parametrize("text", ["cv1", "cv500", "cv5-100", "cv"])
def test_impossible_splits_are_refused(text):
    with pytest.raises(InputError):
        parse_split(text)


@pytest.mark.parametrize("test", [0, 20, 40])
@pytest.mark.parametrize(("positives", "rows"), [(3, 6), (3, 50), (4, 9), (101, 1000)])
def test_each_row_is_scored_once_by_a_fit_that_did_not_see_it(positives, rows, test):
    labels = np.arange(rows) < positives
    schedule = schedule_for(dataset_of(labels), CrossValidation(5, test), 0)
    steps = [*schedule.folds, schedule.final]
    assert sorted(np.concatenate([step.scored for step in steps])) == list(range(rows))
    for step in steps:
        assert not set(step.train) & {*step.scored, *schedule.parts.test}
        assert set(labels[step.train]) == {False, True}
    assert set(labels[schedule.parts.test]) == ({False, True} if test else set())
    assert np.ptp([labels[step.scored].sum() for step in schedule.folds]) <= 1


@pytest.mark.parametrize("split", ["cv5", "cv5-20", "40/20/40"])
def test_a_cluster_is_never_parted(split):
    rng = np.random.default_rng(0)
    clusters = rng.integers(60, size=300)
    schedule = schedule_for(dataset_of(rng.random(300) < 0.3, clusters), parse_split(split), 0)
    for step in (*schedule.folds, schedule.final):
        assert not set(clusters[step.train]) & set(clusters[step.scored])
    assert not set(clusters[schedule.parts.validation]) & set(clusters[schedule.parts.test])


def test_positives_from_one_cluster_cannot_be_split():
    with pytest.raises(InputError, match="too few clusters"):
        schedule_for(dataset_of(np.arange(50) < 5, np.arange(50) // 5), CrossValidation(), 0)
