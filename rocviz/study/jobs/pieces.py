"""One unit's work, done wherever a worker is, and its result packed for storing."""

from __future__ import annotations

import json
import time
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rocviz.core.errors import InputError
from rocviz.learning.threads import one_thread
from rocviz.study.plan import Study, Unit

if TYPE_CHECKING:
    import pandas as pd

    from rocviz.data.dataset import Dataset


@dataclass(frozen=True)
class Piece:
    """Rows of one table, in Arrow's format. `group` is their `Study.grouped_by` values, as JSON."""

    table: str
    group: str
    rows: bytes


@dataclass(frozen=True)
class UnitResult:
    """What a unit gave, or why it gave nothing."""

    pieces: tuple[Piece, ...] = ()
    error: str | None = None
    cpu_seconds: float = 0.0


def perform(study: Study, unit: Unit, dataset: Dataset) -> UnitResult:
    """Compute a unit on one thread, so that its result does not depend on the machine's cores."""
    from sklearn import config_context

    started = time.thread_time()
    try:
        # scikit-learn validates its settings and copies the warning filters for every tree.
        with (
            one_thread(),
            config_context(skip_parameter_validation=True),
            warnings.catch_warnings(),
        ):
            warnings.resetwarnings()
            warnings.simplefilter("ignore")
            tables = study.compute(unit, dataset)
        pieces = [
            piece
            for name, frame in tables.items()
            for piece in _pieces(name, frame, study.grouped_by)
        ]
    except Exception as error:  # whatever went wrong, the other units must go on
        return UnitResult(error=reason_for(error))
    return UnitResult(tuple(pieces), cpu_seconds=time.thread_time() - started)


def reason_for(error: BaseException) -> str:
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"


def unpack(pieces: Iterable[bytes]) -> Any:
    """One Arrow table of all the pieces' rows."""
    import pyarrow as pa

    tables = [pa.ipc.open_stream(rows).read_all() for rows in pieces]
    return pa.concat_tables(tables, promote_options="permissive").combine_chunks()


def _pieces(name: str, frame: pd.DataFrame, grouped_by: tuple[str, ...]) -> Iterator[Piece]:
    import pyarrow as pa

    if frame.empty:
        return
    table = pa.table({str(column): _column(values) for column, values in frame.items()})
    columns = [column for column in grouped_by if column in table.column_names]
    parts = [table]
    if varying := [column for column in columns if len(table[column].unique()) > 1]:
        parts = [table.take(rows) for rows in frame.groupby(varying).indices.values()]
    for part in parts:
        sink = pa.BufferOutputStream()
        options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
        with pa.ipc.new_stream(sink, part.schema, options=options) as writer:
            writer.write_table(part)
        group = json.dumps({column: part[column][0].as_py() for column in columns})
        yield Piece(name, group, sink.getvalue().to_pybytes())


def _column(values: pd.Series[Any]) -> Any:
    """Text is stored as a dictionary, since a run repeats a few names millions of times."""
    import numpy as np
    import pyarrow as pa

    is_plain = isinstance(values.dtype, np.dtype)
    array = pa.array(values.to_numpy() if is_plain else values.array, from_pandas=True)
    kind = array.type.value_type if pa.types.is_dictionary(array.type) else array.type
    if pa.types.is_string(kind) or pa.types.is_large_string(kind):
        return array.cast(pa.string()).dictionary_encode()
    return array
