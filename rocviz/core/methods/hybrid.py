"""Provost and Fawcett's hybrid: for each case, toss a coin between two corners of the hull."""

from dataclasses import dataclass

import numpy as np

from rocviz.core.conditions import Conditions
from rocviz.core.limits import Limits
from rocviz.core.performance import Performance
from rocviz.core.roc.hull import Hull
from rocviz.core.rules.base import Rule
from rocviz.core.ties import cheapest

_SLACK = 1e-9


@dataclass(frozen=True)
class Hybrid(Performance):
    """Use `lenient` for a random `share` of the cases, and `strict` for the rest."""

    strict: Rule
    lenient: Rule
    share: float


def best_hybrid(hull: Hull, conditions: Conditions, limits: Limits) -> Hybrid | None:
    """The cheapest point of the hull that meets the limits, unless that is a corner or none is.

    Cost is linear along an edge, so only corners and the limits' crossings need to be tried.
    """
    x, y = hull.corners
    places = [np.arange(len(x), dtype=float)]  # corner k is at k, and its next edge runs to k + 1
    for limit in limits:
        margins = limit.margin(conditions, x, y)
        crossed = np.flatnonzero(margins[:-1] * margins[1:] < 0)
        places.append(crossed + margins[crossed] / (margins[crossed] - margins[crossed + 1]))
    place = np.sort(np.concatenate(places))
    fpr, tpr = np.interp(place, places[0], x), np.interp(place, places[0], y)

    allowed = np.ones(len(place), bool)
    for limit in limits:
        excess = limit.sign * (limit.measure(conditions, fpr, tpr) - limit.value)
        allowed &= excess >= -_SLACK * limit.value
    if not allowed.any():
        return None
    best = np.flatnonzero(allowed)[cheapest(conditions.expected_cost(fpr, tpr)[allowed])[0]]
    edge, share = divmod(float(place[best]), 1)
    if not _SLACK < share < 1 - _SLACK:
        return None
    strict, lenient = (hull.rule(int(k)) for k in hull.leaders[int(edge) : int(edge) + 2])
    return Hybrid(float(fpr[best]), float(tpr[best]), conditions, strict, lenient, share)
