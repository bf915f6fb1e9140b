import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from rocviz.core.roc.thresholds import short_threshold


@pytest.mark.parametrize(
    ("flagged", "spared", "threshold"),
    [
        (0.52, 0.5, 0.51),
        (0.5, 0.2, 0.3),
        (0.2, 0.5, 0.3),
        (3.0, 2.0, 2.5),
        (419.19, 80.3, 200),
        (1.0, -2.0, 0),
        (0.3712, 0.3688, 0.37),
        (3e-300, 1e-300, 2e-300),
        (0.35000000000000003, 0.35, 0.35000000000000003),
        (0.35, 0.35000000000000003, 0.35),
        (math.inf, 2.5, 5),
        (0.2, -math.inf, -1),
        (math.inf, -math.inf, 0),
    ],
)
def test_worked_examples(flagged, spared, threshold):
    assert short_threshold(flagged, spared) == threshold


@given(st.floats(allow_nan=False), st.floats(allow_nan=False))
def test_the_threshold_separates_the_two_scores(flagged, spared):
    assume(flagged != spared)
    threshold = short_threshold(flagged, spared)
    assert spared < threshold <= flagged or flagged <= threshold < spared


@given(st.floats(-1e6, 1e6, width=32), st.integers(1, 4), st.booleans(), st.booleans())
def test_float32_scores_are_parted_in_both_precisions(start, steps, is_lower, as_printed):
    scores = np.array([start, start], np.float32)
    for _ in range(steps):
        scores[0] = np.nextafter(scores[0], np.float32(-np.inf if is_lower else np.inf))
    read = [float(str(score)) if as_printed else float(score) for score in scores]
    threshold = short_threshold(*read)
    for values in (scores, np.array(read)):
        assert (values <= threshold if is_lower else values >= threshold).tolist() == [True, False]
