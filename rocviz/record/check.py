"""A finished check, and its strict JSON. Reports of a check are drawn from this alone."""

from dataclasses import dataclass

from rocviz.core.checking.estimates import Estimates
from rocviz.core.checking.findings import Findings, LimitFinding
from rocviz.core.checking.result import CheckResult
from rocviz.core.rules.base import Data
from rocviz.record.record import Record

_MEASURES = ("tpr", "fpr", "ppv", "npv", "flag_rate", "expected_cost", "prior")


@dataclass(frozen=True, eq=False, repr=False)
class CheckRecord(CheckResult):
    """`source` names the new rows, and `notes` say how they were understood."""

    decision: Record
    source: str | None
    notes: tuple[str, ...]

    @property
    def limits(self) -> list[LimitFinding]:
        return self.overall.limits


def check_to_dict(check: CheckRecord) -> Data:
    cause, retuning = check.cause, check.retuning
    return {
        "passed": check.passed,
        "rule": check.decision.pick.rule.to_dict(),
        "source": check.source,
        "tolerance": check.standard.tolerance,
        "forecast": {"basis": check.decision.forecast.basis} | _figures(check.forecast),
        "overall": _findings(check.overall),
        "by": check.by,
        "period": check.unit,
        "groups": {name: _findings(found) for name, found in check.groups.items()},
        "failed_periods": check.failed_periods,
        "gaps": [gap._asdict() for gap in check.gaps],
        "cause": {
            "kind": cause.kind,
            "rows": "failed_periods" if check.about_periods else "all",
            "prior": cause.prior and cause.prior.value,
            "prior_interval": cause.prior and list(cause.prior.interval),
            "prior_moved": cause.prior_moved,
            "scores_moved": cause.scores_moved,
            "is_mixture": cause.is_mixture,
        },
        "new_rule": retuning
        and retuning.rule.to_dict()
        | {name: getattr(retuning.after, name) for name in _MEASURES[:-1]}
        | {"saving": retuning.saving * check.decision.request.volume},
        "rule_within_cap": check.within_cap and check.within_cap.to_dict(),
        "notes": list(check.notes),
    }


def _figures(estimates: Estimates) -> Data:
    values = dict.fromkeys(_MEASURES) | {name: each.value for name, each in estimates.items()}
    return values | {"intervals": {name: list(each.interval) for name, each in estimates.items()}}


def _findings(found: Findings) -> Data:
    return {
        "holds": found.holds,
        "rows": found.rows,
        "flagged": found.flagged,
        "counts": found.counts._asdict() if found.labelled else None,
        **_figures(found.estimates),
        "worse": found.worse,
        "limits": {
            limit.name: {
                "limit": limit.value,
                "status": status,
                "observed": estimate and estimate.value,
                "interval": estimate and list(estimate.interval),
            }
            for limit, status, estimate in found.limits
        },
    }
