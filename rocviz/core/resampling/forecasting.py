"""From a rule, and the way that it was chosen, to its forecast."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.conditions import Conditions, Metric
from rocviz.core.forecast import Forecast, Saving
from rocviz.core.methods.limited import Solution, WithinLimits
from rocviz.core.methods.selectors import CornerSelector, Selector
from rocviz.core.resampling.optimism import refit_optimism, search_optimism
from rocviz.core.roc.optimal import reach_of
from rocviz.core.roc.spaces import RocSpace, ScoreSpace
from rocviz.core.rules.base import Rule
from rocviz.core.rules.constant import FLAG_NOBODY, ConstantRule
from rocviz.core.stats.binomial import Interval, clopper_pearson
from rocviz.core.stats.counts import Bounds, rows_flagged
from rocviz.core.stats.sizes import sizes_near
from rocviz.core.ties import TIE

FEWEST_TEST_ROWS = 10
"""Test rows give the forecast if each class has this many."""
SEARCH_OPTIMISM, REFIT_OPTIMISM = 1.6, 1.2
"""The bootstrap sees too little of a search's luck: it keeps finding the sample's own best rule."""
_CORRECTION_SPAN = (0.3, 0.75)
"""An interval's good and bad ends take these shares of the correction, which errs the same way as
the rows' own luck, so that not all of it is needed on top of that."""
_REFIT_GAIN = 0.8
"""Five folds then give 0.18 of a standard error. `benchmarks/refit.py` checks it."""
_WORSE = np.array([1, -1])
_LOPSIDED = 4.0
"""A corner that wins at all slopes beyond some value is judged at this many times that value."""


def forecast_of(
    rule: Rule,
    at: Conditions,
    validation: RocSpace,
    test: RocSpace | None = None,
    optimism: Callable[[], Floats] | None = None,
    sizes: tuple[float, float] | None = None,
) -> Forecast:
    """`optimism` gives what choosing the rule took off FPR and TPR. A fixed rule has none.

    `sizes` are the `class_sizes` of a like rule's forecast, which spare a pass over the rows.
    """
    on_test = uses_test(validation, test)
    space = test if on_test and test else validation
    fpr, tpr = space.rates(rule)
    if space.class_sizes is None:
        return Forecast(fpr, tpr, at, "test" if on_test else "measured")
    sizes, seen = sizes or sizes_near(space, rule), rows_flagged(space, rule)
    shift = np.zeros(2)
    if isinstance(rule, ConstantRule):
        bounds = Bounds((fpr, fpr), (tpr, tpr))
    else:
        if optimism and not on_test:
            shift = np.maximum(optimism() * _WORSE, 0) * _WORSE
        if isinstance(space, ScoreSpace):
            shift -= _refit_gain(space.sample.refit_growth, np.array([fpr, tpr]), sizes) * _WORSE
        bounds = Bounds(*map(_interval, (fpr, tpr), shift.tolist(), sizes))
    fpr, tpr = (shift + np.array([fpr, tpr])).clip(0, 1).tolist()
    return Forecast(
        fpr, tpr, at, "test" if on_test else "corrected", bounds, seen, class_sizes=sizes
    )


def _refit_gain(growth: float, rates: Floats, sizes: tuple[float, float]) -> Floats:
    """How much less often models err once they are fitted on `growth` times the rows.

    Like the rates' standard errors, this fades as the rows grow, so it is measured in those.
    """
    errors = np.sqrt(rates * (1 - rates) / sizes)
    gain: Floats = _REFIT_GAIN * math.log(min(growth, 2)) * errors
    return gain


def uses_test(validation: RocSpace, test: RocSpace | None) -> bool:
    if test is None or test.class_sizes is None:
        return test is not None and validation.class_sizes is None
    unflagged = rows_flagged(test, FLAG_NOBODY)
    return min(unflagged.tn, unflagged.fn) >= FEWEST_TEST_ROWS


