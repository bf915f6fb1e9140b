"""A workbook's sheet as CSV text, so that one reader finds the table in both."""

import csv
import io
import math
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from rocviz.core.arrays import Bools, Ints
from rocviz.core.errors import InputError
from rocviz.core.numbers import exact
from rocviz.inputs.cells import is_number, listed, quoted
from rocviz.inputs.reading.packed import UNPACKED, damaged
from rocviz.inputs.size_limits import check_shape, check_size

_ROW = re.compile(rb'<(?:\w+:)?row\b(?:[^>]*?\sr=["\'](\d+))?')
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s(?:[^>]*?\s)??r=["\']([A-Z]+)(\d+)["\'][^>]*(?<!/)>')
_CELL_END = re.compile(rb"</(?:\w+:)?c>")
_SHARED_CELL = re.compile(rb't=["\']s["\'][^>]*>\s*<(?:\w+:)?v>(\d+)')
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si[\s>/]")
_BYTES_A_CELL = 64
_IN_MEMORY = "In memory, the sheet would take"
_WRITTEN_OUT = "With its repeated texts written out, the sheet has"
_MOST_STRAYS, _FAR_ROWS, _FAR_COLUMNS = 20, 5_000, 200
_ERROR_CELL = re.compile(rb'(<(?:\w+:)?c [^>]*\bt=")e"')


def sheet_as_text(data: bytes, wanted: str | None) -> tuple[bytes, tuple[str, ...], str, list[str]]:
    """The sheet's text, the names of all visible sheets, that of the one read, and notes."""
    strays: list[str] = []
    try:
        workbook = CalamineWorkbook.from_filelike(_checked(data, strays))
        sheets = tuple(
            sheet.name
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        )
        name, rows = _choose_sheet(workbook, sheets, wanted)
    except PasswordError:
        raise InputError("The workbook needs a password. Save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise damaged("Excel") from None
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell_text, row) for row in rows)
    notes = [f"Passed over {listed(strays)}, far outside the table."] if strays else []
    return text.getvalue().encode(), sheets, name, notes


def _checked(data: bytes, strays: list[str]) -> io.BytesIO:
    """The workbook, within the limits, and with error cells such as #DIV/0! turned into text.

    Calamine lays out the whole rectangle up to the farthest cell, copies a shared text into
    each cell that has it, and reads an error as a gap. `strays` gets the cells that were left out.
    """
    if not zipfile.is_zipfile(io.BytesIO(data)):
        _check_old_workbook(data)
        return io.BytesIO(data)
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(copy, "w") as checked:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(
                "The file is a zip archive, but not an xlsx workbook. "
                "Unpack it, or save the table as CSV or xlsx."
            )
        check_size(sum(member.file_size for member in archive.infolist()), UNPACKED)
        shared = [name for name in archive.namelist() if "sharedstrings" in name.lower()]
        lengths = [
            len(text) for name in shared for text in _SHARED_TEXT.split(archive.read(name))[1:]
        ]
        for member in archive.infolist():
            with archive.open(member) as stream:
                content = stream.read(member.file_size)
            if b"sheetData" in content:
                _check_texts(content, lengths)
                content = _within_extent(content, strays)
                if b't="e"' in content:
                    content = _ERROR_CELL.sub(rb'\1str"', content)
            checked.writestr(member.filename, content)
    copy.seek(0)
    return copy


def _check_old_workbook(data: bytes) -> None:
    """xlrd keeps one copy of a shared text, so it can measure an xls file safely."""
    import xlrd

    try:
        book = xlrd.open_workbook(file_contents=data, ragged_rows=True, logfile=io.StringIO())
    except Exception:  # of many kinds; Calamine then says what is wrong with the file
        return
    for sheet in book.sheets():
        check_size(_BYTES_A_CELL * sheet.nrows * sheet.ncols, _IN_MEMORY)
        cells = (cell for row in range(sheet.nrows) for cell in sheet.row_values(row))
        check_size(sum(len(cell) for cell in cells if isinstance(cell, str)), _WRITTEN_OUT)


def _check_texts(sheet: bytes, lengths: Sequence[int]) -> None:
    used = Counter(map(int, _SHARED_CELL.findall(sheet)))
    size = sum(lengths[at] * count for at, count in used.items() if at < len(lengths))
    check_size(size, _WRITTEN_OUT)


def _within_extent(sheet: bytes, strays: list[str]) -> bytes:
    """The sheet without a few cells that lie far from all others."""
    cells = _FILLED_CELL.findall(sheet)
    numbers = {letters: _column_number(letters) for letters in {letters for letters, _ in cells}}
    columns = np.array([numbers[letters] for letters, _ in cells], np.int64)
    rows = np.array([int(row[:9]) for _, row in cells], np.int64)
    is_far = _beyond_a_gap(rows, _FAR_ROWS) | _beyond_a_gap(columns, _FAR_COLUMNS)
    if is_far.sum() > min(_MOST_STRAYS, len(cells) / 2):
        is_far[:] = False
    if is_far.any():
        far = {cells[at] for at in np.flatnonzero(is_far)}
        for cell in reversed([c for c in _FILLED_CELL.finditer(sheet) if c.groups() in far]):
            end = _CELL_END.search(sheet, cell.end())
            sheet = sheet[: cell.start()] + sheet[end.end() if end else cell.end() :]
        strays += sorted(b"".join(cell).decode() for cell in far)
    height, width = (int(each[~is_far].max(initial=0)) for each in (rows, columns))
    if len(_CELL_END.findall(sheet)) > len(cells):  # cells may leave their place to their row
        height = max(height, *(int(row or 0) for row in _ROW.findall(sheet)), sheet.count(b"row>"))
        width = max(width, *(len(_CELL_END.findall(row or b"")) for row in _ROW.split(sheet)))
    check_shape(height, width)
    check_size(_BYTES_A_CELL * height * (width + 2), _IN_MEMORY)
    return sheet


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**power for power, letter in enumerate(letters[:4][::-1]))


def _beyond_a_gap(places: Ints, gap: int) -> Bools:
    used = np.unique(np.append(places, 0))
    before_gaps = used[:-1][np.diff(used) > gap]
    return places > (before_gaps[0] if len(before_gaps) else np.inf)


def _choose_sheet(
    workbook: CalamineWorkbook, sheets: Sequence[str], wanted: str | None
) -> tuple[str, Sequence[Sequence[Any]]]:
    candidates = [name for name in sheets if wanted is None or name.lower() == wanted.lower()]
    if not candidates:
        raise InputError(
            f"The workbook has no sheet {quoted(wanted or '')}. Use one of: {listed(sheets)}."
        )
    best: tuple[int, str, Sequence[Sequence[Any]]] = (-1, "", [])
    for name in candidates:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        check_size(_BYTES_A_CELL * math.prod(sheet.end or ()), _IN_MEMORY)
        rows = sheet.to_python(skip_empty_area=False)
        with_numbers = sum(any(is_number(_cell_text(cell)) for cell in row) for row in rows[:50])
        if with_numbers > best[0]:
            best = (with_numbers, name, rows)
        if with_numbers >= 10:  # more than a cover sheet has
            break
    return best[1:]


def _cell_text(cell: object) -> str:
    return exact(cell) if isinstance(cell, float) else str(cell)
