"""The compiled loops that grow a tree and send rows down it.

Each column lists its rows in order of value, as tags: twice the row number, plus 1 for a
positive. A node owns the same stretch of every list, so nothing is sorted twice. Hot loops use
unsigned indices and avoid branches. They share one file because numba's cache does not notice
a change in another.
"""

import numpy as np
from numpy.typing import NDArray

from rocviz.core.arrays import Floats, Ints
from rocviz.learning.compiled import compiled, inner

Tags = NDArray[np.uint32]

TOLERANCE = 1e-6
MIN_GAP = 1e-5
"""Values closer than this are never separated."""
MIN_BRANCH, MAX_MIN_SIDE, MIN_SIDE_SHARE = 2, 25, 0.05
AVERAGE_GAIN_SLACK = 1e-3

COLUMN, FIRST_CHILD, CHILDREN, ROWS, POSITIVES, START, ERRORS = range(7)
"""A node's fields. A leaf has no children; a node's children are consecutive, and follow it."""
FIELDS = 7

ONE = np.uint32(1)


@inner
def _runs(values: Floats, tags: Tags, ends: Tags, hits: Tags) -> int:
    """Count the runs of inseparable values; note the rows and positives up to the end of each."""
    runs, positives = np.uint64(0), np.uint64(0)
    previous = values[tags[0] >> ONE]
    for position in range(np.uint64(len(tags))):
        tag = tags[position]
        value = values[tag >> ONE]
        ends[runs], hits[runs] = position, positives
        runs += np.uint64(previous + MIN_GAP < value)
        positives += tag & ONE
        previous = value
    ends[runs], hits[runs] = len(tags), positives
    return int(np.int64(runs)) + 1


@inner
def _bits(xlogx: Floats, rows: int, positives: int) -> float:
    """Rows times their entropy."""
    bits: float = (
        xlogx[np.uint32(rows)] - xlogx[np.uint32(positives)] - xlogx[np.uint32(rows - positives)]
    )
    return bits


@inner
def _numeric_split(xlogx: Floats, ends: Tags, hits: Tags, runs: int) -> tuple[float, float, int]:
    """The best cut's gain, gain ratio and run on its left; a run of -1 if no cut will do."""
    rows, positives = ends[runs - 1], hits[runs - 1]
    side = min(max(MIN_SIDE_SHARE * rows, MIN_BRANCH), MAX_MIN_SIDE) - TOLERANCE
    first, last = 0, runs - 2
    while first <= last and ends[first] < side:
        first += 1
    while first <= last and rows - ends[last] < side:
        last -= 1
    before, margin = _bits(xlogx, rows, positives), TOLERANCE * rows
    least, best = before, -1
    for run in range(first, last + 1):
        left, caught = ends[np.uint32(run)], hits[np.uint32(run)]
        after = _bits(xlogx, left, caught) + _bits(xlogx, rows - left, positives - caught)
        if after < least - margin:
            least, best = after, run
    if best < 0:
        return 0.0, 0.0, -1
    gain = (before - least - np.log2(last + 1 - first)) / rows
    if gain < TOLERANCE:
        return 0.0, 0.0, -1
    return gain, gain * rows / _bits(xlogx, rows, ends[best]), best


@inner
def _nominal_split(xlogx: Floats, ends: Tags, hits: Tags, runs: int) -> tuple[float, float, int]:
    """The gain and gain ratio of a branch for each level, then 0, or -1 if that will not do."""
    rows = ends[runs - 1]
    saved, spread = _bits(xlogx, rows, hits[runs - 1]), xlogx[rows]
    large, start, earlier = 0, 0, 0
    for run in range(runs):
        size = ends[run] - start
        saved -= _bits(xlogx, size, hits[run] - earlier)
        spread -= xlogx[size]
        large += size >= MIN_BRANCH
        start, earlier = ends[run], hits[run]
    if large < 2:
        return 0.0, 0.0, -1
    return saved / rows, saved / spread, 0


