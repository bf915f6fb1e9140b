"""A long table has a row for each model and case. Its rows are paired up, never pooled."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rocviz.core.arrays import Bools, Floats, Ints
from rocviz.core.errors import InputError
from rocviz.inputs.cells import listed, quoted
from rocviz.inputs.levels import Codes
from rocviz.inputs.questions import Question
from rocviz.inputs.reading import Column
from rocviz.inputs.roles import columns as kinds
from rocviz.inputs.roles import vocabulary as words
from rocviz.inputs.roles.vocabulary import has_word, squeezed
from rocviz.inputs.size_limits import MODELS, check_shape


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
    ids = [column for column in columns if kinds.is_id(column)]
    for column in columns:
        if not _words_in(column) or kinds.is_fold(column) or not _is_in_equal_parts(column):
            continue
        parts = column.levels
        order = parts.codes.argsort(kind="stable").reshape(len(parts.values), -1)
        labels = label.levels.codes[order]
        same_labels = order.shape[1] >= 6 and (labels == labels[0]).all() and labels.std() > 0
        same_ids = (np.sort(other.identities()[order]) for other in ids if other is not column)
        if same_labels or any((i == i[0]).all() and np.diff(i[0]).all() for i in same_ids):
            raise Question(
                "model_column",
                f"The same cases seem to come once for each of {listed(parts.values)}. "
                f"Does column {quoted(column.name)} name the models?",
                [column.name, ""],
            )
    return None


def guess_id_column(columns: Sequence[Column], model_column: Column) -> Column | None:
    """The id with the most values, among those that recur from one model to the next."""
    codes = model_column.levels.codes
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


def long_name(model: str, column: Column, score_columns: int) -> str:
    """What a long table's model is called. With several score columns, each is a model."""
    return model if score_columns == 1 else f"{model}: {column.name}"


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
    model_column: Column, id_column: Column | None, folds: Sequence[Column], among: Bools | None
) -> Pairing:
    """Pair by id; by fold where ids repeat or are lacking; and in the order of the file."""
    levels = model_column.levels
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
