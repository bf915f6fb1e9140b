"""How estimates grow. `benchmarks/estimates.py` holds them to the clock."""

import numpy as np
import pandas as pd

from rocviz.data.dataset import Dataset
from rocviz.study.selection.study import SelectionStudy


def seconds(rows, **settings):
    table = Dataset("table", pd.DataFrame(np.zeros((rows, 20))), np.arange(rows) % 4 == 0)
    return SelectionStudy(("upload",), **settings).total_seconds(table)


def test_smote_near_miss_and_neighbours_grow_with_the_square_of_the_rows():
    for settings in ({"models": ("lr",), "shifts": ("smote-nearmiss",)}, {"models": ("knn",)}):
        assert 3.7 < seconds(200_000, **settings) / seconds(100_000, **settings) <= 4
    assert seconds(200_000, models=("lr",)) / seconds(100_000, models=("lr",)) <= 2
