"""The decision record: strict JSON that says what was chosen and why, and can be replayed."""

from __future__ import annotations

import json
import math
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from rocviz.core.errors import InputError
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.core.rules.base import Rule, rule_from_data, rule_to_data

if TYPE_CHECKING:
    from rocviz.core.conditions import Conditions
    from rocviz.core.methods.picks import Performance, Pick
    from rocviz.decision.decision import Decision

FORMAT = 1
_REMEDY = "Make one with `rocviz select --json`, or download one from the Decide page."

Data = dict[str, Any]


def rule_of_record(text: str | bytes) -> Rule:
    """The rule that a record deploys."""
    try:
        record = json.loads(text)
    except (ValueError, RecursionError):
        raise InputError(f"The decision record is not JSON. {_REMEDY}") from None
    if not (isinstance(record, dict) and "format" in record):
        raise InputError(f"This JSON is not a decision record: it has no format number. {_REMEDY}")
    if record["format"] != FORMAT:
        raise InputError(
            f"The decision record has format {record['format']!r}, and this rocviz reads format "
            f"{FORMAT}. Upgrade rocviz, or make the record again."
        )
    if not isinstance(record.get("pick"), dict):
        raise InputError(f"The decision record has no pick. {_REMEDY}")
    return rule_from_data(record["pick"])


def record_of(decision: Decision) -> Data:
    space, request = decision.validation, decision.request
    sample = space.sample if isinstance(space, ScoreSpace) else None
    fpr, tpr = space.hull.corners
    record = {
        "format": FORMAT,
        "sentence": decision.sentence,
        "warnings": decision.warnings,
        "pick": _pick(decision.pick),
        "conditions": _conditions(request.conditions) | {"prior_assumed": request.prior_assumed},
        "metric": request.metric,
        "rows_used": None if sample is None else len(sample),
        "rows_dropped": None if sample is None else sample.rows_dropped,
        "data": {
            "source": decision.origin.title,
            "models": space.models,
            "lower_is_positive": [] if sample is None else sorted(sample.lower_is_positive),
            "weighted": sample is not None and sample.weights is not None,
            "prior": space.prior,
            "notes": decision.origin.notes,
        },
        "auc": decision.auc,
        "outcome": {"volume": request.volume, **decision.outcome()._asdict()},
        "baselines": {
            name: _pick(baseline) | {"saving": decision.saving(baseline)}
            for name, baseline in decision.baselines.items()
        },
        "holds": _holds(decision),
        "limits": _limits(decision) if request.limits else None,
        "ranges": _ranges(decision) if request.ranges else None,
        **decision.statistics.to_dict(),
        "picks": {name: _pick(pick) for name, pick in decision.picks.items()},
        "hull": [{"fpr": x, "tpr": y} for x, y in zip(fpr.tolist(), tpr.tolist(), strict=True)],
    }
    strict: Data = _strict(record)
    return strict


def _conditions(conditions: Conditions) -> Data:
    return asdict(conditions) | {"slope": conditions.slope}


def _performance(point: Performance) -> Data:
    names = ("fpr", "tpr", "expected_cost", "normalized_cost", "ppv", "npv", "flag_rate")
    return {name: getattr(point, name) for name in names}


def _pick(pick: Pick) -> Data:
    on_test = {} if pick.test is None else {"test": _performance(pick.test)}
    return {"selector": pick.selector, **rule_to_data(pick.rule), **_performance(pick), **on_test}


def _holds(decision: Decision) -> Data:
    holds = decision.robustness
    spans = asdict(holds.reach) if holds.reach else dict.fromkeys(("slope", "prior", "cost_ratio"))
    return spans | {"regret": holds.regret, "never_best": holds.never_best}


def _limits(decision: Decision) -> Data:
    holds = decision.robustness
    hybrid = holds.hybrid and {
        "strict": rule_to_data(holds.hybrid.strict),
        "lenient": rule_to_data(holds.hybrid.lenient),
        "lenient_share": holds.hybrid.share,
        **_performance(holds.hybrid),
        "gain": holds.hybrid_gain,
    }
    binding = [limit.name for limit in holds.binding]
    return asdict(decision.request.limits) | {"binding": binding, "hybrid": hybrid}


def _ranges(decision: Decision) -> Data:
    holds = decision.robustness
    regret, where = holds.worst_regret(decision.pick)
    return asdict(decision.request.ranges) | {
        "worst_regret": regret,
        "worst_at": _conditions(where),
        "stretch": [
            rule_to_data(corner.rule) | {"fpr": corner.fpr, "tpr": corner.tpr}
            for corner in holds.stretch
        ],
    }


def _strict(value: Any) -> Any:
    """JSON has no infinity and no NaN, so an unbounded or undefined number becomes null."""
    if isinstance(value, dict):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(item) for item in value]
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    return value