def _interval(rate: float, shift: float, size: float) -> Interval:
    shifted = np.clip(rate + shift * np.array([*_CORRECTION_SPAN, 0, 1]), 0, 1).tolist()
    ends = [*clopper_pearson(shifted[0], size), *clopper_pearson(shifted[1], size), *shifted]
    low, high = min(ends), max(ends)
    # A part of one mistake can leave an end a hair from 0 or 1, which the rows cannot show.
    hair = min(high - low, 1 / size) / 50
    return low * (low > hair), high if high < 1 - hair else 1.0


def selector_optimism(selector: Selector, rule: Rule, space: RocSpace, slope: float) -> Floats:
    """For a corner this depends on the rule alone, so a page can look it up during a drag."""
    if not isinstance(selector, CornerSelector):
        assert isinstance(space, ScoreSpace)
        return REFIT_OPTIMISM * refit_optimism(space, lambda rows: selector.at_slope(rows, slope))
    if reach := reach_of(space.hull, *space.rates(rule), Conditions(0.5)):
        flattest, steepest = reach.slope
        slope = math.sqrt(flattest * steepest) if flattest else steepest / _LOPSIDED
        if math.isinf(steepest):
            slope = flattest * _LOPSIDED or 1.0

    def losses(_fpr: Floats, _tpr: Floats, fpr: Floats, tpr: Floats) -> Floats:
        return selector.loss(_Points(fpr, tpr), slope, space.prior or np.nan)

    return SEARCH_OPTIMISM * search_optimism(space, rule, losses)


def limits_optimism(
    method: WithinLimits, solution: Solution, space: RocSpace, at: Conditions
) -> Floats:
    loss = method.loss(space, solution.region, at)

    def losses(fpr: Floats, tpr: Floats, moved_fpr: Floats, moved_tpr: Floats) -> Floats:
        allowed = solution.region.allows_moved(fpr, tpr, moved_fpr, moved_tpr)
        # The small second term sends a tie to the point that is better in the other rate.
        return np.where(allowed, loss(moved_fpr, moved_tpr) + TIE * (moved_fpr - moved_tpr), np.inf)

    return SEARCH_OPTIMISM * search_optimism(space, solution.rule, losses)


def selector_forecast(
    selector: Selector,
    rule: Rule,
    at: Conditions,
    validation: RocSpace,
    test: RocSpace | None = None,
    metric: Metric = "expected",
    sizes: tuple[float, float] | None = None,
) -> Forecast:
    """The forecast of a rule that `selector` picked."""
    optimism = partial(selector_optimism, selector, rule, validation, selector.slope(at, metric))
    return forecast_of(rule, at, validation, test, optimism, sizes)


def saving_of(own: Forecast, other: Forecast, volume: int, correlation: float) -> Saving:
    """The difference of two forecasts' costs, whose errors have this `correlation`."""
    value = other.expected_cost - own.expected_cost
    if not (own.bounds and other.bounds):
        return Saving(volume * value, None)
    below, above = np.abs(
        [np.subtract(f.intervals["expected_cost"], f.expected_cost) for f in (own, other)]
    ).T
    down, up = (
        math.sqrt(max(a * a + b * b - 2 * correlation * a * b, 0))
        for a, b in ((above[0], below[1]), (below[0], above[1]))
    )
    return Saving(volume * value, (volume * (value - down), volume * (value + up)))


def cost_correlation(one: Rule, other: Rule, space: RocSpace, at: Conditions) -> float:
    """Of two rules' measured costs. Like Newcombe's, it allows for a disagreement not yet seen."""
    if not (isinstance(space, ScoreSpace) and one.models and other.models):
        return 0.0
    sample, moments = space.sample, np.zeros(3)
    first, second = sample.flags(one), sample.flags(other)
    for members, gradient in zip((~sample.labels, sample.labels), at.cost_gradients, strict=True):
        rows = np.count_nonzero(members)
        a, b, both = (np.count_nonzero(f & members) / rows for f in (first, second, first & second))
        together = max(both - a * b - 0.5 / rows, 0)
        moments += gradient**2 / rows * np.array([a * (1 - a), b * (1 - b), together])
    return float(moments[2] / math.sqrt(moments[0] * moments[1])) if moments.all() else 0.0


class _Points(NamedTuple):
    fpr: Floats
    tpr: Floats
