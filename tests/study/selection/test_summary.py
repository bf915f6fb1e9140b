import numpy as np
import pandas as pd
import pytest
from scipy import stats

from rocviz.study.selection.summary import regret_by_mismatch, summarise


def results_of(regrets, repeats=2):
    """`regrets` maps a selector to its mean on each data set. Repeats lie either side of it."""
    return pd.DataFrame(
        {"dataset": f"d{n}", "repeat": repeat, "selector": selector, "regret": mean + wobble}
        for selector, means in regrets.items()
        for n, mean in enumerate(means)
        for repeat, wobble in enumerate(np.linspace(-0.5, 0.5, repeats))
    )


def test_means_ranks_and_tests_worked_by_hand():
    base = np.arange(1.0, 9)
    summary = summarise(results_of({"c": 3 * base, "a": base, "b": 2 * base, "oracle": 0 * base}))
    assert list(summary.selectors["selector"]) == ["a", "b", "c"]
    assert list(summary.selectors["rank"]) == [1, 2, 3]
    low, high = stats.ttest_1samp(base, 0).confidence_interval()
    assert tuple(summary.selectors.loc[0, ["regret_low", "regret", "regret_high"]]) == (
        pytest.approx((low, 4.5, high))
    )
    # Eight wins in eight have a chance of 2 in 2^8; Friedman's statistic is 16, on 2 degrees.
    assert list(summary.pairs["p_value"]) == pytest.approx([2 / 256] * 3)
    assert list(summary.pairs["holm_p"]) == pytest.approx([6 / 256] * 3)
    assert summary.friedman_p == pytest.approx(np.exp(-8))
    assert summary.beaten() == ["b", "c"]


def test_selectors_that_always_agree_are_not_told_apart():
    summary = summarise(results_of({"a": [0.3, 0.6], "b": [0.1 + 0.2, 0.6], "c": [0.3, 0.6]}))
    assert list(summary.selectors["rank"]) == [2, 2, 2]
    assert summary.friedman_p == 1 and not summary.beaten()


def test_one_data_set_gets_intervals_over_its_repeats_and_no_tests():
    summary = summarise(results_of({"a": [1], "b": [2], "c": [3]}, repeats=9))
    assert (summary.block, summary.blocks, summary.friedman_p) == ("repeat", 9, None)
    assert summary.pairs.empty and summary.selectors.loc[0, "regret_low"] < 1


def test_mismatch_includes_the_true_slope():
    misled = results_of({"a": [5, 7]}).assign(mismatch=0.5)
    table = regret_by_mismatch(results_of({"a": [1, 3], "oracle": [0, 0]}), misled)
    assert table[["selector", "mismatch", "regret"]].to_numpy().tolist() == [
        ["a", 0.5, 6],
        ["a", 1, 2],
    ]


@pytest.mark.parametrize(("datasets", "too_few"), [(6, True), (7, False)])
def test_too_few_data_sets_is_when_a_clean_sweep_shows_nothing(datasets, too_few):
    rows = [
        {"dataset": f"set {number}", "selector": selector, "regret": place * (number + 1.0)}
        for number in range(datasets)
        for place, selector in enumerate(("rocch", "f1-max", "accuracy-max"))
    ]
    summary = summarise(pd.DataFrame(rows))
    assert summary.too_few_blocks == too_few == (not summary.beaten())
