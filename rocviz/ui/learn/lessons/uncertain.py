"""Lesson 6: a range of priors is a stretch of the hull, and a coin reaches between its corners."""

import numpy as np

from rocviz.core.conditions import Conditions
from rocviz.core.methods.minimax import Regrets
from rocviz.core.ranges import Ranges
from rocviz.core.roc.optimal import stretch
from rocviz.core.roc.spaces import RocSpace
from rocviz.core.ties import cheapest
from rocviz.live.rules import Json
from rocviz.ui.learn.lessons.controls import Seed, Slider, stops
from rocviz.ui.learn.lessons.example import Example
from rocviz.ui.learn.lessons.lesson import Lesson
from rocviz.ui.state.cache import remembered

PRIORS = stops(0.05, 0.95, 0.05)
BUDGETS = stops(0, 0.7, 0.01)
_TOSSES = 100
_EQUAL_COSTS = Conditions(0.5)


def _range(space: RocSpace, low: float, high: float) -> Json:
    """The stretch of the hull, and the corners with the least worst-case regret."""
    hull, ranges = space.hull, Ranges(prior=(low, high))
    best = hull.corner[stretch(hull, _EQUAL_COSTS, ranges)]
    regrets = Regrets(space, _EQUAL_COSTS, [], ranges)
    fpr, tpr = hull.corners
    safest = cheapest(regrets.loss(fpr, tpr))
    return {
        "first": int(best[0]),
        "last": int(best[-1]),
        "safest": safest.tolist(),
        "regret": round(float(regrets.worst(fpr[safest[0]], tpr[safest[0]])[0]), 9),
    }


def _hybrid(space: RocSpace, budget: float) -> Json:
    """The point of the hull at this FPR, as a coin between the corners on either side."""
    fpr, tpr = space.hull.corners
    strict = int(fpr.searchsorted(budget + 1e-12)) - 1
    share = (budget - fpr[strict]) / (fpr[strict + 1] - fpr[strict])
    caught = tpr[strict] + share * (tpr[strict + 1] - tpr[strict])
    sides = {"strict": strict, "lenient": strict + 1}
    return sides | {"share": round(float(share), 6), "tpr": round(float(caught), 6)}


def _tables(space: RocSpace) -> Json:
    return {
        "ranges": [[_range(space, low, high) for low in PRIORS if low <= high] for high in PRIORS],
        "hybrids": [_hybrid(space, budget) for budget in BUDGETS],
    }


def _facts(example: Example, seed: int) -> Json:
    tosses = np.random.default_rng(seed).random(_TOSSES).round(4)
    tables = remembered(example, "uncertain", lambda: _tables(example.space))
    return example.facts | tables | {"tosses": tosses.tolist()}


LESSON = Lesson(
    "uncertain",
    lambda _example: [
        Slider("low", "Prior, from", 0.15, PRIORS, percent=True, term="prior"),
        Slider("high", "Prior, to", 0.7, PRIORS, percent=True),
        Slider("budget", "FPR of the hybrid", 0.32, BUDGETS, percent=True, term="hybrid"),
        Seed("Toss again"),
    ],
    _facts,
)
