"""Any released record, from its JSON. Keys that an older one lacks take their defaults."""

import json
import math
from dataclasses import replace
from typing import Any, TypeVar

from rocviz.core.conditions import Conditions, metric_named
from rocviz.core.errors import InputError
from rocviz.core.forecast import Forecast, Saving
from rocviz.core.limits import Limits
from rocviz.core.methods.band import Band
from rocviz.core.methods.hybrid import Hybrid
from rocviz.core.methods.picks import Pick
from rocviz.core.methods.selectors import DEFAULT_SELECTOR, SELECTORS
from rocviz.core.performance import Confusion, Money, Performance
from rocviz.core.ranges import Ranges, Span
from rocviz.core.roc.binned import BinnedScores
from rocviz.core.roc.optimal import Reach
from rocviz.core.rules.base import Data, Rule
from rocviz.core.rules.constant import ConstantRule
from rocviz.core.rules.kinds import rule_from_dict
from rocviz.core.stats.counts import Bounds, ClassCount, Counts
from rocviz.record.record import DataSummary, Guarantee, Origin, Record, Robustness
from rocviz.record.request import Request
from rocviz.record.statistics import Statistics
from rocviz.record.writing import FORMATS

T = TypeVar("T")
_REMEDY = "Make one with `rocviz select --json`, or download one from the Decide page."


def parse_record(text: str | bytes) -> Data:
    """A record's data, checked as far as replaying its pick needs."""
    try:
        record = json.loads(text)
    except (ValueError, RecursionError):
        raise InputError(f"The decision record is not JSON. {_REMEDY}") from None
    if not (isinstance(record, dict) and "format" in record):
        raise InputError(f"This JSON is not a decision record: it has no format number. {_REMEDY}")
    if record["format"] not in FORMATS:
        raise InputError(
            f"The decision record has format {record['format']!r}, and this rocviz reads formats "
            f"up to {FORMATS[-1]}. Upgrade rocviz, or make the record again."
        )
    if not isinstance(record.get("pick"), dict):
        raise InputError(f"The decision record has no pick. {_REMEDY}")
    return record


def record_from_dict(data: Data) -> Record:
    try:
        return Record(**_fields(data))
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        raise InputError(f"The decision record is damaged: {cause}. {_REMEDY}") from None


def origin_from_dict(data: Data) -> Origin:
    try:
        return _typed(data.get("data", {}), Origin)
    except ValueError as error:
        raise InputError(f"The decision record is damaged: {error}. {_REMEDY}") from None


def _fields(data: Data) -> Data:
    at, limits, ranges = _typed(data["conditions"], Conditions), data["limits"], data["ranges"]
    pick = _pick(data["pick"], at)
    request = Request(
        at,
        data["conditions"]["prior_assumed"],
        metric_named(data["metric"]),
        pick.selector if pick.selector in SELECTORS else None,
        _typed(limits or {}, Limits),
        _typed(ranges or {}, Ranges),
        int(data["outcome"]["volume"]),
        data.get("current") and tuple(data["current"]),
        data.get("aim", "cost"),
        limits and limits.get("confidence"),
        data["conditions"].get("costs_given", (at.cost_fn, at.cost_fp) != (1, 1)),
    )
    evidence = _counts(data.get("evidence"), pick, pick.rule)
    tested = _counts(data.get("test_evidence"), pick.test or pick, pick.rule)
    asked = {name: data.get(name) for name in ("bootstrap", "prior_estimate")}
    asked["comparison"] = data if "comparisons" in data else None
    return {
        "request": request,
        "origin": origin_from_dict(data),
        "data": _typed(data | data["data"], DataSummary),
        "pick": pick,
        "version": data.get("version"),
        **{name: data[name] for name in ("sentence", "warnings", "auc")},
        **{
            group: {name: _pick(each, at) for name, each in data[group].items()}
            for group in ("picks", "baselines")
        },
        "forecast": _forecast(data["forecast"], at)
        if "forecast" in data
        else _measured(data, pick, evidence),
        "guarantee": limits and _guarantee(limits, at),
        "by_model": {
            name: each and _pick(each, at) for name, each in data.get("by_model", {}).items()
        },
        "hull": [(corner["fpr"], corner["tpr"]) for corner in data["hull"]],
        "robustness": _robustness(data["holds"] | (limits or {}), ranges or {}, request),
        "statistics": replace(_typed(asked, Statistics), evidence=evidence, test_evidence=tested),
        "binned_scores": data.get("binned_scores") and _typed(data["binned_scores"], BinnedScores),
    }


