"""From held-out scores to a decision."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.decision.decision import Decision
from rocviz.decision.estimator.held_out import HeldOut
from rocviz.decision.estimator.members import Rows
from rocviz.decision.making import decide
from rocviz.decision.options import request_from
from rocviz.inputs.cells import plain_spelling
from rocviz.inputs.roles.hints import hints_for
from rocviz.record.record import Origin


def choose(
    estimators: Mapping[str, Any],
    held_out: HeldOut,
    given: Rows,
    groups: Any,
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
    )
    space = ScoreSpace(replace(sample, refit_growth=held_out.refit_growth))
    origin = Origin(
        notes=held_out.notes,
        hints=hints_for(space),
        positive=plain_spelling(str(classes[positive])),
        proba_column=positive,
    )
    return decide(space, request_from(options, space.prior), origin=origin)
