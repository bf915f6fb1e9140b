"""CSV downloads that are safe to open in a spreadsheet."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

# A spreadsheet set to another separator starts a cell after each semicolon or tab, too.
_FORMULA_START = re.compile(r"(^|[;\t\r\n])(?=[ \"]*[-=+@\uff0d\uff1d\uff0b\uff20])")


def csv_bytes(columns: Mapping[str, Iterable[Any]] | pd.DataFrame) -> bytes:
    """A table as CSV, with the byte-order mark that tells Excel that it is UTF-8.

    Numbers keep every digit and gaps are left empty. Text that a spreadsheet would run as a
    formula, in a header too, gets an apostrophe in front.
    """
    named = list(columns.items())
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_cell(str(name)) for name, _ in named)
    writer.writerows(zip(*(map(_cell, values) for _, values in named), strict=True))
    return text.getvalue().encode("utf-8-sig")


def spreadsheet_text(text: str) -> str:
    """`text` with an apostrophe before whatever a spreadsheet would run as a formula."""
    return _FORMULA_START.sub(r"\1'", text)


def _cell(value: object) -> str:
    if isinstance(value, str):
        return spreadsheet_text(value)
    text = str(value)
    return "" if text in ("None", "nan", "<NA>", "NaT") else text
