"""Guarantees, forecasts and bands, against known truth and brute force."""

import numpy as np
import pytest
from scipy.stats import binom

import rocviz
from benchmarks.known_truth import World, breaches
from tests.brute_force import every_point


def drawn(world, seed=0):
    sample = world.space(np.random.default_rng(seed)).sample
    return sample.labels, sample.scores


@pytest.mark.parametrize(
    ("world", "options"),
    [
        (World(150, 300, (1.5,) * 6), {"min_sensitivity": 0.8}),
        (World(400, 800, (1.5,), cluster=10), {"max_fpr": 0.2}),
        (World(300, 600, (1.5,), weighted=True), {"min_sensitivity": 0.8}),
        (World(300, 600, (1.5,)), {"max_flag_rate": 0.3, "prior_range": (0.1, 0.4)}),
        (World(300, 600, (1.5,)), {"min_ppv": 0.5}),
    ],
)
def test_a_guaranteed_limit_is_seldom_broken_where_a_measured_one_often_is(world, options):
    as_measured, guaranteed, promised = breaches(world, options, trials=120)
    assert as_measured > 0.3 and guaranteed <= 0.075 and promised > 0.9


def test_one_model_gets_the_order_statistic():
    labels, scores = drawn(World(200, 300, (1.5,)))
    needed = min(k for k in range(201) if binom.sf(k - 1, 200, 0.9) <= 0.05)
    decision = rocviz.select(labels, scores, prior=0.1, min_sensitivity=0.9)
    lowest = np.sort(scores["m0"][labels])[-needed]
    assert decision.pick.fpr == pytest.approx((scores["m0"][~labels] >= lowest).mean())
    assert decision.pick.tpr >= needed / 200 and decision.to_dict()["limits"]["guaranteed"]
    assert decision.under(confidence=None).pick.rule == decision.guarantee.as_measured.rule
    assert "Without the guarantee" in str(decision)


def test_too_few_rows_fall_back_unless_a_confidence_was_named():
    labels, scores = drawn(World(20, 80, (3.0,)))
    decision = rocviz.select(labels, scores, min_sensitivity=0.95)
    assert decision.sentence.startswith("Too few rows to promise this")
    assert decision.to_dict()["limits"]["guaranteed"] is False
    # 59 positives without a miss show 95%, and a fifth of the rows are positive.
    assert 295 <= decision.guarantee.rows_needed <= 330
    with pytest.raises(rocviz.InputError, match=r"about 3\d0 rows") as refusal:
        decision.under(confidence=0.95)
    [eased] = refusal.value.nearest
    assert decision.under(confidence=0.95, min_sensitivity=eased.value).guarantee.guaranteed


def test_without_costs_the_free_rate_is_made_best():
    labels, scores = drawn(World(60, 200))
    points = every_point(labels, scores)
    capped = rocviz.select(labels, scores, prior=0.001, max_fpr=0.1, confidence=None)
    assert capped.pick.tpr == pytest.approx(max(tpr for _, fpr, tpr in points if fpr <= 0.1))
    assert "cost" not in str(capped) and capped.under(cost_fn=1).pick.tpr < capped.pick.tpr
    floored = capped.under(max_fpr=None, min_sensitivity=0.75)
    best = min((fpr, -tpr) for _, fpr, tpr in points if tpr >= 0.75)
    assert (floored.pick.fpr, -floored.pick.tpr) == pytest.approx(best)
    for model, pick in floored.by_model.items():
        own = [fpr for name, fpr, tpr in points if name == model and tpr >= 0.75]
        assert pick.fpr == pytest.approx(min(own))


@pytest.mark.parametrize("cap", [None, 0.15])
@pytest.mark.parametrize("seed", range(3))
def test_the_band_is_where_the_rule_is_allowed_and_within_five_percent(seed, cap):
    labels, scores = drawn(World(50, 120), seed)
    decision = rocviz.select(
        labels, scores, prior=0.1, cost_fn=8, max_flag_rate=cap, confidence=None
    )
    points = np.array([point[1:] for point in every_point(labels, scores)], float)
    fpr, tpr = np.vstack([[decision.pick.fpr, decision.pick.tpr], points]).T

    def near_best(prior=0.1, ratio=8):
        costs = prior * ratio * (1 - tpr) + (1 - prior) * fpr
        allowed = prior * tpr + (1 - prior) * fpr <= (cap or 1) + 1e-12
        return allowed[0] and costs[0] <= 1.05 * costs[allowed].min() + 1e-12

    band = decision.robustness.band
    assert all(near_best(prior) for prior in np.linspace(*band.prior, 9)[1:-1])
    assert not any(
        near_best(end * step) for end, step in zip(band.prior, (0.99, 1.01), strict=True)
    )
    low, high = band.cost_ratio
    assert near_best(ratio=low * 1.001) and not near_best(ratio=low * 0.999)
    assert near_best(ratio=min(high, 1e6) * 0.999)


