"""Tables and models for the estimator's benchmarks, with each fit done once for all who ask.

A `Replayed` model reads a column of row numbers. So scikit-learn's estimator and rocviz's run
unchanged, under many conditions, on the very same fits. Set ROCVIZ_BENCHMARK_CACHE to a folder
to keep the fits between runs.
"""

import os
from functools import cache, lru_cache

import numpy as np
import pandas as pd
from joblib import Memory
from sklearn import datasets
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import StratifiedKFold, train_test_split

from rocviz.data import catalog
from rocviz.data.dataset import Dataset
from rocviz.learning.models import MODELS, PAPER_MODELS
from rocviz.learning.training import Training

MOST_ROWS = 6_000
TREES = 50


def _digits():
    features, digit = datasets.load_digits(return_X_y=True)
    return features, digit == 8


def _clouds():
    shape = {"n_features": 12, "n_informative": 6, "weights": [0.8], "flip_y": 0.03}
    return datasets.make_classification(MOST_ROWS, **shape, random_state=0)


def _friedman():
    features, outcome = datasets.make_friedman1(MOST_ROWS, noise=2, random_state=0)
    return features, outcome > np.quantile(outcome, 0.75)


def _blobs():
    features, blob = datasets.make_blobs(MOST_ROWS, 6, centers=7, cluster_std=7, random_state=0)
    return features, blob < 2


FROM_SKLEARN = {
    "breast-cancer": lambda: datasets.load_breast_cancer(return_X_y=True),
    "digits": _digits,
    "hastie": lambda: datasets.make_hastie_10_2(MOST_ROWS, random_state=0),
    "clouds": _clouds,
    "friedman": _friedman,
    "blobs": _blobs,
    "moons": lambda: datasets.make_moons((4_500, 1_500), noise=0.35, random_state=0),
}


@cache
def table(name):
    if name in FROM_SKLEARN:
        features, labels = FROM_SKLEARN[name]()
        return Dataset(name, pd.DataFrame(features).add_prefix("x"), labels == 1)
    whole = catalog.load(name)
    rows = np.sort(np.random.default_rng(0).permutation(len(whole))[:MOST_ROWS])
    return Dataset(name, whole.features.iloc[rows], whole.labels[rows])


def draw(name, size, seed):
    """Row numbers and labels to fit on, the folds, and the row numbers and labels left over."""
    labels = table(name).labels
    given, rest = train_test_split(
        np.arange(len(labels)), train_size=size, stratify=labels, random_state=seed
    )
    folds = StratifiedKFold(5, shuffle=True, random_state=seed)
    return (given[:, None], labels[given]), folds, (rest[:, None], labels[rest])


@lru_cache(12)
def _scores(name, rows):
    return _fitted_scores(name, rows)


@Memory(os.environ.get("ROCVIZ_BENCHMARK_CACHE"), verbose=0).cache
def _fitted_scores(name, rows):
    dataset, rows = table(name), np.frombuffer(rows, np.intp)
    encoded = Training(dataset, rows, 0).encoded
    models = {model: MODELS[model].build(0, len(rows)) for model in PAPER_MODELS}
    models["forest"].set_params(n_estimators=TREES)
    models["knn"].set_params(algorithm="brute")
    return {
        title: model.fit(encoded[rows], dataset.labels[rows]).predict_proba(encoded)[:, 1].copy()
        for title, model in models.items()
    }


class Replayed(ClassifierMixin, BaseEstimator):
    def __init__(self, name, model):
        self.name, self.model = name, model

    def fit(self, X, y):
        self.scores_ = _scores(self.name, np.sort(X[:, 0]).astype(np.intp).tobytes())[self.model]
        self.classes_ = np.array([False, True])
        return self

    def predict(self, X):
        return self.scores_[X[:, 0]] > 0.5

    def predict_proba(self, X):
        scores = self.scores_[X[:, 0]]
        return np.column_stack([1 - scores, scores])


def models_of(name):
    return {model: Replayed(name, model) for model in PAPER_MODELS}
