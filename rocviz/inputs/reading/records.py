"""JSON Lines and JSON arrays, as a table."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.json

from rocviz.core.errors import InputError
from rocviz.inputs.cells import quoted
from rocviz.inputs.reading.arrow import from_texts, reader_of
from rocviz.inputs.reading.nested import table_from
from rocviz.inputs.reading.table import Table, named_columns
from rocviz.inputs.reading.vectors import MOST_ELEMENTS
from rocviz.inputs.size_limits import ROWS, check_shape, check_size

_SCHEMA_BYTES, _QUICK_BYTES = 1 << 14, 1 << 20
_BYTES_AN_OBJECT = 100
_SPACE = re.compile(r"(?:[\s,\x1a]+|(?:#|//|```).*)*+")
"""What may stand between records: a comma, a comment or a code fence."""


def read_json(data: bytes, name: str, decimal: str | None) -> Table:
    """Arrow reads long files of regular lines. Cells of mixed types need Python's reader."""
    if len(data) > _QUICK_BYTES and data.lstrip()[:1] == b"{":
        ROWS.check(data.count(b"}\n"), "The table has")
        with suppress(pa.ArrowException):
            return table_from(_regular_lines(data), name, decimal or ".")
    objects = sum(map(data.count, (b",", b"{", b"[")))
    check_size(_BYTES_AN_OBJECT * objects // 2, "In memory, the JSON would take")
    lines, records = _records(data.decode())
    columns: dict[str, dict[int, str]] = defaultdict(dict)
    for row, record in enumerate(records):
        for path, text in _cells(record, ""):
            columns[path][row] = text
        check_shape(row + 1, len(columns))
    rows = range(len(records))
    cells = [pa.chunked_array([from_texts(c.get(r, "") for r in rows)]) for c in columns.values()]
    return Table(name, named_columns(list(columns), cells, np.array(lines), decimal or "."))


def _regular_lines(data: bytes) -> Any:
    """With the fields of the first lines only, since ever new ones would fill the memory."""
    head = data[: data.rfind(b"\n", 0, _SCHEMA_BYTES) + 1]
    schema = pyarrow.json.read_json(reader_of(head)).schema
    check_shape(data.count(b"\n"), len(pa.Table.from_batches([], schema).flatten().schema))
    options = pyarrow.json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="error")
    return pyarrow.json.read_json(reader_of(data), parse_options=options)


def _records(text: str) -> tuple[Sequence[int], Sequence[Any]]:
    """Each record with its line, or with its place in the file's one array."""
    # Numbers stay as they were written, so that long ids keep their digits.
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
    lines, records, end, line = [], [], 0, 1
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    try:
        while (start := _SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
            record, after = decoder.raw_decode(text, start)
            lines.append(line := line + text.count("\n", end, start))
            records.append(record)
            line, end = line + text.count("\n", start, after), after
    except json.JSONDecodeError as error:
        cell = quoted(text.split("\n", error.lineno)[error.lineno - 1][max(0, error.colno - 20) :])
        raise InputError(
            f"Line {error.lineno:,} is not valid JSON, near {cell}: {error.msg.lower()}. "
            "Correct the line or remove it."
        ) from None
    except RecursionError:
        raise InputError("The JSON is nested too deeply. Save a flat record a case.") from None
    if len(records) == 1:
        records = _rows_in(records[0])
        lines = list(range(1, len(records) + 1))
    if stray := [n for n, record in zip(lines, records, strict=True) if not _is_record(record)]:
        raise InputError(
            f'Row {stray[0]:,} of the JSON is no record such as {{"label": 1, "score": 0.9}}. '
            "Write one for each case."
        )
    return lines, records


def _is_record(value: object) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and all(map(_is_record, value)))


def _rows_in(document: Any) -> list[Any]:
    """An array's records, those that an object wraps, or the rows of pandas' other layouts."""
    if not isinstance(document, dict):
        return list(document)
    if isinstance(names := document.get("columns"), list) and "data" in document:
        rows = [row for row in document["data"] or () if isinstance(row, list)]
        return [dict(zip(map(str, names), row, strict=False)) for row in rows]
    lists = {name: value for name, value in document.items() if isinstance(value, list) and value}
    if wrapped := [value for value in lists.values() if isinstance(value[0], dict)]:
        return max(wrapped, key=len)
    if len(lists) > 1 and len({len(value) for value in lists.values()}) == 1:
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    parts = list(document.values())
    if len(parts) < 2 or not all(isinstance(part, dict) for part in parts):
        return [document]
    if len(parts) > len(parts[0]):  # a record for each id
        return [{"id": key} | record for key, record in document.items()]
    return [{name: column.get(key) for name, column in document.items()} for key in parts[0]]


def _cells(value: Any, path: str) -> Iterator[tuple[str, str]]:
    """Named as `nested.py` names Arrow's fields."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _cells(inner, f"{path}.{key}" if path else key)
    elif not isinstance(value, list):
        if value is not None or path:
            yield (
                path,
                "" if value is None else str(value).lower() if isinstance(value, bool) else value,
            )
    elif all(isinstance(inner, str) for inner in value):
        yield path, f"[{','.join(value)}]"
    elif len(value) <= MOST_ELEMENTS:
        for at, inner in enumerate(value):
            yield from _cells(inner, f"{path}[{at}]")
