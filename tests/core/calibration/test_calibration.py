import json
from bisect import bisect_right

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from benchmarks.odd_scores import SHAPES
from rocviz.core.calibration.logistic import fit_logistic
from rocviz.core.conditions import Conditions
from rocviz.core.errors import InputError
from rocviz.core.methods.selectors import SELECTORS
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ClassifierSpace, ScoreSpace
from rocviz.core.rules.blend import Blend, BlendRule, Term
from rocviz.core.rules.constant import FLAG_NOBODY
from rocviz.core.rules.kinds import rule_from_dict
from tests import brute_force

CALIBRATED, BLEND = BOTH = SELECTORS["calibrated"], SELECTORS["blend"]
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def binormal(rows, shifts, seed=0, prior=0.3):
    """Independent models. The evidence of a score s is shift × (s − shift / 2)."""
    rng = np.random.default_rng(seed)
    labels = rng.permutation(rows) < prior * rows
    scores = {f"m{k}": rng.normal(size=rows) + shift * labels for k, shift in enumerate(shifts)}
    return Sample(labels, scores)


def total_by_hand(blend, row):
    total = 0.0
    for term in blend.terms:
        xs, ys = term.scores, term.points
        x = min(max(row[term.model], xs[0]), xs[-1])
        i = bisect_right(xs, x) - 1
        gradient = 0 if i == len(xs) - 1 else (ys[i + 1] - ys[i]) / (xs[i + 1] - xs[i])
        total += gradient * (x - xs[i]) + ys[i]
    return total


def test_the_logistic_fit_matches_scikit_learn():
    sample = binormal(200, [1, 2])
    features = np.array(list(sample.scores.values()))
    design = np.concatenate((np.ones((1, 200)), features))[None]
    precision = np.array([[1e-9, 0.5, 0.5]])
    fitted, _ = fit_logistic(design, sample.labels * 1.0, np.ones(200), 0 * precision, precision)
    expected = LogisticRegression(C=2, tol=1e-10).fit(features.T, sample.labels)
    assert fitted[0] == pytest.approx([*expected.intercept_, *expected.coef_[0]], abs=0.02)


@pytest.mark.parametrize("prior", [0.05, 0.5, 0.9])
def test_calibrated_finds_the_true_best_threshold_whatever_the_sample_prior(prior):
    space = ScoreSpace(binormal(40_000, [0.5, 2], prior=prior))
    for slope in (0.2, 1, 8):
        rule = CALIBRATED.at_slope(space, slope)
        assert (rule.model, rule.operator) == ("m1", ">=")
        assert rule.threshold == pytest.approx(1 + np.log(slope) / 2, abs=0.06)
        assert len(repr(rule.threshold)) <= 7


def test_a_blend_of_independent_models_nears_their_joint_optimum():
    space, test = (ScoreSpace(binormal(20_000, [1.5, 1.5, 1.5, 0], seed)) for seed in (0, 1))
    fpr, tpr = test.rates(BLEND.at_slope(space, 1))
    # 2 × Φ(−1.5 × √3 / 2), against 0.453 for any one of them.
    assert 1 - tpr + fpr == pytest.approx(0.194, abs=0.012)


@pytest.mark.parametrize("shape", SHAPES)
def test_odd_shapes_are_not_clearly_worse_than_rocch(shape):
    rng = np.random.default_rng(1)
    labels = np.arange(60_000) % 3 == 0
    validation, test = (ScoreSpace(Sample(labels, shape(rng, labels))) for _ in range(2))
    for slope in (0.05, 0.3, 1, 3, 20):
        rules = [s.at_slope(validation, slope) for s in (SELECTORS["rocch"], *BOTH)]
        fpr, tpr = test.rates_of(rules)
        costs = (1 - tpr + slope * fpr) / min(1, slope)
        assert costs[1:].max() < costs[0] + 0.02


@pytest.mark.parametrize("selector", BOTH)
def test_a_reversed_model_is_never_flipped(selector):
    space = ScoreSpace(binormal(2000, [-2, -1]))
    assert selector.at_slope(space, 1.5).kind == "flag-nobody"
    assert selector.at_slope(space, 0.7).kind == "flag-everybody"


@pytest.mark.parametrize("selector", BOTH)
@pytest.mark.parametrize("positives", [1, 3, 200])
@pytest.mark.parametrize("scale", [1, 1e6, 1e-9])
def test_perfect_separation_is_kept(selector, positives, scale):
    rng = np.random.default_rng(0)
    labels = np.arange(200 + positives) < positives
    scores = {m: scale * (0.2 * rng.random(len(labels)) + 0.8 * labels) for m in "ab"}
    space = ScoreSpace(Sample(labels, scores))
    assert space.rates(selector.at_slope(space, 1)) == (0, 1)


@pytest.mark.parametrize("selector", BOTH)
def test_lower_is_positive_mirrors_the_rule(selector):
    sample = binormal(300, [1, 1.3])
    chances = {m: 1 / (1 + np.exp(1 - s)) for m, s in sample.scores.items()}
    flipped = {m: 1 - p for m, p in chances.items()}
    rule = selector.at_slope(ScoreSpace(Sample(sample.labels, chances)), 2)
    mirror = selector.at_slope(ScoreSpace(Sample(sample.labels, flipped, None, {"m0", "m1"})), 2)
    assert (rule.flags(chances, 300) != mirror.flags(flipped, 300)).sum() <= 1


