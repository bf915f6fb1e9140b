"""New rows to show before the visitor brings their own."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from rocviz.core.roc.spaces import ScoreSpace
from rocviz.decision.decision import Decision
from rocviz.decision.library import select
from rocviz.decision.making import decide
from rocviz.inputs.new_rows.columns import column_of
from rocviz.inputs.reading import Table
from rocviz.record.record import Origin
from rocviz.ui.state.source import Source

_LABEL = "true class"
_MONTH_ROWS = 3_000


@dataclass(frozen=True, eq=False)
class Case:
    """A decision and the rows to check it on. `by` is the column to split by at first."""

    decision: Decision
    table: Table
    caption: str
    by: str | None = None


def held_out_case(decision: Decision, source: Source) -> Case | None:
    """The test rows, against a forecast that has not seen them."""
    if not isinstance(source.test, ScoreSpace):
        return None
    sample, features = source.test.sample, source.test_features
    traits = {} if features is None else dict(features.items())
    columns: dict[Any, Any] = (
        traits | dict(sample.costs) | dict(sample.scores) | {_LABEL: sample.labels}
    )
    beside = {"weights": sample.weights, "cluster": sample.clusters}
    names = {role: f"row's {role}" for role, values in beside.items() if values is not None}
    columns |= {name: beside[role] for role, name in names.items()}
    origin = Origin(
        source.title, label=_LABEL, weights=names.get("weights"), cluster=names.get("cluster")
    )
    few = [str(name) for name, values in traits.items() if 2 <= values.nunique() <= 6]
    return Case(
        decide(source.validation, decision.request, None, origin),
        _table(source.title, columns),
        f"Example: the test rows of {source.title}, against a forecast made without them",
        "sex" if "sex" in few else next(iter(few), None),
    )


@cache
def drift_case() -> Case:
    """One model, whose positives become three times as common over the second half of a year."""
    rng = np.random.default_rng(0)

    def draw(priors: np.ndarray) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        labels = rng.random(len(priors)) < priors
        return labels, {"risk": (1 / (1 + np.exp(3 - rng.normal(2.2 * labels)))).round(4)}

    decision = select(*draw(np.full(8_000, 0.05)), prior=0.05, cost_fn=10, min_sensitivity=0.75)
    months = np.arange(12).repeat(_MONTH_ROWS)
    labels, scores = draw(np.interp(months, [5, 11], [0.05, 0.15]))
    columns = {"month": np.datetime64("2026-01") + months, "label": labels} | scores
    caption = "Example: a simulated model over a year, in which positives grow more common"
    return Case(decision, _table("a simulated year", columns), caption, "month")


def _table(name: str, columns: dict[Any, Any]) -> Table:
    made = (column_of(np.asarray(values), str(title)) for title, values in columns.items())
    return Table(name, tuple(filter(None, made)))
