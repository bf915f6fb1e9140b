"""Fit the opening view's models and store their scores. Run it after upgrading scikit-learn."""

import numpy as np

from rocviz.data import catalog
from rocviz.learning.models import MODELS, PAPER_MODELS
from rocviz.learning.split import DEFAULT_SPLIT, split_rows
from rocviz.learning.training import Training
from rocviz.ui.sidebar.opening import OPENING_DATASET, OPENING_SEED, STORED, recipe

if __name__ == "__main__":
    dataset = catalog.load(OPENING_DATASET)
    rows = split_rows(dataset.labels, DEFAULT_SPLIT, OPENING_SEED).train
    training = Training(dataset, rows, OPENING_SEED)
    scores = {name: training.fit(MODELS[name]).scores for name in PAPER_MODELS}
    np.savez_compressed(STORED, recipe=recipe(OPENING_DATASET, OPENING_SEED), rows=rows, **scores)
