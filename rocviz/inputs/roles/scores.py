"""A table of labels and models' scores, as validation and test samples."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rocviz.core.arrays import Bools, Floats
from rocviz.core.errors import InputError
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.inputs.cells import counted, listed, quoted
from rocviz.inputs.conversions import Conversion
from rocviz.inputs.converting import converted, number_in
from rocviz.inputs.labels import Labels, is_yes_or_no
from rocviz.inputs.questions import in_test_file
from rocviz.inputs.reading import Column, Table
from rocviz.inputs.roles import account
from rocviz.inputs.roles import columns as kinds
from rocviz.inputs.roles.account import Account, Understood
from rocviz.inputs.roles.clusters import cluster_codes, is_person
from rocviz.inputs.roles.hints import hints_for, leaning_hints
from rocviz.inputs.roles.label_column import predictions_among, rare_class_hints
from rocviz.inputs.roles.long_tables import long_name, model_levels, pair_rows, values_at
from rocviz.inputs.roles.models import Model, models_of
from rocviz.inputs.roles.roles import Choices, Roles
from rocviz.inputs.roles.splits import held_out_rows, split_by
from rocviz.inputs.roles.vocabulary import MAYBE_WEIGHT_NAMES, squeezed
from rocviz.inputs.size_limits import MODELS


@dataclass(frozen=True, eq=False)
class _Cases:
    """A row for each case, gaps and all. `beside` holds its weight, costs and cluster."""

    is_positive: Bools
    label_missing: Bools
    scores: Mapping[str, Floats]
    beside: Mapping[Column, Floats]


def understand_scores(roles: Roles, test_table: Table | None = None) -> Understood:
    label, labels = roles.label.name, roles.labels
    found = models_of(roles)
    models, skipped = found.used, found.skipped
    notes = [*account.reading_notes(roles.table), account.label_note(label, labels)]
    split = None if roles.split_column is None else split_by(roles.split_column)
    cases = _cases(roles, models, split.validation if split else None)
    lower = _lower_models(roles, models, cases.scores)
    sample, dropped = _sample(roles, cases, lower, "row")
    notes += _model_notes(roles, models, sample)
    notes += [*account.skipped_notes(skipped), *([split.note] if split else []), *dropped]

    test = None
    if split and split.test is not None:
        if test_table:
            raise InputError(
                "There are test rows both in the split column and in a second file. "
                "Use only one of the two."
            )
        test, dropped = _sample(roles, _cases(roles, models, split.test), lower, "test row")
        notes += dropped
    elif test_table:
        test, dropped = _test_sample(roles, models, test_table.unpacked, lower)
        notes += [
            f"Test scores: {counted(len(test), 'row')} of {quoted(test_table.name)}.",
            *dropped,
        ]
    if test and (lacking := [model for model in sample.scores if model not in test.scores]):
        raise InputError(f"The test rows have no scores for {listed(lacking)}. Add them.")

    space = ScoreSpace(sample)
    cluster = roles.cluster.name if roles.cluster and sample.clusters is not None else None
    summary = [
        account.rows_summary(len(sample), label, labels, space.prior),
        counted(len(sample.scores), "model"),
        *([f"clustered by {quoted(cluster)}"] if cluster else []),
        *([counted(len(test), "test row")] if test else []),
        *([f"{counted(len(skipped), 'column')} skipped"] if skipped else []),
        *([f"{counted(sample.rows_dropped, 'row')} dropped"] if sample.rows_dropped else []),
    ]
    counts = ~cases.label_missing
    if roles.weights:
        counts &= cases.beside[roles.weights] != 0
    hints = (
        *_label_hints(roles),
        *hints_for(space),
        *found.hints,
        *_weight_hints(roles, skipped),
        *_pooling_hints(roles, skipped),
        *rare_class_hints(roles.label, labels),
        *(
            leaning_hints(cases.is_positive, counts, sample)
            or account.loss_hints(len(sample), sample.rows_dropped)
        ),
    )
    used = tuple(column.name for model in models for column in model.columns)
    others = (*map(roles.table.__getitem__, skipped), *roles.costs.values())
    told = Account(
        ", ".join(summary),
        tuple(notes),
        hints,
        label,
        labels.positive,
        used,
        skipped,
        _conversions(roles, models),
        roles.choices.missing_labels or (),
        roles.weights.name if roles.weights else None,
        cluster,
        tuple(column.name for column in others if kinds.is_money(column)),
    )
    return Understood(space, ScoreSpace(test) if test else None, told)


def _conversions(roles: Roles, models: Sequence[Model]) -> dict[str, Conversion]:
    found = {name: number_in(column) for name, column in roles.costs.items()}
    if not (columns := roles.model_columns):
        return found | {model.name: model.conversion for model in models}
    levels, headers = model_levels(columns), [column.field.column for column in columns]
    for code, part in enumerate(levels.values):
        values = values_at(columns, int((levels.codes == code).argmax()))
        rows = dict(zip(headers, values, strict=True))
        for model in models:
            found[long_name(part, model.name, len(models))] = replace(model.conversion, rows=rows)
    return found


def _cases(roles: Roles, models: Sequence[Model], among: Bools | None) -> _Cases:
    labels = roles.labels
    scores = {model.name: converted(roles.table, model.conversion) for model in models}
    beside = {column: column.numbers() for column in roles.costs.values()}
    if roles.weights:
        beside[roles.weights] = _weights(roles.weights)
    if roles.cluster:
        beside[roles.cluster] = cluster_codes(roles.cluster)
    if roles.model_column is None:
        rows = slice(None) if among is None else np.flatnonzero(among)
        return _Cases(
            labels.is_positive[rows],
            labels.missing[rows],
            {name: values[rows] for name, values in scores.items()},
            {column: values[rows] for column, values in beside.items()},
        )
    pairing = pair_rows(roles.model_columns, roles.id_column, _folds(roles), among)
    MODELS.check(len(pairing.models) * len(models), "The table has")
    advice = (
        f"Check the ids in {quoted(roles.id_column.name)}."
        if roles.id_column
        else "The models' rows cannot be paired by order: add an id column."
    )
    known = np.where(labels.missing, np.nan, labels.is_positive)
    classes = pairing.shared(known, roles.label, advice)
    paired = {
        long_name(part, name, len(models)): values
        for name, column in scores.items()
        for part, values in zip(pairing.models, pairing.spread(column), strict=True)
    }
    beside = {column: pairing.shared(values, column, advice) for column, values in beside.items()}
    return _Cases(classes == 1, np.isnan(classes), paired, beside)


def _folds(roles: Roles) -> list[Column]:
    return [
        column
        for column in roles.free
        if column not in roles.scores[0] and kinds.is_fold(column) and not kinds.is_constant(column)
    ]


def _weights(column: Column) -> Floats:
    weights = column.numbers()
    if (invalid := (weights < 0) | np.isinf(weights)).any():
        raise InputError(
            f"{column.describe(int(invalid.argmax()))}, but a weight cannot be negative or "
            "infinite. Use finite weights of 0 or more."
        )
    return weights


def _lower_models(roles: Roles, models: Sequence[Model], names: Iterable[str]) -> frozenset[str]:
    """A declaration names a model, or a long table's score column for all of its models."""
    names = list(names)
    lower = set()
    for name in roles.choices.lower_is_positive:
        column = roles.table.find(name)
        own = next((model.name for model in models if column in model.columns), None)
        if own and roles.model_column:
            lower |= {each for each in names if len(models) == 1 or each.endswith(f": {own}")}
        else:
            lower.add(own or next((each for each in names if each.lower() == name.lower()), name))
    return frozenset(lower)


