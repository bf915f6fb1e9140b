"""A table of features and a label, as a data set to train on."""

import numpy as np
import pandas as pd

from rocviz.core.arrays import Bools, Floats
from rocviz.core.errors import InputError
from rocviz.core.roc.curves import curves_of
from rocviz.core.roc.sample import Sample
from rocviz.data.dataset import Dataset
from rocviz.inputs.cells import counted, listed, quoted
from rocviz.inputs.reading import Column
from rocviz.inputs.roles import account
from rocviz.inputs.roles import columns as kinds
from rocviz.inputs.roles.account import Account
from rocviz.inputs.roles.hints import leakage_hints
from rocviz.inputs.roles.label_column import rare_class_hints
from rocviz.inputs.roles.roles import Roles
from rocviz.inputs.size_limits import MAX_LEVELS, TRAINING_ROWS, check_size

MISSING_LEVEL = "(missing)"
_SCREENED_ROWS = 20_000


def understand_features(roles: Roles) -> tuple[Dataset, Account]:
    """A row that lacks its label or a number is dropped. A lacking category is a level."""
    table, label, labels = roles.table, roles.label.name, roles.labels
    TRAINING_ROWS.check(len(table), "The table to train on has")
    columns, skipped = roles.features
    if not columns:
        raise InputError(
            " ".join(["No column is left to learn from.", *account.skipped_notes(skipped)])
            + " Choose the features, or add some."
        )
    numbers = {column.name: _finite(column) for column in columns if kinds.is_measurement(column)}
    gaps = {label: labels.missing} | {name: np.isnan(values) for name, values in numbers.items()}
    kept = ~np.logical_or.reduce(list(gaps.values()))
    dropped = len(table) - int(kept.sum())
    is_positive = labels.is_positive[kept]
    _check_enough_rows(is_positive, label, account.dropped_notes(dropped, gaps))

    categories = {c.name: _categories(c, kept) for c in columns if c.name not in numbers}
    levels = {name: len(values.categories) for name, values in categories.items()}
    width = len(numbers) + sum(min(count, MAX_LEVELS) for count in levels.values())
    check_size(8 * len(is_positive) * width, "Encoded for training, the table would take")
    features = {name: values[kept] for name, values in numbers.items()} | categories
    frame = pd.DataFrame({column.name: features[column.name] for column in columns})
    dataset = Dataset(table.name, frame, is_positive)

    notes = [*account.reading_notes(table), account.label_note(label, labels)]
    notes += [f"Numbers: {listed(numbers, most=30)}."] if numbers else []
    notes += [f"Categories: {listed(categories, most=30)}."] if categories else []
    if crowded := [name for name, count in levels.items() if count > MAX_LEVELS]:
        notes.append(f"In {listed(crowded)}, the rarer of over {MAX_LEVELS} levels count as one.")
    notes += [*account.skipped_notes(skipped), *account.dropped_notes(dropped, gaps)]
    summary = [
        account.rows_summary(len(dataset), label, labels, dataset.prior),
        counted(len(columns), "feature"),
        *([f"{counted(len(skipped), 'column')} skipped"] if skipped else []),
        *([f"{counted(dropped, 'row')} dropped"] if dropped else []),
    ]
    hints = (
        *leakage_hints(_single_aucs(dataset)),
        *rare_class_hints(roles.label, labels),
        *account.loss_hints(len(dataset), dropped),
    )
    used = tuple(column.name for column in columns)
    told = Account(", ".join(summary), tuple(notes), hints, label, labels.positive, used, skipped)
    return dataset, told


def _finite(column: Column) -> Floats:
    values = column.numbers()
    # Trees compute in float32.
    if (too_large := np.abs(values) > np.finfo(np.float32).max).any():
        raise InputError(
            f"{column.describe(int(too_large.argmax()))}, which is too large to train on. "
            "Correct the cell, empty it to drop the row, or leave the column out."
        )
    return values


def _categories(column: Column, kept: Bools) -> "pd.Categorical[str]":
    levels = column.levels
    names = list(dict.fromkeys([*levels.values, MISSING_LEVEL]))
    codes = np.where(levels.codes < 0, names.index(MISSING_LEVEL), levels.codes.astype(np.intp))
    values = pd.Categorical.from_codes(codes[kept], pd.Index(names)).remove_unused_categories()
    return values.reorder_categories(sorted(values.categories))


def _check_enough_rows(is_positive: Bools, label: str, dropped_notes: list[str]) -> None:
    for name, count in (("positive", is_positive.sum()), ("negative", (~is_positive).sum())):
        if count < 3:
            cause = (
                f"There are too few rows to split: {quoted(label)} has "
                f"{counted(int(count), f'usable {name} row')}, and training, validation and test "
                f"need one each. Add more {name} rows."
            )
            raise InputError(" ".join([cause, *dropped_notes]))


def _single_aucs(dataset: Dataset) -> dict[str, float]:
    """Each feature's AUC on its own. A category is scored by its share of positives."""
    rows = np.concatenate(
        [
            own[:: max(1, len(own) // _SCREENED_ROWS)]
            for own in (np.flatnonzero(dataset.labels), np.flatnonzero(~dataset.labels))
        ]
    )
    labels = dataset.labels[rows]
    scores = {}
    for name, values in dataset.features.iloc[rows].items():
        if not isinstance(values.dtype, pd.CategoricalDtype):
            scores[str(name)] = values.to_numpy()
        elif 10 * values.nunique() <= len(rows):  # rarer levels would fit the labels by chance
            codes = values.cat.codes.to_numpy()
            shares = np.bincount(codes, labels) / np.bincount(codes).clip(min=1)
            scores[str(name)] = shares[codes]
    curves = curves_of(Sample(labels, scores)) if scores else {}
    return {name: curve.auc for name, curve in curves.items()}
