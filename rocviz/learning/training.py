"""Fitting models on a data set's training rows as the papers do, and scoring the rest."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rocviz.core.arrays import Floats, Ints
from rocviz.core.lazy import lazy
from rocviz.core.roc.sample import Sample
from rocviz.data.dataset import Dataset
from rocviz.learning.models import Model
from rocviz.learning.pipelines import describe_inputs, one_hot_encoder


@dataclass(frozen=True, eq=False)
class Fit:
    """A model's score for each row (NaN for training rows), and the way to its pipeline."""

    model: Model
    scores: Floats
    get_pipeline: Callable[[], Any]

    @property
    def pipeline(self) -> Any:
        """The fitted pipeline from raw features. A cache may have to fit it again."""
        return self.get_pipeline()


class Training:
    """One training set. It is encoded once, whatever the number of models fitted on it."""

    def __init__(self, dataset: Dataset, rows: Ints, seed: int) -> None:
        self.dataset, self.rows, self.seed = dataset, rows, seed
        self.held_out = np.setdiff1d(np.arange(len(dataset)), rows, assume_unique=True)

    @lazy
    def encoder(self) -> Any:
        """One-hot encoding, then standardisation, both learned from the training rows only."""
        return _encoder(self.dataset.features).fit(self.dataset.features.iloc[self.rows])

    @lazy
    def encoded(self) -> Floats:
        """All rows of the data set, through `encoder`."""
        return np.ascontiguousarray(self.encoder.transform(self.dataset.features), dtype=float)

    def fit(self, model: Model) -> Fit:
        from sklearn.pipeline import Pipeline

        inputs = self.encoded if model.encoded else self.dataset.features.iloc
        estimator = model.build(self.seed, len(self.rows))
        estimator.fit(inputs[self.rows], self.dataset.labels[self.rows])
        scores = np.full(len(self.dataset), np.nan)
        scores[self.held_out] = estimator.predict_proba(inputs[self.held_out])[:, 1]
        preparation = self.encoder.steps if model.encoded else []
        pipeline = Pipeline([*preparation, ("model", estimator)])
        describe_inputs(pipeline, self.dataset)
        return Fit(model, scores, lambda: pipeline)


def sample_of(dataset: Dataset, fits: Iterable[Fit], rows: Ints) -> Sample:
    """The held-out `rows`, with each model's scores under its title."""
    scores = {fit.model.title: fit.scores[rows] for fit in fits}
    clusters = None if dataset.clusters is None else dataset.clusters[rows]
    costs = {name: values[rows] for name, values in dataset.costs.items()}
    return Sample(dataset.labels[rows], scores, clusters=clusters, costs=costs)


def _encoder(features: pd.DataFrame) -> Any:
    from sklearn.compose import ColumnTransformer
    from sklearn.pipeline import Pipeline
    from sklearn.preprocessing import StandardScaler

    steps = [("standardise", StandardScaler())]
    if categorical := list(features.select_dtypes("category").columns):
        levels = ("levels", one_hot_encoder(), categorical)
        encode = ColumnTransformer([levels], remainder="passthrough")
        steps.insert(0, ("encode", encode))
    return Pipeline(steps)
