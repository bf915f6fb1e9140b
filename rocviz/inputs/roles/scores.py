"""A table of labels and models' scores, as validation and test samples."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from rocviz.core.arrays import Bools, Floats
from rocviz.core.errors import InputError
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.inputs.cells import counted, listed, quoted
from rocviz.inputs.class_columns import other_class_columns
from rocviz.inputs.labels import Labels, is_yes_or_no
from rocviz.inputs.questions import Question, in_test_file
from rocviz.inputs.reading import Column, Table
from rocviz.inputs.roles import account
from rocviz.inputs.roles import columns as kinds
from rocviz.inputs.roles.account import Account, Understood
from rocviz.inputs.roles.hints import hints_for
from rocviz.inputs.roles.label_column import rare_class_hints
from rocviz.inputs.roles.long_tables import long_name, pair_rows
from rocviz.inputs.roles.roles import Choices, Roles
from rocviz.inputs.roles.splits import held_out_rows, split_by
from rocviz.inputs.roles.vocabulary import MAYBE_WEIGHT_NAMES, squeezed
from rocviz.inputs.size_limits import MODELS


@dataclass(frozen=True, eq=False)
class _Cases:
    """A row for each case, gaps and all."""

    is_positive: Bools
    label_missing: Bools
    scores: Mapping[str, Floats]
    weights: Floats | None


def understand_scores(roles: Roles, test_table: Table | None = None) -> Understood:
    label, labels = roles.label.name, roles.labels
    columns, skipped = model_columns(roles)
    notes = [*account.reading_notes(roles.table), account.label_note(label, labels)]
    split = None if roles.split_column is None else split_by(roles.split_column)
    cases = _cases(roles, columns, split.validation if split else None)
    lower = _lower_models(roles, columns, cases.scores)
    sample, dropped = _sample(roles, cases, lower, "row")
    notes += _model_notes(roles, columns, sample)
    notes += [*account.skipped_notes(skipped), *([split.note] if split else []), *dropped]

    test = None
    if split and split.test is not None:
        if test_table:
            raise InputError(
                "There are test rows both in the split column and in a second file. "
                "Use only one of the two."
            )
        test, dropped = _sample(roles, _cases(roles, columns, split.test), lower, "test row")
        notes += dropped
    elif test_table:
        test, dropped = _test_sample(roles, columns, test_table, lower)
        notes += [
            f"Test scores: {counted(len(test), 'row')} of {quoted(test_table.name)}.",
            *dropped,
        ]
    if test and (lacking := [model for model in sample.scores if model not in test.scores]):
        raise InputError(f"The test rows have no scores for {listed(lacking)}. Add them.")

    space = ScoreSpace(sample)
    summary = [
        account.rows_summary(len(sample), label, labels, space.prior),
        counted(len(sample.scores), "model"),
        *([counted(len(test), "test row")] if test else []),
        *([f"{counted(len(skipped), 'column')} skipped"] if skipped else []),
        *([f"{counted(sample.rows_dropped, 'row')} dropped"] if sample.rows_dropped else []),
    ]
    hints = (
        *hints_for(space),
        *_weight_hints(roles, skipped),
        *_pooling_hints(roles, skipped),
        *rare_class_hints(roles.label, labels),
        *account.loss_hints(len(sample), sample.rows_dropped),
    )
    used = tuple(column.name for column in columns)
    told = Account(", ".join(summary), tuple(notes), hints, label, labels.positive, used, skipped)
    return Understood(space, ScoreSpace(test) if test else None, told)


def model_columns(roles: Roles) -> tuple[list[Column], dict[str, str]]:
    """The score columns, with one for each set of class probabilities, and the skipped ones."""
    columns, skipped = roles.scores
    if not columns:
        raise InputError(
            " ".join(["No column holds scores.", *account.skipped_notes(skipped)])
            + " Choose the score columns, or add a column of numbers for each model."
        )
    MODELS.check(len(columns), "The table has")
    declared = [roles.table.find(name) for name in roles.choices.lower_is_positive]
    numbers = {column.name: column.numbers() for column in columns if column not in declared}
    try:
        others = other_class_columns(numbers, roles.labels)
    except Question:
        if roles.choices.scores is None:
            raise
        others = {}  # both were asked for by name
    skipped = skipped | {name: f"another class of {quoted(kept)}" for name, kept in others.items()}
    return [column for column in columns if column.name not in others], skipped


def _cases(roles: Roles, columns: list[Column], among: Bools | None) -> _Cases:
    labels, weights = roles.labels, _weights(roles.weights)
    if roles.model_column is None:
        rows = slice(None) if among is None else np.flatnonzero(among)
        return _Cases(
            labels.is_positive[rows],
            labels.missing[rows],
            {column.name: column.numbers()[rows] for column in columns},
            None if weights is None else weights[rows],
        )
    pairing = pair_rows(roles.model_column, roles.id_column, _folds(roles), among)
    MODELS.check(len(pairing.models) * len(columns), "The table has")
    advice = (
        f"Check the ids in {quoted(roles.id_column.name)}."
        if roles.id_column
        else "The models' rows cannot be paired by order: add an id column."
    )
    known = np.where(labels.missing, np.nan, labels.is_positive)
    classes = pairing.shared(known, roles.label, advice)
    if roles.weights is not None and weights is not None:
        weights = pairing.shared(weights, roles.weights, advice)
    scores = {
        long_name(model, column, len(columns)): values
        for column in columns
        for model, values in zip(pairing.models, pairing.spread(column.numbers()), strict=True)
    }
    return _Cases(classes == 1, np.isnan(classes), scores, weights)


def _folds(roles: Roles) -> list[Column]:
    taken = (roles.label, roles.split_column, roles.model_column, roles.id_column, *roles.scores[0])
    return [
        column
        for column in roles.table.columns
        if column not in taken and kinds.is_fold(column) and not kinds.is_constant(column)
    ]


def _weights(column: Column | None) -> Floats | None:
    if column is None:
        return None
    weights = column.numbers()
    if (invalid := (weights < 0) | np.isinf(weights)).any():
        raise InputError(
            f"{column.describe(int(invalid.argmax()))}, but a weight cannot be negative or "
            "infinite. Use finite weights of 0 or more."
        )
    return weights


def _lower_models(roles: Roles, columns: list[Column], models: Iterable[str]) -> frozenset[str]:
    """A declaration names a model, or a long table's score column for all of its models."""
    models = list(models)
    lower = set()
    for name in roles.choices.lower_is_positive:
        column = roles.table.find(name)
        if column in columns and roles.model_column:
            lower |= {m for m in models if len(columns) == 1 or m.endswith(f": {column.name}")}
        elif column in columns:
            lower.add(column.name)
        else:
            lower.add(next((model for model in models if model.lower() == name.lower()), name))
    return frozenset(lower)


