from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss

from rocviz.core.errors import InputError
from rocviz.data.catalog import load
from rocviz.data.dataset import Dataset
from rocviz.learning import C45Classifier
from rocviz.study.plan import Unit
from rocviz.study.sampling.design import PRIORS
from rocviz.study.sampling.fold import delete_to_prior
from rocviz.study.sampling.study import SamplingStudy

STUDY, UNIT = SamplingStudy(("simulated-11",)), Unit("simulated-11", 2, 1)


@pytest.fixture(scope="module")
def dataset():
    return load(UNIT.dataset)


@pytest.fixture(scope="module")
def tables(dataset):
    return STUDY.compute(UNIT, dataset)


def test_the_two_halves_of_a_repeat_are_stratified_and_disjoint(dataset):
    first, second, other = (
        STUDY.test_rows(Unit("", *where), dataset) for where in ((0, 0), (0, 1), (1, 0))
    )
    assert (first == ~second).all()
    assert (first != other).any()
    assert dataset.labels[first].sum() == dataset.labels[second].sum()


def test_test_rows_have_no_say_in_the_search_or_the_trees(dataset, tables):
    features = dataset.features.copy()
    features.loc[STUDY.test_rows(UNIT, dataset), ["x1", "x2"]] *= -0.9
    spoiled = STUDY.compute(UNIT, replace(dataset, features=features))
    pd.testing.assert_frame_equal(spoiled["paths"], tables["paths"], check_exact=True)
    assert spoiled["tallies"]["probability"].equals(tables["tallies"]["probability"])
    assert spoiled["results"]["auroc"].mean() < 0.5 < tables["results"]["auroc"].mean()


def test_every_line_is_judged_on_the_real_test_rows_alone(tables):
    assert tables["paths"].query("chosen")["smote"].any()
    counts = tables["tallies"].groupby(["method", "leaves"])[["positives", "negatives"]].sum()
    assert counts.to_numpy().tolist() == [[125, 375]] * 8
    assert len(tables["results"]) == 9 * 13 * 2


@pytest.mark.parametrize("method", ["baseline", "corrected"])
def test_a_result_equals_the_plain_calculation(method, dataset, tables):
    test = STUDY.test_rows(UNIT, dataset)
    tree = C45Classifier(laplace=True).fit(dataset.features[~test], dataset.labels[~test])
    said, labels = tree.predict_proba(dataset.features[test])[:, 1], dataset.labels[test]
    if method == "corrected":
        said = 1 / (1 + (1 - said) / said * (0.25 / 0.75) / (0.6 / 0.4))
    expected = log_loss(labels, said, sample_weight=np.where(labels, 0.6 / 125, 0.4 / 375))
    row = tables["results"].query("method == @method and leaves == 'laplace' and prior == 0.6")
    assert row.query("evaluation == 'reweighting'")["nce"].item() == pytest.approx(expected)
    assert row.query("evaluation == 'deletion'")["negatives"].item() == round(125 * 0.4 / 0.6)


def test_reweighting_makes_losses_linear_and_auroc_flat(tables):
    rows = tables["results"].query("evaluation == 'reweighting' and method != 'corrected'")
    for _, line in rows.groupby(["method", "leaves"]):
        slopes = np.diff(line[["nce", "brier", "auroc"]], axis=0) / np.diff(PRIORS)[:, None]
        np.testing.assert_allclose(slopes, [[*slopes[0, :2], 0]] * 12, atol=1e-9)


@pytest.mark.parametrize(
    ("prior", "counts"), [(0.5, [1000, 1000]), (0.2, [2000, 500]), (0.9999, [1, 1000])]
)
def test_deletion_thins_one_class(prior, counts):
    labels = np.arange(3000) < 1000  # the paper's example
    rows = delete_to_prior(labels, prior, np.random.default_rng(0))
    assert list(np.bincount(labels[np.unique(rows)])) == counts


def test_the_smallest_table_runs_even_with_nothing_to_learn():
    features = pd.DataFrame({"same": np.ones(20), "kind": pd.Categorical(["a"] * 20)})
    tables = STUDY.compute(UNIT, Dataset("flat", features, np.arange(20) < 10))
    assert (tables["results"]["auroc"] == 0.5).all()
    with pytest.raises(InputError, match="needs 10 positive rows"):
        STUDY.compute(UNIT, Dataset("flat", features, np.arange(20) < 9))


def test_a_table_past_the_limit_is_refused():
    features = pd.DataFrame(np.broadcast_to(0.0, (10_000, 600)), copy=False)
    with pytest.raises(InputError, match="36,000,000 cells"):
        STUDY.compute(UNIT, Dataset("wide", features, np.arange(10_000) < 5000))
