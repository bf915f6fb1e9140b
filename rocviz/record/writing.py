"""A record as strict JSON data. `reading.py` is the way back."""

import math
from dataclasses import asdict
from typing import Any

from rocviz.core.conditions import Conditions
from rocviz.core.forecast import Forecast
from rocviz.core.methods.picks import Pick
from rocviz.core.performance import Performance
from rocviz.core.rules.base import Data
from rocviz.core.rules.saving import SavingRule
from rocviz.core.stats.counts import Counts
from rocviz.record.record import Guarantee, Record, Robustness
from rocviz.record.statistics import Statistics

FORMATS = (1, 2)


def _format(record: Record) -> int:
    """2 only where a release that reads format 1 would apply the rule wrongly."""
    rule = record.pick.rule
    return 2 if isinstance(rule, SavingRule) or record.origin.converts(rule.models) else 1


def record_to_dict(record: Record) -> Data:
    request, holds, statistics = record.request, record.robustness, record.statistics
    summary = asdict(record.data)
    spans = asdict(holds.reach) if holds.reach else dict.fromkeys(("slope", "prior", "cost_ratio"))
    written = {
        "format": _format(record),
        "version": record.version,
        "sentence": record.sentence,
        "warnings": record.warnings,
        "pick": _pick(record.pick),
        "forecast": _forecast(record.forecast) | _for_the_volume(record),
        "aim": request.aim,
        "conditions": _conditions(request.conditions)
        | {"prior_assumed": request.prior_assumed, "costs_given": request.costs_given},
        "metric": request.metric,
        "current": request.current,
        "rows_used": summary.pop("rows_used"),
        "rows_dropped": summary.pop("rows_dropped"),
        "data": asdict(record.origin) | summary,
        "auc": record.auc,
        "outcome": {"volume": request.volume, **record.outcome()._asdict()},
        "baselines": {
            name: _pick(baseline) | {"saving": record.saving(baseline)}
            for name, baseline in record.baselines.items()
        },
        "holds": spans
        | {"regret": holds.regret, "never_best": holds.never_best}
        | {"cheapest": holds.cheapest and _pick(holds.cheapest)}
        | {"near_best": holds.band and asdict(holds.band)},
        "limits": asdict(request.limits) | _limits(holds) | _guarantee(record)
        if request.limits
        else None,
        "ranges": asdict(request.ranges) | _ranges(holds) if request.ranges else None,
        **_statistics(record, statistics),
        "picks": {name: _pick(pick) for name, pick in record.picks.items()},
        "by_model": {model: pick and _pick(pick) for model, pick in record.by_model.items()},
        "hull": [{"fpr": fpr, "tpr": tpr} for fpr, tpr in record.hull],
        "binned_scores": record.binned_scores and asdict(record.binned_scores),
    }
    strict: Data = _strict(written)
    return strict


def _conditions(conditions: Conditions) -> Data:
    return asdict(conditions) | {"slope": conditions.slope}


def _performance(point: Performance) -> Data:
    names = ("fpr", "tpr", "expected_cost", "normalized_cost", "ppv", "npv", "flag_rate")
    money = {"money": point.money._asdict()} if point.money else {}
    return {name: getattr(point, name) for name in names} | money


def _pick(pick: Pick) -> Data:
    on_test = {} if pick.test is None else {"test": _performance(pick.test)}
    return {"selector": pick.selector, **pick.rule.to_dict(), **_performance(pick), **on_test}


def _forecast(forecast: Forecast) -> Data:
    return _performance(forecast) | {
        "basis": forecast.basis,
        "intervals": forecast.intervals,
        "seen": forecast.seen and forecast.seen._asdict(),
        "class_sizes": forecast.class_sizes,
    }


def _for_the_volume(record: Record) -> Data:
    return {
        "outcome": {"volume": record.request.volume, **record.outcome(record.forecast)._asdict()},
        "savings": {name: asdict(saving) for name, saving in record.forecast.savings.items()},
    }


def _guarantee(record: Record) -> Data:
    promise = record.guarantee or Guarantee(False)
    return vars(promise) | {
        "confidence": record.request.confidence,
        "as_measured": promise.as_measured and _pick(promise.as_measured),
        "forecast": promise.forecast and _forecast(promise.forecast),
    }


def _counts(counts: Counts, at: Conditions) -> Data:
    return {
        "counts": counts.confusion._asdict(),
        "effective_sizes": {"positives": counts.positives.size, "negatives": counts.negatives.size},
        "intervals": counts.bounds().measures(at),
    }


def _limits(holds: Robustness) -> Data:
    hybrid = holds.hybrid and {
        "strict": holds.hybrid.strict.to_dict(),
        "lenient": holds.hybrid.lenient.to_dict(),
        "lenient_share": holds.hybrid.share,
        **_performance(holds.hybrid),
        "gain": holds.hybrid_gain,
    }
    return {
        "binding": [limit.name for limit in holds.binding],
        "hybrid": hybrid,
        "unlimited": holds.unlimited and _pick(holds.unlimited),
    }


def _ranges(holds: Robustness) -> Data:
    return {
        "worst_regret": holds.worst_regret,
        "worst_at": holds.worst_at and _conditions(holds.worst_at),
        "stretch": list(map(_pick, holds.stretch)),
    }


def _statistics(record: Record, statistics: Statistics) -> Data:
    entries = asdict(statistics.comparison) if statistics.comparison else {}
    if counts := statistics.evidence:
        after_choice = counts.bounds_after_choice(len(record.data.models))
        entries["evidence"] = _counts(counts, record.conditions)
        entries["evidence"]["intervals_after_choice"] = after_choice.measures(record.conditions)
    if statistics.test_evidence:
        entries["test_evidence"] = _counts(statistics.test_evidence, record.conditions)
    if estimate := statistics.prior_estimate:
        entries["prior_estimate"] = asdict(estimate) | {"warnings": estimate.warnings}
    if statistics.bootstrap:
        entries["bootstrap"] = asdict(statistics.bootstrap)
    return entries


def _strict(value: Any) -> Any:
    """JSON has no infinity and no NaN, so an unbounded or undefined number becomes null."""
    if isinstance(value, dict):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(item) for item in value]
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    return value
