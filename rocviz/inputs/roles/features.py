"""A table of features and a label, as a data set to train on."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from rocviz.core.arrays import Bools, Ints
from rocviz.core.errors import InputError
from rocviz.core.roc.curves import curves_of
from rocviz.core.roc.sample import Sample, check_costs
from rocviz.data.dataset import MAX_LEVELS, Dataset
from rocviz.inputs.cells import counted, listed, quoted
from rocviz.inputs.reading import Column
from rocviz.inputs.roles import account
from rocviz.inputs.roles.account import Account
from rocviz.inputs.roles.clusters import cluster_codes, is_person
from rocviz.inputs.roles.columns import is_money
from rocviz.inputs.roles.feature_kinds import FeatureKind, is_measurement, numbers_of
from rocviz.inputs.roles.hints import leakage_hints
from rocviz.inputs.roles.label_column import rare_class_hints
from rocviz.inputs.roles.roles import Choices, Roles
from rocviz.inputs.size_limits import TRAINING_ROWS, check_size

MISSING_LEVEL = "(missing)"
_SCREENED_ROWS = 20_000


def understand_features(roles: Roles, *, keep_gaps: bool = False) -> tuple[Dataset, Account]:
    """A row that lacks its label is dropped, and a lacking category is a level.

    A row that lacks a number is dropped too, as the studies need, unless told to `keep_gaps`.
    """
    table, label, labels = roles.table, roles.label.name, roles.labels
    TRAINING_ROWS.check(len(table), "The table to train on has")
    columns, skipped = roles.features
    if not columns:
        raise InputError(
            " ".join(["No column is left to learn from.", *account.skipped_notes(skipped)])
            + " Choose the features, or add some."
        )
    numbers, words = {}, {}
    for column in columns:
        if kind_of(column, roles.choices) == "number":
            chosen = column.name in dict(roles.choices.feature_kinds)
            numbers[column.name], words[column.name] = numbers_of(column, chosen=chosen)
    costs = {name: column.numbers() for name, column in roles.costs.items()}
    for name, values in costs.items():
        check_costs(name, values, labels.is_positive, labels.missing)
    gaps = {label: labels.missing} | {name: np.isnan(values) for name, values in costs.items()}
    if not keep_gaps:
        gaps |= {name: np.isnan(values) for name, values in numbers.items()}
    kept = ~np.logical_or.reduce(list(gaps.values()))
    dropped = len(table) - int(kept.sum())
    is_positive = labels.is_positive[kept]
    _check_enough_rows(is_positive, quoted(label), account.dropped_notes(dropped, gaps))

    categories = {c.name: _categories(c, kept) for c in columns if c.name not in numbers}
    features = {name: values[kept] for name, values in numbers.items()} | categories
    frame = pd.DataFrame({column.name: features[column.name] for column in columns})
    cluster = _cluster(roles, columns) if keep_gaps else None
    dataset = Dataset(
        table.name,
        frame,
        is_positive,
        tuple(sorted(set().union(*words.values()))),
        _cluster_numbers(cluster)[kept] if cluster else None,
        {name: values[kept] for name, values in costs.items()},
    )
    if not keep_gaps:
        dataset = study_table(dataset)

    notes = [*account.reading_notes(table), account.label_note(label, labels)]
    notes += [f"Numbers: {listed(numbers, most=30)}."] if numbers else []
    notes += [f"Categories: {listed(categories, most=30)}."] if categories else []
    notes += [*_encoding_notes(dataset, keep_gaps), *_gap_notes(dataset, words)]
    notes += [f"Rows that share {quoted(cluster.name)} are never split up."] if cluster else []
    notes += [*account.skipped_notes(skipped), *account.dropped_notes(dropped, gaps)]
    filled = int(dataset.has_gap.sum())
    summary = [
        account.rows_summary(len(dataset), label, labels, dataset.prior),
        counted(len(columns), "feature"),
        *([f"clustered by {quoted(cluster.name)}"] if cluster else []),
        *([f"{counted(len(skipped), 'column')} skipped"] if skipped else []),
        *([f"{counted(dropped, 'row')} dropped"] if dropped else []),
        *([f"gaps filled in {counted(filled, 'row')}"] if filled else []),
    ]
    hints = (
        *leakage_hints(_single_aucs(dataset)),
        *rare_class_hints(roles.label, labels),
        *account.loss_hints(len(dataset), dropped),
    )
    used = tuple(column.name for column in columns)
    told = Account(", ".join(summary), tuple(notes), hints, label, labels.positive, used, skipped)
    amounts = tuple(c.name for c in table.columns if c is not roles.label and is_money(c))
    return dataset, replace(told, cluster=cluster.name if cluster else None, amounts=amounts)


def _cluster(roles: Roles, features: Sequence[Column]) -> Column | None:
    """An id that the models learn from, such as a shop's, is a cluster only if the user says so."""
    column = roles.cluster
    if column and column in features and not (roles.choices.cluster or is_person(column)):
        return None
    return column


