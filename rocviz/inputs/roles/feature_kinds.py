"""Whether a feature is a number or a category, and which of its words stand for gaps."""

from collections import Counter
from dataclasses import replace
from typing import Literal

import numpy as np
import pyarrow.compute as pc

from rocviz.core.arrays import Floats
from rocviz.core.errors import InputError
from rocviz.inputs.cells import is_missing, is_number, quoted, tidy
from rocviz.inputs.reading import Column
from rocviz.inputs.reading.arrow import from_bools, from_texts

FeatureKind = Literal["number", "category"]

_UNKNOWN = frozenset(
    {"unknown", "unk", "not known", "don't know", "not recorded", "not measured", "not stated"}
    | {"not available", "not applicable", "no data", "no answer", "refused", "declined"}
    | {"unspecified", "pending", "tbd", "nd", "n.d.", "unbekannt", "inconnu", "desconocido"}
)
_MOST_LEVELS = 12
"""A column with no more different numbers than this may well list categories."""
_MOST_GAP_WORDS = 5


def is_measurement(column: Column) -> bool:
    """Whether a feature is a number. Values such as 2, 3, 4 and "5 or more" are categories."""
    if column.number_share == 1:
        return True
    cells = column.peek
    if sum(any(map(str.isdigit, text)) for text in cells) <= _MOST_LEVELS:
        recurring_word = any(count > 1 and not is_number(text) for text, count in cells.items())
        return column.number_share >= 0.85 and not recurring_word
    filled = cells.total() - sum(cells[word] for word in _gap_words(cells))
    return column.number_share * cells.total() >= 0.85 * filled


def numbers_of(column: Column, *, chosen: bool) -> tuple[Floats, set[str]]:
    """The column's numbers, and the words in it that were read as gaps.

    Where the user has `chosen` to read it as numbers, every word is a gap. Otherwise a stray one,
    or one with a digit such as "<5", is an error.
    """
    words: set[str] = set()
    if column.is_text:
        unread = np.isnan(column.values)
        if unread.all():
            raise InputError(f"Column {quoted(column.name)} holds no number. Make it a category.")
        written = Counter(column.cells.filter(from_bools(unread)).to_pylist())
        cells: Counter[str] = Counter()
        for text, count in written.items():
            cells[tidy(text or "").casefold()] += count
        cells = Counter({text: count for text, count in cells.items() if not is_missing(text)})
        words = set(cells) if chosen else _gap_words(cells)
        if spellings := [text for text in written if tidy(text or "").casefold() in words]:
            is_gap = pc.is_in(column.cells, value_set=from_texts(spellings))
            column = replace(column, cells=pc.if_else(is_gap, from_texts([""])[0], column.cells))
    values = column.numbers()
    # Trees compute in float32.
    if (too_large := np.abs(values) > np.finfo(np.float32).max).any():
        raise InputError(
            f"{column.describe(int(too_large.argmax()))}, which is too large to train on. "
            "Correct the cell, empty it, or leave the column out."
        )
    return values, words


def _gap_words(cells: Counter[str]) -> set[str]:
    """Among numbers, "unknown" and its like are gaps, and so are a few other words that recur."""
    known = {text for text in cells if text.casefold() in _UNKNOWN}
    recurring = {text for text, n in cells.items() if n > 1 and not any(map(str.isdigit, text))}
    return known | (recurring if len(recurring - known) <= _MOST_GAP_WORDS else set())
