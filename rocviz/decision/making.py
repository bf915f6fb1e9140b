"""The one path from models and a request to a decision, for page, command and library."""

from typing import Any

from rocviz.core.resampling.bootstrap import Progress
from rocviz.core.roc.spaces import RocSpace
from rocviz.core.rules.base import Columns
from rocviz.core.stats.prevalence import estimate_prior
from rocviz.decision.costed_rows import rows_of
from rocviz.decision.decision import Decision
from rocviz.decision.error_bars import bootstrap_selection, compare_models
from rocviz.inputs.roles.account import Account
from rocviz.record.record import Origin
from rocviz.record.request import Request


def decide(
    validation: RocSpace,
    request: Request,
    test: RocSpace | None = None,
    origin: Origin | None = None,
) -> Decision:
    rows = rows_of(validation, test, request)
    return Decision(rows.record(origin or Origin()), rows)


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
    rows = decision.rows_for("An error bar")
    space = rows.validation
    parts: dict[str, Any] = {}
    if unlabelled is not None:
        parts["prior_estimate"] = estimate_prior(space, unlabelled)
    if compare:
        parts["comparison"] = compare_models(space)
    if bootstrap is not None:
        parts["bootstrap"] = bootstrap_selection(
            rows, replicates=bootstrap, seed=seed, progress=progress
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
