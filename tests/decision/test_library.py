import json
import math
import pickle
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import rocviz
from rocviz.core.conditions import Conditions
from rocviz.core.performance import Performance
from rocviz.core.phrases import ppv_phrase
from rocviz.core.rules.kinds import rule_from_dict
from rocviz.core.stats.counts import Bounds
from rocviz.decision.library import decision_from_json
from rocviz.record.reading import parse_record
from rocviz.report.holding import losers_sentence
from rocviz.report.methods import methods

# Thresholds in turn reach (FPR, TPR) = (0, 0.6), then (1/3, 0.8), then (0.5, 1).
LABELS = [1, 1, 1, 0, 0, 1, 0, 1, 0, 0, 0]
SCORES = [0.99, 0.9, 0.8, 0.7, 0.65, 0.55, 0.45, 0.4, 0.3, 0.2, 0.1]


def test_a_decision_worked_by_hand():
    decision = rocviz.select(LABELS, {"m": SCORES}, prior=0.2, cost_fn=3, cost_fp=2, volume=1000)
    pick = decision.pick
    assert (pick.model, pick.threshold, pick.expected_cost) == ("m", 0.75, pytest.approx(0.24))
    assert decision.outcome()[:5] == pytest.approx((120, 0, 80, 800, 240))
    assert decision.outcome()[5:] == (None, pytest.approx(0.4))
    savings = {name: decision.saving(other) for name, other in decision.baselines.items()}
    assert savings == pytest.approx(
        {"flag-nobody": 360, "flag-everybody": 1360, "current": 120 + 1600 / 3 - 240, "youden": 0}
    )
    # The next corner takes over at slope 0.8, and nothing does above.
    reach = decision.robustness.reach
    assert reach.prior == pytest.approx((0, 1 / (1 + 0.8 * 1.5)))
    assert reach.cost_ratio == pytest.approx((0, 5))
    # The next corner costs 5% less only from a slope of 0.8 / 1.05.
    assert "any prior below 46.7%" in str(decision)


@pytest.mark.parametrize(
    "wrap", [list, np.array, pd.Series, lambda s: pd.DataFrame({"m": s}), lambda s: {"m": s}]
)
def test_scores_come_in_any_container_and_predict_takes_the_same(wrap):
    decision = rocviz.select(pd.Series(LABELS), wrap(SCORES), prior=0.2)
    assert decision.predict(wrap([0.75, 0.74])).tolist() == [True, False]
    with pytest.raises(rocviz.InputError, match="position 1"):
        decision.predict(wrap([0.9, math.nan]))


def test_two_probability_columns_keep_their_meaning_in_test_data_and_predictions():
    labels = np.where(LABELS, "bad", "good")
    proba = np.column_stack([SCORES, 1 - np.array(SCORES)])
    decision = rocviz.select(labels, proba, positive="bad", prior=0.2, test=(labels, proba))
    assert decision.pick.tpr == decision.pick.test.tpr == 0.6
    assert decision.predict(proba).sum() == 3
    assert "oracle" in decision.picks


def test_a_binding_limit_is_named_and_the_hybrid_is_priced():
    decision = rocviz.select(
        LABELS, SCORES, prior=0.2, min_sensitivity=0.8, max_fpr=0.9, cost_fn=1, confidence=None
    )
    assert (decision.pick.selector, decision.pick.threshold) == ("limits", 0.5)
    limits = decision.to_dict()["limits"]
    assert limits["binding"] == ["min_sensitivity"]
    hybrid = limits["hybrid"]
    assert (hybrid["lenient_share"], hybrid["fpr"]) == pytest.approx((0.5, 0.25))
    assert hybrid["gain"] == pytest.approx(0.8 * (1 / 3 - 0.25))
    assert "limit on sensitivity binds" in decision.to_text(details=True)


def test_limits_that_each_give_the_same_rule_both_bind():
    decision = rocviz.select(
        LABELS, SCORES, prior=0.5, cost_fn=9, max_fpr=0.4, max_flag_rate=0.6, confidence=None
    )
    assert [limit.name for limit in decision.robustness.binding] == ["max_fpr", "max_flag_rate"]
    assert decision.under(prior=0.2, cost_fn=1, max_flag_rate=None).robustness.binding == []


def test_flagging_nobody_for_a_limit_is_not_put_down_to_cost():
    assert rocviz.select(LABELS, SCORES, max_flags=0).sentence == "Flag nobody."


def test_a_safest_rule_under_the_hull_shows_regret_in_place_of_a_range():
    classifiers = {"strict": (0.1, 0.5), "middle": (0.3, 0.68), "lenient": (0.5, 0.9)}
    decision = rocviz.select(classifiers=classifiers, prior=0.5, prior_range=(0.4, 0.6))
    record = decision.to_dict()
    assert (decision.pick.selector, decision.pick.model) == ("minimax", "middle")
    assert record["holds"]["prior"] is None
    assert record["holds"]["regret"] == pytest.approx(0.01)
    assert record["ranges"]["worst_regret"] == pytest.approx(0.312 - 0.26)
    assert [corner["model"] for corner in record["ranges"]["stretch"]] == ["strict", "lenient"]


