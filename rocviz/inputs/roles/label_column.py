"""Finding the label column, and reading it."""

from collections.abc import Sequence

import numpy as np

from rocviz.core.arrays import Bools
from rocviz.core.errors import InputError
from rocviz.inputs.cells import is_number, quoted
from rocviz.inputs.labels import (
    MAX_CLASSES,
    Labels,
    check_class_count,
    classes_of,
    is_yes_or_no,
    labels_of,
)
from rocviz.inputs.reading import Column
from rocviz.inputs.roles import columns as kinds
from rocviz.inputs.roles import vocabulary as words
from rocviz.inputs.roles.splits import is_split_column
from rocviz.inputs.roles.vocabulary import has_word, squeezed


def label_candidates(columns: Sequence[Column]) -> list[Column]:
    """The columns with the best claim: by name and two values, or else by either."""
    possible = [column for column in columns if _could_be_label(column)]
    binary = [column for column in possible if _has_two_classes(column)]
    named = [column for column in possible if squeezed(column.header) in words.LABEL_NAMES]
    hinted = [column for column in binary if has_word(column.name, words.LABEL_WORDS)]
    return [column for column in named if column in binary] or named or hinted or binary


def labels_in(column: Column, positive: str | None) -> Labels:
    subject = f"Column {quoted(column.name)}"
    check_class_count(column.distinct, subject)
    _check_no_stray_label(column)
    return labels_of(column.levels, positive, subject)


def rare_class_hints(column: Column, labels: Labels) -> list[str]:
    """Set against the rest, a misspelt positive would pass for a negative."""
    if len(labels.negatives) < 2 or is_yes_or_no(labels.classes):
        return []
    levels = column.levels
    sizes = np.bincount(levels.codes[levels.codes >= 0])
    rarest = min(labels.negatives, key=lambda value: sizes[levels.values.index(value)])
    rows = levels.rows_with({rarest.casefold()})
    cell = column.describe(int(rows.argmax()))
    hint = f"{cell}, a rare label that counts as negative. Correct it if it is a slip."
    return [hint] if _are_few(rows) else []


def _are_few(rows: Bools) -> bool:
    return bool(0 < rows.sum() <= max(2, len(rows) // 100))


def _check_no_stray_label(column: Column) -> None:
    """One word among numbers, or a repeated header, is a slip and not a class of its own."""
    levels = column.levels
    classes = classes_of(levels)
    odd = {value.casefold() for value in classes if not is_number(value)}
    if len(classes) <= 2 or is_yes_or_no(classes):
        return
    if len(classes) - len(odd) < 2 or len(odd) > 2:
        odd &= {column.name.casefold()}
    rows = levels.rows_with(odd)
    if _are_few(rows):
        raise InputError(
            f"{column.describe(int(rows.argmax()))}, which is unlike the other labels. "
            "Correct the cell, or empty it to drop the row."
        )


def _could_be_label(column: Column) -> bool:
    not_labels = words.PREDICTION_WORDS | words.NEVER_LABEL_WORDS | words.MODEL_COLUMN_NAMES
    if squeezed(column.header) in words.LABEL_NAMES:
        return len(column.peek) <= 2 or not (
            kinds.is_fractional(column) or kinds.is_row_number(column)
        )
    return (
        not (
            has_word(column.name, not_labels)
            or (not column.is_text and kinds.is_fractional(column))
        )
        and len(column.peek) <= 8
        and not (kinds.is_fold(column) or kinds.is_fractional(column) or is_split_column(column))
    )


def _has_two_classes(column: Column) -> bool:
    if len(column.peek) > 8 or column.distinct > MAX_CLASSES:
        return False
    classes = classes_of(column.levels)
    return len(classes) == 2 or is_yes_or_no(classes)
