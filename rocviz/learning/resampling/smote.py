"""SMOTE and SMOTE-NC (Chawla and others, 2002), ordered so that any prefix is a fair sample."""

import numpy as np

from rocviz.core.arrays import Floats, Ints
from rocviz.learning.c45.columns import Columns
from rocviz.learning.compiled import compiled


def smote(positives: Columns, rounds: int, neighbours: int, rng: np.random.Generator) -> Floats:
    """Synthetic positives, a line for each column. Each round starts from every positive once.

    A row's numbers lie between those of its positive and of one of that one's nearest neighbours.
    Its levels are the commonest among those neighbours, the nearer one's in a tie.
    """
    values, count = positives.values, positives.values.shape[1]
    near = nearest(positives, min(neighbours, count - 1)) if count > 1 else np.zeros((1, 1), int)
    bases = rng.permuted(np.tile(np.arange(count), (rounds, 1)), axis=1).ravel()
    partners = near[bases, rng.integers(near.shape[1], size=len(bases))]
    origins = values.take(bases, axis=1)
    synthetic: Floats = values.take(partners, axis=1) - origins
    synthetic *= rng.random(len(bases))
    synthetic += origins
    np.nan_to_num(synthetic, copy=False)  # the gap between two huge values can overflow
    for column in np.flatnonzero(positives.levels):
        seen = values[column][near]
        votes = (seen[:, :, None] == seen[:, None, :]).sum(axis=2)
        synthetic[column] = seen[np.arange(count), votes.argmax(axis=1)][bases]
    return synthetic


def nearest(rows: Columns, neighbours: int) -> Ints:
    """Each row's nearest other rows by Euclidean distance, nearest first.

    A differing level counts as the median standard deviation of the numeric columns that vary.
    """
    nominal = rows.levels > 0
    numbers = rows.values[~nominal] if not nominal.all() else np.zeros_like(rows.values[:1])
    spreads = numbers.std(axis=1)
    penalty = float(np.median(spreads[spreads > 0])) ** 2 if spreads.any() else 1.0
    widest = int(spreads.argmax())
    order = numbers[widest].argsort(kind="stable")
    found = np.zeros((len(order), neighbours), dtype=np.intp)
    _sweep(
        np.ascontiguousarray(numbers[:, order]),
        np.ascontiguousarray(rows.values[nominal][:, order]),
        widest,
        penalty,
        found,
        np.empty(neighbours),
        np.empty(_BLOCK),
    )
    near = np.empty_like(found)
    near[order] = order[found]
    return near


_BLOCK = 64


@compiled
def _sweep(
    numbers: Floats,
    levels: Floats,
    key: int,
    penalty: float,
    found: Ints,
    best: Floats,
    distances: Floats,
) -> None:
    """Search outwards in blocks from each row, until the `key` column alone is too far away.

    The rows are sorted by that column. `best` and `distances` are room to work in.
    """
    rows, last = len(found), found.shape[1] - 1
    for row in range(rows):
        for place in range(last + 1):
            best[place] = np.inf
        low, high, own = row, row + 1, numbers[key, row]
        while True:
            below = (own - numbers[key, low - 1]) ** 2 if low else np.inf
            above = (numbers[key, high] - own) ** 2 if high < rows else np.inf
            if min(below, above) >= best[last]:
                break
            if below <= above:
                start, stop = max(low - _BLOCK, 0), low
                low = start
            else:
                start, stop = high, min(high + _BLOCK, rows)
                high = stop
            for other in range(_BLOCK):
                distances[other] = 0
            for column in range(len(numbers)):
                block, value = numbers[column, start:stop], numbers[column, row]
                for other in range(len(block)):
                    distances[other] += (block[other] - value) ** 2
            for column in range(len(levels)):
                block, value = levels[column, start:stop], levels[column, row]
                for other in range(len(block)):
                    distances[other] += penalty * (block[other] != value)
            for other in range(stop - start):
                if distances[other] < best[last]:
                    place = last
                    while place and distances[other] < best[place - 1]:
                        best[place], found[row, place] = best[place - 1], found[row, place - 1]
                        place -= 1
                    best[place], found[row, place] = distances[other], start + other