def test_warnings_say_what_was_assumed_or_missed():
    assert rocviz.select(LABELS, SCORES).to_dict()["conditions"]["prior_assumed"]
    assert "very few cases" in rocviz.select(LABELS, SCORES, prior=0.2).warnings[0]
    outside = rocviz.select(LABELS, SCORES, prior=0.5, prior_range=(0.1, 0.2))
    assert any("outside its range" in warning for warning in outside.warnings)
    short = rocviz.select(LABELS, SCORES, min_sensitivity=0.8, test=(LABELS, SCORES[::-1]))
    assert any("On the test data" in warning for warning in short.warnings)


def test_two_values_outside_their_ranges_make_one_warning_that_names_them():
    ranges = {"prior_range": (0.1, 0.2), "cost_ratio_range": (5, 50)}
    decision = rocviz.select(LABELS, SCORES, prior=0.5, **ranges)
    [warning] = (text for text in decision.warnings if "outside" in text)
    assert "prior (50%) and cost ratio (1)" in warning


def test_a_limit_broken_on_test_data_is_told_with_the_share_reached():
    decision = rocviz.select(LABELS, SCORES, min_sensitivity=0.8, test=([1, 1, 0], [1, 0, 0]))
    assert any("sensitivity is 50%, under the limit of 80%" in text for text in decision.warnings)


def test_a_saving_can_be_asked_for_by_name():
    decision = rocviz.select(LABELS, SCORES, prior=0.2, cost_fn=3, cost_fp=2, volume=1000)
    assert decision.saving("flag-nobody") == pytest.approx(360)
    with pytest.raises(rocviz.InputError, match="youden"):
        decision.saving("yoden")


def test_intervals_near_100_percent_keep_their_ends_apart():
    labels = np.arange(40_100) < 100
    scores = labels | (np.arange(40_100) >= 40_062)  # 38 false alarms among 40,000
    decision = rocviz.select(labels, scores.astype(float), prior=0.01)
    assert "99.87% to 99.93%" in str(decision)
    assert "99.87% to 99.93% for specificity" in methods(decision)


def test_a_plain_answer_fits_no_calibration():
    decision = rocviz.select(LABELS, SCORES)
    assert str(decision).startswith("Use")
    assert "picks" not in vars(decision)
    assert {"calibrated", "blend"} <= set(decision.to_dict()["picks"])


def test_no_cut_off_is_assumed_for_scores_that_are_not_probabilities():
    assert "current" not in rocviz.select(LABELS, np.array(SCORES) * 10).baselines


def test_an_infinite_threshold_survives_strict_json():
    decision = rocviz.select([1, 0, 0], [math.inf, sys.float_info.max, 0], prior=0.5)
    json.loads(decision.to_json(), parse_constant=pytest.fail)
    assert decision_from_json(decision.to_json()).pick.threshold == math.inf


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"\xff\xfe\x00", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ("[]", "no format number"),
        ('{"format": 3}', "Upgrade"),
        ('{"format": 1}', "no pick"),
        ('{"format": 1, "pick": {"kind": "threshold", "model": "m", "operator": ">"}}', "operator"),
    ],
    ids=range(6),
)
def test_a_bad_record_is_refused(text, cause):
    with pytest.raises(rocviz.InputError, match=cause):
        rule_from_dict(parse_record(text)["pick"])


@pytest.mark.parametrize(
    "options",
    [{"prior_range": 0.1}, {"current": "score"}, {"test": LABELS}, {"classifiers": {"A": (0, 1)}}],
)
def test_malformed_options_are_input_errors(options):
    with pytest.raises(rocviz.InputError):
        rocviz.select(LABELS, SCORES, **options)


def test_a_regret_that_is_only_rounding_shows_as_zero():
    def pick(fpr, tpr):
        test = Performance(fpr, tpr, Conditions(0.5, 1, 1))
        return replace(rocviz.select(LABELS, SCORES).pick, test=test)

    one, other = pick(0.1, 0.8), pick(0.2, 0.9)
    assert one.test.expected_cost != other.test.expected_cost
    assert one.regret(other, "expected") == 0
    assert pick(0.2, 0.8).regret(other, "expected") == pytest.approx(0.05)


def test_among_many_models_the_few_winners_are_named_and_not_the_rest():
    scores = {"good": SCORES} | {f"flat {k}": [0.3] * len(LABELS) for k in range(30)}
    sentence = losers_sentence(rocviz.select(LABELS, scores))
    assert "31 models, only good can" in sentence and "flat" not in sentence


