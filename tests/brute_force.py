"""Answers by counting every threshold's mistakes. Shares no code with rocviz."""

import math
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

AWKWARD = [
    -math.inf,
    -1e300,
    -1.0,
    -0.0,
    0.0,
    5e-324,
    1e-300,
    2e-300,
    0.35,
    0.35000000000000003,
    1.0,
    1e300,
    math.inf,
]


@st.composite
def labelled_scores(draw, weighted=False):
    """Small samples with both classes, ties, infinities and tiny scores."""
    labels = [True, False, *draw(st.lists(st.booleans(), max_size=22))]
    score = st.one_of(st.sampled_from(AWKWARD), st.integers(0, 4).map(float), st.floats(0, 1))
    column = st.lists(score, min_size=len(labels), max_size=len(labels)).map(np.array)
    scores = {name: draw(column) for name in "abc"[: draw(st.integers(1, 3))]}
    weights = None
    if weighted:
        weight = st.sampled_from([0.1, 0.2, 0.3, 1.0, 2.5, 7.0])
        weights = np.array(draw(st.lists(weight, min_size=len(labels), max_size=len(labels))))
    return np.array(labels), scores, weights


def rates(flags, labels, weights=None):
    """Exact FPR and TPR of some flags."""
    mass = [Fraction(1)] * len(labels) if weights is None else [Fraction(str(w)) for w in weights]
    rows = list(zip(flags, labels, mass, strict=True))
    return tuple(
        Fraction(sum(w for flag, label, w in rows if flag and label == positive))
        / sum(w for _, label, w in rows if label == positive)
        for positive in (False, True)
    )


def every_point(labels, scores, weights=None):
    """(model, fpr, tpr) for each threshold of each model, and for flagging nobody."""
    return [(None, Fraction(0), Fraction(0))] + [
        (model, *rates(column >= threshold, labels, weights))
        for model, column in scores.items()
        for threshold in set(column)
    ]


def hull_corners(points):
    """Gift wrapping: from each corner, take the steepest step, and the longest of those."""
    corners = [(0, 0)]
    while corners[-1] != (1, 1):
        x0, y0 = corners[-1]
        ahead = [(x, y) for _, x, y in points if x >= x0 and y >= y0 and (x, y) != (x0, y0)]
        corners.append(
            max(ahead, key=lambda p: ((p[1] - y0) / (p[0] - x0) if p[0] > x0 else math.inf, p))
        )
    return corners
