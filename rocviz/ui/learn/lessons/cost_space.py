"""Lesson 5: the same rules as points in ROC space, lines in cost space, and precision-recall."""

from rocviz.core.conditions import Conditions
from rocviz.core.roc.optimal import reach_of
from rocviz.core.rules.base import Rule
from rocviz.core.rules.constant import FLAG_EVERYBODY, FLAG_NOBODY
from rocviz.live.rules import Json, RuleWriter
from rocviz.ui.learn.lessons import example
from rocviz.ui.learn.lessons.controls import Choice, Slider, prior_slider, stops
from rocviz.ui.learn.lessons.lesson import Lesson

RULES = [
    FLAG_NOBODY,
    *(rule for model in example.space().models for rule in example.own_rules(model)),
    FLAG_EVERYBODY,
]


def _reach(rule: Rule) -> Json:
    """The priors at which a rule is the cheapest, when both mistakes cost the same."""
    reach = reach_of(example.space().hull, *example.space().rates(rule), Conditions(0.5))
    if reach is None:
        return {"wins": "never"}
    low, high = reach.prior
    return {"wins": "below" if high <= 0.5 else "above" if low >= 0.5 else "around"} | {
        "low": low,
        "high": high,
    }


def _facts(_seed: int) -> Json:
    writer = RuleWriter(example.space())
    return example.facts() | {"rules": [writer.rule(rule) | _reach(rule) for rule in RULES]}


LESSON = Lesson(
    "cost-space",
    [
        Choice("view", "Beside ROC space", "cost", {"cost": "Cost", "pr": "Precision–recall"}),
        prior_slider(0.5),
        Slider("rule", "Rule", 3.0, stops(1, len(RULES), 1), term="rule"),
    ],
    _facts,
)
