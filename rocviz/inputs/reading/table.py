"""A table as it was read: named columns that know which row of the file each cell came from."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rocviz.core.arrays import Bools, Floats, Ints
from rocviz.core.errors import InputError
from rocviz.core.lazy import lazy
from rocviz.inputs.cells import (
    SURELY_MISSING,
    is_beyond_limit,
    is_missing,
    is_number,
    listed,
    quoted,
    tidy,
)
from rocviz.inputs.conversions import Field
from rocviz.inputs.evidence import spread_over
from rocviz.inputs.levels import Codes, Levels
from rocviz.inputs.questions import Question
from rocviz.inputs.reading.arrow import (
    Cells,
    from_bools,
    from_codes,
    from_texts,
    to_bools,
    to_floats,
    to_numpy,
)
from rocviz.inputs.reading.numerals import Numerals, parse_numerals
from rocviz.inputs.reading.vectors import vector_elements
from rocviz.inputs.size_limits import check_shape

RowNumbers = range | Ints
"""Each row's number as a spreadsheet would show it: the file's first line is row 1."""

_PEEKS, _PEEK_ROWS, _TRIED_ROWS = 12, 50, 2_000
_UNIT = re.compile(r"^[-(]?([$€£¥])|\d( ?[$€£¥]| [^\W\d][\w/]{0,7})$")


@dataclass(frozen=True, eq=False)
class Column:
    """One column, of text or of numbers. Conversions happen on first use, and are kept.

    `name` is tidy and unique in its table, while `header` is as it was written. `order` lists
    an ordered category's values. `source` is where the cells lie in the user's own file, if they
    are not simply its column of this name.
    """

    name: str
    header: str
    cells: Cells
    rows: RowNumbers
    decimal: str | None = None
    order: tuple[str, ...] = ()
    source: Field | None = None

    @property
    def field(self) -> Field:
        return self.source or Field(self.header if tidy(self.header) == self.name else self.name)

    def take(self, rows: Ints) -> "Column":
        numbers = self.rows.start + rows if isinstance(self.rows, range) else self.rows[rows]
        return replace(self, cells=self.cells.take(from_codes(rows)), rows=numbers)

    @lazy
    def elements(self) -> tuple["Column", ...]:
        """A column for each number of the vector in each cell, if that is what the cells hold."""
        parts = vector_elements(self.cells) if self.is_text else []
        return tuple(
            Column(name, name, cells, self.rows, ".", source=replace(self.field, element=at))
            for at, cells in enumerate(parts)
            for name in [f"{self.name}[{at}]"]
        )

    @property
    def is_text(self) -> bool:
        return bool(self.cells.type == pa.string())

    @lazy
    def peek(self) -> Counter[str]:
        """The filled cells of a few stretches from top to bottom, to tell what kind they are."""
        stride = max(_PEEK_ROWS, -(-len(self.cells) // _PEEKS))
        parts = [self.cells.slice(start, _PEEK_ROWS) for start in range(0, len(self.cells), stride)]
        seen = _filled([cell for part in parts for cell in part.to_pylist()])
        return seen or _filled(self.cells.unique().slice(0, _PEEKS * _PEEK_ROWS).to_pylist())

    @lazy
    def is_empty(self) -> bool:
        return not self.peek if self.is_text else bool(np.isnan(self.values).all())

    @lazy
    def number_share(self) -> float:
        """About what share of the filled cells are numbers."""
        if not self.is_text:
            return 1.0
        cells = [(_bare(text, self._unit), count) for text, count in self.peek.items()]
        numbers = sum(count for text, count in cells if is_number(text))
        if numbers:
            numbers += sum(count for text, count in cells if is_beyond_limit(text))
        return numbers / max(1, self.peek.total())

    @property
    def values(self) -> Floats:
        """Numbers for guessing with: whatever is not a number is NaN."""
        return self._numerals.values

    @property
    def is_percent(self) -> bool:
        return self.is_text and any(text.endswith("%") for text in self.peek)

    @property
    def has_currency(self) -> bool:
        return self.is_text and self._unit.strip() in tuple("$€£¥")

    @property
    def beyond_limits(self) -> tuple[float | None, float | None]:
        """What the cells below and above the detection limits are worth, where there are any."""
        numerals = self._numerals
        below, above = (
            float(numerals.values[rows.argmax()]) if rows is not None and rows.any() else None
            for rows in (numerals.below, numerals.above)
        )
        return below, above

    def numbers(self, *, below: float | None = None, above: float | None = None) -> Floats:
        """The column's numbers, with NaN for gaps. Any other cell is an error.

        `below` and `above` overrule what cells past a detection limit are worth.
        """
        numerals = self._numerals
        if (row := numerals.stray) is not None:
            raise InputError(
                f"{self.describe(row)}, which is not a number. Correct the cell, empty it to "
                "drop the row, or leave the column out."
            )
        if (row := numerals.unclear) is not None:
            raise Question(
                "decimal",
                f"{self.describe(row)}, where the mark could be a decimal mark or stand between "
                "thousands. Which is the file's decimal mark?",
                [".", ","],
            )
        if (row := numerals.bare) is not None:
            raise InputError(
                f"{self.describe(row)}, while other rows hold percentages. "
                "Add the % sign, or write all of them without it."
            )
        values = numerals.values
        for rows, worth in ((numerals.below, below), (numerals.above, above)):
            if rows is not None and worth is not None:
                values = np.where(rows, worth, values)
        return values

    def written(self, row: int) -> str:
        return _text(self.cells[int(row)].as_py()).strip()

    def describe(self, row: int) -> str:
        """The start of a message about one cell."""
        text = self.written(row)
        cell = quoted(text) if text else "no value"
        return f"Row {self.rows[row]:,}, column {quoted(self.name)}, holds {cell}"

    @lazy
    def most_repeats(self) -> int:
        """How often the commonest value comes. Of a long column, only some values are tried."""
        tried = self.take(spread_over(len(self.cells), _TRIED_ROWS))
        values = tried.cells.filter(from_bools(~tried.gaps)).unique()
        found = self.cells.filter(pc.is_in(self.cells, value_set=values))
        return int(pc.max(found.value_counts().field("counts")).as_py() or 0)

    @property
    def gaps(self) -> Bools:
        if not self.is_text:
            return np.isnan(self.values)
        cells = pc.ascii_lower(pc.utf8_trim_whitespace(self.cells))
        return to_bools(pc.is_in(cells, value_set=from_texts(SURELY_MISSING)))

    @property
    def distinct(self) -> int:
        """How many different cells there are, as written."""
        return len(self._encoded[0])

    @lazy
    def levels(self) -> Levels:
        spellings, codes = self._encoded
        return Levels.of([_text(cell) for cell in spellings.to_pylist()], codes)

    def identities(self) -> Codes:
        """A code for each distinct cell: quicker than `levels` where there are very many."""
        if not self.is_text and (codes := _ranks_of_counts(self.values)) is not None:
            return codes
        spellings, codes = self._encoded
        if not self.is_text or (trimmed := pc.utf8_trim_whitespace(spellings)).equals(spellings):
            return codes
        merged: Codes = to_numpy([trimmed.dictionary_encode().indices], np.int32)[codes]
        return merged

    @lazy
    def _encoded(self) -> tuple[Any, Codes]:
        chunks = self.cells.dictionary_encode(null_encoding="encode").chunks
        return chunks[-1].dictionary, to_numpy((chunk.indices for chunk in chunks), np.int32)

    @lazy
    def _numerals(self) -> Numerals:
        if self.is_text:
            return parse_numerals(self.cells, decimal=self.decimal, unit=self._unit)
        return Numerals(to_floats(self.cells))

    @lazy
    def _unit(self) -> str:
        """A currency sign or a unit that most cells carry beside their number."""
        units = Counter(found[1] or found[2] for text in self.peek if (found := _UNIT.search(text)))
        return next((unit for unit, n in units.items() if 2 * n > len(self.peek)), "")


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length, at least one row long. `notes` say what reading passed over."""

    name: str
    columns: tuple[Column, ...]
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    sheet: str | None = None

    def __len__(self) -> int:
        return len(self.columns[0].rows)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @lazy
    def unpacked(self) -> "Table":
        """With a column for each element of a vector."""
        columns = tuple(part for column in self.columns for part in column.elements or [column])
        if columns == self.columns:
            return self
        check_shape(len(self), len(columns))
        return replace(self, columns=columns)

    def take(self, rows: Ints) -> "Table":
        if len(rows) == len(self):
            return self
        return replace(self, columns=tuple(column.take(rows) for column in self.columns))

    @lazy
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def find(self, name: str) -> Column | None:
        """The column of this name. Spaces and letter case matter only to tell two apart."""
        if column := self._by_name.get(name := tidy(name)):
            return column
        return next((c for c in self.columns if c.name.casefold() == name.casefold()), None)

    def __getitem__(self, name: str) -> Column:
        if column := self.find(name):
            return column
        nearest = get_close_matches(name, self.names, n=1)
        remedy = f"Did you mean {quoted(nearest[0])}?" if nearest else "Use one of those names."
        raise InputError(
            f"There is no column {quoted(name)} in {quoted(self.name)}, "
            f"which has {listed(self.names)}. {remedy}"
        )


