"""The library's way in: lists, arrays and pandas objects, without importing pandas."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rocviz.core.arrays import Floats
from rocviz.core.errors import InputError
from rocviz.core.roc.sample import Sample
from rocviz.inputs.cells import counted, is_missing, listed, quoted
from rocviz.inputs.class_columns import other_class_columns, proba_position, sum_to_one
from rocviz.inputs.labels import Labels, check_class_count, labels_of
from rocviz.inputs.levels import Levels
from rocviz.inputs.questions import Question
from rocviz.inputs.size_limits import MODELS

Scores = ArrayLike | Mapping[Any, ArrayLike]
"""A mapping or a DataFrame with a column for each model, or one array."""

_LABELS = "The label vector"
_ANSWERS = {"positive": "Say so with positive=.", "scores": "Pass only that column."}


def sample_from(
    labels: Any,
    scores: Any,
    *,
    positive: object = None,
    weights: Any = None,
    lower_is_positive: str | Iterable[Any] | bool = (),
    classes: Labels | None = None,
) -> tuple[Sample, tuple[str, ...]]:
    """Complete rows of labelled scores, and notes on what was merged or dropped.

    `scores` is a mapping or a DataFrame with a column for each model, one array, or the output
    of `predict_proba`. Rows are paired by position, so pandas objects must share their index.
    `classes` spares reading the labels again, where the caller has had `labels_from` do it.
    """
    given = _named(scores)
    parts = {f"the scores of {quoted(name)}": values for name, values in given.items()}
    check_indexes({"the labels": labels, **parts, "the weights": weights})
    classes = classes or labels_from(labels, positive)
    columns: dict[str, Floats] = {}
    for name, values in given.items():
        columns |= _models_in(name, values, classes, alone=len(given) == 1)
    MODELS.check(len(columns), "There are")

    lower = _lower_models(lower_is_positive, columns)
    rows = len(classes.missing)
    paired = {name: v for name, v in columns.items() if name not in lower and len(v) == rows}
    try:
        others = other_class_columns(paired, classes)
    except Question as question:
        raise _with_remedy(question) from None
    sample = Sample.of_complete_rows(
        classes.is_positive,
        {name: values for name, values in columns.items() if name not in others},
        label_missing=classes.missing,
        weights=None
        if weights is None
        else _column(_floats(weights, "the weights"), "the weights"),
        lower_is_positive=lower,
    )
    notes = [
        f"{quoted(other)} is another class's probability from the model {quoted(kept)}."
        for other, kept in others.items()
    ]
    if len(classes.negatives) > 1:
        notes.append(f"{quoted(classes.positive)} is set against {listed(classes.negatives)}.")
    if sample.rows_dropped:
        notes.append(f"Dropped {counted(sample.rows_dropped, 'row')} with a missing value.")
    return sample, tuple(notes)


def scores_from(
    scores: Any, models: Sequence[str], *, proba_column: int | None = None
) -> tuple[dict[str, Floats], int]:
    """These models' scores for unlabelled rows, with NaN for gaps, and the number of rows."""
    given = _named(scores)
    if not hasattr(scores, "keys") or np.ndim(scores) == 1:
        given = _name_bare_array(scores, models)
    if lacking := [model for model in models if model not in given]:
        raise InputError(
            f"There are no scores for {listed(lacking)}, only for {listed(given)}. "
            "Pass a mapping or a DataFrame with the models' names."
        )
    check_indexes({f"the scores of {quoted(model)}": given[model] for model in models})
    columns = {}
    for model in models:
        subject = f"the scores of {quoted(model)}"
        values = _floats(given[model], subject)
        if values.ndim == 2 and proba_column is not None and sum_to_one(list(values.T)):
            values = values[:, proba_column]
        columns[model] = _column(values, subject)
    lengths = {len(values) for values in columns.values()}
    if len(lengths) > 1:
        raise InputError("The models' scores differ in length. Give each a score for every row.")
    return columns, lengths.pop() if lengths else len(np.atleast_1d(next(iter(given.values()), ())))


def series_name(values: object) -> str | None:
    name = getattr(values, "name", None)
    return name if isinstance(name, str) else None


def _named(scores: Any) -> dict[str, Any]:
    if not isinstance(scores, Mapping) and not hasattr(scores, "columns"):
        return {series_name(scores) or "score": scores}
    keys = list(scores if isinstance(scores, Mapping) else scores.columns)
    named = {str(key): scores[key] for key in keys}
    if len(named) < len(keys):
        raise InputError("Two models have the same name. Give each its own name.")
    return named


def _name_bare_array(scores: Any, models: Sequence[str]) -> dict[str, Any]:
    values = _floats(scores, "the scores")
    if values.ndim == 2 and values.shape[1] > 1 and not sum_to_one(list(values.T)):
        return _numbered(values)
    return {models[0] if len(models) == 1 else "score": values}


def _numbered(matrix: Floats) -> dict[str, Floats]:
    return {f"model {n}": np.ascontiguousarray(column) for n, column in enumerate(matrix.T, 1)}


def _models_in(name: str, given: Any, labels: Labels, *, alone: bool) -> dict[str, Floats]:
    subject = f"the scores of {quoted(name)}"
    values = _floats(given, subject)
    if values.ndim == 2 and len(values) == len(labels.missing) and values.shape[1] > 1:
        if values.shape[1] == len(labels.classes) and sum_to_one(list(values.T)):
            values = values[:, proba_position(labels)]
        elif alone and not sum_to_one(list(values.T)):
            return _numbered(values)
    return {name: _column(values, subject)}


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
    try:
        return labels_of(_levels(given), None if positive is None else str(positive), _LABELS)
    except Question as question:
        raise _with_remedy(question) from None


def _with_remedy(question: Question) -> InputError:
    return InputError(f"{question} {_ANSWERS[question.field]}")


def _levels(given: Any) -> Levels:
    values = _column(_array(given, "the labels"), "the labels")
    if values.dtype.kind in "biuf" and len(values):
        low, high = values.min(), values.max()
        is_high = values == high
        if (is_high | (values == low)).all():  # the usual case needs no sort
            return Levels.of([str(low), str(high)], is_high.view(np.int8))
        distinct = np.unique(values)
        check_class_count(len(distinct), _LABELS)
        return Levels.of([str(value) for value in distinct], distinct.searchsorted(values))
    texts = list(map(_text, values.tolist()))
    positions = {text: position for position, text in enumerate(dict.fromkeys(texts))}
    check_class_count(len(positions), _LABELS)
    return Levels.of(list(positions), np.fromiter(map(positions.__getitem__, texts), np.int32))


def _text(value: object) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None else str(value)


def _array(given: Any, subject: str) -> NDArray[Any]:
    if np.ma.isMaskedArray(given):
        given = np.where(np.ma.getmaskarray(given), None, given.data)  # type: ignore[call-overload]
    try:
        values = np.asarray(given)
    except ValueError:
        raise InputError(f"The rows of {subject} differ in length. Give one value a row.") from None
    if values.dtype.kind not in "biufOUST":
        raise InputError(f"{subject.capitalize()} are of type {values.dtype}. Pass plain numbers.")
    return values


def _floats(given: Any, subject: str) -> Floats:
    values = _array(given, subject)
    try:
        return values.astype(np.float64, copy=False)
    except (TypeError, ValueError):
        numbers = [_float(value, at, subject) for at, value in enumerate(values.ravel().tolist())]
        return np.array(numbers).reshape(values.shape)


def _float(value: object, position: int, subject: str) -> float:
    text = _text(value).strip()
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
