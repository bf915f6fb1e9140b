"""Lesson 5: the same rules as points in ROC space, lines in cost space, and precision-recall."""

import numpy as np

from rocviz.core.conditions import Conditions
from rocviz.core.phrases import rule_label
from rocviz.core.roc.optimal import reach_of
from rocviz.core.rules.base import Rule
from rocviz.core.rules.constant import FLAG_EVERYBODY, FLAG_NOBODY
from rocviz.live.rules import Json, RuleWriter
from rocviz.ui.learn.lessons.controls import Choice, Control, Slider, prior_slider, stops
from rocviz.ui.learn.lessons.example import Example
from rocviz.ui.learn.lessons.lesson import Lesson

_DECIMALS = 12
"""Rounding must move no prior across 50%, and no point off the hull."""


def _rules(example: Example) -> list[Rule]:
    own = (rule for model in example.space.models for rule in example.own_rules(model))
    return [FLAG_NOBODY, *own, FLAG_EVERYBODY]


def _side(low: float, high: float) -> str:
    if low < 0.5 < high or low == high == 0.5:
        return "around"
    return "below" if high <= 0.5 else "above"


def _standing(example: Example, rule: Rule) -> Json:
    """Where a rule lies against the hull, and the priors at which it is the cheapest."""
    hull, (fpr, tpr) = example.space.hull, example.space.rates(rule)
    if reach := reach_of(hull, fpr, tpr, Conditions(0.5)):
        low, high = (round(end, _DECIMALS) for end in reach.prior)
        if low < high:
            return {"lies": "corner", "wins": [_side(low, high)], "low": low, "high": high}
    # A point on an edge ties with the edge's two corners, at the prior that has the edge's slope.
    x, y = hull.corners
    across, up = np.diff(x), np.diff(y)
    gaps = (across * (y[:-1] - tpr) - up * (x[:-1] - fpr)).round(_DECIMALS)
    if gaps.all():
        return {"lies": "under", "wins": ["never"]}
    edge = int(abs(gaps).argmin())
    prior = round(float(across[edge] / (across[edge] + up[edge])), _DECIMALS)
    if 0 < prior < 1:
        return {"lies": "edge", "wins": ["never", _side(prior, prior)], "low": prior}
    rival = rule_label(hull.rule(int(hull.leaders[edge + (prior == 0)])))
    return {"lies": "top" if prior else "side", "wins": ["never"], "rival": rival}


def _facts(example: Example, _seed: int) -> Json:
    writer = RuleWriter(example.space)
    rules = [writer.rule(rule) | _standing(example, rule) for rule in _rules(example)]
    return example.facts | {"rules": rules}


def _controls(example: Example) -> list[Control]:
    return [
        Choice("view", "Beside ROC space", "cost", {"cost": "Cost", "pr": "Precision–recall"}),
        prior_slider(0.5),
        Slider("rule", "Rule", 3.0, stops(1, len(_rules(example)), 1), term="rule"),
    ]


LESSON = Lesson("cost-space", _controls, _facts)
