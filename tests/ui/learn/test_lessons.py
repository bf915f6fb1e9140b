"""What Python sends each lesson, against answers found by counting."""

import json
from bisect import bisect_right
from itertools import combinations_with_replacement

import numpy as np
import pytest

from rocviz import InputError
from rocviz.paths import ASSETS
from rocviz.ui.learn.content import lesson_content
from rocviz.ui.learn.lessons import LESSONS, example, oracle, scores, uncertain
from rocviz.ui.learn.lessons.controls import Choice, Seed, Slider
from tests import confusion

MADE_UP = example.made_up()


def content(number, seed=0):
    return json.loads(lesson_content(number, MADE_UP, seed))


def cost(prior, point, fn=1, fp=1):
    return confusion.metric("expected", prior, fn, fp, point["fpr"], point["tpr"])


def counted_rules(sample, model):
    labels, values = sample.labels, sample.scores[model]
    return [
        {"fpr": np.mean(values[~labels] >= cut), "tpr": np.mean(values[labels] >= cut)}
        for cut in [np.inf, *np.unique(values)]
    ]


@pytest.mark.parametrize("number", LESSONS)
def test_a_lesson_is_whole_small_and_shared_between_visitors(number):
    lesson, sent = LESSONS[number], lesson_content(number, MADE_UP)
    assert lesson_content(number, MADE_UP) is sent
    assert len(sent) < 50_000
    assert (ASSETS / "live" / "lessons" / f"{lesson.name}.js").exists()
    assert "Question" in lesson.text["phrases"]
    assert lesson.text["terms"]
    for control in lesson.controls(MADE_UP):
        assert control.parse(str(control.default)) == control.default


@pytest.mark.parametrize(
    ("control", "text"),
    [
        *((Slider("x", "X", 1, [1, 2, 5]), text) for text in ("0", "6", "nan", "inf", "", "<b>")),
        *((Seed("Again"), text) for text in ("-1", "1.5", "9" * 30)),
        (Choice("x", "X", "a", {"a": "A"}), "b"),
    ],
)
def test_controls_refuse_what_they_cannot_show(control, text):
    with pytest.raises(ValueError):
        control.parse(text)


@pytest.mark.parametrize("seed", range(5))
def test_each_threshold_has_its_counts_and_its_next_move(seed):
    sample, frames = scores.cases(seed), content(1, seed)["frames"]
    labels, values = sample.labels, sample.scores["model"]
    assert len(labels) == 20
    for threshold in LESSONS[1].controls(MADE_UP)[0].stops:
        frame = frames["picks"][bisect_right(frames["breaks"], threshold)]
        flagged = values >= threshold
        assert (frame["tp"], frame["fp"]) == (sum(flagged & labels), sum(flagged & ~labels))
        spared = labels[~flagged]
        assert frame["move"] == (("up" if spared[-1] else "right") if len(spared) else "nowhere")


def test_the_hull_lesson_shows_what_it_claims():
    lesson, sample = content(2), MADE_UP.space.sample
    environments = lesson["environments"]
    assert [each["slope"] for each in environments] == [1, 3, 0.5]
    for each in environments:
        least = {
            model: min(
                cost(each["prior"], rule, each["fn"], each["fp"])
                for rule in counted_rules(sample, model)
            )
            for model in sample.scores
        }
        assert each["costs"] == pytest.approx(list(least.values()))
    assert [each["winners"] for each in environments] == [["B"], ["A"], ["C"]]
    assert (lesson["bestAuc"], lesson["neverBest"]) == (["B"], "D")


def test_a_rule_is_cheapest_just_where_the_cost_lesson_says():
    rules = content(5)["rules"]
    priors = np.linspace(0.0005, 0.9995, 1000)
    costs = np.array([cost(priors, rule) for rule in rules])
    for place, rule in enumerate(rules):
        won = priors[costs.argmin(axis=0) == place]
        if rule["lies"] == "corner":
            assert (won[0], won[-1]) == pytest.approx((rule["low"], rule["high"]), abs=0.001)
        else:
            assert not len(won)


@pytest.mark.parametrize(
    ("table", "reason"),
    [
        ("label,score\n1,0.9\n0,0.2\n1,0.4\n0,0.1", "not a table of classifiers"),
        ("name,fpr,tpr\nA,0.5,0.5\nB,0.7,0.2", "beats chance"),
        ("name,fpr,tpr\n" + "\n".join(f"m{i},0.{i},0.95" for i in range(9)), "room for 8"),
    ],
)
def test_a_table_that_makes_no_lesson_is_refused(table, reason):
    with pytest.raises(InputError, match=reason):
        example.typed(table)


def test_each_range_has_its_stretch_and_its_safest_corner():
    lesson = content(6)
    for (i, low), (j, high) in combinations_with_replacement(enumerate(uncertain.PRIORS), 2):
        costs = np.array([cost(np.linspace(low, high, 200), each) for each in lesson["corners"]])
        regrets = costs - costs.min(axis=0)
        winners = np.flatnonzero(regrets.min(axis=1) < 1e-12)
        sent = lesson["ranges"][j][i]
        assert (sent["first"], sent["last"]) == (winners[0], winners[-1])
        worst = regrets.max(axis=1)
        assert [sent["regret"], worst[sent["safest"][0]]] == pytest.approx(
            [worst.min()] * 2, abs=1e-6
        )


def test_the_coin_lands_on_the_hull_at_each_budget():
    lesson = content(6)
    corners = np.array([(corner["fpr"], corner["tpr"]) for corner in lesson["corners"]])
    for budget, hybrid in zip(uncertain.BUDGETS, lesson["hybrids"], strict=True):
        share = hybrid["share"]
        mixed = (1 - share) * corners[hybrid["strict"]] + share * corners[hybrid["lenient"]]
        assert mixed == pytest.approx([budget, hybrid["tpr"]], abs=1e-5)
        assert hybrid["tpr"] == pytest.approx(np.interp(budget, *corners.T), abs=1e-5)


def test_picks_are_best_on_validation_and_the_oracle_never_loses():
    def cost_of(rates):
        return cost(0.5, dict(zip(("fpr", "tpr"), rates, strict=True)))

    series = content(7)["series"]
    for number, draw in enumerate(series["50"]["draws"]):
        sample = oracle.validation(0, 50, number).sample
        least = min(cost(0.5, r) for model in sample.scores for r in counted_rules(sample, model))
        assert cost_of(draw["promised"]) == pytest.approx(least)
    for each in series.values():
        assert all(cost_of(d["oracle"]) <= cost_of(d["pick"]) + 1e-9 for d in each["draws"])
    small, large = (series[size]["means"] for size in ("20", "3000"))
    assert small["promised"] < large["promised"] < large["pick"] < small["pick"]
    assert small["pick"] - small["oracle"] > 3 * (large["pick"] - large["oracle"])
