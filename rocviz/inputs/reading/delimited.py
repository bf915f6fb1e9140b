"""UTF-8 text with commas, semicolons or tabs, as a table."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from rocviz.core.arrays import Bools
from rocviz.core.errors import InputError
from rocviz.inputs.cells import counted, decimal_mark_of, is_missing, is_number, quoted
from rocviz.inputs.reading.arrow import from_bools, reader_of, to_bools
from rocviz.inputs.reading.layout import Layout, find_layout, split_line
from rocviz.inputs.reading.numerals import MISSING_SPELLINGS
from rocviz.inputs.reading.table import RowNumbers, Table, named_columns
from rocviz.inputs.size_limits import check_shape

_BLOCK_BYTES, _PIECE_BYTES = 1 << 20, 1 << 23


def read_delimited(
    data: bytes, name: str, *, decimal: str | None, verbatim: bool, delimiter: str | None = None
) -> Table:
    _check_is_text(data)
    layout = find_layout(data, delimiter)
    if layout.delimiter == " ":  # columns may be lined up with more than one
        data = re.sub(rb"(?m)^ | (?=\r?$)", b"", re.sub(rb"  +", b" ", data))
        layout = find_layout(data, " ")
    check_shape(_count_lines(data, layout), len(layout.headers))
    head = _head_columns(layout)
    decimal = decimal or _decimal_mark(head, layout.delimiter)
    fractions = [
        position
        for position, texts in enumerate(head)
        if decimal and not verbatim and _are_plain_fractions(texts, decimal)
    ]

    parser = _Parser(data, layout, decimal)
    cells = parser.parse(fractions)
    rows = parser.row_numbers(cells.num_rows)
    _check_quotes_close(data, layout, cells, rows)
    # With one column, an empty line is a case that lacks its value.
    if cells.num_columns > 1 and (blank := _blank_rows(cells)).any():
        cells, rows = cells.filter(from_bools(~blank)), np.asarray(rows)[~blank]
    columns = named_columns(layout.headers, cells.columns, rows, decimal)
    in_use = tuple(c for c in columns if verbatim or c.header.strip() or not c.is_empty)
    return Table(name, in_use or columns, layout.notes)


class _Parser:
    """Reads columns of fractions straight into floats, and all others as text."""

    def __init__(self, data: bytes, layout: Layout, decimal: str | None) -> None:
        self.data, self.layout, self.decimal = data, layout, decimal
        self.has_quotes = data.find(b'"', layout.start) >= 0
        self.names = [str(position) for position in range(len(layout.headers))]
        self.passed_over: list[int] = []
        self.ragged: Any = None

    def parse(self, fractions: Collection[int]) -> Any:
        if self.layout.start >= self.layout.end:
            return pa.Table.from_arrays([pa.nulls(0, pa.string())] * len(self.names), self.names)
        try:
            return self._read(fractions, carefully=False)
        except pa.ArrowInvalid as error:
            # As text, a stray word can be reported with its row, if its column is needed at all.
            fractions = [] if "conversion error" in str(error) else fractions
        for attempt in (fractions, []):
            try:
                return self._read(attempt, carefully=True)
            except pa.ArrowInvalid:
                if self.ragged:
                    raise self._ragged_error() from None
        raise InputError(
            "A cell runs on for megabytes, most likely because a quotation mark is never closed. "
            "Close it or remove it."
        )

    def row_numbers(self, count: int) -> RowNumbers:
        first = self.layout.first_row
        if not self.passed_over:
            return range(first, first + count)
        return first + np.delete(np.arange(count + len(self.passed_over)), self.passed_over)

    def _read(self, fractions: Collection[int], *, carefully: bool) -> Any:
        """Only on one thread does Arrow know the number of an irregular row."""
        self.passed_over.clear()
        types = dict.fromkeys(self.names, pa.string()) | {str(at): pa.float64() for at in fractions}
        options = (
            csv.ReadOptions(
                use_threads=not carefully, block_size=_BLOCK_BYTES, column_names=self.names
            ),
            csv.ParseOptions(
                delimiter=self.layout.delimiter,
                quote_char='"' if self.has_quotes else False,
                newlines_in_values=self.has_quotes,
                ignore_empty_lines=False,
                invalid_row_handler=self._on_irregular_row if carefully else None,
            ),
            csv.ConvertOptions(
                column_types=types, null_values=MISSING_SPELLINGS, decimal_point=self.decimal or "."
            ),
        )
        pieces = self._pieces(whole=carefully or self.has_quotes)
        return pa.concat_tables([csv.read_csv(reader_of(piece), *options) for piece in pieces])

    def _pieces(self, *, whole: bool) -> Iterator[memoryview]:
        """Runs of whole lines, so that Arrow needs no second copy of a large file at once."""
        start, end = self.layout.start, self.layout.end
        while start < end:
            cut = end if whole else self.data.find(b"\n", start + _PIECE_BYTES, end) + 1 or end
            yield memoryview(self.data)[start:cut]
            start = cut

    def _on_irregular_row(self, row: Any) -> str:
        if row.text.strip(self.layout.delimiter + ' \t\u00a0"'):
            self.ragged = row
            return "error"
        self.passed_over.append(row.number - 1)
        return "skip"

    def _ragged_error(self) -> InputError:
        row, headers = self.ragged, self.layout.headers
        if row.actual_columns < len(headers):
            lacking = headers[row.actual_columns].strip() or str(row.actual_columns + 1)
            fault = f"it ends before column {quoted(lacking)}. Complete the row or remove it"
            if row.text.count('"') % 2:
                fault += ", and close its quotation mark"
        else:
            extra = split_line(row.text, self.layout.delimiter)[len(headers) :] or [""]
            fault = (
                f"{quoted(extra[0])} stands in column {len(headers) + 1}, after "
                f"{quoted(headers[-1].strip())}. Remove what is extra, or put quotes around "
                f"a cell that holds {quoted(self.layout.delimiter)}"
            )
        return InputError(
            f"Row {self.layout.first_row + row.number - 1:,} has "
            f"{counted(row.actual_columns, 'cell')} where the header has {len(headers)}: {fault}."
        )


def _check_is_text(data: bytes) -> None:
    start = data[:4096].lstrip()
    if start.count(0) > 1 or start.startswith((b"%PDF", b"<?xml", b"<!DOCTYPE", b"<html")):
        raise InputError("The file is not a table. Save it as CSV (UTF-8), xlsx, Parquet or JSON.")


def _count_lines(data: bytes, layout: Layout) -> int:
    body = np.frombuffer(data, np.uint8)[layout.start : layout.end]
    ending = ord("\r" if data[layout.start - 1 : layout.start] == b"\r" else "\n")
    blocks = (body[start : start + _BLOCK_BYTES] for start in range(0, len(body), _BLOCK_BYTES))
    return sum(int(np.count_nonzero(block == ending)) for block in blocks)


def _head_columns(layout: Layout) -> list[list[str]]:
    """Each column's first few filled cells."""
    width = len(layout.headers)
    rows = [row.cells for row in layout.head[:50] if len(row.cells) == width]
    return [[row[at] for row in rows if not is_missing(row[at])] for at in range(width)]


