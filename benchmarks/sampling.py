"""Two outer folds of the sampling study against a plain loop, in CPU time on one thread.

The plain loop resamples with imbalanced-learn and refits scikit-learn's entropy tree for each
candidate of each wrapper. It stops once the six wrappers have chosen; rocviz's time also covers
the final trees and all the measures. Name data sets to time others: adult's loop takes minutes.
"""

import sys
import time
from functools import partial

import numpy as np
import pandas as pd
from imblearn.over_sampling import SMOTE, SMOTEN, SMOTENC
from imblearn.under_sampling import RandomUnderSampler
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from benchmarks.harness import print_table, seconds
from rocviz.data import catalog
from rocviz.learning.resampling.grid import walk
from rocviz.study.plan import Unit
from rocviz.study.sampling.design import WRAPPERS
from rocviz.study.sampling.study import SamplingStudy

LOSSES = {
    "nce": lambda labels, p: -np.log(np.maximum(np.where(labels, p, 1 - p), 0.001)).mean(),
    "brier": lambda labels, p: ((p - labels) ** 2).mean(),
    "auroc": lambda labels, p: -roc_auc_score(labels, p),
}


def resample(features, labels, level, nominal):
    if level.negatives < 100:
        kept = {0: round((labels == 0).sum() * level.negatives / 100)}
        sampler = RandomUnderSampler(sampling_strategy=kept, random_state=0)
        features, labels = sampler.fit_resample(features, labels)
    if level.smote:
        wanted = {1: round(labels.sum() * (1 + level.smote / 100))}
        kind = (
            SMOTEN
            if nominal.all()
            else partial(SMOTENC, nominal.tolist())
            if nominal.any()
            else SMOTE
        )
        features, labels = kind(sampling_strategy=wanted, random_state=0).fit_resample(
            features, labels
        )
    return features, labels


def plain_loop(dataset, train):
    """Returns the number of trees fitted. Nominal columns go to the tree as level numbers."""
    nominal = (dataset.features.dtypes == "category").to_numpy()
    table = dataset.features.apply(
        lambda c: c.cat.codes if isinstance(c.dtype, pd.CategoricalDtype) else c
    )
    features, labels = table.to_numpy(float)[train], dataset.labels[train].astype(int)
    folds = list(StratifiedKFold(5, shuffle=True, random_state=0).split(features, labels))

    def loss(line, level):
        losses, added = [], line.leaves == "laplace"
        for fitted, held in folds:
            tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=0)
            tree.fit(*resample(features[fitted], labels[fitted], level, nominal))
            rows = tree.tree_.n_node_samples
            by_node = (tree.tree_.value[:, 0, 1] * rows + added) / (rows + 2 * added)
            losses.append(LOSSES[line.method](labels[held], by_node[tree.apply(features[held])]))
        return np.mean(losses)

    return sum(len(folds) * len(walk(partial(loss, line))[1]) for line in WRAPPERS)


def rows(names):
    study, totals = SamplingStudy(), np.zeros(2)
    study.compute(Unit("warm-up", 0), catalog.load("simulated-1"))  # loads the compiled code
    for name in names:
        dataset, start = catalog.load(name), time.process_time()
        units = [Unit(name, 0, fold) for fold in range(2)]
        trees = sum(plain_loop(dataset, ~study.test_rows(unit, dataset)) for unit in units)
        plain = time.process_time() - start
        ours = sum(
            seconds(partial(study.compute, unit, dataset), 3, time.process_time) for unit in units
        )
        totals += plain, ours
        yield name, trees, plain, ours, plain / ours
    yield "together", "", *totals, totals[0] / totals[1]


if __name__ == "__main__":
    default = filter(
        catalog.is_available, ["oil", "mammography", "pendigits", "satimage", "credit-approval"]
    )
    with threadpool_limits(1):
        print_table(
            ["data", "loop's trees", "plain loop, s", "rocviz, s", "times faster"],
            rows(sys.argv[1:] or default),
        )