def test_the_forecast_cost_is_near_the_truth_where_the_measured_one_is_not():
    world, costs = World(60, 240, (1.5, 1.4, 1.3, 1.2)), []
    for seed in range(150):
        decision = rocviz.select(*drawn(world, seed), prior=0.2, cost_fn=5)
        truth = decision.conditions.expected_cost(*world.true_rates(decision.pick.rule))
        costs.append([truth, decision.pick.expected_cost, decision.forecast.expected_cost])
    truth, measured, forecast = np.mean(costs, axis=0)
    assert measured < 0.9 * truth and forecast == pytest.approx(truth, rel=0.05)


def test_enough_test_rows_are_the_forecast_and_no_mistake_gives_a_bound():
    labels, scores = np.arange(64) < 32, -np.arange(64.0)
    decision = rocviz.select(labels, scores, prior=0.002, test=(labels, scores))
    assert (decision.forecast.basis, decision.forecast.tpr) == ("test", 1)
    assert "at least 89% of positives" in decision.sentence and "100%" not in decision.sentence
    assert ">= 89%" in str(decision)
    few = rocviz.select(labels, scores, prior=0.002, test=(labels[23:], scores[23:]))
    assert few.forecast.basis == "corrected"
    assert "9 of 9" in few.to_text(details=True)


def test_a_rule_that_fails_on_the_test_rows_is_not_said_to_pay():
    labels, scores = np.arange(64) < 32, -np.arange(64.0)
    decision = rocviz.select(labels, scores, prior=0.002, test=(labels, scores + 3))
    assert decision.sentence.endswith("not expected to beat flagging nobody.")


def test_test_rows_with_another_share_of_positives_are_pointed_out():
    decision = rocviz.select(*drawn(World(50, 950)), max_flag_rate=0.2, test=drawn(World(400, 600)))
    [warning] = (text for text in decision.warnings if "40% positive" in text)
    assert "breaks a flag rate of at most 20%" in warning


def test_copies_of_a_row_add_nothing_once_they_are_a_cluster():
    labels, scores = drawn(World(40, 60, (1.5,)))
    rows = np.arange(100).repeat(10)
    once = rocviz.select(labels, scores, prior=0.4, compare=True)
    copied = rocviz.select(
        labels[rows],
        scores["m0"][rows],
        prior=0.4,
        compare=True,
        clusters=rows,
        bootstrap=5,
        selector="rocch",
    )
    assert copied.forecast.intervals["tpr"] == pytest.approx(
        once.forecast.intervals["tpr"], abs=0.03
    )
    [theirs], [ours] = (d.statistics.comparison.auc_intervals.values() for d in (once, copied))
    assert ours.variance == pytest.approx(theirs.variance)


@pytest.mark.parametrize("selector", ["calibrated", "blend"])
def test_the_calibrated_selectors_take_limits(selector):
    labels, scores = drawn(World(300, 600, (1.5,) * 3))
    free = rocviz.select(labels, scores, prior=0.1, cost_fn=3, selector=selector)
    assert free.under(max_fpr=0.5).pick.rule == free.pick.rule
    bound = free.under(min_sensitivity=0.9)
    assert (
        bound.pick.kind == free.pick.kind and bound.pick.tpr > 0.92 and bound.guarantee.guaranteed
    )
    with pytest.raises(rocviz.InputError, match="Only calibrated and blend"):
        bound.under(selector="f1-max")


@pytest.mark.parametrize("selector", ["calibrated", "blend"])
def test_many_like_models_flatter_a_calibrated_rule_too(selector):
    decision = rocviz.select(*drawn(World(60, 120, (1.0,) * 12)), selector=selector)
    assert decision.forecast.expected_cost > decision.pick.expected_cost
