"""Every threshold's rates, as CSV."""

from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
import pyarrow as pa
from pyarrow import csv

from rocviz.core.arrays import Floats
from rocviz.core.conditions import Conditions
from rocviz.core.phrases import listed
from rocviz.core.roc.spaces import ClassifierSpace, RocSpace, ScoreSpace
from rocviz.core.rules.base import Rule
from rocviz.core.rules.blend import BlendRule
from rocviz.core.stakes.thresholds import cost_of_cuts
from rocviz.report.safe_csv import csv_bytes, spreadsheet_text

_HEADER = (
    "model",
    "operator",
    "threshold",
    "fpr",
    "tpr",
    "ppv",
    "npv",
    "flag_rate",
    "expected_cost",
)
_BATCH = 100_000


def write_thresholds(space: RocSpace, rule: Rule, conditions: Conditions, file: BinaryIO) -> None:
    """A row for each distinct score of each model, strictest first, or for each classifier.

    If `rule` is a blend, its totals come first, as a model of their own. A rule by expected
    saving has no threshold, and so no row.
    """
    file.write(csv_bytes(dict.fromkeys(_HEADER, ())).replace(b"\r\n", b"\n"))
    for model, operator, thresholds, fpr, tpr, cost in _batches(space, rule, conditions):
        measures = conditions.ppv, conditions.npv, conditions.flag_rate
        numbers = (thresholds, fpr, tpr, *(measure(fpr, tpr) for measure in measures), cost)
        columns = [
            *(pa.repeat(text, len(fpr)) for text in (spreadsheet_text(model), operator)),
            *(pa.array(values, mask=np.isnan(values)) for values in numbers),
        ]
        csv.write_csv(pa.table(columns, _HEADER), file, csv.WriteOptions(include_header=False))


def _batches(
    space: RocSpace, rule: Rule, at: Conditions
) -> Iterator[tuple[str, str, Floats, Floats, Floats, Floats]]:
    if isinstance(space, ClassifierSpace):
        for model, point in space.points.items():
            fpr, tpr = np.array([point]).T
            yield model, "", np.array([np.nan]), fpr, tpr, at.expected_cost(fpr, tpr)
        return
    assert isinstance(space, ScoreSpace)
    curves = dict(space.curves)
    if isinstance(rule, BlendRule):
        name = f"blend of {listed(rule.models)}" if "blend" in curves else "blend"
        curves = {name: space.curve_of(rule)} | curves
    for model, curve in curves.items():
        every, cost_at = curve.cuts(), cost_of_cuts(space, curve, at)
        for start in range(0, len(every), _BATCH):
            cuts = every[start : start + _BATCH]
            yield (
                model,
                curve.rule(0).operator,
                curve.sign * cuts,
                *curve.rates_at(cuts),
                cost_at(cuts),
            )
