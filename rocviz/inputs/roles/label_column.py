"""Finding the label column, and reading it."""

from collections.abc import Collection, Sequence

import numpy as np

from rocviz.core.arrays import Bools
from rocviz.core.errors import InputError
from rocviz.inputs.cells import counted, is_number, listed, quoted
from rocviz.inputs.codes import is_code, label_codes
from rocviz.inputs.evidence import spread_over
from rocviz.inputs.labels import (
    MAX_CLASSES,
    NEGATIVE_WORDS,
    POSITIVE_WORDS,
    Labels,
    check_class_count,
    classes_of,
    is_yes_or_no,
    labels_of,
)
from rocviz.inputs.levels import Levels, key_of
from rocviz.inputs.questions import Question
from rocviz.inputs.reading import Column
from rocviz.inputs.roles import columns as kinds
from rocviz.inputs.roles import vocabulary as words
from rocviz.inputs.roles.predictions import Source, is_named_as_prediction, source_of
from rocviz.inputs.roles.splits import is_split_column
from rocviz.inputs.roles.vocabulary import has_word, squeezed, words_of

_JUDGED_ROWS = 20_000
_PREDICTED_TOO = frozenset({"label", "labels", "class", "result", "y", "outcome", "target"})
"""What tools call a predicted class as well as a true one."""
_TRUE = frozenset({"true", "truth", "actual", "gold"})


def label_candidates(columns: Sequence[Column], positive: str | None) -> list[Column]:
    """The columns with the best claim: by name and two values, or else by either."""
    possible = [column for column in columns if _could_be_label(column)]
    binary = [column for column in possible if _has_two_classes(column)]
    predicted = predictions_among(columns)
    sure = [c for c, truths in predicted.items() if any(s.is_sure for s in truths.values())]
    possible, binary = ([c for c in group if c not in sure] for group in (possible, binary))
    named = [column for column in possible if squeezed(column.header) in words.LABEL_NAMES]
    hinted = [column for column in binary if _hints_at_label(column.name)]
    foretold = [truth for column in sure for truth in predicted[column] if truth in binary]
    best = [c for c in named if c in binary] or named or hinted or foretold or binary
    best += [truth for column in best for truth in predicted.get(column, ())]
    return _without_twins(list(dict.fromkeys(best)), positive)


def _hints_at_label(name: str) -> bool:
    """The y of y_obs does, and that of pos_y does not."""
    return has_word(name, words.LABEL_WORDS - {"y"}) or words_of(name)[:1] == ["y"]


def predictions_among(columns: Sequence[Column]) -> dict[Column, dict[Column, Source]]:
    """Columns named like labels that a model wrote, each with its likely truths and their score."""
    binary = [c for c in columns if _could_be_label(c) and _has_two_classes(c)]
    suspects = [column for column in binary if has_word(column.name, _PREDICTED_TOO)]
    if len(binary) < 2 or not suspects:
        return {}
    rows = spread_over(len(columns[0].rows), _JUDGED_ROWS)
    few = {column: column.take(rows) for column in columns}
    whole = {part: column for column, part in few.items()}
    found: dict[Column, dict[Column, Source]] = {}
    for column in suspects:
        for truth in binary:
            is_open = truth is not column and truth not in found
            if is_open and (source := source_of(few[column], few[truth], list(whole))):
                found.setdefault(column, {})[truth] = source._replace(score=whole[source.score])
    return {
        column: truths
        for column, truths in found.items()
        if not has_word(column.name, _TRUE) and not any(map(is_named_as_prediction, truths))
    }


def _without_twins(columns: list[Column], positive: str | None) -> list[Column]:
    """Of columns that say the same, such as 1 and "fraud", the one that needs no question."""

    def is_unclear(column: Column) -> bool:
        levels = column.levels
        return key_of(positive) not in levels.keys if positive else not is_yes_or_no(levels.values)

    def are_twins(first: Levels, second: Levels) -> bool:
        pairs = zip(first.keys, second.keys, strict=False)
        opposed = any({*pair} & POSITIVE_WORDS and {*pair} & NEGATIVE_WORDS for pair in pairs)
        crossed = first.keys != second.keys and set(first.keys) == set(second.keys)
        return np.array_equal(first.codes, second.codes) and not (opposed or crossed)

    kept: list[Column] = []
    for column in sorted(columns, key=is_unclear) if len(columns) > 1 else columns:
        if not any(are_twins(column.levels, other.levels) for other in kept):
            kept.append(column)
    return [column for column in columns if column in kept]


def labels_in(column: Column, positive: str | None, missing: Collection[str] = ()) -> Labels:
    """`missing` are codes for no label."""
    subject = f"Column {quoted(column.name)}"
    check_class_count(column.distinct, subject)
    _check_no_stray_label(column, missing)
    return labels_of(column.levels, positive, subject, missing)


def ask_about_codes(column: Column, positive: str | None) -> None:
    """Set against the positive class, a code for "not known" would count as negative."""
    if column.distinct > MAX_CLASSES:
        return
    classes = classes_of(column.levels)
    codes = tuple(
        code for code in label_codes(classes) if code.casefold() != key_of(positive or "")
    )
    if not codes or (positive is None and classes == ("-1", "0", "1")):
        return
    rows = column.levels.rows_with({code.casefold() for code in codes})
    if _are_few(rows) and not any(map(is_code, codes)):
        return  # a slip, which is reported with its row
    raise Question(
        "missing_labels",
        f"Beside {listed(value for value in classes if value not in codes)}, column "
        f"{quoted(column.name)} holds {listed(codes)} in {counted(int(rows.sum()), 'row')}. "
        "Does that mean that the label is not known?",
        [codes[0], ""],
        {codes[0]: codes, "": ()},
    )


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


def _check_no_stray_label(column: Column, missing: Collection[str]) -> None:
    """One word among numbers, or a repeated header, is a slip and not a class of its own."""
    levels = column.levels
    classes = [v for v in classes_of(levels) if v.casefold() not in map(key_of, missing)]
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
    return len(classes) - sum(map(is_code, label_codes(classes))) == 2 or is_yes_or_no(classes)
