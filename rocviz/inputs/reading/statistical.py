"""SPSS and Stata files, as a table."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyreadstat

from rocviz.inputs.reading.nested import table_from
from rocviz.inputs.reading.packed import UNPACKED, damaged
from rocviz.inputs.reading.table import Table
from rocviz.inputs.size_limits import MEGABYTE, ROWS, SIZE, check_shape, check_size

_BYTES_A_VALUE = 32
"""The reader makes a Python object of each."""


def read_statistical(data: bytes, name: str, decimal: str | None, program: str) -> Table:
    """Values that the file declares missing are gaps, and labelled codes show their labels."""
    read = pyreadstat.read_sav if program == "SPSS" else pyreadstat.read_dta
    try:
        _, about = read(io.BytesIO(data), metadataonly=True, output_format="dict")
        width = sum(max(_BYTES_A_VALUE, size) for size in about.variable_storage_width.values())
        check_shape(about.number_rows or 0, about.number_columns)
        check_size((about.number_rows or 0) * width, UNPACKED)
        # Not every file states its number of rows.
        most = min(ROWS.value, SIZE.value * MEGABYTE // max(width, 1)) + 1
        columns, about = read(io.BytesIO(data), row_limit=most, output_format="dict")
        labels = about.variable_value_labels
        stored = pa.table({key: _cells(v, labels.get(key, {})) for key, v in columns.items()})
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, pa.ArrowException, UnicodeError):
        raise damaged(program) from None
    check_size(stored.num_rows * width, UNPACKED)
    return table_from(stored, name, decimal)


def _cells(values: Sequence[Any], labels: Mapping[Any, str]) -> Any:
    cells = pa.array(values, from_pandas=True)
    codes = sorted(cells.unique().drop_null().to_pylist()) if labels else []
    if not codes or not labels.keys() >= set(codes):
        return cells  # a scale may label its ends alone
    words = pa.array([labels[code] for code in codes])
    positions = pc.index_in(cells, value_set=pa.array(codes))
    return pa.DictionaryArray.from_arrays(positions, words, ordered=True)
