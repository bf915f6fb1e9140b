import json

import numpy as np
import pytest

import rocviz
from benchmarks.known_truth import World
from rocviz.cli.main import main
from rocviz.core.conditions import Conditions
from rocviz.core.errors import InputError
from rocviz.core.methods.selectors import SELECTORS
from rocviz.core.roc.spaces import ClassifierSpace
from rocviz.decision.making import decide, with_error_bars
from rocviz.record.request import Request
from rocviz.report.tables import intervals


def select(world, **options):
    sample = world.space(np.random.default_rng(0)).sample
    return rocviz.select(sample.labels, sample.scores, **options)


def record(decision):
    return json.loads(decision.to_json())


def test_the_command_on_real_scores(shared, capsys):
    file = shared / "reference" / "scores" / "aSAH.csv"
    flags = "--label outcome --positive Poor --scores s100b --scores ndka --scores wfns"
    options = "--prior 0.1 --cost-fn 3 --compare --bootstrap 30"
    arguments = ["select", str(file), *flags.split(), *options.split()]
    main([*arguments, "--json"])
    found = json.loads(capsys.readouterr().out)

    assert found["evidence"]["counts"] == {"tp": 12, "fp": 0, "fn": 29, "tn": 72}
    # The usual figures: no false alarm in 72 allows 5.0%, and 12 of 41 allows 16.1%.
    lowest_ppv = 0.1 * 0.1613 / (0.1 * 0.1613 + 0.9 * 0.04994)
    assert found["evidence"]["intervals"]["ppv"] == pytest.approx([lowest_ppv, 1], rel=1e-3)
    test = found["comparisons"][1]
    assert test["models"] == ["s100b", "wfns"]
    assert (test["p_value"], test["p_holm"]) == pytest.approx((0.02717578, 2 * 0.02717578))
    assert list(found["bootstrap"]["selectors"]) == list(SELECTORS)
    for each in found["bootstrap"]["selectors"].values():
        assert sum(winner["share"] for winner in each["winners"]) == pytest.approx(1)

    main(arguments)
    text = capsys.readouterr().out
    assert "and at least " in text.split("\n")[0]
    assert found["bootstrap"]["verdict"] in text


def test_plenty_of_rows_and_a_wide_margin_need_no_warning():
    assert select(World(2000, 2000), prior=0.5, min_sensitivity=0.5, max_fpr=0.5).warnings == []


def test_an_interval_near_100_percent_keeps_its_ends_apart():
    spans = intervals(select(World(400, 40_000), prior=0.001, cost_fn=50).forecast)
    assert len(spans) == 6 and all(len(set(each.split(" to "))) == 2 for each in spans.values())


def test_a_handful_of_positives_is_said():
    assert "very few cases" in select(World(4, 300), prior=0.5).warnings[0]


def test_a_selector_that_is_clearly_best_is_named():
    rng = np.random.default_rng(0)
    labels = np.arange(3000) < 1000
    scores = {model: rng.normal(size=3000) + 1.5 * labels for model in "abc"}
    found = record(rocviz.select(labels, scores, prior=0.3, bootstrap=20))["bootstrap"]
    assert found["clearly_best"] == "blend"
    assert "blend selector does best" in found["verdict"]


def test_few_rows_cannot_tell_the_selectors_apart():
    found = record(select(World(20, 20), prior=0.5, bootstrap=40))["bootstrap"]
    assert found["clearly_best"] is None
    assert "cannot tell the selectors apart" in found["verdict"]


def test_a_named_hull_selector_is_replayed_alone_and_is_optimistic_in_sample():
    found = record(select(World(41, 72), prior=0.3, selector="rocch", bootstrap=200))["bootstrap"]
    [replays] = found["selectors"].values()
    assert replays["in_sample_cost"] < replays["out_of_bag_cost"] < replays["interval"][1]


def test_resamples_where_no_rule_meets_the_limits_are_counted():
    labels, scores = np.arange(20) < 5, np.array([9, 8, 7, 6, 0.0, 7.5, *np.linspace(1, 5, 14)])
    decision = rocviz.select(labels, scores, min_sensitivity=0.8, max_fpr=0.07, bootstrap=20)
    shares = {
        w["kind"]: w["share"]
        for w in record(decision)["bootstrap"]["selectors"]["limits"]["winners"]
    }
    assert 0 < shares[None] < 1
    assert "no rule meets the limits" in str(decision)


def test_one_positive_has_no_out_of_bag_cost():
    decision = select(World(1, 20), prior=0.5, bootstrap=5)
    assert record(decision)["bootstrap"]["selectors"]["rocch"]["out_of_bag_cost"] is None
    assert "no out-of-bag cost" in str(decision)


@pytest.mark.parametrize("asked", [{"compare": True}, {"bootstrap": 10}])
def test_counted_classifiers_have_intervals_and_nothing_more(asked):
    space = ClassifierSpace(["a"], np.array([0.1]), np.array([0.8]), (100, 50))
    decision = decide(space, Request(Conditions(0.5)))
    assert record(decision)["evidence"]["counts"] == {"tp": 40, "fp": 10, "fn": 10, "tn": 90}
    with pytest.raises(InputError, match="needs each row's scores"):
        with_error_bars(decision, **asked)
