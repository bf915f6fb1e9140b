"""Files as people save them: bytes in, table out. Nothing here touches the disk."""

import logging
import re
from dataclasses import replace

from rocviz.core.errors import InputError
from rocviz.inputs.reading.delimited import read_delimited
from rocviz.inputs.reading.table import Column, Table
from rocviz.inputs.size_limits import check_size

__all__ = ["Column", "Table", "read_table"]

_GZIP, _ZIP, _PARQUET, _XLS = b"\x1f\x8b", b"PK\x03\x04", b"PAR1", b"\xd0\xcf\x11\xe0"
_PROGRAMS = {"SPSS": rb"\$FL[23]", "Stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\x00"}
_JSON = re.compile(rb'\s*((#|//|```)[^\r\n]*[\r\n]\s*){0,9}(\[\s*){0,2}\{\s*["}]')


def read_table(
    data: bytes,
    name: str,
    *,
    sheet: str | None = None,
    decimal: str | None = None,
    verbatim: bool = False,
) -> Table:
    """Read delimited text, a workbook, Parquet, JSON, SPSS or Stata, gzipped or not.

    The content tells which.

    Parameters
    ----------
    name : str
        What to call the table.
    sheet : str, optional
        A workbook's sheet. By default, the first that holds a table of numbers.
    decimal : {".", ","}, optional
        The decimal mark, for numbers such as 1,234 that nothing else in the file explains.
    verbatim : bool
        Keep every column, and each cell's text, so that the rows can be written out again.
    """
    check_size(len(data))
    if data.startswith(_GZIP):
        from rocviz.inputs.reading.packed import gunzip

        data = gunzip(data)
    if data.startswith((_ZIP, _XLS)):
        from rocviz.inputs.reading.workbook import sheet_as_text

        text, sheets, chosen, notes = sheet_as_text(data, sheet)
        table = read_delimited(text, name, decimal=decimal or ".", verbatim=verbatim, delimiter=",")
        return replace(table, sheets=sheets, sheet=chosen, notes=(*table.notes, *notes))
    if sheet is not None:
        raise InputError("Only a workbook has sheets, and this file is not one. Name no sheet.")
    if data.startswith(_PARQUET):
        from rocviz.inputs.reading.parquet import read_parquet

        return read_parquet(data, name, decimal)
    for program, start in _PROGRAMS.items():
        if re.match(start, data):
            from rocviz.inputs.reading.statistical import read_statistical

            return read_statistical(data, name, decimal, program)
    if _JSON.match(data := _as_utf8(data)):
        from rocviz.inputs.reading.records import read_json

        return read_json(data, name, decimal)
    return read_delimited(data, name, decimal=decimal, verbatim=verbatim)


def _as_utf8(data: bytes) -> bytes:
    if data.isascii():
        return data
    from bs4 import UnicodeDammit

    logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # binary files get our own message
    return (UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or "").encode()
