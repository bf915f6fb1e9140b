"""The sampling study's settings and units of work."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rocviz.core.arrays import Bools
from rocviz.core.errors import InputError
from rocviz.data.dataset import Dataset
from rocviz.learning.resampling.grid import SMOTE
from rocviz.study.estimates import Shape
from rocviz.study.plan import UPLOAD, Study, Unit
from rocviz.study.sampling.design import INNER_FOLDS, OUTER_FOLDS

DEFAULT_DATASETS = ("adult", "pendigits", "satimage", "oil", "mammography")
MAX_REPEATS = 100
MIN_CLASS_ROWS = OUTER_FOLDS * INNER_FOLDS
MAX_CELLS = 30_000_000
"""Rows after the most SMOTE, times columns. A worker needs about 50 bytes for each."""


@dataclass(frozen=True)
class SamplingStudy(Study):
    """`repeats` times two-fold cross-validation. A unit is one fold of one repeat."""

    kind = "sampling"

    datasets: tuple[str, ...] = DEFAULT_DATASETS
    repeats: int = 5
    seed: int = 0

    def __post_init__(self) -> None:
        if not self.datasets:
            raise InputError("The study has no data. Choose at least one data set.")
        if not 1 <= self.repeats <= MAX_REPEATS:
            raise InputError(f"There are {self.repeats} repeats. Use from 1 to {MAX_REPEATS}.")
        if self.seed < 0:
            raise InputError(f"The seed is {self.seed}. Use 0 or more.")

    def units(self) -> list[Unit]:
        return [
            Unit(dataset, repeat, fold)
            for repeat in range(self.repeats)
            for dataset in self.datasets
            for fold in range(OUTER_FOLDS)
        ]

    def compute(self, unit: Unit, dataset: Dataset) -> dict[str, pd.DataFrame]:
        from rocviz.learning.c45.columns import Columns
        from rocviz.study.sampling.fold import fold_tables

        check_table(dataset)
        columns, test = Columns.of_frame(dataset.features), self.test_rows(unit, dataset)
        tables = fold_tables(columns, dataset.labels, test, self._generators(unit)[1 + unit.part])
        for table in tables.values():
            table.insert(0, "dataset", unit.dataset)
            table.insert(1, "repeat", unit.repeat)
            table.insert(2, "fold", unit.part)
        return tables

    def test_rows(self, unit: Unit, dataset: Dataset) -> Bools:
        from rocviz.learning.resampling.search import stratified_folds

        return np.equal(
            stratified_folds(dataset.labels, OUTER_FOLDS, self._generators(unit)[0]), unit.part
        )

    def _generators(self, unit: Unit) -> list[np.random.Generator]:
        """The repeat's random streams: one for its split, then one for each fold."""
        return np.random.default_rng([self.seed, unit.repeat]).spawn(1 + OUTER_FOLDS)

    def seconds(self, unit: Unit, upload: Dataset | None) -> float:
        return Shape.of(unit.dataset, upload).wrappers()

    def sure_tables(self) -> tuple[str, ...]:
        return "results", "paths", "tallies"

    def describe(self) -> str:
        only = self.datasets[0] if self.datasets != (UPLOAD,) else "your table"
        data = only if len(self.datasets) == 1 else f"{len(self.datasets)} data sets"
        return f"{data}, {self.repeats}×{OUTER_FOLDS} folds"


def check_table(dataset: Dataset) -> None:
    """Refuse a table that is too small to cross-validate, or too large to resample."""
    positives = int(dataset.labels.sum())
    for name, rows in (("positive", positives), ("negative", len(dataset) - positives)):
        if rows < MIN_CLASS_ROWS:
            raise InputError(
                f"The sampling study needs {MIN_CLASS_ROWS} {name} rows to cross-validate, and "
                f"the table has {rows}. Add more {name} rows."
            )
    cells = (len(dataset) + positives * SMOTE[-1] // 100) * dataset.features.shape[1]
    if cells > MAX_CELLS:
        raise InputError(
            f"With {SMOTE[-1]}% SMOTE the table would have {cells:,} cells, and the limit is "
            f"{MAX_CELLS:,}. Use a sample of its rows, or fewer columns."
        )
