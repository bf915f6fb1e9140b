from itertools import groupby, product

import numpy as np
import pytest

import rocviz

CLASSIFIERS = {"A": (0.01, 0.3), "B": (0.2, 0.8), "C": (0.6, 0.98), "loser": (0.5, 0.6)}


def covers(trace, x, y):
    """The bands are diagonal, so a point is in one if its x + y is."""
    points = zip(trace.x, trace.y, strict=True)
    bands = [
        [a + b for a, b in band]
        for drawn, band in groupby(points, lambda point: point[0] is not None)
        if drawn
    ]
    return any(min(band) <= x + y <= max(band) for band in bands)


def test_the_map_is_coloured_by_the_cheapest_rule():
    figure = rocviz.select(classifiers=CLASSIFIERS, prior=0.2, cost_fn=10).map_figure()
    rules = CLASSIFIERS | {"flag nobody": (0, 0), "flag everybody": (1, 1)}
    fills = [trace for trace in figure.data if trace.hoveron == "fills"]
    assert {trace.name for trace in fills} == set(rules) - {"loser"}
    for prior, ratio in product((0.002, 0.03, 0.4, 0.97), (0.02, 0.7, 13, 900)):
        costs = {n: prior * ratio * (1 - t) + (1 - prior) * f for n, (f, t) in rules.items()}
        at = np.log10([prior / (1 - prior), ratio])
        assert [trace.name for trace in fills if covers(trace, *at)] == [min(costs, key=costs.get)]
    here = figure.data[-1]
    assert (here.x[0], here.y[0]) == pytest.approx((np.log10(0.25), 1))


@pytest.mark.parametrize("log_fpr", [False, True])
def test_the_roc_plot_shades_the_limits_and_marks_the_hybrid(log_fpr):
    decision = rocviz.select(
        classifiers=CLASSIFIERS, prior=0.5, max_fpr=0.1, prior_range=(0.01, 0.6)
    )
    traces = {trace.name: trace for trace in decision.figure(log_fpr=log_fpr).data}
    assert max(traces["allowed by the limits"].x) == pytest.approx(0.1)
    assert traces["random hybrid"].y[0] == pytest.approx(0.3 + 0.5 * 0.09 / 0.19)
    assert max(traces["best within your ranges"].y) == pytest.approx(0.3)
