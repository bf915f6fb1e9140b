"""A rule says which cases to flag."""

import math
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np

from rocviz.core.arrays import Bools, Floats
from rocviz.core.errors import InputError
from rocviz.core.rules.blend import Blend, Term

Kind = Literal["threshold", "flag-nobody", "flag-everybody", "classifier", "blend"]
Operator = Literal[">=", "<="]


@dataclass(frozen=True)
class Rule:
    """A threshold on one model or on a blend, a discrete classifier, or a named rule."""

    kind: Kind
    model: str | None = None
    operator: Operator | None = None
    threshold: float | None = None
    blend: Blend | None = None

    @property
    def models(self) -> tuple[str, ...]:
        """The models whose scores the rule reads."""
        if self.blend is not None:
            return self.blend.models
        return (self.model,) if self.kind == "threshold" and self.model is not None else ()

    def flags(self, scores: Mapping[str, Floats], rows: int) -> Bools:
        """Which of `rows` cases to flag, from float64 scores. A NaN is never flagged."""
        if self.kind == "classifier":
            raise InputError(
                f"The rule is the classifier {self.model!r}, which has no scores to compare. "
                "Run that classifier itself on the new cases."
            )
        if self.threshold is None:
            return np.full(rows, self.kind == "flag-everybody")
        values = scores[self.models[0]] if self.blend is None else self.blend.total(scores)
        return values <= self.threshold if self.operator == "<=" else values >= self.threshold


FLAG_NOBODY = Rule("flag-nobody")
FLAG_EVERYBODY = Rule("flag-everybody")


def rule_to_data(rule: Rule) -> dict[str, Any]:
    """The rule as plain data for JSON. What does not apply is None."""
    blend = rule.blend and [
        {"model": term.model, "scores": list(term.scores), "points": list(term.points)}
        for term in rule.blend.terms
    ]
    threshold: float | str | None = rule.threshold
    if rule.threshold is not None and math.isinf(rule.threshold):
        threshold = "Infinity" if rule.threshold > 0 else "-Infinity"
    return {
        "kind": rule.kind,
        "model": rule.model,
        "operator": rule.operator,
        "threshold": threshold,
        "blend": blend,
    }


def rule_from_data(data: Mapping[str, Any]) -> Rule:
    """The inverse of `rule_to_data`, for data that may have been edited. Other keys are ignored."""
    kind = data.get("kind")
    if kind not in get_args(Kind):
        raise _damaged("kind", f"one of {', '.join(get_args(Kind))}")
    if kind in ("flag-nobody", "flag-everybody"):
        return Rule(kind)
    if kind == "classifier":
        return Rule(kind, _model(data))
    operator = data.get("operator")
    if operator not in get_args(Operator):
        raise _damaged("operator", " or ".join(get_args(Operator)))
    threshold = _number(data.get("threshold"), "threshold")
    if kind == "threshold":
        return Rule(kind, _model(data), operator, threshold)
    terms = data.get("blend")
    if not (isinstance(terms, list) and terms and all(isinstance(term, dict) for term in terms)):
        raise _damaged("blend", "a list of models' tables")
    return Rule("blend", None, operator, threshold, Blend(tuple(map(_term, terms))))


def _term(data: Mapping[str, Any]) -> Term:
    def numbers(field: str) -> tuple[float, ...]:
        if not isinstance(values := data.get(field), list):
            raise _damaged(field, "a list of numbers")
        return tuple(_number(value, field) for value in values)

    return Term(_model(data), numbers("scores"), numbers("points"))


def _model(data: Mapping[str, Any]) -> str:
    if not isinstance(model := data.get("model"), str):
        raise _damaged("model", "the name of a score column")
    return model


def _number(value: Any, field: str) -> float:
    if value in ("Infinity", "-Infinity") or (
        type(value) in (int, float) and abs(value) <= sys.float_info.max
    ):
        return float(value)
    raise _damaged(field, "a number")


def _damaged(field: str, wanted: str) -> InputError:
    return InputError(f"The rule's {field!r} should be {wanted}. Export the decision again.")
