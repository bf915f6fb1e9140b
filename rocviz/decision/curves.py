"""Each model's thresholds with what they achieve, as a table."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from rocviz.core.arrays import Floats
from rocviz.core.conditions import Conditions
from rocviz.core.errors import InputError
from rocviz.core.roc.curves import Curve
from rocviz.core.roc.spaces import ClassifierSpace, RocSpace, ScoreSpace, with_rows
from rocviz.core.stakes.thresholds import cost_of_cuts

if TYPE_CHECKING:
    import pandas as pd


def curves_table(space: RocSpace, at: Conditions, thresholds: ArrayLike | None) -> "pd.DataFrame":
    """See `Decision.curves`."""
    import pandas as pd

    if isinstance(space, ClassifierSpace) and thresholds is None:
        names = {"model": space.models, "operator": None, "threshold": np.nan}
        return pd.DataFrame(names | _measures(at, space.fpr, space.tpr) | {"net_benefit": np.nan})
    scored = with_rows(space, "A table at given thresholds")
    wanted = None if thresholds is None else _checked(thresholds)
    tables = [pd.DataFrame(_columns(scored, curve, at, wanted)) for curve in scored.curves.values()]
    return pd.concat(tables, ignore_index=True)


def _columns(
    space: ScoreSpace, curve: Curve, at: Conditions, thresholds: Floats | None
) -> dict[str, object]:
    if thresholds is None:
        thresholds = curve.sign * curve.cuts()
    fpr, tpr = curve.rates_at(curve.sign * thresholds)
    is_risk = curve.holds_probabilities & (thresholds >= 0) & (thresholds < 1)
    risks = np.where(is_risk, thresholds, np.nan)
    return {
        "model": curve.model,
        "operator": curve.rule(0).operator,
        "threshold": thresholds,
        **_measures(at, fpr, tpr),
        "expected_cost": cost_of_cuts(space, curve, at)(curve.sign * thresholds),
        "net_benefit": at.prior * tpr - (1 - at.prior) * fpr * risks / (1 - risks),
    }


def _measures(at: Conditions, fpr: Floats, tpr: Floats) -> dict[str, Floats]:
    measures = at.ppv, at.npv, at.flag_rate, at.expected_cost
    return {"fpr": fpr, "tpr": tpr} | {measure.__name__: measure(fpr, tpr) for measure in measures}


def _checked(thresholds: ArrayLike) -> Floats:
    try:
        values = np.asarray(thresholds, dtype=float).ravel()
    except (TypeError, ValueError):
        values = np.array([np.nan])
    if np.isnan(values).any():
        raise InputError("The thresholds are not all numbers. Give a list such as [0.1, 0.2].")
    return values
