"""The second stage: how far each test set's features are from its training set's."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rocviz.core.arrays import Floats
from rocviz.data.dataset import Dataset
from rocviz.learning.label_shift import Shifted
from rocviz.learning.models import MODELS
from rocviz.learning.split import Split, split_rows
from rocviz.learning.training import Training
from rocviz.study.estimates import Shape
from rocviz.study.plan import Unit
from rocviz.study.selection.environments import Environments, derived_seed

MEASURES = {
    "wasserstein": "Wasserstein distance",
    "energy": "Energy distance",
    "mmd": "MMD",
    "auc": "AUC",
    "mcc": "MCC",
    "cramer_von_mises": "Cramér–von Mises",
}
FORESTS = 3
HELD_OUT = 0.2


@dataclass(frozen=True)
class CovariateStudy(Environments):
    """The six measures of the paper's section A.5.1. A unit is one split of one repeat."""

    kind = "covariate"

    def units(self) -> list[Unit]:
        return [
            Unit(dataset, repeat, part)
            for repeat in range(self.repeats)
            for part in range(len(self.splits))
            for dataset in self.datasets
        ]

    def compute(self, unit: Unit, dataset: Dataset) -> Mapping[str, pd.DataFrame]:
        split, seed = self.splits[unit.part], self.seed_of(unit.repeat)
        parts = split_rows(dataset.labels, Split.parse(split), seed)
        encoded = Training(dataset, parts.train, seed).encoded
        measured: dict[Shifted, dict[str, float]] = {}  # at ratio 1, the shifts share a test set
        rows = []
        for environment in self.environments(dataset, encoded, split, parts, seed):
            if isinstance(test := environment.test, str):
                continue
            if test not in measured:
                measured[test] = covariate_shift(
                    encoded[parts.train],
                    test.features(encoded[parts.test]),
                    derived_seed(seed, split, environment.prior_ratio, "covariate"),
                )
            place = {"dataset": unit.dataset, "repeat": unit.repeat, "split": split}
            shift = {"shift": environment.shift, "prior_ratio": environment.prior_ratio}
            rows.append(place | shift | measured[test])
        return {"covariate": pd.DataFrame(rows)}

    def seconds(self, unit: Unit, upload: Dataset | None) -> float:
        shape, split = Shape.of(unit.dataset, upload), self.splits[unit.part]
        rows = shape.rows * (100 - Split.parse(split).validation) / 100
        tests = sum(1 if ratio == 1 else len(self.shifts) for ratio in self.prior_ratios)
        # Telling two like samples apart grows much deeper trees than telling the classes apart.
        a_test = FORESTS * shape.forest(1.6 * rows * (1 - HELD_OUT)) + 1e-6 * rows * shape.width
        return shape.handling() + self.shifting(shape, split)[0] + tests * a_test

    def sure_tables(self) -> tuple[str, ...]:
        return ("covariate",) if 1 in self.prior_ratios else ()

    def describe(self) -> str:
        return "covariate shift"


def covariate_shift(train: Floats, test: Floats, seed: int) -> dict[str, float]:
    """Each of `MEASURES`, between two samples of encoded features."""
    from scipy import stats

    columns = list(zip(train.T, test.T, strict=True))
    criteria = stats.cramervonmises_2samp(train, test, method="asymptotic", axis=0).statistic
    auc, mcc = _separability(train, test, seed)
    return {
        "wasserstein": float(np.mean([stats.wasserstein_distance(*pair) for pair in columns])),
        "energy": float(np.mean([stats.energy_distance(*pair) for pair in columns])),
        "mmd": float(np.linalg.norm(train.mean(axis=0) - test.mean(axis=0))),
        "auc": auc,
        "mcc": mcc,
        "cramer_von_mises": float(np.mean(criteria)),
    }


def _separability(train: Floats, test: Floats, seed: int) -> tuple[float, float]:
    """Mean AUC and MCC of forests that learn which sample a row is from."""
    from sklearn.metrics import matthews_corrcoef, roc_auc_score
    from sklearn.model_selection import StratifiedShuffleSplit

    features = np.concatenate((train, test))
    is_test = np.arange(len(features)) >= len(train)
    splitter = StratifiedShuffleSplit(FORESTS, test_size=HELD_OUT, random_state=seed)
    results = []
    for learn, held in splitter.split(features, is_test):
        forest = MODELS["forest"].build(seed, len(learn)).fit(features[learn], is_test[learn])
        scores = forest.predict_proba(features[held])[:, 1]
        results.append(
            (roc_auc_score(is_test[held], scores), matthews_corrcoef(is_test[held], scores > 0.5))
        )
    auc, mcc = np.mean(results, axis=0)
    return float(auc), float(mcc)
