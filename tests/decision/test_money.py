"""Costs for each case, against adding up every row's cost by hand."""

import sqlite3

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import rocviz
from rocviz.cli.main import main
from rocviz.paths import ASSETS
from tests.brute_force import labelled_scores

COSTS = ("cost_fn", "cost_fp", "cost_tp", "cost_tn")


def cost_by_hand(flags, labels, costs, prior, weights=None):
    weights = np.ones(len(labels)) if weights is None else weights
    total = 0
    for row, (flag, label) in enumerate(zip(flags, labels, strict=True)):
        name = "cost_" + {(1, 1): "tp", (0, 1): "fn", (1, 0): "fp", (0, 0): "tn"}[flag, label]
        share = (prior if label else 1 - prior) * weights[row] / weights[labels == label].sum()
        total += share * np.broadcast_to(costs.get(name, 0), len(labels))[row]
    return total


def fraud(rows=3000, seed=1):
    rng = np.random.default_rng(seed)
    labels = rng.random(rows) < 0.1
    scores = {m: 1 / (1 + np.exp(3 - 1.5 * labels - rng.normal(size=rows))) for m in "ab"}
    return labels, scores, pd.Series(rng.lognormal(3, 1.5, rows).round(2), name="amount")


@settings(max_examples=40, phases=[Phase.generate])
@given(labelled_scores(weighted=True), st.integers(0, 99), st.sampled_from([0.05, 0.5]))
def test_every_rule_costs_what_its_rows_add_up_to(drawn, seed, prior):
    labels, scores, weights = drawn
    scores = {model: column.clip(-2, 5) for model, column in scores.items()}
    rng = np.random.default_rng(seed)
    costs = {name: rng.uniform(1, 3, len(labels)) for name in COSTS}
    costs["cost_fn"][:1] += 500
    costs["cost_fp"][1:2] += 500  # so that the means are right, while rows' gains may be below 0
    decision = rocviz.select(labels, scores, weights=weights, prior=prior, **costs)

    def by_hand(flags):
        return cost_by_hand(flags, labels, costs, prior, weights)

    assert decision.pick.expected_cost == pytest.approx(by_hand(decision.predict(scores, **costs)))
    for pick in (*decision.baselines.values(), *decision.picks.values()):
        assert pick.expected_cost == pytest.approx(by_hand(pick.rule.flags(scores, len(labels))))
    every = [column >= cut for column in scores.values() for cut in column] + [labels & False]
    assert decision.baselines["threshold"].expected_cost == pytest.approx(min(map(by_hand, every)))


def test_constant_columns_give_what_the_numbers_do():
    labels, scores, _ = fraud(400)
    numbers = {"cost_fn": 30, "cost_fp": 4, "cost_tp": 4}
    columns = {name: np.full(400, value) for name, value in numbers.items()}
    plain = rocviz.select(labels, scores, **numbers)
    assert rocviz.select(labels, scores, **columns).to_dict() == plain.to_dict()
    assert plain.pick.rule == rocviz.select(labels, scores, cost_fn=26, cost_fp=4).pick.rule
    flags = plain.predict(scores, **columns)
    assert plain.pick.expected_cost == pytest.approx(
        cost_by_hand(flags, labels, numbers, labels.mean())
    )


@pytest.mark.parametrize("prior", [0.1, 0.01])
def test_the_rule_is_nearly_that_of_the_true_probabilities(prior):
    labels, scores, amounts = fraud(20_000)
    decision = rocviz.select(
        labels, scores["a"], prior=prior, cost_fn=amounts, cost_fp=4, cost_tp=4
    )
    evidence = 1.5 * (np.log(scores["a"] / (1 - scores["a"])) + 3) - 1.5**2 / 2
    chances = 1 / (1 + np.exp(-evidence) * (1 - prior) / prior)
    assert (
        decision.predict(scores["a"], cost_fn=amounts) == (chances * amounts > 4)
    ).mean() > 0.985
    assert "times amount passes 4: from a score of" in decision.sentence
    assert decision.forecast.money.caught > decision.forecast.tpr
    assert decision.forecast.saving("threshold") > 0


