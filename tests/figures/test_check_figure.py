import numpy as np

import rocviz


def test_the_periods_that_failed_are_shaded_in_every_panel():
    rng = np.random.default_rng(0)
    labels = rng.random(8_000) < 0.3
    old, new = rng.normal(2 * labels, size=(2, 8_000))
    month = np.arange(8_000) % 4
    dates = np.array(["2026-01-15", "2026-02-15", "2026-03-15", "2026-04-15"])[month]
    check = rocviz.select(labels, {"m": old}).check(labels, {"m": new + 2 * (month > 1)}, by=dates)

    figure = check.figure()
    assert len(check.failed_periods) == 2
    assert {(shape.x0, shape.x1) for shape in figure.layout.shapes} == {(1.5, 3.5)}
    assert len(figure.layout.shapes) == len(figure.layout.annotations)
