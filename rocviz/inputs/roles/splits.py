"""A column that says which rows are for validation and which for testing."""

from dataclasses import dataclass

import numpy as np

from rocviz.core.arrays import Bools
from rocviz.core.errors import InputError
from rocviz.inputs.cells import counted, quoted
from rocviz.inputs.labels import NEGATIVE_WORDS, POSITIVE_WORDS, is_yes_or_no
from rocviz.inputs.reading import Column
from rocviz.inputs.roles import vocabulary as words
from rocviz.inputs.roles.vocabulary import squeezed

_PARTS = words.TRAINING_PARTS | words.VALIDATION_PARTS | words.TEST_PARTS


@dataclass(frozen=True, eq=False)
class HeldOut:
    validation: Bools
    test: Bools | None
    note: str


def is_split_column(column: Column) -> bool:
    if not column.is_text or not 0 < len(column.peek) <= 12:
        return False
    if squeezed(column.name) in words.TEST_FLAG_NAMES:
        return is_yes_or_no(column.levels.values)
    known = sum(count for text, count in column.peek.items() if squeezed(text) in _PARTS)
    needed = 0 if squeezed(column.name) in words.SPLIT_NAMES else 0.9 * column.peek.total()
    return known > needed


def split_by(column: Column) -> HeldOut:
    """Training rows are set aside: a model's scores on them flatter it."""
    training, validation, test = _parts(column)
    name = quoted(column.name)
    if validation.any():
        note = f"{name} marks {_rows(validation, 'validation')}"
        note += f" and {_rows(test, 'test')}." if test.any() else "."
    elif test.any():
        note = f"{name} marks no validation rows, so its {_rows(test, 'test')} choose the rule."
        validation, test = test, validation
    else:
        raise InputError(
            f"Column {name} marks every row as a training row, and scores on those flatter a "
            "model. Add scores for held-out rows, or use no split column."
        )
    if training.any():
        note += f" Set aside {_rows(training, 'training')}."
    return HeldOut(validation, test if test.any() else None, note)


def held_out_rows(column: Column) -> Bools:
    """The rows of a test file to use: those marked as test rows, or else all held-out ones."""
    _, validation, test = _parts(column)
    return test if test.any() else validation


def _parts(column: Column) -> tuple[Bools, Bools, Bools]:
    levels = column.levels
    if is_yes_or_no(levels.values) and squeezed(column.name) in words.TEST_FLAG_NAMES:
        marks = [set(), NEGATIVE_WORDS, POSITIVE_WORDS]
    else:
        parts = (words.TRAINING_PARTS, words.VALIDATION_PARTS, words.TEST_PARTS)
        marks = [{key for key in levels.keys if squeezed(key) in part} for part in parts]
    training, validation, test = map(levels.rows_with, marks)
    if (unknown := ~(training | validation | test)).any():
        raise InputError(
            f"{column.describe(int(unknown.argmax()))}, which names no part of a split. "
            "Write train, validation or test, or use no split column."
        )
    return training, validation, test


def _rows(rows: Bools, part: str) -> str:
    return counted(int(np.count_nonzero(rows)), f"{part} row")
