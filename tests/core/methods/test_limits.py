from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rocviz.core.conditions import Conditions
from rocviz.core.errors import InputError
from rocviz.core.limits import Limits, allowed_region
from rocviz.core.methods.conflict import LimitsConflictError
from rocviz.core.methods.hybrid import best_hybrid
from rocviz.core.methods.minimax import Regrets
from rocviz.core.ranges import Ranges
from rocviz.core.roc import search
from rocviz.core.roc.optimal import never_best, reach_of, stretch
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ClassifierSpace, ScoreSpace
from rocviz.decision.making import decide
from rocviz.record.request import Request
from tests.brute_force import every_point, labelled_scores

samples = st.one_of(labelled_scores(), labelled_scores(weighted=True))
priors = st.sampled_from([0.01, 0.1, 0.25, 0.5, 0.8])
ratios = st.sampled_from([0.2, 1.0, 2.0, 3.0, 50.0])
shares = st.sampled_from([0.1, 0.2, 0.25, 0.5, 0.6, 0.75, 1.0])
limit_sets = st.fixed_dictionaries(
    {},
    optional={
        "min_sensitivity": shares,
        "max_fpr": shares | st.just(0.0),
        "min_ppv": shares,
        "max_flag_rate": shares,
        "min_specificity": shares,
        "min_npv": shares,
    },
)


