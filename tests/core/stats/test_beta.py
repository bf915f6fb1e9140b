from itertools import product

import pytest
from scipy.special import betaincinv

from rocviz.core.stats.beta import beta_quantile

SHAPES = (0.01, 0.4, 1, 2, 7.5, 60, 299, 300, 5_000, 1e6, 1e8)


@pytest.mark.parametrize("tail", [0.025, 1e-3, 1e-6])
def test_quantiles_are_scipys(tail):
    for a, b in product(SHAPES, [shape for shape in SHAPES if shape >= 1]):
        found, exact = beta_quantile(a, b, tail), betaincinv(a, b, tail)
        assert found == pytest.approx(exact, rel=2e-6, abs=1e-30), (a, b)
        assert 1 - found == pytest.approx(1 - exact, rel=2e-6), (a, b)
