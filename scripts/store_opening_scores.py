"""Fit the opening views' models and store their scores. Run it after upgrading scikit-learn."""

import numpy as np

from rocviz.data import catalog
from rocviz.learning.models import MODELS, PAPER_MODELS
from rocviz.learning.split import DEFAULT_SPLIT, split_rows
from rocviz.learning.training import Training
from rocviz.ui.sidebar.opening import EXAMPLE_SEED, OPENING_DATASET, OPENING_SEED, STORED, recipe

if __name__ == "__main__":
    dataset, arrays = catalog.load(OPENING_DATASET), {}
    for seed in (OPENING_SEED, EXAMPLE_SEED):
        rows = arrays[f"rows {seed}"] = split_rows(dataset.labels, DEFAULT_SPLIT, seed).train
        training = Training(dataset, rows, seed)
        arrays |= {f"{name} {seed}": training.fit(MODELS[name]).scores for name in PAPER_MODELS}
    np.savez_compressed(STORED, recipe=recipe(OPENING_DATASET), **arrays)