def test_amounts_that_hardly_differ_keep_the_single_threshold():
    labels = np.arange(200) < 50
    decision = rocviz.select(labels, -np.arange(200.0), cost_fn=10 + np.arange(200) % 2 / 100)
    assert decision.pick.kind == "threshold" and decision.to_dict()["format"] == 1


@pytest.mark.parametrize(
    "options",
    [{}, {"selector": "blend", "max_flag_rate": 0.05, "gain_scale": 2, "cost_tn": -1}],
)
def test_the_record_the_python_and_the_sql_flag_the_same_rows(options, tmp_path):
    labels, scores, amounts = fraud()
    amounts[::50] *= -1
    amounts[1::50] = 0
    decision = rocviz.select(labels, scores, cost_fn=amounts, cost_fp=4, cost_tp=4, **options)
    table = pd.DataFrame(scores).assign(amount=amounts)
    flags = decision.predict(scores, cost_fn=amounts, cost_fp=4)
    assert decision.pick.kind == "expected-saving" and flags[labels].mean() == decision.pick.tpr

    decision.save(tmp_path / "rule.json")
    loaded = rocviz.load(tmp_path / "rule.json")
    assert loaded.to_dict()["format"] == 2 and str(loaded) == str(decision)
    exec(loaded.to_python(), module := {})
    table.to_sql("t", database := sqlite3.connect(":memory:"))
    by_sql = [flag for (flag,) in database.execute(f"SELECT {loaded.to_sql()} FROM t")]
    database.close()
    assert (
        flags.tolist() == loaded.predict(table).tolist() == module["flag"](table).tolist() == by_sql
    )


def test_a_cap_on_flags_ranks_by_expected_saving_and_holds_on_new_cases():
    new_labels, new_scores, new_amounts = fraud(100_000, seed=999)
    broken, gains = [], []
    for seed in range(20):
        labels, scores, amounts = fraud(1500, seed)
        decision = rocviz.select(
            labels, scores, prior=0.1, cost_fn=amounts, cost_fp=1, max_flag_rate=0.05
        )
        flags = decision.predict(new_scores, cost_fn=new_amounts)
        single = decision.baselines["threshold"].rule.flags(new_scores, len(flags))
        broken.append(0.1 * flags[new_labels].mean() + 0.9 * flags[~new_labels].mean() > 0.05)
        gains.append(new_amounts[flags & new_labels].sum() / new_amounts[single & new_labels].sum())
    assert sum(broken) <= 2 and np.mean(gains) > 1.3


def test_test_rows_bring_their_own_costs_and_the_bootstrap_replays_the_rule():
    labels, scores, amounts = fraud(600)
    *test, test_amounts = fraud(600, seed=2)
    decision = rocviz.select(
        labels,
        scores,
        prior=0.1,
        cost_fn=amounts,
        cost_fp=4,
        test=tuple(test),
        test_costs={"cost_fn": test_amounts},
        bootstrap=5,
        selector="blend",
        clusters=np.arange(600) // 2,
    )
    flags = decision.predict(test[1], cost_fn=test_amounts)
    expected = cost_by_hand(flags, test[0], {"cost_fn": test_amounts, "cost_fp": 4}, 0.1)
    assert decision.forecast.expected_cost == pytest.approx(expected)
    assert decision.statistics.bootstrap.deployed == decision.pick.selector
    assert "again a blend" in str(decision)
    with pytest.raises(rocviz.InputError, match="test_costs"):
        rocviz.select(labels, scores, cost_fn=amounts, test=tuple(test))


