"""A workbook's sheet as CSV text, so that one reader finds the table in both."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Sequence
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from rocviz.core.errors import InputError
from rocviz.core.numbers import exact
from rocviz.inputs.cells import is_number, listed, quoted
from rocviz.inputs.reading.packed import UNPACKED, damaged
from rocviz.inputs.size_limits import check_shape, check_size

_FILLED_CELL = re.compile(rb'c r="([A-Z]+)(\d+)"[^>/]*>')
_ERROR_CELL = re.compile(rb'(<(?:\w+:)?c [^>]*\bt=")e"')


def sheet_as_text(data: bytes, wanted: str | None) -> tuple[bytes, tuple[str, ...], str]:
    """The sheet's text, the names of all visible sheets, and the name of the one that was read."""
    try:
        workbook = CalamineWorkbook.from_filelike(_checked(data))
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
    return text.getvalue().encode(), sheets, name


def _checked(data: bytes) -> io.BytesIO:
    """The workbook, within the limits, and with error cells such as #DIV/0! turned into text.

    Calamine lays out the whole rectangle up to the farthest cell, and reads an error as a gap.
    """
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return io.BytesIO(data)
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(copy, "w") as checked:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(
                "The file is a zip archive, but not an xlsx workbook. "
                "Unpack it, or save the table as CSV or xlsx."
            )
        check_size(sum(member.file_size for member in archive.infolist()), UNPACKED)
        for member in archive.infolist():
            with archive.open(member) as stream:
                content = stream.read(member.file_size)
            if b"sheetData" in content:
                _check_extent(content)
                if b't="e"' in content:
                    content = _ERROR_CELL.sub(rb'\1str"', content)
            checked.writestr(member.filename, content)
    copy.seek(0)
    return copy


def _check_extent(sheet: bytes) -> None:
    columns, last_row = set(), b"0"
    for cell in _FILLED_CELL.finditer(sheet):
        letters, last_row = cell.groups()
        columns.add(letters)
    positions = (
        sum((letter - ord("@")) * 26**power for power, letter in enumerate(reversed(letters)))
        for letters in columns
    )
    width = max(positions, default=0)
    check_shape(int(last_row), width)
    check_size(40 * int(last_row) * width, "In memory, the sheet would take")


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
        rows = sheet.to_python(skip_empty_area=False)
        with_numbers = sum(any(is_number(_cell_text(cell)) for cell in row) for row in rows[:50])
        if with_numbers > best[0]:
            best = (with_numbers, name, rows)
        if with_numbers >= 10:  # more than a cover sheet has
            break
    return best[1:]


def _cell_text(cell: object) -> str:
    return exact(cell) if isinstance(cell, float) else str(cell)
