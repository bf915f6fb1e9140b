"""A column of text as numbers, however they were typed. Every conversion is correctly rounded."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rocviz.core.arrays import Bools, Floats
from rocviz.inputs.cells import (
    GROUP_SPACES,
    LIMIT_NAME,
    LIMIT_SIGN,
    MISSING,
    THOUSANDS,
    UNDETECTED,
    other_mark,
)
from rocviz.inputs.reading.arrow import Cells, from_bools, from_texts, to_bools, to_floats

_PLAIN = r"(?i)^[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|infinity)$"
_PADDING = ' \t\r\n"\u00a0\u202f'

MISSING_SPELLINGS = sorted(
    {spelling for word in MISSING for spelling in (word, word.upper(), word.title())} | {"NaN"}
)


@dataclass(frozen=True, eq=False)
class Numerals:
    """Numbers, with NaN for gaps and for the cells that are at fault."""

    values: Floats
    stray: int | None = None
    """The first row that holds neither a number nor a gap."""
    unclear: int | None = None
    """The first row whose comma or point could be a decimal mark or stand between thousands."""
    bare: int | None = None
    """Among percentages, the first row above 1 that lacks the sign."""
    below: Bools | None = None
    above: Bools | None = None
    """The rows past a detection limit. They tie just beyond all limits and measured values."""


def parse_numerals(cells: Cells, *, decimal: str | None, unit: str = "") -> Numerals:
    """Read text cells. `decimal` is the mark that the rest of the table uses, if that is known."""
    if decimal == "." and (plain := _cast(_percent_as_exponent(cells))) is not None:
        return Numerals(plain)
    text = pc.utf8_trim(pc.replace_substring(cells, unit, "") if unit else cells, _PADDING)
    gaps = to_bools(pc.is_in(pc.ascii_lower(text), value_set=from_texts(MISSING)))
    rows = np.flatnonzero(~gaps)
    if gaps.any():
        text = text.filter(from_bools(~gaps))

    if to_bools(pc.starts_with(text, "(")).any():  # as accountants write a negative amount
        text = pc.replace_substring_regex(text, r"^\(\s*([\d.,' ]+)\)$", r"-\1")
    if to_bools(pc.utf8_is_alpha(pc.utf8_slice_codeunits(text, 0, 1))).any():
        text = pc.replace_substring_regex(text, UNDETECTED, "<LOD")
    under, over = (_starts_with_any(text, signs) for signs in ("<≤", ">≥"))
    if has_limits := bool(under.any() or over.any()):
        text = pc.replace_substring_regex(text, LIMIT_SIGN, "")
    percent = to_bools(pc.ends_with(text, "%"))
    if percent.any():
        text = pc.utf8_rtrim(text, _PADDING + "%")
    text, unclear = _with_decimal_points(text, decimal)
    if percent.any():  # an exponent, because 35.1 / 100 is not the float that 0.351 is
        endings = pc.if_else(from_bools(percent), *from_texts(["e-2", ""]))
        text = pc.binary_join_element_wise(text, endings, from_texts([""])[0])
    numbers, strays = _cast_or_mark(text)

    below = above = None
    if has_limits and not np.isnan(numbers).all():
        if strays is not None:
            strays &= ~_matches(text, f"^({LIMIT_NAME})$", under | over)
        ends = np.nextafter([np.nanmin(numbers), np.nanmax(numbers)], [-np.inf, np.inf])
        numbers = np.select([under, over], ends, numbers)
        below, above = np.zeros((2, len(cells)), bool)
        below[rows], above[rows] = under, over

    values = np.full(len(cells), np.nan)
    values[rows] = numbers
    bare = ~percent & (np.abs(numbers) > 1) if percent.any() else None
    stray_row, unclear_row, bare_row = (
        int(rows[fault.argmax()]) if fault is not None and fault.any() else None
        for fault in (strays, unclear, bare)
    )
    return Numerals(values, stray_row, unclear_row, bare_row, below, above)


def _starts_with_any(text: Cells, signs: str) -> Bools:
    first, second = (to_bools(pc.starts_with(text, sign)) for sign in signs)
    return first | second


def _percent_as_exponent(text: Cells) -> Cells:
    """The quick way with a column that holds nothing but percentages."""
    all_percent = pc.all(pc.ends_with(text, "%")).as_py()
    return pc.replace_substring(text, "%", "e-2") if all_percent else text


def _cast(text: Cells) -> Floats | None:
    try:
        text.slice(0, 100).cast(pa.float64())  # each failing cell is slow, so try a few first
        return to_floats(text)
    except pa.ArrowInvalid:
        return None


def _cast_or_mark(text: Cells) -> tuple[Floats, Bools | None]:
    """The numbers, and which cells are none."""
    if (numbers := _cast(text)) is not None:
        return numbers, None
    text = pc.replace_substring(text, "−", "-")
    text = pc.replace_substring_regex(text, rf"[{GROUP_SPACES}](\d{{3}})", r"\1")
    readable = to_bools(pc.match_substring_regex(text, _PLAIN))
    numbers = np.full(len(text), np.nan)
    numbers[readable] = to_floats(text.filter(from_bools(readable)))
    return numbers, ~readable


def _with_decimal_points(text: Cells, decimal: str | None) -> tuple[Cells, Bools | None]:
    """The cells with decimal points and no thousands marks, and which of them are in doubt.

    The column's own cells settle what 1,234 means where they can, and else the table does.
    """
    has = {mark: to_bools(pc.match_substring(text, mark)) for mark in ".,"}
    if not has[","].any() and (decimal == "." or not has["."].any()):
        return text, None
    grouped = {
        mark: _matches(text, rf"^{THOUSANDS[mark]}(\{other_mark(mark)}\d+)?$", has[mark])
        for mark in ".,"
    }
    proven = [
        mark
        for mark in ".,"
        if _matches(text, rf"^[^a-zA-Z]*\{mark}\d+([eE].*)?$", has[mark] & ~grouped[mark]).any()
    ]
    mark = proven[0] if len(proven) == 1 else decimal
    unclear = None
    if mark is None or len(proven) == 2:
        unclear = (grouped["."] | grouped[","]) & (has["."] != has[","])
    else:
        between = other_mark(mark)
        if grouped[between].any():
            bare = pc.replace_substring(text, between, "")
            text = pc.if_else(from_bools(grouped[between]), bare, text)
    return pc.replace_substring(text, ",", "."), unclear


def _matches(text: Cells, pattern: str, among: Bools) -> Bools:
    return among & to_bools(pc.match_substring_regex(text, pattern)) if among.any() else among