@pytest.mark.parametrize("blank", [0, np.nan])
def test_a_cost_that_gives_the_label_away_is_refused(blank):
    labels, scores, amounts = fraud(300)
    with pytest.raises(
        rocviz.InputError, match=f"gives the label away.*{amounts[labels].mean():.6g}"
    ):
        rocviz.select(labels, scores, cost_fn=amounts.where(labels, blank))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"prior_range": (0.05, 0.2)}, "no one threshold"),
        ({"selector": "f1-max"}, "ignores the prior or the costs"),
        ({"aim": "sensitivity", "max_fpr": 0.1}, "ignores the costs"),
    ],
)
def test_what_cannot_apply_says_why(options, cause):
    labels, scores, amounts = fraud(300)
    with pytest.raises(rocviz.InputError, match=cause):
        rocviz.select(labels, scores, cost_fn=amounts, **options)


def test_new_cases_need_their_amounts_and_the_same_numbers():
    labels, scores, amounts = fraud()
    decision = rocviz.select(labels, scores, cost_fn=amounts, cost_fp=4)
    with pytest.raises(rocviz.InputError, match="as cost_fn="):
        decision.predict(scores)
    with pytest.raises(rocviz.InputError, match="cost_fp = 4"):
        decision.predict(scores, cost_fn=amounts, cost_fp=5)
    with pytest.raises(rocviz.InputError, match="position 3"):
        decision.predict(scores, cost_fn=amounts.where(amounts.index != 3))


def test_the_example_file_goes_through_select_apply_and_check(tmp_path, capfd):
    file, record = str(ASSETS / "examples" / "amounts.csv"), str(tmp_path / "rule.json")
    costs = ["--cost-fn", "amount", "--cost-fp", "4", "--cost-tp", "4"]
    assert main(["select", file, *costs, "--export", record]) == 0
    assert "times amount passes 4" in capfd.readouterr().out
    assert main(["apply", record, file]) == 0
    flags = [line.rsplit(",", 1)[1] for line in capfd.readouterr().out.splitlines()[1:]]
    counted = rocviz.load(record).statistics.evidence.confusion
    assert flags.count("1") == counted.tp + counted.fp
    assert main(["check", record, file]) == 0


def test_a_cost_may_name_a_column_beside_the_scores():
    labels, scores, amounts = fraud(600)
    table = pd.DataFrame(scores).assign(amount=amounts)
    by_name = rocviz.select(labels, table, cost_fn="amount", cost_fp=4, test=(labels, table))
    assert by_name.data.models == ("a", "b")
    assert by_name.pick.rule == rocviz.select(labels, scores, cost_fn=amounts, cost_fp=4).pick.rule
    with pytest.raises(rocviz.InputError, match="indexes"):
        by_name.predict(table, cost_fn=amounts[::-1])


def test_the_library_reads_amounts_as_a_file_does_and_names_a_gap():
    rng = np.random.default_rng(0)
    labels = np.arange(400) < 120
    scores, amounts = rng.normal(size=400) + 1.5 * labels, rng.lognormal(2, 1.5, 400).round(2)
    amounts[:2] = 1234.5, -12.5
    written = [f"${a:,.2f}" if a >= 0 else f"(${-a:,.2f})" for a in amounts]
    plain, signed = (
        rocviz.select(labels, scores, cost_fn=costs, cost_fp=8) for costs in (amounts, written)
    )
    assert plain.pick.kind == "expected-saving" and signed.to_dict() == plain.to_dict()
    flags = plain.predict(scores, cost_fn=amounts)
    assert np.array_equal(plain.predict(scores, cost_fn=written), flags)

    written[7] = None
    with_gap = rocviz.select(labels, scores, cost_fn=written, cost_fp=8)
    assert "The first gap in 'cost_fn' is at position 7." in with_gap.to_text()
    written[7] = "ask"
    with pytest.raises(rocviz.InputError, match=r"Row 8.*'ask'"):
        rocviz.select(labels, scores, cost_fn=written, cost_fp=8)
