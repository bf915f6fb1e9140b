"""What was understood, in plain words, for the page and the command line alike."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from rocviz.core.arrays import Bools
from rocviz.core.numbers import percent
from rocviz.core.roc.spaces import RocSpace
from rocviz.inputs.cells import counted, listed, quoted
from rocviz.inputs.conversions import Conversion
from rocviz.inputs.labels import Labels
from rocviz.inputs.reading import Table


@dataclass(frozen=True)
class Account:
    """A one-line summary, notes on each choice and omission, and hints that something is amiss.

    All of it is plain text that may hold users' text. `skipped` gives each column's reason, and
    `amounts` are the columns that are no models and look like money.
    """

    summary: str
    notes: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()
    label: str | None = None
    positive: str | None = None
    used: tuple[str, ...] = ()
    skipped: Mapping[str, str] = field(default_factory=dict)
    conversions: Mapping[str, Conversion] = field(default_factory=dict)
    missing_labels: tuple[str, ...] = ()
    weights: str | None = None
    cluster: str | None = None
    amounts: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Understood:
    validation: RocSpace
    test: RocSpace | None
    account: Account


def reading_notes(table: Table) -> list[str]:
    notes = list(table.notes)
    if others := [sheet for sheet in table.sheets if sheet != table.sheet]:
        notes.insert(0, f"Read the sheet {quoted(table.sheet or '')}, and not {listed(others)}.")
    return notes


def rows_summary(rows: int, label: str, labels: Labels, prior: float) -> str:
    return (
        f"{counted(rows, 'row')}, {percent(prior)} positive "
        f"({quoted(label)} is {quoted(labels.positive)})"
    )


def label_note(label: str, labels: Labels) -> str:
    verbs = ["is" if len(side) == 1 else "are" for side in (labels.positives, labels.negatives)]
    return (
        f"Label: {quoted(label)}, where {listed(labels.positives)} {verbs[0]} positive and "
        f"{listed(labels.negatives)} {verbs[1]} negative."
    )


def skipped_notes(skipped: Mapping[str, str]) -> list[str]:
    by_reason = defaultdict(list)
    for name, reason in skipped.items():
        by_reason[reason].append(name)
    parts = [f"{listed(names, most=30)} ({reason})" for reason, names in by_reason.items()]
    return [f"Skipped: {'; '.join(parts)}."] if parts else []


def dropped_notes(dropped: int, gaps: Mapping[str, Bools], noun: str = "row") -> list[str]:
    """`gaps` says which rows each column, or model, has no value for."""
    counts = {name: int(np.count_nonzero(missing)) for name, missing in gaps.items()}
    worst = sorted(filter(counts.__getitem__, counts), key=counts.__getitem__, reverse=True)
    causes = [f"{counts[name]:,} in {quoted(name)}" for name in worst[:8]]
    more = ", and others" if len(worst) > len(causes) else ""
    note = f"Dropped {counted(dropped, noun)} with a missing value: {', '.join(causes)}{more}."
    return [note] if dropped else []


def loss_hints(kept: int, dropped: int) -> list[str]:
    hint = (
        f"{percent(dropped / (kept + dropped))} of the rows were dropped for missing values, so "
        "the rest may not be typical. Leave out the columns with the most gaps to keep more."
    )
    return [hint] if 4 * dropped > kept + dropped > 40 else []
