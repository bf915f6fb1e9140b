"""The upper convex hull of points in ROC space."""

import numpy as np

from rocviz.core.arrays import Bools, Ints, Masses

ROUNDING = 1e-13
"""Relative error allowed for in float coordinates. Integer counts are compared exactly."""


def upper_hull(x: Masses, y: Masses) -> Ints:
    """Indices of the strict corners of the rising hull from the first point to the last.

    The first point must be the lower left corner of all, and the last the upper right.
    """
    order = np.lexsort((-y[1:-1], x[1:-1])) + 1
    heights = y[order]
    rises = heights > np.maximum.accumulate(np.concatenate((y[:1], heights[:-1])))
    chain = np.concatenate(([0], order[rises], [len(x) - 1]))
    return chain[chain_hull(x[chain], y[chain])]


def chain_hull(x: Masses, y: Masses) -> Ints:
    """`upper_hull` of points that are already in order, with neither coordinate falling."""
    moves = np.concatenate(([True], (x[1:] != x[:-1]) | (y[1:] != y[:-1])))
    kept = np.flatnonzero(moves)
    slack = ROUNDING if x.dtype.kind == "f" else 0
    # Each pass drops every point that does not bulge. Bad curves lose few points to a pass.
    while len(kept) > 64:
        cx, cy = x[kept], y[kept]
        bulges = _bulges(cx[:-2], cy[:-2], cx[1:-1], cy[1:-1], cx[2:], cy[2:], 0)
        before = len(kept)
        kept = kept[np.concatenate(([True], bulges, [True]))]
        if len(kept) > 0.9 * before:
            break

    xs, ys = x[kept].tolist(), y[kept].tolist()
    stack: list[int] = []
    for c in range(len(kept)):
        while len(stack) > 1:
            a, b = stack[-2:]
            if _bulges(xs[a], ys[a], xs[b], ys[b], xs[c], ys[c], slack):
                break
            stack.pop()
        stack.append(c)
    return kept[stack]


def _bulges(
    ax: Masses, ay: Masses, bx: Masses, by: Masses, cx: Masses, cy: Masses, slack: float
) -> Bools:
    """Whether b lies strictly above the line from a to c. Takes arrays or plain numbers."""
    turn = (by - ay) * (cx - bx) - (cy - by) * (bx - ax)
    bulges: Bools = turn > (slack * (cy * (cx - ax) + cx * (cy - ay)) if slack else 0)
    return bulges
