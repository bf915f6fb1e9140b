"""Lesson 2: the four steps of the ROCCH method, in the selection paper's three environments."""

import numpy as np

from rocviz.core.conditions import Conditions
from rocviz.core.phrases import listed, rule_label
from rocviz.core.roc.optimal import never_best
from rocviz.core.rules.constant import FLAG_EVERYBODY, FLAG_NOBODY
from rocviz.core.ties import cheapest, excess
from rocviz.live.rules import Json
from rocviz.ui.learn.lessons.controls import Choice, Slider, stops
from rocviz.ui.learn.lessons.example import ROCCH, Example
from rocviz.ui.learn.lessons.lesson import Lesson

ENVIRONMENTS = {"1": Conditions(0.5), "2": Conditions(0.25), "3": Conditions(0.5, cost_fn=2)}


def _least_cost(example: Example, model: str, conditions: Conditions) -> float:
    """A threshold can also flag nobody or everybody. A classifier has only its one point."""
    rules = example.own_rules(model) + ([] if example.table else [FLAG_NOBODY, FLAG_EVERYBODY])
    return float(conditions.expected_cost(*example.space.rates_of(rules)).min())


def _environment(example: Example, conditions: Conditions) -> Json:
    space = example.space
    rule = ROCCH.fit(space, conditions)
    least = conditions.expected_cost(*space.rates(rule))
    costs = {model: _least_cost(example, model, conditions) for model in space.models}
    return {
        "prior": conditions.prior,
        "fn": conditions.cost_fn,
        "fp": conditions.cost_fp,
        "slope": conditions.slope,
        "corner": example.corner(rule),
        "rule": rule_label(rule),
        "cost": least,
        "costs": list(costs.values()),
        "winners": [model for model, cost in costs.items() if not excess(cost, least)],
    }


def _facts(example: Example, _seed: int) -> Json:
    models = example.space.models
    best_auc = cheapest(-np.array([example.auc(model) for model in models]))
    return example.facts | {
        "environments": [
            {"name": name} | _environment(example, conditions)
            for name, conditions in ENVIRONMENTS.items()
        ],
        "bestAuc": [models[place] for place in best_auc],
        "neverBest": listed(never_best(example.space.hull, models)),
    }


LESSON = Lesson(
    "hull",
    lambda _example: [
        Slider("step", "Step of the method", 1.0, stops(1, 4, 0.02)),
        Choice("environment", "Environment", "2", {name: name for name in ENVIRONMENTS}),
    ],
    _facts,
)
