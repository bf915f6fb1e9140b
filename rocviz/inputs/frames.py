"""Other libraries' frames, series and tensors, as NumPy arrays. None of them is imported."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from rocviz.core.errors import InputError
from rocviz.inputs.cells import tidy
from rocviz.inputs.reading import Column
from rocviz.inputs.reading.arrow import from_texts

_SAME_NAME = "Two models have the same name. Give each its own name."


def columns_of(given: Any) -> dict[str, Any] | None:
    """A mapping's or a frame's columns by name, and None for anything else."""
    if isinstance(given, Mapping):
        named = {str(key): values for key, values in given.items()}
        if len(named) < len(given):
            raise InputError(_SAME_NAME)
        return named
    if isinstance(given, np.ndarray | list | tuple):
        return None
    import narwhals as nw

    try:
        frame = nw.from_native(given, pass_through=True)
    except nw.exceptions.DuplicateError:
        raise InputError(_SAME_NAME) from None
    if isinstance(frame, nw.LazyFrame):
        frame = frame.collect()
    if not isinstance(frame, nw.DataFrame):
        return None
    return columns_of({name: frame.get_column(name).to_native() for name in frame.columns})


def category_order(given: Any) -> tuple[str, ...]:
    """An ordered category's values, from least to most."""
    if isinstance(given, np.ndarray | list | tuple):
        return ()
    if getattr(getattr(given, "dtype", None), "ordered", False):  # narwhals takes no Categorical
        return tuple(map(str, given.dtype.categories))
    import narwhals as nw

    series = nw.from_native(given, series_only=True, pass_through=True)
    if isinstance(series, nw.Series) and nw.is_ordered_categorical(series):
        is_enum = isinstance(series.dtype, nw.Enum)
        values = series.dtype.categories if is_enum else series.cat.get_categories().to_list()  # type: ignore[attr-defined]
        return tuple(map(str, values))
    return ()


def array_of(given: Any, subject: str) -> NDArray[Any]:
    """`subject` names the values in messages. Cells that hold vectors give a second dimension."""
    if np.ma.isMaskedArray(given):
        given = np.where(np.ma.getmaskarray(given), None, given.data)  # type: ignore[call-overload]
    elif isinstance(given, list | tuple) and given and hasattr(given[0], "detach"):
        given = [array_of(part, subject) for part in given]
    elif hasattr(given, "detach"):  # NumPy takes no gradients, no GPU memory and no bfloat16
        given = given.detach().cpu()
        given = given.double() if given.is_floating_point() else given
    elif isinstance(given, pa.Array | pa.ChunkedArray) and pa.types.is_dictionary(given.type):
        given = given.cast(given.type.value_type)  # or else nulls would become a category
    try:
        values = np.asarray(given)
        if values.dtype == object and values.ndim == 1 and len(values) and np.ndim(values[0]):
            values = np.array(values.tolist())
    except ValueError:
        raise InputError(f"The rows of {subject} differ in length. Give one value a row.") from None
    if values.dtype.kind not in "biufOUST":
        raise InputError(f"{subject.capitalize()} are of type {values.dtype}. Pass plain numbers.")
    return values


def text_of(value: object) -> str:
    """Empty for None, NaN and pandas' NA. The text "NA" is not one of them."""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    text = "" if value is None else str(value)
    return "" if text in ("nan", "<NA>", "NaT") and not isinstance(value, str) else text


def as_column(name: str, values: NDArray[Any], order: tuple[str, ...] = ()) -> Column:
    """So that one dimension of values can be read as a file's cells are."""
    if values.dtype.kind in "iuf":
        content = pa.py_buffer(np.ascontiguousarray(values, np.float64))
        cells = pa.Array.from_buffers(pa.float64(), len(values), [None, content])
    else:
        cells = from_texts(map(text_of, values.tolist()))
    return Column(
        tidy(name), name, pa.chunked_array([cells]), range(1, len(values) + 1), ".", order
    )
