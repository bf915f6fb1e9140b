import json
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import rocviz
from rocviz.decision.library import decision_from_json
from tests.by_amount import by_amount


def draw(seed, rows, prior=0.1, gap=2.0, shift=0.0, sign=1):
    rng = np.random.default_rng(seed)
    labels = rng.random(rows) < prior
    return labels, {"m": sign * rng.normal(gap * labels + shift * ~labels)}


def saved(decision):
    return decision_from_json(decision.to_json())


@pytest.fixture(scope="module")
def costed():
    return saved(rocviz.select(*draw(0, 5_000), prior=0.1, cost_fn=5))


@pytest.fixture(scope="module")
def capped():
    return saved(rocviz.select(*draw(0, 5_000), prior=0.1, max_flag_rate=0.15))


def test_unchanged_rows_pass_with_the_counts_and_exact_intervals(costed):
    labels, scores = draw(1, 4_000)
    check, flags = costed.check(labels, scores), costed.predict(scores)
    assert check and check.passed and check.cause.kind is None
    assert check.sentence.startswith("The rule still holds")
    for name, (hits, among) in {
        "tpr": (flags, labels),
        "fpr": (flags, ~labels),
        "ppv": (labels, flags),
        "npv": (~labels, ~flags),
    }.items():
        exact = binomtest(hits[among].sum(), among.sum())
        assert getattr(check.overall, name) == exact.statistic
        assert check.overall.intervals[name] == pytest.approx(
            tuple(exact.proportion_ci()), abs=1e-6
        )
    assert check.overall.expected_cost == pytest.approx(
        np.mean((flags != labels) * (1 + 4 * labels))
    )
    assert pickle.loads(pickle.dumps(check)).to_dict() == json.loads(check.to_json())


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("rows", "labelled"), [(800, True), (20_000, True), (20_000, False)])
def test_a_moved_prior_gets_a_threshold_near_the_true_best(sign, rows, labelled):
    options = {"prior": 0.1, "cost_fn": 5, "lower_is_positive": sign < 0}
    decision = saved(rocviz.select(*draw(0, 5_000, sign=sign), **options))
    labels, scores = draw(1, rows, prior=0.4, sign=sign)
    check = decision.check(labels if labelled else None, scores)
    assert not check.passed and check.cause.kind == "prior"
    assert check.cause.prior.low < 0.4 < check.cause.prior.high
    best = 1 + np.log(0.6 / (0.4 * 5)) / 2  # where two unit normals' costs balance
    assert sign * check.retuning.rule.threshold == pytest.approx(best, abs=0.25)
    before, after = (rule.flags(scores, rows) for rule in (decision.pick.rule, check.retuning.rule))
    saving = np.mean(((before != labels) * 1.0 - (after != labels)) * (1 + 4 * labels))
    assert check.retuning.saving == pytest.approx(saving, rel=1e-9 if labelled else 0.4)
    assert "a new threshold is enough" in " ".join(check.reasons)


@pytest.mark.parametrize(
    ("change", "moved", "worse"),
    [({"gap": 1.2}, {"positives": -1}, "tpr"), ({"shift": 0.8}, {"negatives": 1}, "fpr")],
)
def test_moved_scores_call_for_new_validation(costed, change, moved, worse):
    check = costed.check(*draw(1, 5_000, **change))
    assert worse in check.overall.worse and check.cause.scores_moved == moved
    assert check.retuning is None and "new validation" in " ".join(check.reasons)


def test_a_better_result_passes_though_the_scores_moved(costed):
    check = costed.check(*draw(1, 5_000, gap=3))
    assert check.passed and check.cause.scores_moved == {"positives": 1}


def test_without_labels_moved_scores_fit_no_mixture(capped):
    _, scores = draw(1, 5_000, shift=1.0)
    check = capped.check(None, scores)
    assert not check.passed and check.cause.is_mixture is False and check.overall.tpr is None
    assert check.within_cap.flags(scores, 5_000).mean() == 0.15
    assert "cannot be known" in check.reasons[-1]
    assert capped.check(None, draw(2, 5_000)[1]).cause.is_mixture


