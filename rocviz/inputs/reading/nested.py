"""Arrow's typed and nested columns, as flat columns of numbers or text."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from rocviz.inputs.cells import listed
from rocviz.inputs.reading.arrow import Cells, from_codes, from_texts
from rocviz.inputs.reading.packed import UNPACKED
from rocviz.inputs.reading.stored_types import as_text, is_plain_number
from rocviz.inputs.reading.table import RowNumbers, Table, named_columns
from rocviz.inputs.reading.vectors import MOST_ELEMENTS
from rocviz.inputs.size_limits import check_shape, check_size

Leaf = tuple[str, Cells, Any]
"""A flat column's name, cells and Arrow field."""


def table_from(
    stored: Any,
    name: str,
    decimal: str | None,
    *,
    rows: RowNumbers | None = None,
    uuids: Collection[str] = (),
    passed_over: Collection[str] = (),
) -> Table:
    """A record's fields become "outer.inner", and a list of numbers the text "[0.8,0.2]"."""
    unread = list(passed_over)
    leaves: list[Leaf] = []
    for cells, field in zip(stored.columns, stored.schema, strict=True):
        for leaf in _leaves(field.name, cells, field, unread):
            leaves.append(leaf)
            check_shape(stored.num_rows, len(leaves))
    check_size(sum(_text_size(cells) for _, cells, _ in leaves), UNPACKED)
    columns = named_columns(
        ["" if path.startswith("__index_level_") else path for path, _, _ in leaves],
        [_numbers_or_text(cells, field, path in uuids) for path, cells, field in leaves],
        range(1, stored.num_rows + 1) if rows is None else rows,
        decimal,
    )
    ordered = (replace(c, order=_order(leaf[1])) for c, leaf in zip(columns, leaves, strict=True))
    notes = (f"Passed over {listed(unread)}: each cell holds many values.",) if unread else ()
    return Table(name, tuple(ordered), notes)


def _leaves(path: str, cells: Cells, field: Any, unread: list[str]) -> Iterator[Leaf]:
    if isinstance(cells.type, pa.BaseExtensionType) and pa.types.is_nested(cells.type.storage_type):
        cells = pa.chunked_array([chunk.storage for chunk in cells.chunks], cells.type.storage_type)
    if pa.types.is_struct(cells.type):
        for inner, part in zip(cells.type, cells.flatten(), strict=True):
            yield from _leaves(f"{path}.{inner.name}", part, inner, unread)
    elif not pa.types.is_nested(cells.type):
        yield path, cells, field
    elif pa.types.is_map(cells.type) or (width := _longest(cells)) > MOST_ELEMENTS:
        unread.append(path)
    elif pa.types.is_floating(kind := cells.type.value_type) or pa.types.is_integer(kind):
        check_shape(len(cells), width)
        yield path, _as_vectors(cells), pa.field(path, pa.string())
    else:
        check_shape(len(cells), width)
        padded = pc.list_slice(cells, 0, width, return_fixed_size_list=True) if width else None
        for at, position in enumerate(from_codes(range(width))):
            part = pc.list_element(padded, position)
            yield from _leaves(f"{path}[{at}]", part, cells.type.value_field, unread)


def _longest(cells: Cells) -> int:
    return int(pc.max(pc.list_value_length(cells)).as_py() or 0)


def _as_vectors(cells: Cells) -> Cells:
    """Through float64, so that a float32 keeps its exact value."""
    texts = cells.cast(pa.list_(pa.float64()), safe=False).cast(pa.list_(pa.string()))
    start, comma, end, empty = from_texts(["[", ",", "]", ""])
    return pc.binary_join_element_wise(start, pc.binary_join(texts, comma), end, empty)


def _text_size(cells: Cells) -> int:
    if not pa.types.is_dictionary(cells.type):
        return int(cells.nbytes)
    values = cells.type.value_type
    if not any(is_kind(values) for is_kind in _VARIABLE_LENGTH):
        return 8 * len(cells)
    lengths = (pc.binary_length(chunk.dictionary).take(chunk.indices) for chunk in cells.chunks)
    return sum(pc.sum(part).as_py() or 0 for part in lengths)


_VARIABLE_LENGTH = (
    pa.types.is_string,
    pa.types.is_binary,
    pa.types.is_large_string,
    pa.types.is_large_binary,
)


def _numbers_or_text(cells: Cells, field: Any, is_uuid: bool) -> Cells:
    if not is_plain_number(field):
        return as_text(cells, field, is_uuid=is_uuid)
    return cells.cast(pa.float64()) if pa.types.is_floating(cells.type) else cells


def _order(cells: Cells) -> tuple[str, ...]:
    if not (pa.types.is_dictionary(cells.type) and cells.type.ordered and cells.num_chunks):
        return ()
    values = max((chunk.dictionary for chunk in cells.chunks), key=len)
    return tuple(values.cast(pa.string()).to_pylist())
