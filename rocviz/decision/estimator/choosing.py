"""From held-out scores to a decision."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.case_costs import COSTS
from rocviz.core.errors import InputError
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.decision.decision import Decision
from rocviz.decision.estimator.held_out import HeldOut
from rocviz.decision.estimator.members import Rows
from rocviz.decision.making import decide
from rocviz.decision.options import OPTIONS, request_from
from rocviz.inputs.arrays import scores_from
from rocviz.inputs.cells import plain_spelling, quoted
from rocviz.inputs.roles.hints import hints_for
from rocviz.record.record import Origin


def cost_columns(options: Mapping[str, Any], X: Any) -> dict[str, Floats]:
    """The columns of `X` that costs name. There they stay with their rows, however it is split."""
    names = []
    for cost in COSTS:
        if np.ndim(value := options[cost]):
            raise InputError(f"{cost} is an array. Make it a column of X, and give its name.")
        if value is not None and isinstance(name := OPTIONS[cost].read(value, cost), str):
            if name not in getattr(X, "columns", ()):
                raise InputError(f"{cost} is {name!r}. Give a number, or a column that X has.")
            names.append(name)
    return scores_from({name: X[name] for name in names}, names)[0] if names else {}


def choose(
    estimators: Mapping[str, Any],
    held_out: HeldOut,
    given: Rows,
    groups: Any,
    costs: Mapping[str, Floats],
    options: Mapping[str, Any],
) -> Decision:
    _, y, weights, positive = given
    rows, classes = held_out.rows, np.unique(y)
    clusters = None if groups is None else np.unique(groups, return_inverse=True)[1][rows]
    if clusters is None and len(np.unique(rows)) < len(rows):
        clusters = rows  # a row's several scores are not several rows' worth of evidence
    # A decision function rises towards the second class.
    margins = [name for name, each in estimators.items() if not hasattr(each, "predict_proba")]
    sample = Sample.of_complete_rows(
        y[rows] == classes[positive],
        held_out.scores,
        weights=None if weights is None else weights[rows],
        lower_is_positive=() if positive else margins,
        clusters=clusters,
        costs={name: values[rows] for name, values in costs.items()},
    )
    space = ScoreSpace(replace(sample, refit_growth=held_out.refit_growth))
    label = plain_spelling(str(classes[positive]))
    origin = Origin(
        notes=(*held_out.notes, f"The positive class is {quoted(label)}."),
        hints=hints_for(space),
        positive=label,
        proba_column=positive,
    )
    return decide(space, request_from(options, space.prior), origin=origin)
