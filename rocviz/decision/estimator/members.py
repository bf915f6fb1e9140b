"""The caller's estimators: naming, seeding, fitting and scoring them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from sklearn import get_config
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from rocviz.core.arrays import Floats, Ints
from rocviz.core.errors import InputError

ALONE = "model"
"""The name of an estimator that was given without one."""


class Rows(NamedTuple):
    """What `fit` was given. `positive` is that class's position among the sorted labels."""

    X: Any
    y: Any
    weights: Floats | None
    positive: int


def named(estimators: Any) -> dict[str, Any]:
    """From a mapping, (name, estimator) pairs or one estimator. Empty for anything else."""
    if hasattr(estimators, "fit"):
        return {ALONE: estimators}
    try:
        return dict(estimators)
    except (TypeError, ValueError):
        return {}


def checked(estimators: Any, reserved: Mapping[str, Any]) -> dict[str, Any]:
    if not (members := named(estimators)):
        raise InputError(
            f"estimators is {estimators!r}. Give a mapping of names to classifiers, "
            "such as {'lr': LogisticRegression()}."
        )
    if isinstance(estimators, list | tuple) and len(members) < len(estimators):
        raise InputError("Two estimators have the same name. Give each its own name.")
    for name, member in members.items():
        if not isinstance(name, str) or "__" in name or name in reserved:
            raise InputError(
                f"An estimator is named {name!r}, which `set_params` could not address. "
                "Use text without '__' that is not the name of a parameter."
            )
        if not (hasattr(member, "predict_proba") or hasattr(member, "decision_function")):
            raise InputError(
                f"The estimator {name!r} gives no scores to set a threshold on. "
                "Use a classifier with predict_proba or decision_function."
            )
    return members


def seeded(member: Any, seed: int) -> Any:
    """An unfitted copy, with `seed` wherever the caller left a `random_state` open."""
    copy = clone(member)
    open_seeds = {
        name: seed
        for name, value in copy.get_params().items()
        if name.rpartition("__")[2] == "random_state" and value is None
    }
    return copy.set_params(**open_seeds)


def weight_keyword(member: Any) -> str | None:
    """How `member.fit` takes row weights, if it does."""
    if has_fit_parameter(member, "sample_weight"):
        return "sample_weight"
    if get_config()["enable_metadata_routing"]:
        requested = get_routing_for_object(member).consumes("fit", ["sample_weight"])
        return "sample_weight" if requested else None
    if isinstance(member, Pipeline):
        step, last = member.steps[-1]
        return (keyword := weight_keyword(last)) and f"{step}__{keyword}"
    inner = getattr(member, "estimator", None)  # a search hands its keywords on
    return weight_keyword(inner) if inner is not None and hasattr(member, "refit") else None


def fit_and_score(
    member: Any, rows: Rows, train: Ints | None, scored: Ints, *, keep: bool
) -> tuple[Any, Floats]:
    """A copy fitted on the `train` rows, or else on all, and its scores of the `scored` ones."""
    chosen = slice(None) if train is None else train
    keywords = {}
    if rows.weights is not None and (keyword := weight_keyword(member)):
        keywords[keyword] = rows.weights[chosen]
    features = rows.X if train is None else _safe_indexing(rows.X, train)
    fitted = clone(member)
    fitted.fit(features, rows.y[chosen], **keywords)
    scores = scores_of(fitted, _safe_indexing(rows.X, scored), rows.positive)
    return fitted if keep else None, scores


def scores_of(member: Any, X: Any, positive: int) -> Floats:
    """The probability of the class at position `positive`, or else the decision function."""
    if hasattr(member, "predict_proba"):
        return np.ascontiguousarray(member.predict_proba(X)[:, positive], dtype=float)
    return np.asarray(member.decision_function(X), dtype=float).ravel()
