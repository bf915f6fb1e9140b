"""The library's way in: lists, arrays, frames and tensors."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rocviz.core.arrays import Floats, Ints
from rocviz.core.errors import InputError
from rocviz.core.numbers import exact
from rocviz.core.roc.sample import Sample
from rocviz.inputs.cells import counted, is_missing, is_number, listed, plain_spelling, quoted
from rocviz.inputs.class_columns import (
    class_logits,
    other_class_columns,
    proba_position,
    sum_to_one,
)
from rocviz.inputs.codes import is_code, label_codes, score_codes
from rocviz.inputs.conversions import Conversion, Field
from rocviz.inputs.converting import converted, number_in
from rocviz.inputs.evidence import judged_rows
from rocviz.inputs.frames import array_of, as_column, category_order, columns_of, text_of
from rocviz.inputs.labels import Labels, check_class_count, is_yes_or_no, positive_classes
from rocviz.inputs.levels import Codes
from rocviz.inputs.questions import Question
from rocviz.inputs.reading import Table
from rocviz.inputs.roles.columns import word_ranks
from rocviz.inputs.roles.hints import leaning_hints
from rocviz.inputs.roles.predictions import is_confidence, verdicts, whole_of_confidence
from rocviz.inputs.roles.vocabulary import PREDICTION_WORDS, has_word
from rocviz.inputs.size_limits import MODELS

Scores = ArrayLike | Mapping[Any, ArrayLike]
"""A mapping or a frame with a column for each model, or one array."""

_PREDICTED = PREDICTION_WORDS | {"label", "class"}
_LABELS = "The label vector"
_ANSWERS = {"positive": "Say so with positive=.", "scores": "Pass only that column."}


@dataclass(frozen=True, eq=False)
class Given:
    """Complete rows, what was merged or dropped, what looks amiss, and how scores were made."""

    sample: Sample
    notes: tuple[str, ...]
    hints: tuple[str, ...]
    conversions: dict[str, Conversion]


def read_arrays(
    labels: Any,
    scores: Any,
    *,
    positive: object = None,
    weights: Any = None,
    clusters: Any = None,
    costs: Mapping[str, Any] | None = None,
    lower_is_positive: str | Iterable[Any] | bool = (),
    classes: Labels | None = None,
    as_they_are: bool = False,
) -> Given:
    """Labelled scores as a sample.

    `scores` is a mapping or a frame with a column for each model, one array, or the output of
    `predict_proba`. Rows are paired by position, so pandas objects must share their index.
    `classes` spares reading the labels again, where the caller has had `labels_from` do it.
    With `as_they_are`, each column is known to be a model, and none are merged.
    """
    given, costs = _named(scores), costs or {}
    parts = {f"the scores of {quoted(name)}": values for name, values in given.items()}
    parts |= {f"the costs {quoted(name)}": values for name, values in costs.items()}
    check_indexes({"the labels": labels, **parts, "the weights": weights, "the clusters": clusters})
    classes = classes or labels_from(labels, positive)
    columns: dict[str, Floats] = {}
    conversions: dict[str, Conversion] = {}
    for name, values in given.items():
        columns |= _models_in(name, values, classes, conversions, alone=len(given) == 1)
    MODELS.check(len(columns), "There are")
    lower = _lower_models(lower_is_positive, columns)
    notes = []
    if not as_they_are:
        notes += _turn_confidences(given, columns, conversions, classes, lower)
        notes += _merge_classes(columns, conversions, classes, lower)
    amounts = {name: costs_from(name, values) for name, values in costs.items()}
    sample = Sample.of_complete_rows(
        classes.is_positive,
        columns,
        label_missing=classes.missing,
        weights=None if weights is None else _numbers(weights, "the weights"),
        lower_is_positive=lower,
        clusters=None if clusters is None else _cluster_codes(clusters),
        costs=amounts,
    )
    if len(classes.negatives) > 1:
        notes.append(f"{quoted(classes.positive)} is set against {listed(classes.negatives)}.")
    if sample.rows_dropped:
        notes.append(f"Dropped {counted(sample.rows_dropped, 'row')} with a missing value.")
        notes += [
            f"The first gap in {quoted(name)} is at position {gaps.argmax():,}."
            for name, values in amounts.items()
            if (gaps := np.isnan(values)).any()
        ]
    counts = ~classes.missing
    if weights is not None and sample.rows_dropped:
        counts &= _numbers(weights, "the weights") != 0
    hints = leaning_hints(classes.is_positive, counts, sample) + [
        f"In {quoted(name)}, {listed(map(exact, codes))} lies far from all other values. If that "
        "is a code for a missing score, replace it with NaN."
        for name, values in sample.scores.items()
        if (codes := score_codes(values))
    ]
    return Given(sample, tuple(notes), tuple(hints), conversions)


def costs_from(name: str, given: Any) -> Floats:
    """A cost for each case, with NaN for gaps. Text is read as in a file: "$1,250", "(12.50)"."""
    subject = f"the costs {quoted(name)}"
    values = _column(array_of(given, subject), subject)
    return _floats(values, subject) if _is_numeric(values) else as_column(name, values).numbers()


def scores_from(
    scores: Any,
    models: Sequence[str],
    *,
    proba_column: int | None = None,
    conversions: Mapping[str, Conversion] | None = None,
    enough: Sequence[str] | None = None,
) -> tuple[dict[str, Floats], int]:
    """These models' scores for unlabelled rows, with NaN for gaps, and the number of rows.

    With `enough`, any of the models will do, and a bare array belongs to the one named there.
    """
    known = conversions or {}
    given = columns_of(scores) or _name_bare_array(scores, enough or models, known)
    sources = {model: _sources(model, given, known.get(model)) for model in models}
    lacking = [name for names in sources.values() for name in names if name not in given]
    present = [model for model in models if given.keys() >= set(sources[model])]
    if lacking and (enough is None or not present):
        raise InputError(
            f"There are no scores for {listed(lacking)}, only for {listed(given)}. "
            "Pass a mapping or a DataFrame with those names."
        )
    check_indexes({f"the scores of {quoted(n)}": given[n] for m in present for n in sources[m]})
    columns = {m: _new_scores(m, sources[m], given, known.get(m), proba_column) for m in present}
    lengths = {len(values) for values in columns.values()}
    if len(lengths) > 1:
        raise InputError("The models' scores differ in length. Give each a score for every row.")
    if lengths:
        return columns, lengths.pop()
    return columns, len(np.atleast_1d(array_of(next(iter(given.values()), ()), "the scores")))


def _sources(model: str, given: Mapping[str, Any], conversion: Conversion | None) -> list[str]:
    """The names that a model's scores come under: its own, or those of the user's columns."""
    if conversion is None or model in given:
        return [model]
    names = [*(field.column for field in conversion.fields), *conversion.rows]
    return [model] if conversion.is_plain and names[-1] not in given else list(dict.fromkeys(names))


def _new_scores(
    model: str,
    names: Sequence[str],
    given: Mapping[str, Any],
    conversion: Conversion | None,
    proba_column: int | None,
) -> Floats:
    subject = f"the scores of {quoted(model)}"
    arrays = {name: array_of(given[name], subject) for name in names}
    if conversion and all(field.column in arrays for field in conversion.fields):
        if not conversion.rows.keys() <= arrays.keys():
            conversion = replace(conversion, rows={})
        first = arrays[conversion.value.column]
        is_as_is = conversion.is_plain and not conversion.rows and not conversion.percent
        is_as_is |= conversion.value.element is not None and first.ndim == 1 and _is_numeric(first)
        if not is_as_is:
            return converted(_table_of(arrays), conversion)
    values = _floats(arrays[names[0]], subject)
    if values.ndim == 2 and proba_column is not None and sum_to_one(list(values.T)):
        values = values[:, proba_column]
    return _column(values, subject)


def _table_of(arrays: Mapping[str, NDArray[Any]]) -> Table:
    columns = []
    for name, values in arrays.items():
        if values.ndim == 2 and values.shape[1] > 1:
            columns += [as_column(f"{name}[{at}]", part) for at, part in enumerate(values.T)]
        else:
            columns.append(as_column(name, _column(values, f"the values of {quoted(name)}")))
    if len({len(column.rows) for column in columns}) > 1:
        raise InputError(f"{listed(arrays)} differ in length. Give each a value for every row.")
    return Table("the scores", tuple(columns))


def series_name(values: object) -> str | None:
    name = getattr(values, "name", None)
    return name if isinstance(name, str) and name else None


def _named(scores: Any) -> dict[str, Any]:
    columns = columns_of(scores)
    return {series_name(scores) or "score": scores} if columns is None else columns


def _name_bare_array(
    scores: Any, models: Sequence[str], conversions: Mapping[str, Conversion]
) -> dict[str, Any]:
    if isinstance(scores, Mapping):
        return {}
    values = array_of(scores, "the scores")
    if len(models) == 1 and (conversion := conversions.get(models[0])) and not conversion.is_plain:
        return {conversion.value.column: values}
    if values.ndim == 2 and values.shape[1] > 1:
        matrix = _floats(values, "the scores")
        if not sum_to_one(list(matrix.T)):
            return _numbered(matrix)
    return {models[0] if len(models) == 1 else "score": values}


def _numbered(matrix: Floats) -> dict[str, Floats]:
    return {f"model {n}": np.ascontiguousarray(column) for n, column in enumerate(matrix.T, 1)}


def _models_in(
    name: str, given: Any, labels: Labels, conversions: dict[str, Conversion], *, alone: bool
) -> dict[str, Floats]:
    """Notes in `conversions` how a score was got, where it is not the given number."""
    subject = f"the scores of {quoted(name)}"
    array = array_of(given, subject)
    conversion = _text_conversion(name, given, array, labels)
    if conversion is None:
        array = _floats(array, subject)
        if array.ndim == 2 and len(array) == len(labels.missing) and array.shape[1] > 1:
            position, is_one = proba_position(labels), sum_to_one(list(array.T))
            elements = {f"{name} {at}": column for at, column in enumerate(array.T)}
            if is_one and array.shape[1] == len(labels.classes):
                array = array[:, position]
            elif len(elements) == 2 and class_logits(elements, labels, by_position=True):
                fields = Field(name, position), Field(name, 1 - position)
                conversion = Conversion(fields[0], "difference", fields[1])
            elif alone and not is_one:
                return _numbered(array)
    if conversion is None:
        return {name: _column(array, subject)}
    conversions[name] = conversion
    return {name: converted(_table_of({name: array}), conversion)}


def _text_conversion(
    name: str, given: Any, array: NDArray[Any], labels: Labels
) -> Conversion | None:
    """For ordered categories, a yes or no, and values past a detection limit."""
    if array.ndim != 1 or _is_numeric(array) or not len(array):
        return None
    column = as_column(name, array, category_order(given))
    if column.number_share == 1 and not column.order:
        return number_in(column) if column.beyond_limits != (None, None) else None
    words = verdicts(column, labels) or word_ranks(column)
    return Conversion(Field(name), "words", words=words) if words else None


def _is_numeric(array: NDArray[Any]) -> bool:
    return array.dtype.kind in "biuf"


def _turn_confidences(
    given: Mapping[str, Any],
    columns: dict[str, Floats],
    conversions: dict[str, Conversion],
    labels: Labels,
    lower: frozenset[str],
) -> list[str]:
    """Make one model of a column of predicted classes and the confidence that follows it."""
    notes = []
    for said, sure in pairwise(given):
        is_pair = columns.keys() >= {said, sure} and has_word(said, _PREDICTED)
        if not is_pair or sure in {*lower, *conversions} or len(labels.classes) > 2:
            continue
        if not len(columns[said]) == len(columns[sure]) == len(labels.missing):
            continue
        if (predicted := array_of(given[said], said)).ndim > 1:
            continue
        table = _table_of({said: predicted, sure: columns[sure]})
        rows = judged_rows(labels.is_positive, labels.missing)
        judged = table.take(rows)
        if not (words := verdicts(judged[said], labels)) or whole_of_confidence(judged[sure]) != 1:
            continue
        flags = converted(judged, Conversion(Field(said), "words", words=words))
        values, is_positive = judged[sure].values, labels.is_positive[rows]
        if is_confidence(values, flags, is_positive, classes=2, is_named=True):
            name = f"P({labels.positive}) from {sure}"
            conversions.pop(said, None)
            conversions[name] = Conversion(Field(sure), "confidence", Field(said), words)
            del columns[said], columns[sure]
            columns[name] = converted(table, conversions[name])
            notes.append(f"{quoted(sure)} is the confidence in what {quoted(said)} predicts.")
    return notes


def _merge_classes(
    columns: dict[str, Floats],
    conversions: dict[str, Conversion],
    labels: Labels,
    lower: frozenset[str],
) -> list[str]:
    """Leave one column for each model that has one for each class, and say so."""
    rows = len(labels.missing)
    paired = {
        n: v for n, v in columns.items() if n not in {*lower, *conversions} and len(v) == rows
    }
    try:
        others = other_class_columns(paired, labels)
    except Question as question:
        raise _with_remedy(question) from None
    notes = []
    for other, kept in others.items():
        del columns[other], paired[other]
        notes.append(
            f"{quoted(other)} is another class's probability from the model {quoted(kept)}."
        )
    for kept, (other, *more) in class_logits(paired, labels).items():
        if not more:
            columns[name := f"{kept} - {other}"] = columns.pop(kept) - columns.pop(other)
            conversions[name] = Conversion(Field(kept), "difference", Field(other))
            notes.append(f"{listed([other, kept])} are one model's two logits.")
    return notes


def _lower_models(declared: str | Iterable[Any] | bool, models: Iterable[str]) -> frozenset[str]:
    if isinstance(declared, bool):
        return frozenset(models if declared else ())
    return frozenset([declared] if isinstance(declared, str) else map(str, declared))


def check_indexes(parts: Mapping[str, Any]) -> None:
    indexes = [(name, part.index) for name, part in parts.items() if hasattr(part, "iloc")]
    for name, index in indexes[1:]:
        first_name, first = indexes[0]
        if len(index) == len(first) and not index.equals(first):
            raise InputError(
                f"The pandas indexes of {first_name} and {name} differ, so their rows may not "
                "belong together. Align them with .loc, or pass .to_numpy() to pair by position."
            )


def labels_from(given: Any, positive: object = None) -> Labels:
    """As scikit-learn takes them: each value is a class as it stands, and text sorts as text."""
    classes, codes = _classes(_column(array_of(given, "the labels"), "the labels"))
    wanted = None if positive is None else text_of(positive)
    _check_no_code(classes, wanted)
    try:
        positives = positive_classes(classes, wanted, _LABELS)
    except Question as question:
        raise _with_remedy(question) from None
    first, *others = (codes == classes.index(value) for value in positives)
    return Labels(np.logical_or.reduce([first, *others]), codes < 0, classes, positives)


def _check_no_code(classes: tuple[str, ...], positive: str | None) -> None:
    codes = [code for code in label_codes(classes) if code != positive]
    real = [value for value in classes if value not in codes]
    is_plain = is_yes_or_no(real) or all(map(is_number, real))
    if is_plain and codes != ["-1"] and any(is_code(c) or is_missing(c) for c in codes):
        raise InputError(
            f"Beside {listed(real)}, the labels hold {listed(codes)}. If that means that a label "
            "is not known, replace it with None or NaN. If it is a class, pass true or false."
        )


def _with_remedy(question: Question) -> InputError:
    return InputError(f"{question} {_ANSWERS[question.field]}")


def _classes(values: NDArray[Any]) -> tuple[tuple[str, ...], Codes]:
    """The classes in order, and each row's position among them, or -1 for a gap."""
    if _is_numeric(values) and len(values):
        low, high = values.min(), values.max()
        is_high = values == high
        if low < high and (is_high | (values == low)).all():  # the usual case needs no sort
            return (plain_spelling(str(low)), plain_spelling(str(high))), is_high.view(np.int8)
        distinct = np.unique(values[values == values])
        check_class_count(len(distinct), _LABELS)
        codes = np.where(values == values, distinct.searchsorted(values), -1)
        return tuple(plain_spelling(str(value)) for value in distinct), codes
    cells = values.tolist()
    names = {cell: text_of(cell) for cell in set(cells)}
    check_class_count(len(set(names.values())), _LABELS)
    if any(isinstance(cell, str | bytes) and name for cell, name in names.items()):
        classes = sorted(set(names.values()) - {""})
    else:
        names = {cell: plain_spelling(name) for cell, name in names.items()}
        classes = sorted(set(names.values()) - {""})
        with suppress(ValueError):
            classes.sort(key=float)
    position = {name: at for at, name in enumerate(classes)}
    positions = {cell: position.get(name, -1) for cell, name in names.items()}
    return tuple(classes), np.fromiter(map(positions.__getitem__, cells), np.int32, len(cells))


