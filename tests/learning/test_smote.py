import numpy as np
import pytest

from rocviz.learning.c45.columns import Columns
from rocviz.learning.resampling.smote import nearest, smote


def table(numeric, nominal, rows, seed=0):
    rng = np.random.default_rng(seed)
    numbers = rng.normal(size=(numeric, rows)) * 3.0 ** np.arange(numeric)[:, None]
    values = np.vstack([numbers, rng.integers(3, size=(nominal, rows))])
    return Columns(values, np.array([0] * numeric + [3] * nominal))


@pytest.mark.parametrize(("numeric", "nominal"), [(1, 0), (5, 0), (3, 2), (0, 6)])
def test_neighbours_are_the_nearest_by_brute_force(numeric, nominal):
    columns = table(numeric, nominal, 300)
    numbers, levels = columns.values[:numeric], columns.values[numeric:]
    penalty = np.median(numbers.std(axis=1)) ** 2 if numeric else 1
    distances = ((numbers[:, :, None] - numbers[:, None]) ** 2).sum(axis=0)
    distances += penalty * (levels[:, :, None] != levels[:, None]).sum(axis=0)
    np.fill_diagonal(distances, np.inf)
    found = np.take_along_axis(distances, nearest(columns, 5), axis=1)
    np.testing.assert_allclose(found, np.sort(distances, axis=1)[:, :5])


def test_rows_lie_between_neighbours_and_take_their_commonest_level():
    columns = table(4, 1, 30)
    near, real = nearest(columns, 5), columns.values.T
    for row in smote(columns, 3, 5, np.random.default_rng(0)).T:
        with np.errstate(invalid="ignore"):
            gaps = (row[:4] - real[:, None, :4]) / (real[near, :4] - real[:, None, :4])
        on_segment = (np.ptp(gaps, axis=2) < 1e-9) & (gaps[..., 0] >= 0) & (gaps[..., 0] <= 1)
        votes = [
            np.bincount(real[near[base], 4].astype(int), minlength=3)
            for base in np.nonzero(on_segment)[0]
        ]
        assert any(vote[int(row[4])] == vote.max() for vote in votes)
