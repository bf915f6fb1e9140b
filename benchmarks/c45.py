"""Fitting the C4.5 tree against scikit-learn's entropy tree, input checks and sorting included."""

import time
from functools import partial

from sklearn.datasets import make_classification
from sklearn.tree import DecisionTreeClassifier

from benchmarks.harness import print_table, seconds
from rocviz.data import catalog
from rocviz.learning import C45Classifier


def tables():
    for name in catalog.names_in("sampling") + catalog.names_in("uci"):
        if catalog.is_available(name):
            dataset = catalog.load(name)
            if dataset.features.select_dtypes("category").empty:
                yield name, dataset.features.to_numpy(), dataset.labels
    for rows in (10_000, 100_000):
        yield (
            "generated",
            *make_classification(rows, 20, n_informative=8, weights=[0.9], random_state=0),
        )


def rows():
    for name, features, labels in tables():
        C45Classifier().fit(features[:50], labels[:50])  # loads the compiled code
        theirs, ours = (
            seconds(
                partial(tree.fit, features, labels),
                9 if len(labels) < 50_000 else 1,
                time.process_time,
            )
            for tree in (
                DecisionTreeClassifier(criterion="entropy", random_state=0),
                C45Classifier(),
            )
        )
        yield name, *features.shape, 1000 * theirs, 1000 * ours, theirs / ours


if __name__ == "__main__":
    print_table(
        ["data", "rows", "columns", "scikit-learn, ms", "rocviz, ms", "times faster"], rows()
    )