def _sample(
    roles: Roles, cases: _Cases, lower: frozenset[str], noun: str
) -> tuple[Sample, list[str]]:
    """The complete rows, and a note on the others."""

    def dropped_notes(dropped: int) -> list[str]:
        gaps = {roles.label.name: cases.label_missing}
        gaps |= {name: np.isnan(values) for name, values in cases.scores.items()}
        gaps |= {c.name: np.isnan(v) for c, v in cases.beside.items() if c is not roles.cluster}
        dropped = dropped or int(np.logical_or.reduce(list(gaps.values())).sum())
        return account.dropped_notes(dropped, gaps, noun) + [
            f"{column.describe(int(lacking.argmax()))}, the first row without a cost."
            for column in roles.costs.values()
            if gaps[column.name].any() and (lacking := np.isnan(column.values)).any()
        ]

    clusters = None
    if roles.cluster:
        clusters = np.nan_to_num(cases.beside[roles.cluster], nan=-1).astype(np.intp)
        if np.bincount(clusters + 1)[1:].max(initial=0) < 2:
            clusters = None
    try:
        sample = Sample.of_complete_rows(
            cases.is_positive,
            cases.scores,
            label_missing=cases.label_missing,
            weights=cases.beside[roles.weights] if roles.weights else None,
            clusters=clusters,
            costs={name: cases.beside[column] for name, column in roles.costs.items()},
        )
    except InputError as error:
        if "no ROC curve" not in str(error):
            raise
        where = f"Among the {noun}s, column {quoted(roles.label.name)} lacks a class."
        raise InputError(" ".join([where, *dropped_notes(0), str(error)])) from None
    notes = dropped_notes(sample.rows_dropped) if sample.rows_dropped else []
    return replace(sample, lower_is_positive=lower), notes


