"""Forecasts where each case has its own costs, a few of which may outweigh all the rest."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.conditions import Conditions
from rocviz.core.forecast import Forecast, Saving
from rocviz.core.methods.limited import Solution
from rocviz.core.methods.selectors import DEFAULT_SELECTOR, SELECTORS
from rocviz.core.performance import Money, evaluate
from rocviz.core.resampling.forecasting import (
    REFIT_OPTIMISM,
    SEARCH_OPTIMISM,
    forecast_of,
    selector_optimism,
)
from rocviz.core.resampling.optimism import refit_optimism
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import RocSpace, ScoreSpace
from rocviz.core.rules.base import Rule
from rocviz.core.rules.constant import ConstantRule
from rocviz.core.stakes.methods import ByCase, CheapestThreshold
from rocviz.core.stats.binomial import Interval
from rocviz.core.stats.heavy_tails import heavy_error


def luck_of(method: ByCase, solution: Solution, space: ScoreSpace, at: Conditions) -> Floats:
    """What choosing the rule took off FPR, TPR, each class's cost, and the money caught."""

    def measure(sample: Sample, rule: Rule) -> list[float]:
        found = evaluate(rule, sample, at)
        assert found.money is not None
        return [found.fpr, found.tpr, *found.money[:2], 0, found.money.caught]

    if isinstance(solution.rule, ConstantRule):
        return np.zeros(5)
    # The limits are taken as measured: a guarantee moves the rule, but hardly its luck.
    region = replace(solution.region, doubt=None)
    factor = SEARCH_OPTIMISM if isinstance(method, CheapestThreshold) else REFIT_OPTIMISM
    luck = refit_optimism(space, lambda rows: method.choose(rows, region, at), measure)
    return factor * np.nan_to_num(np.delete(luck, 4))


def youden_luck(rule: Rule, space: ScoreSpace, at: Conditions) -> Floats:
    """`luck_of` for a cut-off that was chosen without the costs, so on average cases."""
    fpr, tpr = selector_optimism(SELECTORS[DEFAULT_SELECTOR], rule, space, 1)
    return np.array([fpr, tpr, fpr * at.loss, -tpr * at.gain, tpr])


def money_forecast(
    rule: Rule,
    at: Conditions,
    validation: ScoreSpace,
    test: RocSpace | None,
    luck: Callable[[], Floats] | None,
) -> Forecast:
    forecast = forecast_of(rule, at, validation, test, luck and (lambda: luck()[:2]))
    on_test = forecast.basis == "test"
    sample = (test if on_test and isinstance(test, ScoreSpace) else validation).sample
    measured = evaluate(rule, sample, at)
    assert measured.money is not None
    shifts = np.maximum(luck()[2:] * [1, 1, -1], 0) * [1, 1, -1] if luck and not on_test else 0
    negative, positive, caught = (np.array(measured.money) + shifts).tolist()
    forecast = replace(forecast, money=Money(negative, positive, max(caught, 0)))
    down, up = mean_error(_case_costs(rule, sample, at), sample, at, unsure=bool(rule.models))
    middle = (measured.expected_cost + forecast.expected_cost) / 2
    return replace(forecast, cost_bounds=(middle - down, forecast.expected_cost + up))


def money_saving(
    own: tuple[Rule, Forecast], other: tuple[Rule, Forecast], sample: Sample, volume: int
) -> Saving:
    at = own[1].conditions
    value = other[1].expected_cost - own[1].expected_cost
    down, up = mean_error(
        _case_costs(other[0], sample, at) - _case_costs(own[0], sample, at), sample, at
    )
    return Saving(volume * value, (volume * (value - down), volume * (value + up)))


def _case_costs(rule: Rule, sample: Sample, at: Conditions) -> Floats:
    assert at.per_case is not None
    return at.per_case.of_flags(sample.costs, sample.labels, sample.flags(rule))


def mean_error(values: Floats, sample: Sample, at: Conditions, *, unsure: bool = False) -> Interval:
    """How far the true mean at the prior may lie below the measured one, and above it.

    If the rule is `unsure`, that allows for at least one more average mistake.
    """
    negatives, positives = sample.class_sizes
    shares = np.where(sample.labels, at.prior / positives, (1 - at.prior) / negatives)
    means = sample.class_means(values)
    deviations = shares * (values - np.where(sample.labels, means[1], means[0]))
    if sample.weights is not None:
        deviations *= sample.weights
    if sample.clusters is not None:
        deviations = np.bincount(sample.clusters, deviations).astype(float)
    rows = np.count_nonzero(sample.labels)
    mistake = max(at.prior * at.gain / rows, (1 - at.prior) * at.loss / (len(sample) - rows))
    return heavy_error(deviations, mistake * unsure)
