"""Lesson 6: a range of priors is a stretch of the hull, and a coin reaches between its corners."""

from functools import cache

import numpy as np

from rocviz.core.conditions import Conditions
from rocviz.core.limits import Limits
from rocviz.core.methods.hybrid import best_hybrid
from rocviz.core.methods.limited import WithinLimits
from rocviz.core.methods.minimax import Regrets
from rocviz.core.ranges import Ranges
from rocviz.core.roc.optimal import stretch
from rocviz.core.roc.spaces import ClassifierSpace
from rocviz.live.rules import Json
from rocviz.ui.learn.lessons import example
from rocviz.ui.learn.lessons.controls import Seed, Slider, stops
from rocviz.ui.learn.lessons.lesson import Lesson

PRIORS = stops(0.05, 0.95, 0.05)
BUDGETS = stops(0, 0.7, 0.01)
_TOSSES = 100
_EQUAL_COSTS = Conditions(0.5)
_CATCH_ALL = Conditions(0.5, cost_fn=1000)
"""Misses so dear that the whole budget of false alarms is worth spending."""


def _range(corners: ClassifierSpace, low: float, high: float) -> Json:
    """The stretch of the hull, and the corner with the least worst-case regret."""
    ranges = Ranges(prior=(low, high))
    best = stretch(corners.hull, _EQUAL_COSTS, ranges)
    regrets = Regrets(corners, _EQUAL_COSTS, [], ranges)
    safest = regrets.minimax()
    return {
        "first": int(best[0]),
        "last": int(best[-1]),
        "safest": corners.hull.rules.index(safest),
        "regret": round(regrets.worst(*corners.rates(safest))[0], 6),
    }


def _hybrid(budget: float) -> Json:
    """The most that can be caught at this FPR. On a corner, both sides of the coin agree."""
    space, limits = example.space(), Limits(max_fpr=budget)
    if hybrid := best_hybrid(space.hull, _CATCH_ALL, limits):
        strict, lenient, share, tpr = hybrid.strict, hybrid.lenient, hybrid.share, hybrid.tpr
    else:
        strict = lenient = WithinLimits(limits).fit(space, _CATCH_ALL)
        share, tpr = 0, space.rates(strict)[1]
    sides = {"strict": example.corner(strict), "lenient": example.corner(lenient)}
    return sides | {"share": round(share, 6), "tpr": round(tpr, 6)}


@cache
def _tables() -> Json:
    fpr, tpr = example.space().hull.corners
    corners = ClassifierSpace([str(place) for place in range(len(fpr))], fpr, tpr)
    return {
        "ranges": [
            [_range(corners, low, high) for low in PRIORS if low <= high] for high in PRIORS
        ],
        "hybrids": [_hybrid(budget) for budget in BUDGETS],
    }


def _facts(seed: int) -> Json:
    tosses = np.random.default_rng(seed).random(_TOSSES).round(4)
    return example.facts() | _tables() | {"tosses": tosses.tolist()}


LESSON = Lesson(
    "uncertain",
    [
        Slider("low", "Prior, from", 0.15, PRIORS, percent=True, term="prior"),
        Slider("high", "Prior, to", 0.7, PRIORS, percent=True),
        Slider("budget", "FPR of the hybrid", 0.32, BUDGETS, percent=True, term="hybrid"),
        Seed("Toss again"),
    ],
    _facts,
)
