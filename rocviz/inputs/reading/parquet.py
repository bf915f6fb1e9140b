"""Parquet, as a table. One long value may fill every row, so sizes are known before it unpacks."""

from collections import Counter
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from rocviz.inputs.reading.arrow import reader_of
from rocviz.inputs.reading.nested import table_from
from rocviz.inputs.reading.packed import UNPACKED, damaged
from rocviz.inputs.reading.table import Table
from rocviz.inputs.reading.vectors import MOST_ELEMENTS
from rocviz.inputs.size_limits import MEGABYTE, SIZE, check_shape, check_size

_FEWEST_BATCH_ROWS = 8


def read_parquet(data: bytes, name: str, decimal: str | None) -> Table:
    try:
        stream = reader_of(data)
        file = pq.ParquetFile(stream)
        about, leaves = file.metadata, list(file.schema)
        check_shape(about.num_rows, about.num_columns)
        groups = map(about.row_group, range(about.num_row_groups))
        chunks = [[group.column(at) for at in range(len(leaves))] for group in groups]
        fields = _field_of_each_leaf(file.schema_arrow)
        values: Counter[int] = Counter()
        for group in chunks:
            values.update({at: chunk.num_values for at, chunk in enumerate(group)})
        long = {fields[at] for at, n in values.items() if n > MOST_ELEMENTS * about.num_rows}
        wanted = [at for at, field in enumerate(fields) if field not in long]
        check_size(sum(g[at].total_uncompressed_size for g in chunks for at in wanted), UNPACKED)
        check_size(sum(values[at] * max(8, leaves[at].length) for at in wanted), UNPACKED)

        # Text stays packed in its dictionary. Arrow cannot do that for a DELTA encoding.
        deltas = {at for g in chunks for at in wanted if "DELTA" in " ".join(g[at].encodings)}
        texts = [at for at in wanted if leaves[at].physical_type == "BYTE_ARRAY"]
        packed = [leaves[at].path for at in texts if at not in deltas]
        if _has_wrapped_text(file.schema_arrow):
            packed = []
        loose = [at for at in texts if leaves[at].path not in packed]
        longest = max(
            (sum(g[at].total_uncompressed_size for at in loose) for g in chunks), default=0
        )
        # A category is packed anyway, and asking for that would lose its order.
        categories = {f.name for f in file.schema_arrow if pa.types.is_dictionary(f.type)}
        file = pq.ParquetFile(stream, read_dictionary=[p for p in packed if p not in categories])
        stored = _read(file, [f for f in dict.fromkeys(fields) if f not in long], longest)
        uuids = {leaf.path for leaf in leaves if leaf.logical_type.type == "UUID"}
        return table_from(stored, name, decimal, uuids=uuids, passed_over=sorted(long))
    except (pa.ArrowException, OSError):
        raise damaged("Parquet") from None


def _read(file: Any, names: list[str], longest_row: int) -> Any:
    """In batches so small that none can go far past the limit."""
    if not longest_row:
        groups = [file.read_row_group(at, names) for at in range(file.num_row_groups)]
        return pa.concat_tables(groups) if groups else file.read(names)
    rows = max(_FEWEST_BATCH_ROWS, SIZE.value * MEGABYTE // longest_row)
    batches, size = [], 0
    for group in range(file.num_row_groups):
        for batch in file.iter_batches(min(rows, 1 << 20), [group], names):
            size += sum(_unpacked_size(column) for column in batch.columns)
            check_size(size, UNPACKED)
            batches.append(batch)
    return pa.Table.from_batches(batches) if batches else file.read(names)


def _unpacked_size(column: Any) -> int:
    return int((column.indices if pa.types.is_dictionary(column.type) else column).nbytes)


def _has_wrapped_text(schema: Any) -> bool:
    """Arrow unpacks text to give it a type of its own, such as JSON."""
    wrapped = (field.type for field in schema if isinstance(field.type, pa.BaseExtensionType))
    return any(
        "string" in str(k.storage_type) or str(k.storage_type).endswith("binary") for k in wrapped
    )


def _field_of_each_leaf(schema: Any) -> list[str]:
    def leaves(kind: Any) -> int:
        kind = getattr(kind, "storage_type", kind)
        return sum(leaves(kind.field(at).type) for at in range(kind.num_fields)) or 1

    return [field.name for field in schema for _ in range(leaves(field.type))]
