"""What to know before trusting an answer."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rocviz.core.limits import LIMITED, Limits
from rocviz.core.numbers import percent, significant
from rocviz.core.performance import Performance
from rocviz.core.phrases import listed
from rocviz.inputs.cells import counted
from rocviz.record.record import Record

FEW = 10
"""A class that is worth fewer rows than this is very small."""
_CLEARLY = 2.576
"""Standard errors, which chance passes once in a hundred times."""


def cautions(record: Record) -> list[str]:
    found = (_assumed_prior, _other_test_prior, _outside_ranges, _outside_limits, _few_cases)
    return [*filter(None, (caution(record) for caution in found)), *record.origin.hints]


def _assumed_prior(record: Record) -> str | None:
    if not record.request.prior_assumed:
        return None
    own = "the data's own share of positives" if record.data.prior else "an even split"
    return (
        f"No prior was given, so this assumes {own}, {percent(record.conditions.prior, 4)}. "
        "That is wrong for down-sampled or case-control data: give the share that you expect "
        "in use."
    )


def _outside_ranges(record: Record) -> str | None:
    stated = record.conditions
    values = (
        (f"prior ({percent(stated.prior, 4)})", stated.prior),
        (f"cost ratio ({significant(stated.cost_ratio)})", stated.cost_ratio),
    )
    outside = [
        name
        for (name, value), (low, high) in zip(
            values, record.request.ranges.spans(stated), strict=True
        )
        if not low * (1 - 1e-9) <= value <= high * (1 + 1e-9)
    ]
    if not outside:
        return None
    where = "lie outside their ranges" if outside[1:] else "lies outside its range"
    return (
        f"The {listed(outside)} {where}. Ranges only choose the rule: its results "
        "are given at the stated prior and costs, so set those to likely values."
    )


def _other_test_prior(record: Record) -> str | None:
    own, tested, test = record.conditions.prior, record.data.test_prior, record.pick.test
    counts = record.statistics.evidence, record.statistics.test_evidence
    if not (record.request.prior_assumed and tested and test and all(counts)):
        return None
    sizes = np.array([each.negatives.size + each.positives.size for each in counts if each])
    pooled = float(np.average([own, tested], weights=sizes))
    if abs(tested - own) < _CLEARLY * math.sqrt(pooled * (1 - pooled) * (1 / sizes).sum()):
        return None
    there = replace(test, conditions=replace(record.conditions, prior=tested))
    broken = record.request.limits.broken_at(there.conditions, test.fpr, test.tpr)
    ppv = "" if there.ppv is None else f", with a PPV of {percent(there.ppv)}"
    breach = f", which breaks {listed(list(map(str, broken)))}" if broken else ""
    return (
        f"The test rows are {percent(tested)} positive, clearly unlike the assumed {percent(own)}. "
        f"At their own share the rule flags {percent(there.flag_rate)} of them{ppv}{breach}. "
        "Give the prior that you expect in use."
    )


def _outside_limits(record: Record) -> str | None:
    forecast, test = record.forecast, record.pick.test
    views: dict[str, Performance | None] = {
        "On the test data the rule": test,
        "The forecast": None if forecast.basis == "test" else forecast,
    }
    found = []
    for subject, point in views.items():
        broken = [] if point is None else list(_breaches(record.request.limits, point))
        found += [f"{subject} falls outside a limit: {'; '.join(broken)}."] * bool(broken)
    return " ".join(found)


def _breaches(limits: Limits, point: Performance) -> Iterator[str]:
    place = point.conditions, point.fpr, point.tpr
    for limit in limits.broken_at(*place):
        yield (
            f"its {LIMITED[limit.name]} is {percent(limit.share_at(*place), 4)}, "
            f"{'under' if limit.sign > 0 else 'over'} the limit of {percent(limit.value, 4)}"
        )


def _few_cases(record: Record) -> str | None:
    if (counts := record.statistics.evidence) is None:
        return None
    classes = {"positive": counts.positives, "negative": counts.negatives}
    name, smaller = min(classes.items(), key=lambda item: item[1].size)
    if smaller.size >= FEW:
        return None
    worth = f", worth about {significant(smaller.size, 2)} independent ones" * (smaller.rows >= FEW)
    return (
        f"The choice rests on very few cases: {counted(smaller.rows, name)}{worth}. More may "
        "well change it."
    )
