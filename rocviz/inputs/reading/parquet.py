"""Parquet, as a table."""

from collections.abc import Collection
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from rocviz.inputs.cells import listed
from rocviz.inputs.reading.arrow import Cells, reader_of
from rocviz.inputs.reading.packed import UNPACKED, damaged
from rocviz.inputs.reading.stored_types import as_text, is_plain_number
from rocviz.inputs.reading.table import Table, named_columns
from rocviz.inputs.size_limits import check_shape, check_size


def read_parquet(data: bytes, name: str, decimal: str | None) -> Table:
    try:
        stream = reader_of(data)
        file = pq.ParquetFile(stream)
        about = file.metadata
        check_shape(about.num_rows, about.num_columns)
        groups = range(about.num_row_groups)
        check_size(sum(about.row_group(group).total_byte_size for group in groups), UNPACKED)
        fields = file.schema_arrow
        flat = [field.name for field in fields if not pa.types.is_nested(field.type)]
        # Text stays packed until its size is known, since one long value may fill every row.
        stored = pq.ParquetFile(stream, read_dictionary=flat).read(flat)
        check_size(sum(map(_text_size, stored.columns)), UNPACKED)
        uuids = {column.name for column in file.schema if column.logical_type.type == "UUID"}
        cells = [
            _numbers_or_text(*each, uuids)
            for each in zip(stored.columns, stored.schema, strict=True)
        ]
    except (pa.ArrowException, OSError):
        raise damaged("Parquet") from None
    headers = ["" if text.startswith("__index_level_") else text for text in stored.column_names]
    nested = [field.name for field in fields if field.name not in flat]
    notes = (f"Passed over {listed(nested)}: each cell holds several values.",) if nested else ()
    rows = range(1, stored.num_rows + 1)
    return Table(name, named_columns(headers, cells, rows, decimal), notes)


def _text_size(cells: Cells) -> int:
    if not pa.types.is_dictionary(cells.type):
        return 0
    lengths = (pc.binary_length(chunk.dictionary).take(chunk.indices) for chunk in cells.chunks)
    return sum(pc.sum(part).as_py() or 0 for part in lengths)


def _numbers_or_text(cells: Cells, field: Any, uuids: Collection[str]) -> Cells:
    if not is_plain_number(field):
        return as_text(cells, field, is_uuid=field.name in uuids)
    return cells.cast(pa.float64()) if pa.types.is_floating(cells.type) else cells