def _test_sample(
    roles: Roles, models: Sequence[Model], table: Table, lower: frozenset[str]
) -> tuple[Sample, list[str]]:
    """A second file, read with the first one's roles."""
    cluster = roles.cluster and table.find(roles.cluster.name)
    choices = Choices(
        label=roles.label.name,
        positive=roles.labels.positive,
        scores=tuple(column.name for model in models for column in model.columns),
        weights=roles.weights.name if roles.weights else "",
        model_column=roles.model_column.name if roles.model_column else "",
        id_column=roles.choices.id_column,
        split_column="" if roles.choices.split_column == "" else None,
        cluster=cluster.name if cluster else "" if roles.choices.cluster == "" else None,
        costs=roles.choices.costs,
        missing_labels=roles.choices.missing_labels or (),
    )
    twin = Roles(table, choices)
    with in_test_file():
        _check_same_classes(roles.labels, twin.labels)
        among = held_out_rows(twin.split_column) if twin.split_column else None
        cases = _cases(twin, models, among)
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


def _model_notes(roles: Roles, models: Sequence[Model], sample: Sample) -> list[str]:
    names = listed((model.name for model in models), most=30)
    notes = [f"Scores: {names}."]
    if roles.model_column:
        paired = f"by {quoted(roles.id_column.name)}" if roles.id_column else "by their order"
        naming = listed(column.name for column in roles.model_columns)
        notes = [
            f"Scores: {names}, for {listed(sample.scores, most=30)} as {naming} "
            f"{'name' if roles.model_columns[1:] else 'names'} them. "
            f"Their rows are paired {paired}."
        ]
    notes += [model.note for model in models if model.note]
    if limited := [
        m.name for m in models if (m.conversion.below, m.conversion.above) != (None,) * 2
    ]:
        notes.append(f"In {listed(limited)}, values past a limit tie beyond all measured ones.")
    if codes := (*(roles.choices.missing_labels or ()), *(roles.choices.missing_scores or ())):
        notes.append(f"Read as missing: {listed(codes)}.")
    if roles.cluster and sample.clusters is not None:
        count = np.count_nonzero(np.bincount(sample.clusters))
        notes.append(
            f"The ids in {quoted(roles.cluster.name)} repeat, so its {count:,} values are "
            "clusters: intervals and guarantees allow for the rows that share one."
        )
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


def _label_hints(roles: Roles) -> list[str]:
    predicted = predictions_among(roles.table.columns) if roles.choices.label is None else {}
    return [
        f"{quoted(column.name)} looks like the class that {quoted(truths[roles.label].score.name)} "
        f"predicts, so {quoted(roles.label.name)} is taken as the true label."
        for column, truths in predicted.items()
        if roles.label in truths
    ]


def _pooling_hints(roles: Roles, skipped: Iterable[str]) -> list[str]:
    """Each case just as often as the next is how several models' rows look."""
    if roles.model_column or roles.split_column or roles.choices.model_column == "":
        return []
    ids = [column for name in skipped if kinds.is_id(column := roles.table[name])]
    ids += [roles.cluster] if roles.cluster else []
    if not ids or any(map(is_person, ids)) or not all(column.most_repeats > 1 for column in ids):
        return []
    if np.ptp(np.bincount(max(ids, key=lambda column: column.distinct).identities())):
        return []
    return [
        f"The ids in {quoted(ids[-1].name)} repeat, each as often as the next. "
        "If the rows come from several models, choose the column that names them."
    ]


def _weight_hints(roles: Roles, skipped: Iterable[str]) -> list[str]:
    unused = [name for name in skipped if squeezed(name) in MAYBE_WEIGHT_NAMES]
    hint = (
        f"Rows are not weighted. If {listed(unused[:1])} holds sampling weights, "
        "choose it as the weights."
    )
    return [hint] if unused and roles.weights is None and roles.choices.weights is None else []
