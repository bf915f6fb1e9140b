"""The near-best band: the conditions under which a rule is nearly as good as the best."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.conditions import Conditions
from rocviz.core.methods.region import Region
from rocviz.core.ranges import Span
from rocviz.core.roc.hull import Hull
from rocviz.core.roc.optimal import Reach
from rocviz.core.roc.spaces import ClassifierSpace, RocSpace, ScoreSpace
from rocviz.core.rules.base import Rule
from rocviz.core.ties import TIE

NEAR = 0.05
"""A rule is near-best if it costs at most this much more than the best."""
_FARTHEST = 25.0
"""In log-odds. A band that reaches this far has no end."""
_DETAIL = 400


@dataclass(frozen=True)
class Band:
    """Each range holds with the other quantity as stated. 0, 1 and infinity mean no end."""

    prior: Span
    cost_ratio: Span


def near_best_band(
    space: RocSpace, rule: Rule, at: Conditions, region: Region, hull: Hull
) -> Band | None:
    """`hull` is that of the rules in `region`. None if the stated conditions lie outside."""
    fpr, tpr = space.rates(rule)
    # Against each corner, being near-best is a bound on the slope.
    misses, alarms = (1 - tpr) - (1 + NEAR) * (1 - hull.tpr), (1 + NEAR) * hull.fpr - fpr
    if (misses - at.slope * alarms > TIE).any():
        return None
    flattest = float((misses[alarms > 0] / alarms[alarms > 0]).max(initial=0))
    steepest = float((misses[alarms < 0] / alarms[alarms < 0]).min(initial=math.inf))
    spans = Reach.of_slopes(min(flattest, at.slope), max(steepest, at.slope), at)
    if not region.limits.depend_on_prior:
        return Band(spans.prior, spans.cost_ratio)
    holds = _near_best_at(space, rule, at, region)
    return Band((_end(holds, at.prior, -1), _end(holds, at.prior, 1)), spans.cost_ratio)


def _near_best_at(
    space: RocSpace, rule: Rule, at: Conditions, region: Region
) -> Callable[[float], bool]:
    """Where limits move with the prior, so does the best rule that meets them."""
    fpr, tpr = np.hstack([space.rates_of([rule]), _frontier(space)])
    own = region if region.holds(rule, space) else replace(region, doubt=None)

    def holds(prior: float) -> bool:
        priors = (prior, *region.priors[:2]) if region.priors[1:] else (prior,)
        if not replace(own, priors=priors).allows(fpr[:1], tpr[:1])[0]:
            return False
        costs = Conditions(prior, at.gain, at.loss).expected_cost(fpr, tpr)
        far_better = np.flatnonzero(costs * (1 + NEAR) < costs[0] * (1 - TIE))
        return not replace(region, priors=priors).allows(fpr[far_better], tpr[far_better]).any()

    return holds


def _frontier(space: RocSpace) -> Floats:
    """FPR and TPR of every rule worth having, or of a fine choice of them where they are many."""
    if isinstance(space, ClassifierSpace):
        points = [np.array([space.fpr, space.tpr])]
    else:
        assert isinstance(space, ScoreSpace)
        points = [np.array(c.rates_at(c.telling_cuts(_DETAIL))) for c in space.curves.values()]
    return np.hstack([[[0, 1], [0, 1]], *points])


def _end(holds: Callable[[float], bool], prior: float, side: int) -> float:
    """Walk out in growing steps until the band is left, and then bisect."""
    start, inside, outside = math.log(prior / (1 - prior)), 0.0, 0.05

    def prior_at(distance: float) -> float:
        return 1 / (1 + math.exp(-start - side * distance))

    while holds(prior_at(outside)):
        inside, outside = outside, outside + min(outside, 0.5 + outside / 4)
        if side * start + outside > _FARTHEST:
            return float(side > 0)
    while outside - inside > 0.002:
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if holds(prior_at(middle)) else (inside, middle)
    return prior_at(inside) if inside else prior