def _cluster_numbers(column: Column) -> Ints:
    """A row without a value is a cluster by itself."""
    codes = cluster_codes(column)
    own = np.where(np.isnan(codes), -1 - np.arange(len(codes)), codes)
    return np.unique(own, return_inverse=True)[1]


def kind_of(column: Column, choices: Choices) -> FeatureKind:
    chosen = dict(choices.feature_kinds).get(column.name)
    return chosen or ("number" if is_measurement(column) else "category")


def study_table(dataset: Dataset) -> Dataset:
    """The table as the studies take it: its complete rows, with a column for each level."""
    complete = dataset.for_studies
    lost = f"A study leaves out the {counted(len(dataset) - len(complete), 'row')} with gaps."
    _check_enough_rows(complete.labels, "the table", [lost])
    size = 8 * len(complete) * complete.one_hot_width
    check_size(size, "Encoded for a study, the table would take")
    return complete


def _encoding_notes(dataset: Dataset, for_pages: bool) -> list[str]:
    if for_pages and dataset.levels and not dataset.is_one_hot:
        return ["In a table this large, each level of a category becomes its share of positives."]
    crowded = [name for name, levels in dataset.levels.items() if len(levels) > MAX_LEVELS]
    if not crowded:
        return []
    return [f"In {listed(crowded)}, the rarer of over {MAX_LEVELS} levels count as one."]


def _gap_notes(dataset: Dataset, words: Mapping[str, set[str]]) -> list[str]:
    parts = [f"{listed(sorted(own), 5)} in {quoted(name)}" for name, own in words.items() if own]
    notes = [f"Read as gaps: {'; '.join(parts)}."] if parts else []
    if lacking := [str(name) for name, column in dataset.features.items() if column.hasnans]:
        notes.append(
            f"Gaps in {listed(lacking)} get the training rows' median, and the models are told "
            "where they were. A study leaves those rows out."
        )
    return notes


def _categories(column: Column, kept: Bools) -> "pd.Categorical[str]":
    levels = column.levels
    names = list(dict.fromkeys([*levels.values, MISSING_LEVEL]))
    codes = np.where(levels.codes < 0, names.index(MISSING_LEVEL), levels.codes.astype(np.intp))
    values = pd.Categorical.from_codes(codes[kept], pd.Index(names)).remove_unused_categories()
    return values.reorder_categories(sorted(values.categories))


def _check_enough_rows(is_positive: Bools, subject: str, dropped_notes: list[str]) -> None:
    for name, count in (("positive", is_positive.sum()), ("negative", (~is_positive).sum())):
        if count < 3:
            cause = (
                f"There are too few rows to split: {subject} has "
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
            scores[str(name)] = values.fillna(values.median() if values.count() else 0).to_numpy()
        elif 10 * values.nunique() <= len(rows):  # rarer levels would fit the labels by chance
            codes = values.cat.codes.to_numpy()
            shares = np.bincount(codes, labels) / np.bincount(codes).clip(min=1)
            scores[str(name)] = shares[codes]
    curves = curves_of(Sample(labels, scores)) if scores else {}
    return {name: curve.auc for name, curve in curves.items()}