@inner
def _best_column(gains: Floats, ratios: Floats, cuts: Ints) -> int:
    """The highest gain ratio among the columns with at least the average gain, or -1."""
    total, usable = 0.0, 0
    for column in range(len(cuts)):
        total += gains[column]
        usable += cuts[column] >= 0
    needed = total / max(usable, 1) - AVERAGE_GAIN_SLACK
    best, highest = -1, 0.0
    for column in range(len(cuts)):
        if gains[column] >= needed and ratios[column] - highest > TOLERANCE:
            best, highest = column, ratios[column]
    return best


@inner
def _threshold(values: Floats, tags: Tags, start: int, stop: int, low: float, high: float) -> float:
    """The largest value of the rows from `start` to `stop` that is not above the cut's middle."""
    middle = low / 2 + high / 2
    if middle == high:
        middle = low
    position, above = 0, len(tags)
    while above - position > 1:
        halfway = (position + above) // 2
        if values[tags[halfway] >> ONE] - middle < TOLERANCE:
            position = halfway
        else:
            above = halfway
    while not start <= tags[position] >> ONE < stop:
        position -= 1
    threshold: float = values[tags[position] >> ONE]
    return threshold


@inner
def _deal_in_two(tags: Tags, branch: Tags, spare: Tags) -> None:
    """Move branch 0's rows before branch 1's, keeping their order."""
    left, right = np.uint64(0), np.uint64(0)
    for position in range(np.uint64(len(tags))):
        tag = tags[position]
        goes_right = branch[tag >> ONE]
        tags[left], spare[right] = tag, tag
        left += goes_right ^ ONE
        right += goes_right
    for position in range(right):
        tags[left + position] = spare[position]


@inner
def _deal(tags: Tags, branch: Tags, spare: Tags, ends: Tags, cursors: Tags) -> None:
    """Group the rows by branch, keeping their order."""
    cursors[0] = 0
    for child in range(1, len(ends)):
        cursors[child] = ends[child - 1]
    for tag in tags:
        own = branch[tag >> ONE]
        spare[cursors[own]] = tag
        cursors[own] += ONE
    for position in range(np.uint64(len(tags))):
        tags[position] = spare[position]


@inner
def _varies(values: Floats, tags: Tags) -> bool:
    """A column that is constant in a node is left undealt: its stretch stays constant below."""
    varies: bool = values[tags[0] >> ONE] != values[tags[-1] >> ONE]
    return varies


@inner
def _select(ordered: Tags, start: int, stop: int, chosen: Tags) -> None:
    """Copy the tags of the rows from `start` to `stop`. `chosen` has one place to spare."""
    taken, lowest, span = np.uint64(0), np.uint64(2 * start), np.uint64(2 * (stop - start))
    for tag in ordered:
        chosen[taken] = tag
        taken += np.uint64(tag - lowest < span)


@inner
def _collapse(nodes: Ints) -> None:
    """Make a leaf of each subtree that does not reduce the training errors."""
    for index in range(len(nodes) - 1, -1, -1):
        node = nodes[index]
        node[ERRORS] = min(node[POSITIVES], node[ROWS] - node[POSITIVES])
        below = 0
        for child in range(node[FIRST_CHILD], node[FIRST_CHILD] + node[CHILDREN]):
            below += nodes[child, ERRORS]
        if node[CHILDREN] and below < node[ERRORS]:
            node[ERRORS] = below
        else:
            node[CHILDREN] = 0


