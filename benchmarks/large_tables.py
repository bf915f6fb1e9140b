"""One fit on a large upload, as the pages do it and as the studies do. Takes about 30 seconds.

python -m benchmarks.large_tables
"""

import time
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.harness import peak_megabytes, print_table, seconds
from rocviz.data.dataset import Dataset
from rocviz.learning.fitting import load_models
from rocviz.learning.models import MODELS
from rocviz.learning.pipelines import fitted_pipeline
from rocviz.learning.threads import one_thread
from rocviz.learning.training import Training


def table(rows, numbers, categories):
    rng = np.random.default_rng(0)
    features = pd.DataFrame(rng.normal(size=(rows, numbers))).add_prefix("x")
    levels = [f"level {number}" for number in range(100)]
    for number in range(categories):
        features[f"c{number}"] = pd.Categorical.from_codes(rng.integers(100, size=rows), levels)
    return Dataset("", features, features["x0"].to_numpy() > rng.logistic(size=rows))


def as_page(dataset, model):
    train = 2 * len(dataset) // 5
    pipeline = fitted_pipeline(dataset, MODELS[model], np.arange(train), 0)
    pipeline.predict_proba(dataset.features[train:])


def as_study(dataset, model):
    Training(dataset, np.arange(2 * len(dataset) // 5), 0).fit(MODELS[model])


def rows():
    wide, deep = table(250_000, 1, 5), table(30_000, 14, 0)
    ways = (as_page, as_study)
    peaks = (peak_megabytes(partial(way, wide, "lr")) for way in ways)
    yield "Peak MB: 250,000 rows, five 100-level categories, logistic regression", *peaks
    times = (seconds(partial(way, deep, "knn"), 1, time.process_time) for way in ways)
    yield "CPU seconds: 30,000 rows, 14 numbers, k-nearest neighbours", *times


if __name__ == "__main__":
    load_models(["lr", "knn"])
    with one_thread():
        print_table(["", "Pages", "Studies"], rows())
