"""A table's rows written out again as CSV, each cell as it was, with a flag at the end."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rocviz.core.arrays import Bools
from rocviz.inputs.reading.arrow import Cells, from_codes, from_texts, text_bytes
from rocviz.inputs.reading.table import Table

FLAG_COLUMN = "flagged"
_BLOCK_CELLS = 1 << 19
_EMPTY, _COMMA, _QUOTE = from_texts(["", ",", '"'])


def rows_with_flags(table: Table, flagged: Bools, unknown: Bools) -> Iterator[bytes]:
    """UTF-8 with commas, block by block. The flag is 1, 0, or empty where it is `unknown`."""
    headers = [
        f"{FLAG_COLUMN} (before)" if column.name == FLAG_COLUMN else column.header
        for column in table.columns
    ]
    yield ",".join([*_quoted(from_texts(headers)).to_pylist(), f"{FLAG_COLUMN}\n"]).encode()
    endings = from_texts(["0\n", "1\n", "\n"]).take(from_codes(np.where(unknown, 2, flagged)))
    step = max(1, _BLOCK_CELLS // len(headers))
    for start in range(0, len(table), step):
        cells = [_quoted(_as_text(column.cells.slice(start, step))) for column in table.columns]
        yield text_bytes(pc.binary_join_element_wise(*cells, endings.slice(start, step), _COMMA))


def _as_text(cells: Cells) -> Any:
    return pa.concat_arrays(pc.coalesce(cells.cast(pa.string()), _EMPTY).chunks)


def _quoted(text: Any) -> Any:
    """In quotes where CSV needs them."""
    everything = text_bytes(text)
    if not any(mark in everything for mark in b',"\r\n'):
        return text
    wrapped = pc.binary_join_element_wise(
        _QUOTE, pc.replace_substring(text, '"', '""'), _QUOTE, _EMPTY
    )
    return pc.if_else(pc.match_substring_regex(text, '[,"\r\n]'), wrapped, text)
