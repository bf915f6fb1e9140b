import numpy as np
import pytest
from sklearn import metrics

from rocviz.core.conditions import Conditions
from rocviz.core.methods.isometrics import MEASURES
from rocviz.core.methods.selectors import SELECTORS
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ScoreSpace
from tests import confusion


def random_space(rng):
    labels = np.arange(80) < rng.integers(10, 70)
    return ScoreSpace(Sample(labels, {m: rng.normal(labels, rng.uniform(0.5, 2)) for m in "ab"}))


def random_conditions(rng):
    return Conditions(rng.uniform(0.01, 0.99), *rng.uniform(1, 10, 2))


@pytest.mark.parametrize("name", MEASURES)
def test_values_equal_the_metric_of_a_confusion_matrix(name):
    rng = np.random.default_rng(0)
    fpr, tpr = np.hstack([rng.random((2, 30)), [[0, 0, 1, 1], [0, 1, 0, 1]]])
    for _ in range(20):
        at = random_conditions(rng)
        counted = [
            confusion.metric(name, at.prior, at.cost_fn, at.cost_fp, *point)
            for point in zip(fpr.tolist(), tpr.tolist(), strict=True)
        ]
        values = MEASURES[name].value(at, fpr, tpr)
        np.testing.assert_allclose(values, np.array(counted, float), atol=1e-12)


@pytest.mark.parametrize(
    ("name", "score"),
    [
        ("accuracy", metrics.accuracy_score),
        ("precision", metrics.precision_score),
        ("f1", metrics.f1_score),
        ("mcc", metrics.matthews_corrcoef),
        ("youden", lambda *rows: metrics.balanced_accuracy_score(*rows, adjusted=True)),
    ],
)
def test_values_equal_scikit_learns(name, score):
    labels = np.arange(100) < 20
    flags = (np.arange(100) >= 5) & (np.arange(100) < 32)
    value = MEASURES[name].value(Conditions(0.2), np.array([12 / 80]), np.array([15 / 20]))
    assert value[0] == pytest.approx(score(labels, flags))


@pytest.mark.parametrize("name", MEASURES)
@pytest.mark.parametrize("seed", range(4))
def test_steps_hold_the_corner_that_is_best_by_counting(name, seed):
    rng = np.random.default_rng(seed)
    hull, measure = random_space(rng).hull, MEASURES[name]
    steps = measure.steps(hull)
    points = list(zip(hull.fpr.tolist(), hull.tpr.tolist(), strict=True))
    for _ in range(60):
        at = random_conditions(rng)
        best = hull.rule(confusion.best_place(name, at.prior, at.cost_fn, at.cost_fp, points))
        assert measure.best(hull, at) == best
        assert steps.rules[steps.breaks.searchsorted(measure.slope(at), "right")] == best


@pytest.mark.parametrize("name", ["accuracy", "f1"])
@pytest.mark.parametrize("seed", range(10))
def test_at_the_validation_prior_the_best_corner_is_the_selectors(name, seed):
    space = random_space(np.random.default_rng(seed))
    picked = SELECTORS[f"{name}-max"].fit(space, Conditions(0.01, 7))
    assert MEASURES[name].best(space.hull, Conditions(space.prior)) == picked
