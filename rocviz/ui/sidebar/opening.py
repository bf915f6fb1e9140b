"""The view that a visitor sees first, and its models' stored scores.

Importing scikit-learn takes longer than all the rest of a start, so the first plot does without.
`python -m scripts.store_opening_scores` fits and stores them.
"""

from importlib.metadata import version

import numpy as np

from rocviz.core.arrays import Floats, Ints
from rocviz.paths import ASSETS

OPENING_DATASET = "heart-disease"
OPENING_SEED = 0
STORED = ASSETS / "precomputed" / "opening.npz"


def recipe(dataset: str, seed: int) -> str:
    return f"{dataset}, seed {seed}, scikit-learn {version('scikit-learn')}"


def stored_scores(dataset: str, rows: Ints, seed: int, model: str) -> Floats | None:
    """The scores of this very fit on a built-in data set, if they are stored."""
    with np.load(STORED) as stored:
        same = stored["recipe"] == recipe(dataset, seed) and np.array_equal(stored["rows"], rows)
        return stored[model] if same and model in stored else None
