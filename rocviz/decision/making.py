"""The one path from models and a request to a decision, for page, command and library."""

from typing import Any

from rocviz.core.resampling.bootstrap import Progress
from rocviz.core.roc.spaces import RocSpace
from rocviz.core.rules.base import Columns
from rocviz.core.stats.prevalence import estimate_prior
from rocviz.decision.baselines import baseline_rules
from rocviz.decision.decision import Decision
from rocviz.decision.error_bars import bootstrap_selection, compare_models
from rocviz.decision.rows import Rows
from rocviz.inputs.roles.account import Account
from rocviz.record.record import Origin, Record
from rocviz.record.request import Request
from rocviz.report import wording


def decide(
    validation: RocSpace,
    request: Request,
    test: RocSpace | None = None,
    origin: Origin | None = None,
) -> Decision:
    rows, method = Rows(validation, test, request), request.method
    rule = method.fit(validation, request.conditions, request.metric)
    baselines = baseline_rules(validation, rule, request.current)
    record = Record(
        request=request,
        origin=origin or Origin(),
        data=rows.summary(),
        pick=rows.pick(method.name, rule),
        baselines={name: rows.pick(name, baseline) for name, baseline in baselines.items()},
        version=_version,
        sentence=wording.answer,
        warnings=wording.warnings,
        picks=rows.picks,
        auc=rows.auc,
        hull=rows.corners,
        robustness=rows.robustness,
        statistics=rows.statistics,
        binned_scores=rows.binned_scores,
    )
    return Decision(record, rows)


def with_error_bars(
    decision: Decision,
    *,
    unlabelled: Columns | None = None,
    compare: bool = False,
    bootstrap: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Decision:
    """With the prior of `unlabelled` cases, the AUCs compared, and the selection resampled."""
    space = decision.rows_for("An error bar").validation
    parts: dict[str, Any] = {}
    if unlabelled is not None:
        parts["prior_estimate"] = estimate_prior(space, unlabelled)
    if compare:
        parts["comparison"] = compare_models(space)
    if bootstrap is not None:
        parts["bootstrap"] = bootstrap_selection(
            space, decision.request, replicates=bootstrap, seed=seed, progress=progress
        )
    return decision.with_statistics(**parts) if parts else decision


def file_origin(name: str, account: Account) -> Origin:
    notes = (f"{account.summary}.", *account.notes)
    return Origin(
        name,
        notes,
        account.hints,
        account.label,
        account.positive,
        conversions=dict(account.conversions),
        missing_labels=account.missing_labels,
        weights=account.weights,
        cluster=account.cluster,
    )


def _version(_: Record) -> str:
    from importlib.metadata import version

    return version("rocviz")
