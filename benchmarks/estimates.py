"""The studies' estimates of their processor time, beside the time that one unit takes.

python -m benchmarks.estimates [ROWS]
"""

import sys

import numpy as np
import pandas as pd

from rocviz.data.catalog import load
from rocviz.data.dataset import Dataset
from rocviz.study.jobs.pieces import perform
from rocviz.study.plan import UPLOAD
from rocviz.study.sampling.study import SamplingStudy
from rocviz.study.selection.study import SelectionStudy


def table(rows, numbers, categories=0, prior=0.2):
    rng = np.random.default_rng(1)
    features = pd.DataFrame(rng.lognormal(sigma=0.5, size=(rows, numbers))).add_prefix("x")
    risk = features.iloc[:, :3].sum(axis=1) + rng.normal(size=rows)
    for column in range(categories):
        features[f"c{column}"] = pd.Categorical(rng.integers(8, size=rows).astype(str))
    return Dataset("table", features, (risk > risk.quantile(1 - prior)).to_numpy())


def cases(rows):
    own, smote = (UPLOAD,), {"shifts": ("smote-nearmiss",)}
    yield "headline", SelectionStudy(("german-credit",)), load("german-credit")
    yield "SMOTE-NearMiss", SelectionStudy(("adult",), **smote), load("adult")
    yield "headline", SelectionStudy(own), table(rows, 10)
    yield "SMOTE-NearMiss", SelectionStudy(own, **smote), table(rows, 10)
    yield "SMOTE-NearMiss", SelectionStudy(own, **smote), table(rows, 24)
    yield "SMOTE-NearMiss", SelectionStudy(own, **smote), table(rows, 4, categories=4)
    yield "boosting", SelectionStudy(own, models=("boosting",)), table(rows, 6)
    stage = SelectionStudy(own, prior_ratios=(0.5,)).covariate_stage()
    yield "covariate shift", stage, table(rows // 4, 10)
    yield "sampling", SamplingStudy(own), table(2 * rows, 12, prior=0.3)


def main(rows=50_000):
    for study in (SelectionStudy((UPLOAD,)), SamplingStudy((UPLOAD,))):  # imports and compiling
        perform(study, study.units()[0], table(300, 3))
    print(f"{'study':<17}{'rows':>8}{'columns':>9}{'estimate':>10}{'taken':>8}{'ratio':>7}")
    for name, study, dataset in cases(rows):
        unit = study.units()[0]
        result = perform(study, unit, dataset)
        assert result.error is None, result.error
        guess, taken = study.seconds(unit, dataset), result.cpu_seconds
        size = f"{len(dataset):>8,}{dataset.features.shape[1]:>9}"
        print(f"{name:<17}{size}{guess:>9.1f}s{taken:>7.1f}s{guess / taken:>7.2f}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