def _typed(data: Any, kind: type[T]) -> T:
    from msgspec import convert

    return convert(data, kind)


def _rates(data: Data, at: Conditions) -> tuple[float, float, Conditions]:
    return float(data["fpr"]), float(data["tpr"]), at


def _money(data: Data) -> Money | None:
    return Money(**data["money"]) if "money" in data else None


def _pick(data: Data, at: Conditions) -> Pick:
    test = (
        Performance(*_rates(data["test"], at), money=_money(data["test"]))
        if "test" in data
        else None
    )
    return Pick(
        *_rates(data, at),
        data.get("selector", DEFAULT_SELECTOR),
        rule_from_dict(data),
        test,
        money=_money(data),
    )


def _forecast(data: Data, at: Conditions) -> Forecast:
    return Forecast(
        *_rates(data, at),
        data["basis"],
        _typed(data["intervals"], Bounds) if data["intervals"] else None,
        data["seen"] and Confusion(**data["seen"]),
        _typed(data.get("savings", {}), dict[str, Saving]),
        tuple(data["intervals"]["expected_cost"]) if "money" in data else None,
        money=_money(data),
        class_sizes=data["class_sizes"] and tuple(data["class_sizes"]),
    )


def _measured(data: Data, pick: Pick, counts: Counts | None) -> Forecast:
    """The first release's records have no forecast, but their intervals allow for the choice."""
    return Forecast(
        pick.fpr,
        pick.tpr,
        pick.conditions,
        "measured",
        counts.bounds_after_choice(len(data["data"]["models"])) if counts else None,
        counts.confusion if counts else None,
        {name: Saving(baseline["saving"], None) for name, baseline in data["baselines"].items()},
        class_sizes=(counts.negatives.size, counts.positives.size) if counts else None,
    )


def _guarantee(limits: Data, at: Conditions) -> Guarantee:
    return Guarantee(
        limits.get("guaranteed", False),
        limits.get("too_few_rows", False),
        rows_needed=limits.get("rows_needed"),
        as_measured=_pick(limits["as_measured"], at) if limits.get("as_measured") else None,
        forecast=_forecast(limits["forecast"], at) if limits.get("forecast") else None,
    )


def _spans(data: Data, *names: str) -> list[Span]:
    return [(low, math.inf if high is None else high) for low, high in map(data.__getitem__, names)]


def _robustness(holds: Data, ranges: Data, request: Request) -> Robustness:
    at, mix = request.conditions, holds.get("hybrid")
    band = holds.get("near_best")
    sides = mix and (rule_from_dict(mix["strict"]), rule_from_dict(mix["lenient"]))
    return Robustness(
        Reach(*_spans(holds, "slope", "prior", "cost_ratio")) if holds["slope"] else None,
        holds["regret"],
        holds["never_best"],
        cheapest=_pick(holds["cheapest"], at) if holds.get("cheapest") else None,
        band=Band(*_spans(band, "prior", "cost_ratio")) if band else None,
        binding=[limit for limit in request.limits if limit.name in holds["binding"]],
        unlimited=_pick(holds["unlimited"], at) if holds.get("unlimited") else None,
        hybrid=Hybrid(*_rates(mix, at), *sides, mix["lenient_share"]) if mix and sides else None,
        hybrid_gain=mix["gain"] if mix else 0.0,
        stretch=[_pick(corner, at) for corner in ranges.get("stretch", ())],
        worst_regret=ranges.get("worst_regret", 0.0),
        worst_at=_typed(ranges["worst_at"], Conditions) if ranges.get("worst_at") else None,
    )


def _counts(evidence: Data | None, pick: Performance, rule: Rule) -> Counts | None:
    if evidence is None:
        return None
    cells, sizes = evidence["counts"], evidence["effective_sizes"]
    return Counts(
        ClassCount(cells["fp"], cells["fp"] + cells["tn"], pick.fpr, sizes["negatives"]),
        ClassCount(cells["tp"], cells["tp"] + cells["fn"], pick.tpr, sizes["positives"]),
        isinstance(rule, ConstantRule),
    )