def test_too_few_flags_fail_too_unless_the_prior_explains_them(capped):
    _, scores = draw(1, 20_000, prior=0.02)
    assert capped.check(None, scores).overall.worse == ["flag_rate"]
    assert capped.check(None, scores, prior="2%").passed


def test_a_given_prior_stands_in_for_the_rows_own(costed):
    labels, scores = draw(1, 6_000, prior=0.5)
    check = costed.check(labels, scores, prior=0.1)
    assert check.passed and not costed.check(labels, scores).passed
    assert check.overall.flag_rate == pytest.approx(
        0.1 * check.overall.tpr + 0.9 * check.overall.fpr
    )


def test_only_a_cost_that_was_given_can_fail():
    new = draw(1, 20_000, prior=0.3)
    assert saved(rocviz.select(*draw(0, 5_000))).check(*new).passed
    assert saved(rocviz.select(*draw(0, 5_000), cost_fn=1)).check(*new).overall.worse == [
        "expected_cost"
    ]


def test_the_tolerance_lets_a_clear_but_small_change_pass():
    decision = rocviz.select(*draw(0, 100_000, prior=0.5))
    new = draw(1, 100_000, prior=0.5, gap=1.85)
    assert decision.check(*new).passed
    assert decision.check(*new, tolerance=0).overall.worse == ["tpr"]


@pytest.mark.parametrize(("caught", "status"), [(95, "held"), (80, "unclear"), (65, "broken")])
def test_a_limit_is_judged_by_its_interval(caught, status):
    decision = rocviz.select(*draw(0, 5_000), min_sensitivity=0.8, min_specificity=0.5)
    scores = {"m": [9] * caught + [-9] * (200 - caught)}
    check = decision.check([1] * 100 + [0] * 100, scores, tolerance=10)
    assert [limit.status for limit in check.limits] == [status, "held"]
    assert check.passed == (status != "broken")
    assert [limit.status for limit in decision.check(None, scores).limits] == ["unclear"] * 2


def test_a_period_fails_the_check_and_any_other_group_does_not(costed):
    labels, scores = draw(1, 24_000)
    months = np.datetime64("2026-01") + np.arange(24_000) // 1_000
    scores["m"][(months == np.datetime64("2026-03")) & labels] -= 1.5
    by_month = costed.check(labels, scores, by=months)
    assert by_month.overall.holds and by_month.failed_periods == ["2026-03"] and not by_month.passed
    assert by_month.sentence.startswith("The rule failed in 2026-03: sensitivity")
    assert by_month.cause.scores_moved == {"positives": -1}
    by_site = costed.check(
        labels, scores, by=np.where(months == np.datetime64("2026-03"), "b", "a")
    )
    assert by_site.passed and by_site.groups["b"].worse == ["tpr"]
    assert by_site.gaps == [("tpr", "b", "a")]


def test_unchanged_rows_seldom_fail_even_at_a_limit_in_many_periods():
    failures = 0
    days = np.datetime64("2020-01") + np.arange(3_000) % 30
    for seed in range(40):
        decision = rocviz.select(*draw(seed, 300, prior=0.3), cost_fn=2, max_fpr=0.2)
        failures += not decision.check(*draw(seed + 100, 3_000, prior=0.3), by=days).passed
    assert failures <= 2


def test_late_labels_one_class_and_gaps(costed):
    labels, scores = draw(1, 2_000)
    scores["m"][0] = np.nan
    late = np.where(np.arange(2_000) < 1_000, labels, np.nan)
    check = costed.check(late, scores, by=np.repeat(["2026-01", "2026-02"], 1_000))
    assert (check.overall.rows, sum(check.overall.counts)) == (1_999, 999)
    assert check.groups["2026-02"].tpr is None and check.passed and not check.labels_biased
    alone = costed.check(["no"] * 5, {"m": [-9, -9, -9, -9, 9]})
    assert (alone.overall.tpr, alone.overall.fpr) == (None, 0.2) and "one class" in str(alone)
    only_flagged = np.where(scores["m"] > 0.5, labels, np.nan)
    assert "label a random sample" in str(costed.check(only_flagged, scores))