@pytest.fixture(autouse=True, scope="module")
def narrow_fan():
    """Small samples then go through as many rounds of splitting as large ones."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "_FAN", 2)
        yield


def cheapest_within(space, conditions, limits):
    return decide(space, Request(conditions, limits=limits, confidence=None)).pick.rule


def exact(value):
    return Fraction(str(value))


def meets(point, prior, limits):
    _, fpr, tpr = point
    flagged = exact(prior) * tpr + (1 - exact(prior)) * fpr
    checks = {
        "min_sensitivity": lambda bound: tpr >= bound,
        "max_fpr": lambda bound: fpr <= bound,
        "min_ppv": lambda bound: flagged > 0 and exact(prior) * tpr >= bound * flagged,
        "min_specificity": lambda bound: 1 - fpr >= bound,
        "min_npv": lambda bound: (
            flagged < 1 and (1 - exact(prior)) * (1 - fpr) >= bound * (1 - flagged)
        ),
        "max_flag_rate": lambda bound: flagged <= bound,
    }
    return all(checks[name](exact(bound)) for name, bound in limits.items())


def cost(point, prior, ratio):
    return exact(prior) * (1 - point[2]) * exact(ratio) + (1 - exact(prior)) * point[1]


def setting(sample, prior, limits):
    labels, scores, weights = sample
    allowed = [p for p in every_point(labels, scores, weights) if meets(p, prior, limits)]
    return ScoreSpace(Sample(labels, scores, weights)), allowed


def assert_is(space, rule, point):
    model, fpr, tpr = point
    assert space.rates(rule) == pytest.approx((fpr, tpr))
    assert rule.model == (None if (fpr, tpr) == (1, 1) else model)


@given(samples, priors, ratios, limit_sets)
def test_limits_take_the_cheapest_real_rule_that_meets_them(sample, prior, ratio, limits):
    space, allowed = setting(sample, prior, limits)
    ask = (space, Conditions(prior, ratio), Limits(**limits))
    if allowed:
        best = min(allowed, key=lambda point: (cost(point, prior, ratio), point[1]))
        assert_is(space, cheapest_within(*ask), best)
        return

    with pytest.raises(LimitsConflictError) as caught:
        cheapest_within(*ask)
    points = every_point(*sample)
    conflict = {limit.name: limit.value for limit in caught.value.conflict}
    assert not any(meets(point, prior, conflict) for point in points)
    for eased in caught.value.nearest:
        assert str(eased) in str(caught.value)
        assert any(meets(p, prior, limits | {eased.name: eased.value}) for p in points)
        tighter = eased.value + eased.sign * 1e-3
        real = [p for p in points if p[2] > 0 and p[1:] != (1, 1)]
        assert not any(meets(p, prior, limits | {eased.name: tighter}) for p in real)


@given(samples, priors, limit_sets, st.tuples(priors, priors), st.tuples(ratios, ratios))
def test_minimax_has_the_least_worst_regret(sample, prior, limits, some_priors, some_ratios):
    space, allowed = setting(sample, prior, limits)
    ranges = Ranges(tuple(sorted(some_priors)), tuple(sorted(some_ratios)))
    if not allowed:
        return
    # The middles are in the grid too, so the claim that corners suffice is tested.
    grid = list(
        product(*[(*span, sum(map(exact, span)) / 2) for span in (some_priors, some_ratios)])
    )
    least = {at: min(cost(point, *at) for point in allowed) for at in grid}

    def worst(point):
        return max(cost(point, *at) - least[at] for at in grid)

    best = min(allowed, key=lambda point: (worst(point), point[1]))
    regrets = Regrets(
        space, Conditions(prior, 7, 4), Limits(**limits).region(Conditions(prior)), ranges
    )
    assert_is(space, regrets.minimax(), best)
    assert regrets.worst(float(best[1]), float(best[2]))[0] == pytest.approx(4 * worst(best))


@given(samples, priors, ratios, limit_sets)
def test_a_rule_is_the_cheapest_over_its_reach_and_no_further(sample, prior, ratio, limits):
    space, allowed = setting(sample, prior, limits)
    if not allowed:
        return
    conditions = Conditions(prior, ratio)
    hull = search.hull_within(space, Limits(**limits).region(conditions)) if limits else space.hull
    best = min(allowed, key=lambda point: (cost(point, prior, ratio), point[1]))
    rule = cheapest_within(space, conditions, Limits(**limits))
    reach = reach_of(hull, *space.rates(rule), conditions)
    assert rule in hull.rules

    def wins(*at):
        return cost(best, *at) == min(cost(point, *at) for point in allowed)

    for end, inward in ((0, 1e-7), (1, -1e-7)):
        if 0 < (edge := reach.prior[end]) < 1:
            assert wins(edge * (1 + inward), ratio) and not wins(edge * (1 - inward), ratio)
        else:
            assert wins(abs(edge - 1e-9), ratio)
        if 0 < (edge := reach.cost_ratio[end]) < np.inf:
            assert wins(prior, edge * (1 + inward)) and not wins(prior, edge * (1 - inward))
        else:
            assert wins(prior, 1e9 if edge else 1e-9)


@given(samples, priors, ratios, limit_sets)
def test_no_mix_of_two_rules_beats_the_hybrid(sample, prior, ratio, limits):
    space, allowed = setting(sample, prior, limits)
    conditions = Conditions(prior, ratio)
    hybrid = best_hybrid(space.hull, conditions, Limits(**limits))
    costs = [cost(point, prior, ratio) for point in allowed]
    if hybrid is not None:
        ends = np.array([space.rates(hybrid.strict), space.rates(hybrid.lenient)])
        assert [1 - hybrid.share, hybrid.share] @ ends == pytest.approx((hybrid.fpr, hybrid.tpr))
        for limit in Limits(**limits):
            assert limit.margin(conditions, hybrid.fpr, hybrid.tpr) >= -1e-9
        costs.append(hybrid.expected_cost)
    if "min_ppv" in limits or "min_npv" in limits:
        return  # mixes with "flag nobody" approach a least cost that none of them reaches
    for a, b in combinations({point[1:] for point in every_point(*sample)}, 2):
        mix = (None, (a[0] + b[0]) / 2, (a[1] + b[1]) / 2)
        if meets(mix, prior, limits):
            assert cost(mix, prior, ratio) >= min(costs) - 1e-9


@pytest.mark.parametrize("digits", [1, 3, 12])
def test_a_large_sample_agrees_with_trying_every_cut(digits, monkeypatch):
    monkeypatch.setattr(search, "_FAN", 32)
    rng = np.random.default_rng(digits)
    labels = rng.random(40_000) < 0.4
    scores = {
        m: (labels * d + rng.normal(size=40_000) * d).round(digits) for m, d in enumerate((1, 2))
    }
    space = ScoreSpace(Sample(labels, {str(m): s for m, s in scores.items()}))
    fpr, tpr = np.hstack([curve.rates_at(curve.cuts()) for curve in space.curves.values()])
    conditions = Conditions(0.05, 30)
    allowed = (0.05 * tpr + 0.95 * fpr <= 0.1) & (tpr >= 0.2)
    limits = Limits(min_sensitivity=0.2, max_flag_rate=0.1)
    hull = search.hull_within(space, limits.region(conditions))
    for slope in (0.1, 2, 2.5, 3, 3.5, 100):
        at = Conditions.of_slope(slope)
        least = at.expected_cost(fpr, tpr)[allowed].min()
        assert at.expected_cost(hull.fpr, hull.tpr).min() == pytest.approx(least, rel=1e-12)
    reached = conditions.expected_cost(*space.rates(cheapest_within(space, conditions, limits)))
    assert reached == conditions.expected_cost(fpr, tpr)[allowed].min()


CLASSIFIERS = ClassifierSpace(
    ["strict", "middle", "lenient"], np.array([0.1, 0.3, 0.5]), np.array([0.5, 0.68, 0.9])
)


def test_the_safest_classifier_can_lie_under_the_hull():
    regrets = Regrets(CLASSIFIERS, Conditions(0.5), [], Ranges(prior=(0.4, 0.6)))
    assert regrets.minimax().model == "middle"
    assert reach_of(CLASSIFIERS.hull, 0.3, 0.68, Conditions(0.5)) is None
    assert never_best(CLASSIFIERS.hull, CLASSIFIERS.models) == ["middle"]


@pytest.mark.parametrize(
    ("span", "models"),
    [
        ((0.2, 0.3), ["strict"]),
        ((0.4, 0.6), ["strict", "lenient"]),
        ((0.1, 0.9), [None, "strict", "lenient", None]),
    ],
)
def test_the_stretch_holds_each_corner_that_wins_within_the_ranges(span, models):
    hull = CLASSIFIERS.hull
    assert [hull.rule(k).model for k in stretch(hull, Conditions(0.5), Ranges(span))] == models


def test_the_allowed_region_is_cut_by_each_limit():
    limits = Limits(min_sensitivity=0.5, min_ppv=0.8)
    corners = set(zip(*np.round(allowed_region(Conditions(0.5), limits), 9), strict=True))
    assert corners == {(0, 0.5), (0.125, 0.5), (0.25, 1), (0, 1)}


@pytest.mark.parametrize(
    "build",
    [
        lambda: Limits(min_sensitivity=90),
        lambda: Limits(max_fpr=float("nan")),
        lambda: Limits(min_ppv=0),
        lambda: Ranges(prior=(0.2, 0.1)),
        lambda: Ranges(prior=(0, 0.1)),
        lambda: Ranges(cost_ratio=(1, float("inf"))),
    ],
)
def test_impossible_limits_and_ranges_are_refused(build):
    with pytest.raises(InputError):
        build()
