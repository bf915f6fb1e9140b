import numpy as np
import pytest
from sklearn.metrics import brier_score_loss, log_loss, roc_auc_score

from rocviz.learning.losses import Tally


@pytest.mark.parametrize("prior", [None, 0.02, 0.9])
def test_measures_equal_scikit_learns(prior):
    rng = np.random.default_rng(0)
    by_node, nodes = rng.integers(1, 10, size=25) / 10, rng.integers(25, size=200)
    labels = rng.random(200) < by_node[nodes]
    weights = prior and np.where(labels, prior / labels.sum(), (1 - prior) / (~labels).sum())
    expected = [
        metric(labels, by_node[nodes], sample_weight=weights)
        for metric in (log_loss, brier_score_loss, roc_auc_score)
    ]
    assert list(Tally.of(by_node, nodes, labels).measures(prior)) == pytest.approx(expected)


def test_a_certain_mistake_is_clipped():
    tally = Tally.of(np.array([0.0]), np.array([0, 0]), np.array([True, False]))
    assert tally.measures() == pytest.approx((-np.log(0.001) / 2, 0.5, 0.5))


def test_correction_follows_bayes_rule():
    tally = Tally(np.array([0, 0.1, 0.5, 1]), np.ones(4), np.ones(4))
    assert tally.corrected(0.1, 0.5).probabilities == pytest.approx([0, 0.5, 0.9, 1])
