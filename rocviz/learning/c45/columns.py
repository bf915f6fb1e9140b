"""Features in the form that the tree reads."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rocviz.core.arrays import Bools, Floats, Ints
from rocviz.core.errors import InputError

Categories = Mapping[int, list[Any]]
"""The levels of each nominal column, by the column's position."""


@dataclass(frozen=True, eq=False)
class Columns:
    """`values` has a line for each column: numbers, or level numbers where `levels` is not 0."""

    values: Floats
    levels: Ints

    @classmethod
    def of(cls, matrix: Any, categories: Categories) -> "Columns":
        """From a table of numbers with a line for each row."""
        values = np.ascontiguousarray(np.asarray(matrix, dtype=float).T)
        levels = [len(categories.get(column, ())) for column in range(len(values))]
        return cls(values, np.array(levels, dtype=np.intp))

    @classmethod
    def of_frame(cls, frame: pd.DataFrame) -> "Columns":
        categories = categories_of(frame)
        return cls.of(numbered(frame, categories), categories)

    def like(self, original: Any, categories: Categories) -> Any:
        """These rows in the form of the table that they came from, with its names and levels."""
        if not isinstance(original, pd.DataFrame):
            return self.values.T
        frame = pd.DataFrame(self.values.T, columns=original.columns)
        for position, levels in categories.items():
            cells = pd.Index(levels).take(self.values[position].astype(int))
            frame.isetitem(position, cells.astype(original.dtypes.iloc[position]).array)
        return frame

    def take(self, rows: Ints | Bools) -> "Columns":
        numbers = np.flatnonzero(rows) if rows.dtype == bool else rows
        return Columns(self.values.take(numbers, axis=1), self.levels)


def categories_of(frame: pd.DataFrame) -> Categories:
    """Categorical and text columns are nominal."""
    return {
        position: frame.iloc[:, position].astype("category").cat.categories.tolist()
        for position, dtype in enumerate(frame.dtypes)
        if isinstance(dtype, pd.CategoricalDtype | pd.StringDtype)
        or (dtype.kind == "O" and pd.api.types.is_string_dtype(frame.iloc[:, position]))
    }


def numbered(frame: pd.DataFrame, categories: Categories) -> pd.DataFrame:
    """The frame with level numbers in its nominal columns, and -1 for a new level."""
    frame = frame.copy(deep=False)
    for position, levels in categories.items():
        column = frame.iloc[:, position].astype("category")
        if column.isna().any():
            raise InputError(f"Column {column.name!r} has missing values. Drop or fill those rows.")
        numbers = pd.Index(levels).get_indexer(column.cat.categories)
        frame.isetitem(position, numbers[column.cat.codes.to_numpy()].astype(float))
    return frame