def _sample(
    roles: Roles, cases: _Cases, lower: frozenset[str], noun: str
) -> tuple[Sample, list[str]]:
    """The complete rows, and a note on the others."""

    def dropped_notes(dropped: int) -> list[str]:
        gaps = {roles.label.name: cases.label_missing}
        gaps |= {name: np.isnan(values) for name, values in cases.scores.items()}
        if roles.weights is not None and cases.weights is not None:
            gaps[roles.weights.name] = np.isnan(cases.weights)
        dropped = dropped or int(np.logical_or.reduce(list(gaps.values())).sum())
        return account.dropped_notes(dropped, gaps, noun)

    try:
        sample = Sample.of_complete_rows(
            cases.is_positive,
            cases.scores,
            label_missing=cases.label_missing,
            weights=cases.weights,
        )
    except InputError as error:
        where = f"Among the {noun}s, column {quoted(roles.label.name)} lacks a class."
        raise InputError(" ".join([where, *dropped_notes(0), str(error)])) from None
    notes = dropped_notes(sample.rows_dropped) if sample.rows_dropped else []
    return replace(sample, lower_is_positive=lower), notes


def _test_sample(
    roles: Roles, columns: list[Column], table: Table, lower: frozenset[str]
) -> tuple[Sample, list[str]]:
    """A second file, read with the first one's roles."""
    choices = Choices(
        label=roles.label.name,
        positive=roles.labels.positive,
        scores=tuple(column.name for column in columns),
        weights=roles.weights.name if roles.weights else "",
        model_column=roles.model_column.name if roles.model_column else "",
        id_column=roles.choices.id_column,
        split_column="" if roles.choices.split_column == "" else None,
    )
    twin = Roles(table, choices)
    with in_test_file():
        _check_same_classes(roles.labels, twin.labels)
        # Under the first file's names, whatever the letter case in the second.
        renamed = [replace(table[column.name], name=column.name) for column in columns]
        among = held_out_rows(twin.split_column) if twin.split_column else None
        cases = _cases(twin, renamed, among)
        sample, dropped = _sample(twin, cases, lower & cases.scores.keys(), "test row")
    return sample, [*(f"In the test file: {n}" for n in account.reading_notes(table)), *dropped]


def _check_same_classes(validation: Labels, test: Labels) -> None:
    known = {value.casefold() for value in validation.classes}
    new = [value for value in test.classes if value.casefold() not in known]
    if new and len(known) == 2 and not is_yes_or_no(validation.classes + test.classes):
        raise InputError(
            f"The labels hold {listed(new)}, while the first file has only "
            f"{listed(validation.classes)}. Use the same labels in both."
        )


def _model_notes(roles: Roles, columns: list[Column], sample: Sample) -> list[str]:
    names = listed((column.name for column in columns), most=30)
    notes = [f"Scores: {names}."]
    if roles.model_column:
        paired = f"by {quoted(roles.id_column.name)}" if roles.id_column else "by their order"
        notes = [
            f"Scores: {names}, for {listed(sample.scores, most=30)} as "
            f"{quoted(roles.model_column.name)} names them. Their rows are paired {paired}."
        ]
    if folds := _folds(roles):
        notes.append(
            f"The folds in {listed(fold.name for fold in folds)} are pooled: "
            "each model gets one curve, from the rows of all folds."
        )
    if lower := [model for model in sample.scores if model in sample.lower_is_positive]:
        notes.append(f"Lower scores mean positive in {listed(lower)}.")
    if roles.weights:
        notes.append(f"Rows are weighted by {quoted(roles.weights.name)}.")
    return notes


def _pooling_hints(roles: Roles, skipped: Iterable[str]) -> list[str]:
    if roles.model_column or roles.split_column or roles.choices.model_column == "":
        return []
    ids = [column for name in skipped if kinds.is_id(column := roles.table[name])]
    if not ids or not all(column.first_recurs and not column.is_empty for column in ids):
        return []
    return [
        f"The ids in {quoted(ids[0].name)} repeat, and each row counts as a case of its own. "
        "If the rows come from several models, choose the column that names them."
    ]


def _weight_hints(roles: Roles, skipped: Iterable[str]) -> list[str]:
    unused = [name for name in skipped if squeezed(name) in MAYBE_WEIGHT_NAMES]
    hint = (
        f"Rows are not weighted. If {listed(unused[:1])} holds sampling weights, "
        "choose it as the weights."
    )
    return [hint] if unused and roles.weights is None and roles.choices.weights is None else []