def _decimal_mark(head: list[list[str]], delimiter: str) -> str | None:
    """The mark that most columns prove. Failing that, the separator may be a sign."""
    proofs = Counter(next(filter(None, map(decimal_mark_of, texts)), None) for texts in head)
    if proofs["."] or proofs[","]:
        return "." if proofs["."] >= proofs[","] else ","
    commas = any("," in text and is_number(text) for texts in head for text in texts)
    return {(";", True): ",", (",", False): "."}.get((delimiter, commas))


def _are_plain_fractions(texts: list[str], mark: str) -> bool:
    """Whole numbers stay text: they may be labels, or ids too long for a float."""
    joined = "".join(texts)
    return (
        mark in joined
        and not joined.strip(f"0123456789eE+-infINF{mark}")
        and all(map(is_number, texts))
    )


def _check_quotes_close(data: bytes, layout: Layout, cells: Any, rows: RowNumbers) -> None:
    """An open quote in the last column would swallow all later rows without a word."""
    last = cells.columns[-1][-1].as_py() if cells.num_rows else None
    if not (isinstance(last, str) and len(last.strip().splitlines()) > 1):
        return
    if data.endswith(last[-20:].encode(), 0, layout.end):
        raise InputError(
            f"Row {rows[-1]:,}, column {quoted(layout.headers[-1].strip())}, opens a quotation "
            "mark that is never closed. Close it or remove it."
        )


def _blank_rows(cells: Any) -> Bools:
    blank = np.ones(cells.num_rows, bool)
    for column in sorted(cells.columns, key=lambda column: column.type == pa.string()):
        if not blank.any():
            break
        if column.type == pa.string():
            blank &= ~to_bools(pc.binary_length(pc.utf8_trim_whitespace(column)).cast(pa.bool_()))
        else:
            blank &= to_bools(column.is_null())
    return blank