def test_weights_count_and_copies_in_a_cluster_add_no_certainty(costed):
    labels, scores = draw(1, 1_000)
    weights = np.random.default_rng(0).uniform(1, 9, 1_000)
    weighted = costed.check(labels, scores, weights=weights).overall
    assert weighted.tpr == pytest.approx(
        np.average(costed.predict(scores), weights=weights * labels)
    )
    copies = labels.repeat(20), {"m": scores["m"].repeat(20)}
    clustered = costed.check(*copies, clusters=np.arange(1_000).repeat(20).astype(str)).overall
    plain = costed.check(labels, scores).overall
    for name in ("tpr", "fpr", "flag_rate"):
        assert clustered.intervals[name] == pytest.approx(plain.intervals[name], rel=0.02)


def test_right_answers_are_costed_too():
    decision = saved(rocviz.select(*draw(0, 5_000), cost_fn=5, cost_tp=-20, cost_tn=-1))
    labels, scores = draw(1, 5_000)
    flags, check = decision.predict(scores), decision.check(labels, scores)
    costs = np.where(labels, np.where(flags, -20, 5), np.where(flags, 1, -1))
    assert check.passed and check.overall.expected_cost == pytest.approx(costs.mean())


def test_a_cost_for_each_case_is_added_up_row_by_row():
    amounts = np.random.default_rng(5).lognormal(3, 1, (2, 8_000))
    decision = saved(by_amount(*draw(0, 8_000), amounts[0]))
    labels, scores = draw(1, 8_000)
    flags = decision.predict(scores, cost_fn=amounts[1])
    check = decision.check(labels, scores, cost_fn=amounts[1], by=amounts[1])
    assert decision.pick.kind == "expected-saving" and check.passed and "Money caught" in str(check)
    assert check.overall.expected_cost == pytest.approx(
        np.where(flags, 4, amounts[1] * labels).mean()
    )
    gains = np.maximum(amounts[1] - 4, 0) * labels
    assert check.overall.value("money_caught") == pytest.approx(gains[flags].sum() / gains.sum())
    dearer = decision.check(labels, scores, cost_fn=5 * amounts[1])
    assert "expected_cost" in dearer.overall.worse and "own costs" in dearer.reasons[-1]
    moved = decision.check(*draw(2, 8_000, prior=0.3), cost_fn=amounts[1])
    assert moved.cause.kind == "prior" and "decide again" in moved.reasons[-1]
    with pytest.raises(rocviz.InputError, match="cost_fn="):
        decision.check(labels, scores)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"labels": [1, 0]}, "3 rows of scores but 2 labels"),
        ({"by": ["a"]}, "but 1 groups"),
        ({"tolerance": -1}, "tolerance"),
        ({"prior": 2}, "prior is 2"),
        ({"weights": [1, -1, 1]}, "weight"),
        ({"scores": {"m": [None] * 3}}, "None of the 3"),
        ({"scores": {"other": [1, 2, 3]}}, "no scores for 'm'"),
        ({"labels": ["a", "b", "a"]}, "positive="),
        ({"labels": pd.Series([1, 0, 1], index=[2, 1, 0])}, "indexes"),
    ],
)
def test_bad_input_names_its_cause(costed, arguments, message):
    usual = {"labels": [1, 0, 1], "scores": pd.DataFrame({"m": [1.0, 2, 3]})}
    with pytest.raises(rocviz.InputError, match=message):
        costed.check(**usual | arguments)


def test_names_stay_text_in_the_report_and_the_terminal(costed):
    hostile = "</script><img src=x>\x1b[2J"
    check = costed.check(*draw(1, 100), by=pd.Series([hostile, "b"] * 50, name=hostile))
    assert "<img src=x" not in check.to_html() and "\x1b" not in str(check)
