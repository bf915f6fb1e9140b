"""The models' AUCs with their intervals, and paired tests between them."""

import math
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from rocviz.core.numbers import significant
from rocviz.core.phrases import listed
from rocviz.core.roc.spaces import RocSpace
from rocviz.core.stats.delong import AucEstimates, delong
from rocviz.core.stats.holm import holm
from rocviz.decision.error_bars.shared import span, with_rows
from rocviz.report.tables import NOT_DEFINED, Table

LEVEL = 0.05
_MOST_PAIRS_SHOWN = 15
_MOST_NAMED = 4


@dataclass(frozen=True)
class PairedTest:
    """`difference` is the first model's AUC less the second's. The test may be undefined."""

    models: tuple[str, str]
    difference: float
    z: float | None
    p_value: float | None
    p_holm: float | None


@dataclass(frozen=True, eq=False)
class ModelComparison:
    models: tuple[str, ...]
    estimates: AucEstimates
    tests: list[PairedTest]
    weighted: bool

    @property
    def best(self) -> str:
        return self.models[int(self.estimates.auc.argmax())]

    @property
    def sentence(self) -> str:
        if not self.tests:
            return f"{self.best} has an AUC of {_fixed(self.estimates.auc[0])}."
        beaten: list[str] = []
        close: list[str] = []
        for test in self._tests_of_best():
            clear = test.p_holm is not None and test.p_holm < LEVEL
            (beaten if clear else close).append(test.models[test.models[0] == self.best])
        findings = [f"It is clearly above {_named(beaten)}."] * bool(beaten)
        findings += [f"The data cannot tell it from {_named(close)}."] * bool(close)
        return " ".join([f"The highest AUC belongs to {self.best}.", *findings])

    def _tests_of_best(self) -> list[PairedTest]:
        best = self.best
        return [test for test in self.tests if best in test.models]

    def to_dict(self) -> dict[str, Any]:
        estimates = self.estimates
        return {
            "auc_intervals": {
                model: {
                    "auc": float(estimates.auc[k]),
                    "variance": float(estimates.covariance[k, k]),
                    "interval": list(estimates.interval(k)),
                    "cautious_interval": list(estimates.cautious_interval(k)),
                }
                for k, model in enumerate(self.models)
            },
            "comparisons": [vars(test) | {"models": list(test.models)} for test in self.tests],
        }

    def blocks(self) -> list[str | Table]:
        estimates = self.estimates
        rows = [
            [
                model,
                _fixed(estimates.auc[k]),
                span(estimates.interval(k), _fixed),
                span(estimates.cautious_interval(k), _fixed),
            ]
            for k, model in enumerate(self.models)
        ]
        blocks: list[str | Table] = [
            self.sentence,
            Table(["Model", "AUC", "95% interval (DeLong)", "Cautious interval"], rows),
        ]
        note = (
            "DeLong's interval is too short with few cases or an AUC near 1; the cautious one "
            "holds there too. AUC ignores your prior and costs, so its best model may not be yours."
        )
        if self.tests:
            many = len(self.tests) > _MOST_PAIRS_SHOWN
            shown = self._tests_of_best() if many else self.tests
            header = ["Paired DeLong test", "AUC difference", "p", "p (Holm)"]
            blocks.append(Table(header, list(map(_test_row, shown))))
            if len(self.tests) > 1:
                note += f" Holm's p-values allow for making {len(self.tests):,} tests."
            note += " The record holds them all." * many
        return [*blocks, note + " The variances allow for the row weights." * self.weighted]


def _fixed(auc: float) -> str:
    """Three decimals, or as many as keep a value under 1 from printing as 1."""
    places = 3 if abs(auc) >= 1 else max(3, math.ceil(-math.log10(1 - abs(auc))))
    return f"{auc:.{min(places, 8)}f}"


def _named(models: list[str]) -> str:
    return listed(models) if len(models) <= _MOST_NAMED else f"{len(models)} of the others"


def _test_row(test: PairedTest) -> list[str]:
    p_values = (
        NOT_DEFINED if p is None else "< 0.0001" if p < 1e-4 else significant(p, 2)
        for p in (test.p_value, test.p_holm)
    )
    return [" against ".join(test.models), significant(test.difference, 2), *p_values]


def compare_models(validation: RocSpace) -> ModelComparison:
    space = with_rows(validation, "Comparing AUCs")
    estimates, models = delong(space), space.models
    pairs = list(combinations(range(len(models)), 2))
    results = [estimates.paired_test(*pair) for pair in pairs]
    adjusted = holm(np.array([np.nan if result is None else result[1] for result in results]))
    tests = []
    for (first, second), result, p_holm in zip(pairs, results, adjusted.tolist(), strict=True):
        difference = float(estimates.auc[first] - estimates.auc[second])
        outcome = (None, None, None) if result is None else (*result, p_holm)
        tests.append(PairedTest((models[first], models[second]), difference, *outcome))
    return ModelComparison(models, estimates, tests, space.sample.weights is not None)
