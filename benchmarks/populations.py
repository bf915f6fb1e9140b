"""Real scores to draw validation samples from, so that a rule's true rates are known.

Five models are fitted on a part of a data set, and the other rows are the population.
"""

import warnings
from dataclasses import dataclass

import numpy as np
from joblib import Memory

from rocviz.data import catalog
from rocviz.learning.models import MODELS
from rocviz.learning.training import Training
from rocviz.paths import home

GUIDING = (
    "adult",
    "spambase",
    "satimage",
    "pendigits",
    "mammography",
    "german-credit",
    "credit-approval",
    "oil",
)
"""Results on these, and on `known_truth`, were seen while the methods were being made."""
HELD_OUT = ("australian-credit", "raisin", "climate-model-crashes", "heart-failure", "tic-tac-toe")
_MODELS = ("lr", "knn", "forest", "bayes", "boosting")


@dataclass(frozen=True)
class Population:
    name: str
    labels: np.ndarray
    scores: dict

    @property
    def prior(self):
        return float(self.labels.mean())

    def draw(self, rng, rows):
        """Labels and scores, with replacement, holding both classes."""
        while len(set(self.labels[drawn := rng.integers(len(self.labels), size=rows)])) < 2:
            pass
        return self.labels[drawn], {model: values[drawn] for model, values in self.scores.items()}

    def true_rates(self, rule):
        flags = rule.flags(self.scores, len(self.labels))
        return flags[~self.labels].mean(), flags[self.labels].mean()


def _scored(name):
    dataset = catalog.load(name)
    rows = np.random.default_rng(0).permutation(len(dataset))[: min(len(dataset) * 3 // 10, 3000)]
    training = Training(dataset, np.sort(rows), seed=0)
    with warnings.catch_warnings(action="ignore"):
        scores = {model: training.fit(MODELS[model]).scores[training.held_out] for model in _MODELS}
    return dataset.labels[training.held_out], scores


def population(name):
    return Population(name, *Memory(home() / "benchmarks", verbose=0).cache(_scored)(name))