def named_columns(
    headers: Sequence[str], cells: Sequence[Cells], rows: RowNumbers, decimal: str | None
) -> tuple[Column, ...]:
    """Columns with a name each: "column 3" where there is none, "score (2)" for a repeat."""
    if not len(rows) or not headers:
        raise InputError("The table has no rows of data. Add a row for each case below the header.")
    written = {tidy(header) for header in headers}
    columns: dict[str, Column] = {}
    repeats: Counter[str] = Counter()
    for position, (header, column_cells) in enumerate(zip(headers, cells, strict=True), 1):
        name = base = tidy(header) or f"column {position}"
        while name in columns or (name != tidy(header) and name in written):
            repeats[base] += 1
            name = f"{base} ({repeats[base] + 1})"
        columns[name] = Column(name, header, column_cells, rows, decimal)
    return tuple(columns.values())


def _bare(text: str, unit: str) -> str:
    """Without its unit, or the brackets of an accountant's negative amount."""
    text = text.replace(unit, "").strip()
    return text[1:-1] if text[:1] + text[-1:] == "()" else text


def _text(cell: object) -> str:
    return "" if cell is None else str(cell)


def _ranks_of_counts(values: Floats) -> Codes | None:
    """Codes for whole numbers that lie close together, as row numbers do, without hashing them."""
    if not (
        len(values) and values.max() - values.min() <= 2 * len(values) and values.max() < 2**53
    ):
        return None
    places = (offsets := values - values.min()).astype(np.intp)
    if not np.array_equal(places, offsets):
        return None
    codes: Codes = (np.cumsum(np.bincount(places) > 0, dtype=np.int32) - 1).take(places)
    return codes


def _filled(cells: list[object]) -> Counter[str]:
    filled: Counter[str] = Counter()
    if cells and isinstance(cells[0], int | float):
        return Counter(str(cell) for cell in cells if cell is not None and cell == cell)
    for cell, count in Counter(cells).items():
        text = tidy(cell) if isinstance(cell, str) else _text(cell)
        if not is_missing(text):
            filled[text] += count
    return filled