def _cluster_codes(given: Any) -> Ints:
    values = _column(array_of(given, "the clusters"), "the clusters")
    if _is_numeric(values):
        return np.where(values == values, np.unique(values, return_inverse=True)[1], -1)
    positions = {"": -1}
    codes = (positions.setdefault(text_of(cell), len(positions) - 1) for cell in values.tolist())
    return np.fromiter(codes, np.intp, len(values))


def _numbers(given: Any, subject: str) -> Floats:
    return _column(_floats(array_of(given, subject), subject), subject)


def _floats(values: NDArray[Any], subject: str) -> Floats:
    try:
        return values.astype(np.float64, copy=False)
    except (TypeError, ValueError):
        numbers = [_float(value, at, subject) for at, value in enumerate(values.ravel().tolist())]
        return np.array(numbers).reshape(values.shape)


def _float(value: object, position: int, subject: str) -> float:
    text = text_of(value).strip()
    try:
        return np.nan if is_missing(text) else float(value if isinstance(value, bool) else text)
    except ValueError:
        raise InputError(
            f"Position {position:,} of {subject} holds {quoted(text)}, which is not a number. "
            "Correct it, or leave that column out."
        ) from None


def _column(values: NDArray[Any], subject: str) -> NDArray[Any]:
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim != 1:
        raise InputError(
            f"The shape of {subject} is {values.shape}. Pass a list or an array with one value "
            "for each row."
        )
    return np.ascontiguousarray(values)
