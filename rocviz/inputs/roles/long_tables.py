"""A long table has a row for each model and case. Its rows are paired up, never pooled."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rocviz.core.arrays import Bools, Floats, Ints
from rocviz.core.errors import InputError
from rocviz.inputs.cells import listed, quoted
from rocviz.inputs.levels import Codes, Levels
from rocviz.inputs.questions import Question
from rocviz.inputs.reading import Column
from rocviz.inputs.roles import columns as kinds
from rocviz.inputs.roles import vocabulary as words
from rocviz.inputs.roles.clusters import is_person
from rocviz.inputs.roles.vocabulary import has_word, squeezed
from rocviz.inputs.size_limits import MODELS, check_shape

_PROBE_ROWS = 500
_MOST_SETTINGS = 64


def named_model_column(columns: Sequence[Column]) -> Column | None:
    """The column that names each row's model, if its header or its values say so."""
    for column in columns:
        if squeezed(column.name) in words.MODEL_COLUMN_NAMES and not column.is_empty:
            numbered = not kinds.is_fractional(column) and has_word(column.name, words.ID_WORDS)
            if not kinds.is_numeric(column) or numbered or _is_in_equal_parts(column):
                return column
    for column in columns:
        names = sum(has_word(text, words.MODEL_WORDS) for text in _words_in(column))
        if names > 1 and 2 * names >= len(column.peek):
            return column
    return None


def guess_model_column(columns: Sequence[Column], label: Column) -> Column | None:
    """By name; or ask, where a column splits the table into parts that hold the same cases."""
    if named := named_model_column(columns):
        return named
    if column := _splitting(columns, label, np.zeros(len(label.rows), np.intp)):
        raise Question(
            "model_column",
            f"The same cases seem to come once for each of {listed(column.levels.values)}. "
            f"Does column {quoted(column.name)} name the models?",
            [column.name, ""],
        )
    return None


def with_tuning_columns(first: Column, others: Sequence[Column], label: Column) -> list[Column]:
    """The model column, and each other one that splits a model's rows into the same cases."""
    columns = [first]
    while found := _splitting(others, label, model_levels(columns).codes.astype(np.intp) + 1):
        columns.append(found)
    return columns


def model_levels(columns: Sequence[Column]) -> Levels:
    """Each row's model, under a name such as "forest" or "svm, C=10"."""
    if len(columns) == 1 and not _is_setting(columns[0]):
        return columns[0].levels
    codes: Codes = np.zeros(len(columns[0].rows), np.intp)
    for column in columns:
        MODELS.check(column.distinct, f"Column {quoted(column.name)} names")
        codes = _combined(codes, column.levels.codes.astype(np.intp) + 1)
    _, first_rows, codes = np.unique(codes, return_index=True, return_inverse=True)
    names = [
        ", ".join(
            f"{column.name}={value}" if at or _is_setting(column) else value
            for at, (column, value) in enumerate(zip(columns, values_at(columns, row), strict=True))
            if value
        )
        or f"{columns[0].name}=none"
        for row in first_rows.tolist()
    ]
    return Levels(tuple(names), codes)


def values_at(columns: Sequence[Column], row: int) -> list[str]:
    """A row's value in each column, or "" for a gap."""
    return [(*column.levels.values, "")[column.levels.codes[row]] for column in columns]


def _is_setting(column: Column) -> bool:
    return kinds.is_numeric(column) and squeezed(column.name) not in words.MODEL_COLUMN_NAMES


def _splitting(columns: Sequence[Column], label: Column, models: Codes) -> Column | None:
    """A column that splits these models' rows into parts that all hold the same cases."""
    candidates = [c for c in columns if _could_name_models(c)]
    ids = [c for c in columns if kinds.is_id(c) and not kinds.is_fold(c)] if candidates else []
    before = int(np.count_nonzero(np.bincount(models))) if candidates else 0
    ids = [column for column in ids if column.most_repeats > before]
    for column in sorted(candidates, key=lambda column: column.number_share):
        if column.distinct > MODELS.value or (_counts_up(column) and any(map(is_person, ids))):
            continue
        pairs = models * column.distinct + column.identities()
        used = np.bincount(pairs) > 0
        if not before < used.sum() <= MODELS.value:
            continue
        parts = (np.cumsum(used) - 1)[pairs]
        if any(_same_ids(parts, other) for other in ids if other is not column):
            return column
        if _same_labels(parts, label, columns, is_text=column.number_share < 0.5):
            return column
    return None


