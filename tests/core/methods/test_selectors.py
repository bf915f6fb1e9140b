import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, f1_score

from rocviz.core.conditions import Conditions
from rocviz.core.errors import InputError
from rocviz.core.methods.oracle import Oracle
from rocviz.core.methods.picks import all_picks
from rocviz.core.methods.selectors import SELECTORS
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ClassifierSpace, ScoreSpace
from tests import brute_force

CORNER_SELECTORS = [
    SELECTORS[name] for name in ("rocch", "exp-cost-min", "norm-cost-min", "accuracy-max", "f1-max")
]
costs = st.floats(0.01, 100)
conditions = st.builds(Conditions, st.floats(1e-4, 1 - 1e-4), costs, costs)


def corner_picks(labels, scores, at, weights=None, **options):
    space = ScoreSpace(Sample(labels, scores, weights))
    return all_picks(space, at, selectors=CORNER_SELECTORS, **options)


def random_sample(rng, rows=80):
    labels = np.arange(rows) % 3 == 0
    return Sample(labels, {m: (rng.normal(size=rows) + labels).round(1) for m in "abc"})


@pytest.mark.parametrize(
    ("environment", "slope"), [((0.5, 1, 1), 1), ((0.25, 1, 1), 3), ((0.5, 2, 1), 0.5)]
)
def test_figure_1_environments(environment, slope):
    assert Conditions(*environment).slope == slope


@pytest.mark.parametrize(
    "values",
    [(0, 1, 1), (1, 1, 1), (np.nan, 1, 1), (0.5, -1, 1), (0.5, 1, np.inf), (1e-300, 1e-300, 1)],
)
def test_impossible_conditions_are_refused(values):
    with pytest.raises(InputError):
        Conditions(*values)


@given(st.booleans().flatmap(brute_force.labelled_scores), conditions)
def test_no_threshold_of_any_model_beats_rocch(data, at):
    labels, scores, weights = data
    points = brute_force.every_point(labels, scores, weights)
    expected = min(
        at.prior * (1 - y) * at.cost_fn + (1 - at.prior) * x * at.cost_fp for _, x, y in points
    )
    normalized = min((1 - y) * at.cost_fn + x * at.cost_fp for _, x, y in points)

    picks = corner_picks(labels, scores, at, weights)

    assert picks["rocch"].expected_cost == pytest.approx(expected, rel=1e-9)
    assert picks["norm-cost-min"].normalized_cost == pytest.approx(normalized, rel=1e-9)


@pytest.mark.parametrize("seed", range(10))
def test_accuracy_and_f1_reach_the_best_of_any_threshold(seed):
    sample = random_sample(np.random.default_rng(seed), 24)
    picks = corner_picks(sample.labels, sample.scores, Conditions(0.01, 7, 1))
    flaggings = [s >= t for s in sample.scores.values() for t in {*s, np.inf}]
    for name, measure in (("accuracy-max", accuracy_score), ("f1-max", f1_score)):
        reached = measure(sample.labels, picks[name].rule.flags(sample.scores, 24))
        assert reached == pytest.approx(max(measure(sample.labels, f) for f in flaggings))


def test_ties_go_to_the_lowest_fpr_and_then_the_first_model():
    labels = np.array([1, 0, 1, 0], bool)
    scores = {"z": np.array([4.0, 3, 2, 1]), "a": np.array([8.0, 6, 4, 2])}
    pick = corner_picks(labels, scores, Conditions(0.5))["rocch"]
    assert (pick.model, pick.threshold, pick.fpr, pick.tpr) == ("z", 3.5, 0, 0.5)


@pytest.mark.parametrize("metric", ["expected", "normalized"])
@pytest.mark.parametrize("seed", range(10))
def test_the_oracle_is_the_candidate_with_the_lowest_test_cost(seed, metric):
    rng = np.random.default_rng(seed)
    validation, test = ScoreSpace(random_sample(rng)), random_sample(rng)
    weights = (0.2 * 3, 0.8) if metric == "expected" else (3, 1)
    test_rates = [
        brute_force.rates(r.flags(test.scores, 80), test.labels) for r in validation.hull.rules
    ]

    picks = all_picks(validation, Conditions(0.2, 3, 1), metric, test=ScoreSpace(test))

    lowest = min(weights[0] * (1 - y) + weights[1] * x for x, y in test_rates)
    assert picks["oracle"].test.cost(metric) == pytest.approx(lowest)
    assert picks["rocch"].regret(picks["oracle"], metric) >= -1e-12


@pytest.mark.parametrize("seed", range(10))
def test_steps_hold_the_pick_at_every_slope(seed):
    rng = np.random.default_rng(seed)
    validation = ScoreSpace(random_sample(rng))
    oracle = Oracle(validation, ScoreSpace(random_sample(rng)))
    choosers = [
        (s.steps(validation), lambda at, s=s: s.fit(validation, at)) for s in CORNER_SELECTORS
    ]
    choosers.append((oracle.steps(), lambda at: oracle.choose(at, "expected")))
    for slope in np.exp(rng.normal(0, 2, 40)):
        for steps, choose in choosers:
            looked_up = steps.rules[np.searchsorted(steps.breaks, slope, "right")]
            assert looked_up == choose(Conditions.of_slope(slope))


def test_rates_alone_cannot_give_accuracy():
    space = ClassifierSpace(["a"], np.array([0.1]), np.array([0.8]))
    assert list(all_picks(space, Conditions(0.5))) == ["rocch", "exp-cost-min", "norm-cost-min"]
    with pytest.raises(InputError, match="tp, fp, fn and tn"):
        SELECTORS["accuracy-max"].fit(space, Conditions(0.5))
