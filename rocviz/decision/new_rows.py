"""A file of new rows, or arrays, read as the decision's own rows were."""

import re
from ast import literal_eval
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rocviz.core.checking.rows import NewRows
from rocviz.core.errors import InputError
from rocviz.core.rules.base import Rule
from rocviz.decision.cost_arrays import new_costs
from rocviz.inputs.arrays import check_indexes, scores_from
from rocviz.inputs.cells import counted, quoted
from rocviz.inputs.new_rows.columns import Beside, column_of
from rocviz.inputs.questions import Question
from rocviz.inputs.reading import Column, Table
from rocviz.inputs.roles.account import reading_notes
from rocviz.inputs.roles.long_tables import (
    guess_id_column,
    model_levels,
    named_model_column,
    pair_rows,
)
from rocviz.inputs.roles.vocabulary import LABEL_NAMES, squeezed
from rocviz.record.record import Origin, Record

_QUOTED = r"""('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_NOTED = {
    "label": rf"Label: {_QUOTED}",
    "positive": rf"Label: .*?, where {_QUOTED}",
    "weights": rf"Rows are weighted by {_QUOTED}",
}


@dataclass(frozen=True)
class Names:
    """Columns, by name. None is for the decision's own, if the file has it, and "" for none."""

    label: str | None = None
    positive: str | None = None
    weights: str | None = None
    cluster: str | None = None
    by: str | None = None
    dates: str | None = None


def rows_in(decision: Record, table: Table, names: Names) -> tuple[NewRows, list[str]]:
    """The rows, and notes on how they were understood."""
    origin, beside = _with_noted_names(decision.origin), roles_in(decision, table, names)
    rule = decision.pick.rule
    columns = origin.scores_in(table, rule.columns)
    costs = origin.scores_in(table, [name for name in _cost_names(decision) if table.find(name)])
    new = replace(beside.with_scores(columns, len(table)), costs=costs)
    notes = [*reading_notes(table), *_role_notes(decision, origin, beside, names)]
    models = _model_columns(origin, table, rule) if new.gaps.any() else []
    if models and new.gaps.all():
        new = _paired(table, models, new)
    elif models:  # the other rows are other models'
        return new, notes + _cost_notes(decision, new)
    return new, notes + _gap_notes(decision, new) + _cost_notes(decision, new)


def roles_in(decision: Record, table: Table, names: Names) -> Beside:
    origin = _with_noted_names(decision.origin)

    def column(given: str | None, own: str | None) -> Column | None:
        if given is not None:
            return table[given] if given else None
        return table.find(own) if own else None

    label = column(names.label, origin.label)
    if label is None and names.label is None:
        likely = [each for each in table.columns if squeezed(each.name) in LABEL_NAMES]
        label = likely[0] if len(likely) == 1 else None
    return Beside(
        label,
        names.positive or origin.positive,
        origin.missing_labels,
        column(names.weights, origin.weights),
        column(names.cluster, origin.cluster),
        column(names.by, None),
        names.dates,
    )


def rows_from(
    decision: Record,
    labels: Any,
    scores: Any,
    costs: Mapping[str, Any],
    positive: object,
    dates: str | None,
    **beside: Any,
) -> tuple[NewRows, list[str]]:
    """`beside` holds `weights`, `clusters` and `by`."""
    origin = decision.origin
    columns, size = scores_from(
        scores,
        decision.pick.rule.models,
        proba_column=origin.proba_column,
        conversions=origin.conversions,
    )
    check_indexes({"the scores": scores, "the labels": labels} | beside | dict(costs))
    amounts = new_costs(decision, scores, costs, size, every=True)
    columns |= {name: amounts[name] for name in decision.pick.rule.columns if name in amounts}
    given = Beside(
        column_of(labels, "labels"),
        origin.positive if positive is None else str(positive),
        origin.missing_labels,
        column_of(beside["weights"], "weights"),
        column_of(beside["clusters"], "clusters"),
        column_of(beside["by"], "group"),
        dates,
    )
    try:
        new = replace(given.with_scores(columns, size), costs=amounts)
    except Question as question:
        raise InputError(f"{question} Say so with {question.field}=.") from None
    return new, _gap_notes(decision, new) + _cost_notes(decision, new)


def _with_noted_names(origin: Origin) -> Origin:
    """The first release's records name these in their notes only."""
    noted: dict[str, Any] = {
        name: literal_eval(found[1])
        for name, pattern in _NOTED.items()
        for note in origin.notes
        if getattr(origin, name) is None and (found := re.match(pattern, note))
    }
    return replace(origin, **noted)


def _model_columns(origin: Origin, table: Table, rule: Rule) -> list[Column]:
    """Those that say whose score a row holds, if the table is a long one."""
    if all(map(table.find, rule.models)):
        return []
    if known := [origin.conversions[m] for m in rule.models if m in origin.conversions]:
        return [table[name] for name in known[0].rows]
    return list(filter(None, [named_model_column(table.columns)]))


def _paired(table: Table, models: list[Column], new: NewRows) -> NewRows:
    """A blend reads several models, whose scores a long table has on rows of their own."""
    pairing = pair_rows(models, guess_id_column(table.columns, model_levels(models)), [], None)
    rows = pairing.rows.max(axis=0)
    beside = {
        name: getattr(new, name) for name in ("labels", "label_missing", "weights", "clusters")
    }
    return NewRows(
        len(rows),
        {model: np.fmax.reduce(pairing.spread(values)) for model, values in new.columns.items()},
        costs={name: values[rows] for name, values in new.costs.items()},
        groups=new.groups and replace(new.groups, codes=new.groups.codes[rows]),
        **{name: values[rows] for name, values in beside.items() if values is not None},
    )


def _role_notes(decision: Record, origin: Origin, beside: Beside, names: Names) -> Iterator[str]:
    if beside.label:
        yield f"Labels are in {quoted(beside.label.name)}."
    elif names.label is None:
        yield f"There is no column {quoted(origin.label or 'label')}, and so no labels."
    if beside.weights:
        yield f"Rows are weighted by {quoted(beside.weights.name)}."
    elif decision.data.weighted:
        yield "The validation rows had weights, and these have none."
    if beside.cluster:
        yield f"Rows that share a value in {quoted(beside.cluster.name)} count as a cluster."
    elif decision.data.clusters:
        yield "The validation rows had clusters, but these are taken to be independent."


def lacking(rule: Rule) -> str:
    """What a row lacks if the rule cannot judge it."""
    return "score" if rule.columns == rule.models else "score or cost"


def _gap_notes(decision: Record, new: NewRows) -> list[str]:
    gaps = {lacking(decision.pick.rule): int(new.gaps.sum())}
    gaps["weight"] = 0 if new.weights is None else int(np.isnan(new.weights).sum())
    return [
        f"Left out {counted(rows, 'row')} with no {what}." for what, rows in gaps.items() if rows
    ]


def _cost_names(decision: Record) -> tuple[str, ...]:
    return costs.columns if (costs := decision.conditions.per_case) else ()


def _cost_notes(decision: Record, new: NewRows) -> list[str]:
    notes = []
    for name in _cost_names(decision):
        if name not in new.costs:
            notes.append(f"The rows have no {quoted(name)}, so their cost is not checked.")
        elif gaps := int(np.count_nonzero(~np.isfinite(new.costs[name]) & ~new.gaps)):
            notes.append(f"The cost leaves out {counted(gaps, 'row')} with no {quoted(name)}.")
    return notes
