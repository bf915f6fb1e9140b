"""Between Arrow and NumPy, through their buffers.

pyarrow's own conversions (`to_numpy`, `array`, `scalar`, and any Python value passed to a
compute function) import pandas, which takes longer than reading a million rows.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import DTypeLike, NDArray

from rocviz.core.arrays import Bools, Floats

Cells = Any
"""A pyarrow ChunkedArray."""


def reader_of(data: bytes | memoryview) -> Any:
    """A stream over a copy that Arrow owns.

    Arrow's threads may let go of their input late. If it is Python's memory, that needs the
    interpreter, and aborts a process that is already shutting down.
    """
    buffer = pa.allocate_buffer(len(data))
    pa.FixedSizeBufferWriter(buffer).write(data)
    return pa.BufferReader(buffer)


def to_floats(cells: Cells) -> Floats:
    """Numeric cells as float64, with NaN for nulls."""
    if cells.type != pa.float64():
        cells = cells.cast(pa.float64(), safe=False)
    values = to_numpy(cells.chunks, np.float64)
    if cells.null_count:
        values[to_bools(cells.is_null())] = np.nan
    return values


def to_bools(cells: Cells) -> Bools:
    """Boolean cells that hold no nulls."""
    return to_numpy(cells.cast(pa.uint8()).chunks, np.bool_)


def to_numpy(chunks: Iterable[Any], dtype: DTypeLike) -> NDArray[Any]:
    parts = [
        np.frombuffer(chunk.buffers()[1], dtype, chunk.offset + len(chunk))[chunk.offset :]
        for chunk in chunks
        if len(chunk)
    ]
    return np.concatenate([np.empty(0, dtype), *parts])


def from_bools(values: Bools) -> Any:
    bits = pa.py_buffer(np.packbits(values, bitorder="little"))
    return pa.Array.from_buffers(pa.bool_(), len(values), [None, bits])


def from_codes(codes: NDArray[Any] | Sequence[int]) -> Any:
    buffer = pa.py_buffer(np.ascontiguousarray(codes, np.int32))
    return pa.Array.from_buffers(pa.int32(), len(codes), [None, buffer])


def from_texts(texts: Iterable[str]) -> Any:
    encoded = [text.encode() for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.string(), len(encoded), buffers)


def text_bytes(text: Any) -> bytes:
    """The cells of a string array, end to end."""
    _, offsets, content = text.buffers()
    start, end = np.frombuffer(offsets, np.int32)[[text.offset, text.offset + len(text)]]
    return bytes(content.slice(start, end - start)) if end > start else b""