def _could_name_models(column: Column) -> bool:
    """Few values that repeat. A visit or a fold repeats the cases too, but for one model."""
    if not column.is_text and len(np.unique(column.values[:_PROBE_ROWS])) > _MOST_SETTINGS + 1:
        return False
    if not 0 < len(column.peek) <= column.peek.total() / 2 or kinds.is_fold(column):
        return False
    if column.number_share < 0.5:
        return not (kinds.is_date(column) or has_word(column.name, words.OCCASION_WORDS))
    is_other = has_word(column.name, words.OCCASION_WORDS | words.TIME_WORDS | words.SCORE_WORDS)
    return not is_other and len(column.peek) <= _MOST_SETTINGS and not kinds.is_id(column)


def _counts_up(column: Column) -> bool:
    """1, 2, 3 within each person's rows, one below the other: measurements, and no settings."""
    return kinds.is_numeric(column) and bool(
        np.mean(column.values[1:200] == column.values[:-1][:199] + 1) >= 0.49
    )


def _same_ids(parts: Codes, column: Column) -> bool:
    """Whether each part has every id equally often, but for a few that a model lacks."""
    ids = column.identities()
    shape = int(parts.max()) + 1, int(ids.max()) + 1
    if shape[1] < 4 or shape[0] * shape[1] > 1.1 * len(ids):
        return False
    counts = np.bincount(parts * shape[1] + ids, minlength=shape[0] * shape[1]).reshape(shape)
    usual = np.median(counts, axis=1, keepdims=True)
    is_even = usual.min() >= 1 and np.mean(counts == usual) >= 0.95
    return bool(is_even or (counts == counts[0]).all())


def _same_labels(parts: Codes, label: Column, columns: Sequence[Column], *, is_text: bool) -> bool:
    """Whether each part has the same labels in the same order, and not merely by design."""
    sizes = np.bincount(parts)
    cases = int(sizes.min())
    if cases < 6 or (sizes % cases).any():
        return False
    order = parts.argsort(kind="stable")
    starts = np.cumsum(sizes) - sizes
    order = order[starts[:, None] + np.arange(cases)]
    labels = label.levels.codes[order]
    if not (labels == labels[0]).all() or labels.std() == 0:
        return False
    runs = np.diff(np.flatnonzero(np.diff(labels[0])))
    is_in_turns = len(np.unique(np.diff(order[0]))) <= 2
    if (is_text and is_in_turns) or len(np.unique(runs)) > 2:
        return True
    # Sorted or alternating labels match by design, but then the scores would not.
    rows = order[:2, labels[0] == np.bincount(labels[0].clip(min=0)).argmax()]
    scores = (np.nan_to_num(c.values[rows]) for c in columns if kinds.is_probability(c))
    least = max(0.5, 4 / np.sqrt(rows.shape[1]))
    return any(s.std(axis=1).all() and np.min(np.corrcoef(s)) > least for s in scores)


def guess_id_column(columns: Sequence[Column], models: Levels) -> Column | None:
    """The id with the most values, among those that recur from one model to the next."""
    codes = models.codes
    first = codes == codes[0]
    best, most = None, 0.0
    for column in columns:
        unnamed = not column.header.strip() and not kinds.is_fractional(column)
        if column.is_empty or not (unnamed or kinds.is_id(column)):
            continue
        ids = column.identities()
        in_first = np.bincount(ids[first], minlength=ids.max() + 1) > 0
        # An unnamed index may only count each model's rows, so any named id comes before it.
        claim = 0.5 if unnamed else float(in_first.sum())
        if in_first.sum() > 1 and in_first[ids[~first]].any() and claim > most:
            best, most = column, claim
    return best


def long_name(model: str, column: str, score_columns: int) -> str:
    """What a long table's model is called. With several score columns, each is a model."""
    return model if score_columns == 1 else f"{model}: {column}"


