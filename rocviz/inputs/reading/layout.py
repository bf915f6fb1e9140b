"""Where the table lies in a text file: its separator, its header, and its first and last rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from rocviz.core.errors import InputError
from rocviz.inputs.cells import is_beyond_limit, is_missing, is_number, quoted, tidy
from rocviz.inputs.size_limits import COLUMNS

_DELIMITERS = "\t;|,"
"""In order of preference: a comma may be a decimal mark, while the others are rarely text."""
_HEAD_ROWS, _HEAD_BYTES, _TAIL_BYTES = 200, 1 << 20, 1 << 16
_WIDE = 20
_LINE = re.compile(rb"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_UNIT_SIGN = re.compile(r"[-–%$€£]|\(\D.*\)|\[\D.*\]|\(0[-/]1\)")
_TOTALS = re.compile(r"(grand |sub)?totals?:?|summe|gesamt", re.IGNORECASE)


@dataclass(frozen=True)
class Row:
    """A row that is not blank, with its number and its span of bytes in the file."""

    number: int
    start: int
    end: int
    written: list[str]
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


@dataclass(frozen=True)
class Layout:
    """The data rows are the bytes from `start` to `end`, and `head` holds the first of them."""

    delimiter: str
    headers: list[str]
    start: int
    end: int
    first_row: int
    head: list[Row]
    notes: tuple[str, ...]


def find_layout(data: bytes, delimiter: str | None = None) -> Layout:
    if delimiter is None:
        delimiter = _find_delimiter(data)
    rows = _head(data, delimiter)
    if not rows and data[: 2 * _HEAD_BYTES].strip(b' \t\r\n,;|"'):
        raise InputError("The file does not start with a table. Save it as CSV, xlsx or Parquet.")
    if not rows:
        raise InputError("The file is empty. Save it again, with a header and a row for each case.")
    COLUMNS.check(max(len(row.cells) for row in rows), "The table has")
    body = _Body(rows)
    position, is_header = body.find_top()
    top, head = rows[position], rows[position + is_header :]
    notes = []
    if position:
        notes.append(f"The table starts at row {top.number:,}; the text above it was passed over.")
    if not is_header:
        notes.append("The file has no header, so its columns are named by their position.")
        headers, start, first_row = [""] * body.width, top.start, top.number
    else:
        headers, start, first_row = _fit_header(top, head), top.end, top.number + 1
    if is_header and len(head) > 1 and _holds_units(units := head[0], body):
        notes.append(f"Row {units.number:,} holds units, and was passed over.")
        start, first_row, head = units.end, units.number + 1, head[1:]
    end, footers = _cut_footers(data, start, delimiter, body, len(headers))
    notes += [f"The line {quoted(line)} below the table was passed over." for line in footers]
    head = [row for row in head if row.start < end]
    return Layout(delimiter, headers, start, end, first_row, head, tuple(notes))


def split_line(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:  # a cell too long for the csv module
        return [line]


def _head(data: bytes, delimiter: str) -> list[Row]:
    """The first rows that are not blank: fewer of them where they are wide."""
    rows = _rows(data, delimiter)
    head = list(islice(rows, _HEAD_ROWS // 5))
    return (
        head
        if head and len(head[-1].cells) > _WIDE
        else [*head, *islice(rows, _HEAD_ROWS - len(head))]
    )


def _rows(data: bytes, delimiter: str) -> Iterator[Row]:
    start = end = 0

    def lines() -> Iterator[str]:
        nonlocal end
        for line in _LINE.finditer(data, 0, 2 * _HEAD_BYTES):
            if end > _HEAD_BYTES:
                return
            end = line.end()
            yield line[0].decode(errors="replace")

    try:
        reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True)
        for number, written in enumerate(islice(reader, 50 * _HEAD_ROWS), 1):
            if any(cells := [tidy(cell) for cell in written[: COLUMNS.value + 1]]):
                yield Row(number, start, end, written, cells)
            start = end
    except csv.Error:  # a cell too long for the csv module: the rows so far must do
        return


def _find_delimiter(data: bytes) -> str:
    """The separator that splits the most rows alike, and then that which frees most numbers."""
    heads = {
        delimiter: _head(data, delimiter)
        for delimiter in _DELIMITERS
        if data.find(delimiter.encode(), 0, _HEAD_BYTES) >= 0
    }
    if any(head and len(head[-1].cells) > _WIDE for head in heads.values()):
        heads = {delimiter: head[: _HEAD_ROWS // 5] for delimiter, head in heads.items()}
    agreement = {delimiter: _agreement(head) for delimiter, head in heads.items()}
    if most := max(agreement.values(), default=0):
        best = [delimiter for delimiter in heads if agreement[delimiter] == most]
        return max(best, key=lambda mark: sum(map(is_number, heads[mark][-1].cells)))
    by_spaces = _head(data, " ")
    if 2 * _agreement(by_spaces) > len(by_spaces):
        return " "
    return ";" if "," in agreement and _is_one_column(_head(data, ",")) else ","


def _agreement(rows: Sequence[Row]) -> int:
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    if not widths or _is_one_column(rows):
        return 0
    return max(widths.values())


def _is_one_column(rows: Sequence[Row]) -> bool:
    """Whether this is one name above numbers that were split at their decimal commas."""
    return (
        len(rows) > 1
        and len(rows[0].cells) == 1
        and all(
            is_number(text := ",".join(row.written).strip())
            or is_beyond_limit(text)
            or is_missing(text)
            for row in rows[1:]
        )
    )


class _Body:
    """What the columns hold, judged by the later rows of the head, below any titles."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows
        wide = [row for row in rows if row.filled > 1] or rows
        later = wide[len(wide) // 2 :]
        self.width = Counter(len(row.cells) for row in later).most_common(1)[0][0]
        self.counts = [
            Counter(row.cells[position] for row in rows if len(row.cells) == self.width)
            for position in range(self.width)
        ]
        columns = list(zip(*(row.cells for row in later if len(row.cells) == self.width)))  # noqa: B905
        self.in_use = sum(any(cells) for cells in columns)
        filled = [[cell for cell in cells if not is_missing(cell)] for cells in columns]
        self.numeric = [0 < len(cells) <= 2 * sum(map(is_number, cells)) for cells in filled]
        self.repetitive = [0 < len(set(cells)) <= len(cells) / 2 for cells in filled]

    def find_top(self) -> tuple[int, bool]:
        """The position of the table's first row, and whether it is a header.

        The header is the row with the most names, above the first row that is plainly data.
        """
        best, most_names = None, 0
        for position, row in enumerate(self.rows):
            unnamed = next(at for at, cell in enumerate(row.cells) if cell)
            if 2 * (row.filled + min(unnamed, 1)) <= min(self.in_use, len(self.rows[-1].cells) * 2):
                continue
            if names := self._names_in(row):
                if names >= most_names:
                    best, most_names = position, names
            elif best is not None:
                break
            elif len(row.cells) >= self.width - 1:
                return position, not self._is_data(row)
        return best or 0, True

    def _names_in(self, row: Row) -> int:
        """How many different cells are out of place in their columns. Units are not names."""
        shift = self.width - len(row.cells) == 1 and not self.numeric[0]  # R's row names
        return len(
            {
                cell
                for position, cell in zip(range(shift, self.width), row.cells, strict=False)
                if not (is_missing(cell) or is_number(cell) or cell[0] + cell[-1] in ("()", "[]"))
                and (self.numeric[position] or self._is_rare(position, cell))
            }
        )

    def _is_rare(self, position: int, cell: str) -> bool:
        return self.repetitive[position] and self.counts[position][cell] <= 1

    def _is_data(self, row: Row) -> bool:
        """Whether a first row without names is data, rather than names such as id, 0, 1."""
        if len(row.cells) != self.width:
            return False
        numbers = [cell for cell in row.cells if is_number(cell)]
        if len(numbers) > 1 and numbers == [str(count) for count in range(len(numbers))]:
            return False
        return all(
            self.numeric[position] or not cell or not self._is_name(position, cell, numbers)
            for position, cell in enumerate(row.cells)
        )

    def _is_name(self, position: int, cell: str, numbers: Sequence[str]) -> bool:
        """Beside numbers, a word like those below it is a row's own, as in A,0.1,0.5."""
        return self.counts[position][cell] <= 1 and (self.repetitive[position] or len(numbers) < 2)


def _fit_header(header: Row, head: Sequence[Row]) -> list[str]:
    """The header at the width of the rows, where the difference has an innocent cause."""
    names = list(header.written)
    names[0] = re.sub(r"^# (?=\w)", "", names[0])  # as numpy.savetxt writes it
    if not head:
        return names
    width = Counter(len(row.cells) for row in head).most_common(1)[0][0]
    rows = [row.cells for row in head if len(row.cells) == width]
    if width < len(names) and not any(header.cells[width:]):
        return names[:width]
    if width > len(names) and not any(any(cells[len(names) :]) for cells in rows):
        return names + [""] * (width - len(names))
    if width == len(names) + 1 and len({cells[0] for cells in rows}) == len(rows) > 2:
        return ["", *names]  # R's write.table gives the row names no header
    return names


def _holds_units(row: Row, body: _Body) -> bool:
    """Dashes, signs or brackets, with nothing else but short words above numbers."""
    if row.filled < 2 or len(row.cells) != body.width:
        return False
    signs = [bool(_UNIT_SIGN.fullmatch(cell)) for cell in row.cells]
    return any(signs) and all(
        sign or not cell or (numeric and len(cell) <= 6 and not is_number(cell))
        for sign, cell, numeric in zip(signs, row.cells, body.numeric, strict=True)
    )


def _cut_footers(
    data: bytes, start: int, delimiter: str, body: _Body, width: int
) -> tuple[int, list[str]]:
    """Where the data ends, and the totals and remarks that follow it."""
    tail_start = max(start, len(data) - _TAIL_BYTES)
    lines = data[tail_start:].splitlines(keepends=True)[tail_start > start :]
    end = len(data)
    footers: list[str] = []
    while lines:
        line = lines.pop()
        text = line.decode(errors="replace").strip("\r\n\x1a")
        cells = [tidy(cell) for cell in split_line(text, delimiter)]
        if any(cells):
            after_blank = bool(lines) and not lines[-1].strip(delimiter.encode() + b" \r\n")
            if width == 1 or text.count('"') % 2 or not _is_footer(cells, body, after_blank):
                break
            footers.insert(0, text.strip(delimiter))
        end -= len(line)
    return end, footers


def _is_footer(cells: list[str], body: _Body, after_blank: bool) -> bool:
    first, *others = filter(None, cells)
    if _TOTALS.fullmatch(first):
        return all(counts[first] <= 1 for counts in body.counts)
    if others or not cells[0] or is_number(first) or is_missing(first):
        return False
    parts = re.split(r"[\s;|,]+", first)
    if len(parts) >= body.in_use and sum(map(is_number, parts)) >= max(2, sum(body.numeric)):
        return False  # a row with other separators
    remark = " " in first or not first[0].isalnum()
    return remark and (len(cells) == 1 or after_blank or body.numeric[0])