@compiled
def _grow(
    values: Floats,
    levels: Ints,
    ordered: Tags,
    start: int,
    stop: int,
    xlogx: Floats,
    nodes: Ints,
    keys: Floats,
    work: Tags,
    gains: Floats,
    ratios: Floats,
    cuts: Ints,
) -> int:
    """Split the root, `nodes[0]`, and all below it. Returns the number of nodes."""
    columns = len(values)
    ends, hits, branch, spare, waiting, lists = (
        work[0],
        work[1],
        work[2],
        work[3],
        work[4],
        work[5:],
    )
    for column in range(columns):
        _select(ordered[column], start, stop, lists[column])
    count, pending, waiting[0] = 1, 1, 0
    while pending:
        pending -= 1
        node = nodes[waiting[pending]]
        begin, end = node[START], node[START] + node[ROWS]
        for column in range(columns):
            tags = lists[column, begin:end]
            split = (0.0, 0.0, -1)
            if _varies(values[column], tags):
                runs = _runs(values[column], tags, ends, hits)
                if levels[column]:
                    split = _nominal_split(xlogx, ends, hits, runs)
                else:
                    split = _numeric_split(xlogx, ends, hits, runs)
            gains[column], ratios[column], cuts[column] = split
        best = _best_column(gains, ratios, cuts)
        if best < 0:
            continue

        tags, line = lists[best, begin:end], values[best]
        children, threshold = _runs(line, tags, ends, hits), 0.0
        if not levels[best]:
            ends[0], hits[0] = ends[cuts[best]], hits[cuts[best]]
            children, ends[1], hits[1] = 2, node[ROWS], node[POSITIVES]
            low, high = line[tags[ends[0] - 1] >> ONE], line[tags[ends[0]] >> ONE]
            threshold = _threshold(line, ordered[best], start, stop, low, high)
        node[COLUMN], node[FIRST_CHILD], node[CHILDREN] = best, count, children
        offset, earlier, pending_before = 0, 0, pending
        for child in range(children):
            rows, positives = ends[child] - offset, hits[child] - earlier
            new = nodes[count]
            new[COLUMN], new[FIRST_CHILD], new[CHILDREN] = 0, 0, 0
            new[ROWS], new[POSITIVES], new[START] = rows, positives, begin + offset
            keys[count] = line[tags[offset] >> ONE] if levels[best] else threshold
            for tag in tags[offset : offset + rows]:
                branch[tag >> ONE] = child
            if rows >= 2 * MIN_BRANCH and 0 < positives < rows:
                waiting[pending] = count
                pending += 1
            count, offset, earlier = count + 1, ends[child], hits[child]
        if pending == pending_before:
            continue
        for column in range(columns):
            tags = lists[column, begin:end]
            if column != best and _varies(values[column], tags):
                if children == 2:
                    _deal_in_two(tags, branch, spare)
                else:
                    _deal(tags, branch, spare, ends[:children], hits)
    _collapse(nodes[:count])
    return count


def grow(
    values: Floats,
    levels: Ints,
    ordered: Tags,
    start: int,
    stop: int,
    positives: int,
    xlogx: Floats,
) -> tuple[Ints, Floats]:
    """The nodes of a tree on the rows from `start` to `stop`, and their keys.

    `values` and `ordered` have a line for each column, and `levels` is 0 for a numeric one.
    A child's key is its level, or its parent's threshold.
    """
    capacity = 2 * (stop - start)  # every stored node has rows, and every fork two children
    nodes, keys = np.empty((capacity, FIELDS), dtype=np.intp), np.empty(capacity)
    nodes[0], keys[0] = 0, 0
    nodes[0, ROWS], nodes[0, POSITIVES] = stop - start, positives
    work = np.empty((5 + len(values), stop + 1), dtype=np.uint32)
    by_column = np.empty(len(values)), np.empty(len(values)), np.empty(len(values), dtype=np.intp)
    count = _grow(values, levels, ordered, start, stop, xlogx, nodes, keys, work, *by_column)
    return nodes[:count].copy(), keys[:count].copy()


@compiled
def descend(nodes: Ints, keys: Floats, levels: Ints, values: Floats, reached: Ints) -> None:
    """Note each row's leaf, or the node at which no training row had the row's level."""
    for row in range(len(reached)):
        node = 0
        while nodes[node, CHILDREN]:
            column, child = nodes[node, COLUMN], nodes[node, FIRST_CHILD]
            value = values[column, row]
            if levels[column]:
                above = child + nodes[node, CHILDREN]
                while above - child > 1:
                    halfway = (child + above) // 2
                    child, above = (halfway, above) if keys[halfway] <= value else (child, halfway)
                if keys[child] != value:
                    break
            else:
                child += value - keys[child] >= TOLERANCE
            node = child
        reached[row] = node