def test_a_cheaper_blend_is_explained():
    rng = np.random.default_rng(0)
    labels = np.arange(600) < 300
    scores = {name: labels + rng.normal(size=600) for name in "abc"}
    assert "by combining models" in rocviz.select(labels, scores).to_text(details=True)
    assert "by combining models" not in rocviz.select(labels, scores, selector="blend").to_text(
        details=True
    )


@pytest.mark.parametrize("options", [{}, {"selector": "blend"}, {"max_fpr": 0.1, "bootstrap": 20}])
def test_a_decision_survives_pickling(options):
    rng = np.random.default_rng(0)
    labels = rng.random(200) < 0.4
    scores = {model: rng.normal(size=200) + labels for model in "ab"}
    decision = rocviz.select(labels, scores, prior=0.3, **options)
    record = decision.to_json()
    copy = pickle.loads(pickle.dumps(decision))
    assert copy.to_json() == record
    assert np.array_equal(copy.predict(scores), decision.predict(scores))


@pytest.mark.parametrize("reused", ["scores", "weights", "costs", "test scores"])
def test_reusing_an_array_does_not_change_a_decision(reused):
    rng = np.random.default_rng(0)
    labels = np.arange(200) < 60
    arrays = {name: rng.random(200) + labels for name in ("scores", "test scores")}
    arrays |= {name: rng.uniform(1, 9, 200) for name in ("weights", "costs")}

    def decide():
        return rocviz.select(
            labels,
            arrays["scores"],
            weights=arrays["weights"],
            cost_fn=arrays["costs"],
            test=(labels, arrays["test scores"]),
            test_costs={"cost_fn": arrays["costs"]},
        )

    expected, unread = decide().to_dict(), decide()
    rng.shuffle(arrays[reused])
    assert unread.to_dict() == expected


def test_editing_what_a_decision_hands_out_leaves_it_whole():
    decision = rocviz.select(LABELS, SCORES)
    before = decision.to_json()
    for name in ("picks", "baselines", "auc", "hull", "warnings", "by_model"):
        getattr(decision, name).clear()
    assert decision.to_json() == before


def test_seeing_no_mistake_gives_bounds_on_the_counts():
    decision = rocviz.select([1] * 10 + [0] * 10, range(20, 0, -1), prior=0.5, volume=2000)
    worst = round(1000 * decision.forecast.intervals["fpr"][1])
    assert worst == round(1000 * (1 - 0.025**0.1))  # Clopper-Pearson for 0 of 10
    assert f"at most {worst} false alarms, at a cost of at most" in decision.to_text()
    assert f"at least {1000 - worst} left alone" in decision.to_text(details=True)
    nobody = rocviz.select([0, 1, 0, 1], [4, 3, 2, 1], prior=0.01)
    assert "expect 0 caught, 100 missed and 0 false alarms" in nobody.to_text()


def test_a_loss_is_not_worded_as_a_saving():
    decision = rocviz.select(
        LABELS, SCORES, prior=0.2, cost_fn=1, min_sensitivity=0.8, max_fpr=0.5, confidence=None
    )
    saving = decision.forecast.savings["flag-nobody"]
    low, high = saving.interval
    loss = f"{-saving.value:,.0f} ({-high:,.0f} to {-low:,.0f}) more than flagging nobody"
    assert saving.value < 0 and f"costs {loss}" in decision.to_text()


def test_a_bound_of_zero_on_the_ppv_is_said_to_be_unknown():
    decision = rocviz.select([1, 0, 0, 0, 0, 0], [6, 5, 4, 3, 2, 1])
    unsure = replace(decision.forecast, bounds=Bounds(fpr=(0.0, 0.5), tpr=(0.0, 1.0)))
    assert unsure.intervals["ppv"][0] == 0
    assert ppv_phrase(decision.pick.rule, unsure) == "it is not known how many"


def test_a_bootstrap_names_a_blend_that_goes_by_expected_saving():
    rng = np.random.default_rng(0)
    labels = np.arange(400) < 120
    scores = {model: rng.normal(size=400) + 1.5 * labels for model in "ab"}
    amounts = rng.lognormal(2, 1.5, 400)
    decision = rocviz.select(
        labels, scores, cost_fn=amounts, cost_fp=8, selector="blend", bootstrap=3
    )
    assert decision.pick.kind == "expected-saving" and "a blend" in decision.to_text()


def test_the_saving_is_against_the_constant_rule_that_meets_the_limits():
    decision = rocviz.select(LABELS, SCORES, cost_fn=50, max_flag_rate=0.4, confidence=None)
    assert decision.saving("flag-everybody") < 0 < decision.saving("flag-nobody")
    text = decision.to_text()
    assert "against flagging nobody" in text and "flagging everybody" not in text