@pytest.mark.parametrize("selector", BOTH)
def test_weights_undo_a_biased_sample_in_any_unit(selector):
    whole = binormal(60_000, [1.5, 1])
    thinned = ~whole.labels & (whole.scores["m0"] < 0.7)
    kept = ~thinned | (np.arange(60_000) % 10 == 0)
    labels, scores = whole.labels[kept], {m: s[kept] for m, s in whole.scores.items()}
    weights = np.where(thinned, 10.0, 1)[kept]
    space = ScoreSpace(whole)
    rules = [
        selector.at_slope(ScoreSpace(Sample(labels, scores, unit * weights)), 1)
        for unit in (1, 2.0**-40)
    ]
    assert rules[0] == rules[1]
    assert space.rates(rules[0]) == pytest.approx(
        space.rates(selector.at_slope(space, 1)), abs=0.02
    )


@pytest.mark.parametrize("selector", BOTH)
def test_many_weighted_rows_may_be_heavily_tied(selector):
    drawn = binormal(250_000, [1.5, 1.4])
    scores = {"m0": drawn.scores["m0"].round(1), "m1": drawn.scores["m1"]}
    space = ScoreSpace(Sample(drawn.labels, scores, 1.0 + np.arange(250_000) % 3))
    fpr, tpr = space.rates_of([s.at_slope(space, 1) for s in (selector, SELECTORS["rocch"])])
    assert tpr[0] - fpr[0] > tpr[1] - fpr[1] - 0.003


any_floats = st.floats(allow_nan=False) | st.floats(0, 1) | st.sampled_from([0.0, 1.0])


@settings(max_examples=30)
@given(st.lists(st.tuples(st.booleans(), any_floats, any_floats), max_size=12), st.booleans())
def test_any_scores_give_rules_that_tighten_with_the_slope(rows, repeated):
    table = np.array([(True, 1, 1), (False, 0, 0), *rows] * (60 if repeated else 1), float)
    sample = Sample(table[:, 0] > 0, {"a": table[:, 1], "b": table[:, 2]})
    space = ScoreSpace(sample)
    for selector in BOTH:
        seen = {}
        for slope in (1e-300, 0.1, 0.5, 1, 2, 10, 1e300):
            rule = selector.at_slope(space, slope)
            assert rule_from_dict(json.loads(json.dumps(rule.to_dict(), allow_nan=False))) == rule
            flags = rule.flags(sample.scores, len(sample))
            assert space.rates(rule) == pytest.approx(brute_force.rates(flags, sample.labels))
            assert not (flags & ~seen.get(rule.models, flags)).any()
            seen[rule.models] = flags
        assert rule == FLAG_NOBODY


@pytest.mark.parametrize("selector", BOTH)
def test_the_table_of_steps_is_short_and_close(selector):
    space = ScoreSpace(binormal(3000, [1.5, 1.4]))
    steps = selector.steps(space)
    assert len(steps.rules) < 320
    for slope in np.geomspace(1e-8, 1e8, 150):
        looked_up = steps.rules[np.searchsorted(steps.breaks, slope, "right")]
        exact = selector.at_slope(space, slope)
        assert space.rates(looked_up) == pytest.approx(space.rates(exact), abs=0.015)


@pytest.mark.parametrize("selector", BOTH)
def test_normalized_cost_takes_a_prior_of_a_half(selector):
    space = ScoreSpace(binormal(300, [1, 1]))
    normalized = selector.fit(space, Conditions(0.05, 2), "normalized")
    assert normalized == selector.fit(space, Conditions(0.5, 2))
    assert normalized != selector.fit(space, Conditions(0.05, 2))


@pytest.mark.parametrize("selector", BOTH)
def test_discrete_classifiers_cannot_be_calibrated(selector):
    with pytest.raises(InputError, match="needs each row's scores"):
        selector.fit(ClassifierSpace(["a"], np.array([0.1]), np.array([0.8])), Conditions(0.5))


@pytest.mark.parametrize("weighted", [False, True])
def test_a_large_blend_counts_what_its_formula_flags(weighted):
    drawn = binormal(60_000, [1.5, -1, 1])
    drawn.scores["m2"][:4] = np.inf, -np.inf, np.inf, -np.inf
    weights = np.random.default_rng(0).uniform(1, 3, 60_000) if weighted else None
    sample = Sample(drawn.labels, drawn.scores, weights, frozenset({"m1"}))
    space = ScoreSpace(sample)
    for slope in (3, 0.4):
        rule = BLEND.at_slope(space, slope)
        assert len(rule.models) == 3
        flags = rule.flags(sample.scores, len(sample))
        expected = [
            np.average(flags[rows], weights=None if weights is None else weights[rows])
            for rows in (~sample.labels, sample.labels)
        ]
        assert space.rates(rule) == pytest.approx(expected, rel=1e-10)
    rows = [{m: float(s[row]) for m, s in sample.scores.items()} for row in range(500)]
    assert rule.blend.total(sample.scores)[:500].tolist() == [
        total_by_hand(rule.blend, row) for row in rows
    ]


def test_a_blend_does_not_flag_a_missing_score():
    rule = BlendRule(Blend((Term("a", (0.0, 1.0), (0.0, 1.0)),)), ">=", -5.0)
    assert rule.flags({"a": np.array([np.nan, 0.5])}, 2).tolist() == [False, True]


@pytest.mark.parametrize(
    "damage",
    [
        {"kind": "other"},
        {"operator": ">"},
        {"threshold": None},
        {"threshold": True},
        {"threshold": 10**400},
        {"blend": []},
        {"blend": [{"model": "a", "scores": [1, 0], "points": [0, 1]}]},
        {"blend": [{"model": "a", "scores": [0, 1], "points": [0]}]},
        {"blend": [{"model": 3, "scores": [0], "points": [0]}]},
    ],
)
def test_a_damaged_rule_is_refused(damage):
    data = json.loads(json.dumps(BLEND.at_slope(ScoreSpace(binormal(100, [1, 1])), 1).to_dict()))
    with pytest.raises(InputError, match="Export the decision again"):
        rule_from_dict(data | damage)