@dataclass(frozen=True, eq=False)
class Pairing:
    """`rows[m, c]` is the row that holds model m's score for case c, or -1 if there is none."""

    models: tuple[str, ...]
    rows: Ints

    def spread(self, values: Floats) -> Floats:
        """A column's values by model and case, with NaN where a model lacks the case."""
        return np.append(values, np.nan)[self.rows]

    def shared(self, values: Floats, column: Column, advice: str) -> Floats:
        """Each case's value in a column, such as the label, that all models must agree on."""
        by_model = self.spread(values)
        lowest, highest = np.fmin.reduce(by_model), np.fmax.reduce(by_model)
        if (differs := lowest < highest).any():
            case = differs.argmax()
            low, high = np.nanargmin(by_model[:, case]), np.nanargmax(by_model[:, case])
            raise InputError(
                f"{column.describe(self.rows[low, case])} for {quoted(self.models[low])}, but "
                f"row {column.rows[self.rows[high, case]]:,} holds something else for "
                f"{quoted(self.models[high])}, and the two should be the same case. {advice}"
            )
        return np.asarray(highest)


def pair_rows(
    model_columns: Sequence[Column],
    id_column: Column | None,
    folds: Sequence[Column],
    among: Bools | None,
) -> Pairing:
    """Pair by id; by fold where ids repeat or are lacking; and in the order of the file."""
    levels, model_column = model_levels(model_columns), model_columns[0]
    MODELS.check(len(levels.values), f"Column {quoted(model_column.name)} names")
    rows = np.arange(len(levels.codes)) if among is None else np.flatnonzero(among)
    codes = levels.codes[rows]
    if (codes < 0).any():
        raise InputError(
            f"{model_column.describe(rows[codes.argmin()])}, which names no model. "
            "Fill in the cell or remove the row."
        )
    sizes = np.bincount(codes)
    models = tuple(levels.values[code] for code in np.flatnonzero(sizes))
    sizes = sizes[sizes > 0]
    by_model = np.split(rows[codes.argsort(kind="stable")], np.cumsum(sizes)[:-1])
    if id_column is not None:
        return Pairing(models, _by_id(by_model, id_column, folds))
    if sizes.min() < sizes.max():
        raise InputError(
            f"{quoted(models[sizes.argmax()])} has {sizes.max():,} rows and "
            f"{quoted(models[sizes.argmin()])} has {sizes.min():,}, so they cannot be paired by "
            "order. Models are compared on the same cases: add an id column."
        )
    if folds:
        keys = [fold.identities() for fold in folds]
        by_fold = [own[np.lexsort([key[own] for key in keys])] for own in by_model]
        if all((key[own] == key[by_fold[0]]).all() for key in keys for own in by_fold):
            by_model = by_fold
    return Pairing(models, np.array(by_model))


def _by_id(by_model: Sequence[Ints], id_column: Column, folds: Sequence[Column]) -> Ints:
    keys: Codes = id_column.identities()
    if _repeats(keys, by_model):  # repeated cross-validation, or ids that restart in each fold
        for fold in folds:
            keys = _combined(keys, fold.identities())
    if _repeats(keys, by_model):
        turns = np.zeros(len(keys), np.intp)
        for own in by_model:
            ordered = own[keys[own].argsort(kind="stable")]
            turns[ordered] = np.arange(len(own)) - keys[ordered].searchsorted(keys[ordered])
        keys = _combined(keys, turns)
    present = np.zeros(keys.max() + 1, bool)
    for own in by_model:
        present[keys[own]] = True
    cases = np.cumsum(present) - 1
    check_shape(cases[-1] + 1, len(by_model))
    rows = np.full((len(by_model), cases[-1] + 1), -1)
    for model, own in enumerate(by_model):
        rows[model, cases[keys[own]]] = own
    if not (rows >= 0).all(axis=0).any():
        raise InputError(
            f"No id in column {quoted(id_column.name)} has a row for every model. "
            "Models are compared on the same cases: score them all on one set of rows."
        )
    return rows


def _repeats(keys: Codes, by_model: Sequence[Ints]) -> bool:
    return any(np.bincount(keys[own]).max() > 1 for own in by_model)


def _combined(first: Codes, second: Codes) -> Codes:
    pairs = first.astype(np.int64) * (int(second.max()) + 1) + second
    return np.unique(pairs, return_inverse=True)[1]


def _words_in(column: Column) -> list[str]:
    """The few words that a column repeats, if that is what it holds."""
    repeats = column.number_share < 0.5 and 2 * len(column.peek) <= column.peek.total()
    return list(column.peek) if repeats else []


def _is_in_equal_parts(column: Column) -> bool:
    if kinds.is_fractional(column) or column.distinct > MODELS.value:
        return False
    sizes = np.bincount(column.levels.codes.astype(np.intp) + 1)
    return len(sizes) > 2 and not sizes[0] and bool(sizes[1:].min() == sizes[1:].max() > 1)
