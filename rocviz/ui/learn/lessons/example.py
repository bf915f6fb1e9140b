"""The four made-up models of lessons 2 to 6. Few scores keep the hull's corners countable."""

from functools import cache

import numpy as np

from rocviz.core.methods.selectors import DEFAULT_SELECTOR, SELECTORS
from rocviz.core.methods.steps import Steps
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.core.rules.base import Rule
from rocviz.live.rules import Json, RuleWriter

ROCCH = SELECTORS[DEFAULT_SELECTOR]

_SCORES = (0.9, 0.7, 0.5, 0.3, 0.1)
_ROWS_AT_EACH_SCORE = {  # 100 positives, then 100 negatives
    "A": ((34, 28, 12, 13, 13), (2, 8, 26, 30, 34)),
    "B": ((30, 28, 24, 10, 8), (6, 8, 10, 28, 48)),
    "C": ((32, 38, 27, 3, 0), (14, 16, 14, 28, 28)),
    "D": ((18, 32, 24, 17, 9), (10, 18, 18, 28, 26)),
}


@cache
def space() -> ScoreSpace:
    scores = {
        model: np.concatenate([np.repeat(_SCORES, rows) for rows in classes])
        for model, classes in _ROWS_AT_EACH_SCORE.items()
    }
    return ScoreSpace(Sample(np.arange(200) < 100, scores))


def own_rules(model: str) -> list[Rule]:
    """A model's rules, strictest first, without the two named ones."""
    curve = space().curves[model]
    return [curve.rule_at(cut) for cut in curve.cuts()[:-1]]


def corner(rule: Rule) -> int:
    """A rule's place among the hull's corners. No two models share one here."""
    return space().hull.rules.index(rule)


def corner_steps(steps: Steps) -> Json:
    """What `stepAt` looks up, giving places in `corners`."""
    return {"breaks": steps.breaks.tolist(), "picks": [corner(rule) for rule in steps.rules]}


@cache
def facts() -> Json:
    """The models, the corners of their hull, and the cheapest corner at each slope."""
    writer = RuleWriter(space())
    return {
        "models": [
            {
                "name": model,
                "colour": writer.colours[model],
                "auc": f"{curve.auc:.2f}",
                "rules": [writer.rule(rule) for rule in own_rules(model)],
            }
            for model, curve in space().curves.items()
        ],
        "corners": [
            writer.rule(rule) | {"number": corner(rule) + 1} for rule in space().hull.rules
        ],
        "cheapest": corner_steps(ROCCH.steps(space())),
    }
