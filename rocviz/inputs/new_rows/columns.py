"""What stands beside the scores of new rows, from a file's columns or from arrays."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from rocviz.core.arrays import Bools
from rocviz.core.checking.rows import NewRows
from rocviz.core.errors import InputError
from rocviz.core.rules.base import Columns
from rocviz.inputs.cells import quoted
from rocviz.inputs.frames import array_of, as_column
from rocviz.inputs.labels import NEGATIVE_WORDS, POSITIVE_WORDS, check_class_count, classes_of
from rocviz.inputs.levels import key_of
from rocviz.inputs.new_rows.groups import groups_of
from rocviz.inputs.questions import Question
from rocviz.inputs.reading import Column
from rocviz.inputs.roles.label_column import labels_in


@dataclass(frozen=True)
class Beside:
    """Each may be absent. `missing` are codes for no label, and `dates` is a date's order."""

    label: Column | None = None
    positive: str | None = None
    missing: tuple[str, ...] = ()
    weights: Column | None = None
    cluster: Column | None = None
    by: Column | None = None
    dates: str | None = None

    def with_scores(self, columns: Columns, size: int) -> NewRows:
        labels, unknown = self._labels()
        return NewRows(
            size,
            columns,
            labels,
            unknown,
            self.weights.numbers() if self.weights else None,
            _clusters(self.cluster) if self.cluster else None,
            groups_of(self.by, self.dates) if self.by else None,
        )

    def _labels(self) -> tuple[Bools | None, Bools | None]:
        """Unlike validation rows, new ones may hold one class only, or no label yet."""
        if (column := self.label) is None:
            return None, None
        check_class_count(column.distinct, f"Column {quoted(column.name)}")
        codes = set(map(key_of, self.missing))
        classes = [value for value in classes_of(column.levels) if key_of(value) not in codes]
        if len(classes) > 1:
            labels = labels_in(column, self.positive, self.missing)
            return labels.is_positive, labels.missing
        if not classes:
            return None, None
        key = key_of(classes[0])
        if self.positive is None and key not in POSITIVE_WORDS | NEGATIVE_WORDS:
            text = (
                f"Column {quoted(column.name)} holds only {quoted(key)}. Which class is positive?"
            )
            raise Question("positive", text, classes)
        wanted = key_of(self.positive or "1")
        is_positive = any(
            {key, wanted} <= alike for alike in ({key}, POSITIVE_WORDS, NEGATIVE_WORDS)
        )
        labelled = column.levels.rows_with({key})
        return labelled & is_positive, ~labelled


def _clusters(column: Column) -> Any:
    """A row without a value is a cluster by itself."""
    codes = column.identities().astype(np.intp)
    return np.where(column.gaps, len(codes) + np.arange(len(codes)), codes)


def column_of(values: Any, name: str) -> Column | None:
    """A list, array or Series as a column, under its own name if it has one."""
    if values is None:
        return None
    array = array_of(values, name) if hasattr(values, "detach") else np.asarray(values)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1 or not len(array):
        raise InputError(f"The shape of {name} is {array.shape}. Pass one value for each row.")
    name = own if isinstance(own := getattr(values, "name", None), str) and own else name
    if array.dtype.kind == "M":
        cells = pa.array(array.astype("datetime64[D]")).cast(pa.string()).fill_null("")
    elif array.dtype.kind in "biu":  # long ids would merge as floats
        cells = pa.array(array.astype(np.int64))
    else:
        return as_column(name, array)
    return Column(name, name, pa.chunked_array([cells]), range(1, len(array) + 1))
