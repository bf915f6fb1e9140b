"""Any released record, from its JSON. Keys that an older one lacks take their defaults."""

import json
import math
from dataclasses import replace
from typing import Any, TypeVar

from rocviz.core.conditions import Conditions, metric_named
from rocviz.core.errors import InputError
from rocviz.core.limits import Limits
from rocviz.core.methods.hybrid import Hybrid
from rocviz.core.methods.picks import Pick
from rocviz.core.methods.selectors import DEFAULT_SELECTOR, SELECTORS
from rocviz.core.performance import Performance
from rocviz.core.ranges import Ranges
from rocviz.core.roc.binned import BinnedScores
from rocviz.core.roc.optimal import Reach
from rocviz.core.rules.base import Data
from rocviz.core.rules.constant import ConstantRule
from rocviz.core.rules.kinds import rule_from_dict
from rocviz.core.stats.counts import ClassCount, Counts
from rocviz.record.record import DataSummary, Origin, Record, Robustness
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
    )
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
        "hull": [(corner["fpr"], corner["tpr"]) for corner in data["hull"]],
        "robustness": _robustness(data["holds"] | (limits or {}), ranges or {}, request),
        "statistics": replace(_typed(asked, Statistics), evidence=_counts(data, pick)),
        "binned_scores": data.get("binned_scores") and _typed(data["binned_scores"], BinnedScores),
    }


def _typed(data: Any, kind: type[T]) -> T:
    from msgspec import convert

    return convert(data, kind)


def _rates(data: Data, at: Conditions) -> tuple[float, float, Conditions]:
    return float(data["fpr"]), float(data["tpr"]), at


def _pick(data: Data, at: Conditions) -> Pick:
    test = Performance(*_rates(data["test"], at)) if "test" in data else None
    return Pick(
        *_rates(data, at), data.get("selector", DEFAULT_SELECTOR), rule_from_dict(data), test
    )


def _robustness(holds: Data, ranges: Data, request: Request) -> Robustness:
    at, mix = request.conditions, holds.get("hybrid")
    spans = (holds[name] for name in ("slope", "prior", "cost_ratio"))
    reach = holds["slope"] and Reach(
        *((low, math.inf if top is None else top) for low, top in spans)
    )
    sides = mix and (rule_from_dict(mix["strict"]), rule_from_dict(mix["lenient"]))
    return Robustness(
        reach,
        holds["regret"],
        holds["never_best"],
        cheapest=_pick(holds["cheapest"], at) if holds.get("cheapest") else None,
        binding=[limit for limit in request.limits if limit.name in holds["binding"]],
        unlimited=_pick(holds["unlimited"], at) if holds.get("unlimited") else None,
        hybrid=Hybrid(*_rates(mix, at), *sides, mix["lenient_share"]) if mix and sides else None,
        hybrid_gain=mix["gain"] if mix else 0.0,
        stretch=[_pick(corner, at) for corner in ranges.get("stretch", ())],
        worst_regret=ranges.get("worst_regret", 0.0),
        worst_at=_typed(ranges["worst_at"], Conditions) if ranges else None,
    )


def _counts(data: Data, pick: Pick) -> Counts | None:
    if "evidence" not in data:
        return None
    cells, sizes = data["evidence"]["counts"], data["evidence"]["effective_sizes"]
    return Counts(
        ClassCount(cells["fp"], cells["fp"] + cells["tn"], pick.fpr, sizes["negatives"]),
        ClassCount(cells["tp"], cells["tp"] + cells["fn"], pick.tpr, sizes["positives"]),
        isinstance(pick.rule, ConstantRule),
    )
