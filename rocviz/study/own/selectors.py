"""A caller's selector function: what it is told, and the rule that its answer stands for."""

import inspect
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from rocviz.core.arrays import Bools
from rocviz.core.conditions import Conditions, Metric
from rocviz.core.errors import InputError
from rocviz.core.roc.sample import Sample
from rocviz.core.rules.base import Columns, Rule
from rocviz.core.rules.blend import BlendRule
from rocviz.core.rules.constant import FLAG_EVERYBODY, FLAG_NOBODY, ConstantRule
from rocviz.core.rules.threshold import ThresholdRule
from rocviz.inputs.cells import listed, quoted
from rocviz.study.own.faults import blaming

OWN_KIND = "own"
"""In the results, the `kind` of a rule that only the caller's code can apply."""
_CONDITIONS = ("prior", "cost_fn", "cost_fp")
_EXTRAS = ("metric", "seed")


def keywords_of(name: str, function: Any) -> tuple[str, ...]:
    """What the function asks to be told, after the labels and the scores."""
    try:
        signature = inspect.signature(function)
        kinds = {parameter.kind for parameter in signature.parameters.values()}
        takes_any = inspect.Parameter.VAR_KEYWORD in kinds
        keywords = tuple(
            keyword
            for keyword in (*_CONDITIONS, *_EXTRAS)
            if keyword in signature.parameters or (takes_any and keyword in _CONDITIONS)
        )
        signature.bind("labels", "scores", **dict.fromkeys(keywords))
    except (TypeError, ValueError) as error:
        raise InputError(
            f"The selector {quoted(name)} cannot be called: {error}. Pass a function of labels "
            f"and scores, followed by any of {', '.join((*_CONDITIONS, *_EXTRAS))}."
        ) from None
    return keywords


class FunctionSelector:
    """A function on one validation set. It is called once for each thing that it can be told."""

    def __init__(self, name: str, function: Callable[..., Any], sample: Sample, seed: int) -> None:
        self._function, self._sample, self._seed = function, sample, seed
        self._keywords = keywords_of(name, function)
        self._culprit = f"The selector {quoted(name)}"
        self._rules: dict[tuple[object, ...], Rule] = {}

    def __call__(self, conditions: Conditions, metric: Metric) -> Rule:
        known = {name: getattr(conditions, name) for name in _CONDITIONS}
        known |= {"metric": metric, "seed": self._seed}
        told = {keyword: known[keyword] for keyword in self._keywords}
        if (key := tuple(told.values())) not in self._rules:
            # Copies, so that a function which changes them changes no other selector's result.
            labels, scores = self._sample.labels.copy(), pd.DataFrame(dict(self._sample.scores))
            with blaming(self._culprit, f"Its scores have the columns {self._columns}."):
                answer = self._function(labels, scores, **told)
            self._rules[key] = self._rule_of(answer)
        return self._rules[key]

    @property
    def _columns(self) -> str:
        return listed(self._sample.scores)

    def _rule_of(self, answer: Any) -> Rule:
        if isinstance(answer, Mapping | pd.Series):
            if "model" in answer and "threshold" in answer:
                return self._cut(answer["model"], answer.get("operator", ">="), answer["threshold"])
        elif isinstance(answer, Rule):
            return self._checked(answer)
        elif isinstance(answer, bool | np.bool_):
            return FLAG_EVERYBODY if answer else FLAG_NOBODY
        elif isinstance(answer, Real) and len(self._sample.scores) == 1:
            return self._cut(next(iter(self._sample.scores)), ">=", answer)
        elif isinstance(answer, tuple | list) and len(answer) == 2:
            model, threshold = reversed(answer) if isinstance(answer[1], str) else answer
            return self._cut(model, ">=", threshold)
        elif isinstance(answer, tuple | list) and len(answer) == 3:
            return self._cut(*answer)
        elif callable(answer):
            return _OwnRule(lambda columns, _: answer(pd.DataFrame(dict(columns))), self._culprit)
        elif isinstance(rule := getattr(getattr(answer, "pick", answer), "rule", None), Rule):
            return self._checked(rule)  # of a Decision, or of a Pick
        raise InputError(
            f"{self._culprit} returned {_named(answer)}, which is no rule. Return (model, "
            "threshold), a rocviz.Rule, a rocviz.Decision, or a function from scores to flags."
        )

    def _cut(self, model: Any, operator: Any, threshold: Any) -> Rule:
        if not isinstance(threshold, Real) or math.isnan(threshold):
            raise InputError(
                f"{self._culprit} returned {_named(threshold)} as a threshold. Return a number."
            )
        if operator not in (">=", "<="):
            raise InputError(f"{self._culprit} returned an unknown operator. Use '>=' or '<='.")
        return self._checked(ThresholdRule(str(model), operator, float(threshold)))

    def _checked(self, rule: Rule) -> Rule:
        if unknown := [model for model in rule.models if model not in self._sample.scores]:
            raise InputError(
                f"{self._culprit} chose the model {quoted(unknown[0])}, which is not in the "
                f"study. Choose among {self._columns}."
            )
        # The study reads these rules' rates off sorted scores. Any other must count its flags.
        rises = type(rule) in (ThresholdRule, BlendRule) and rule.to_dict()["operator"] == ">="
        if rises or isinstance(rule, ConstantRule):
            return rule
        return _OwnRule(rule.flags, self._culprit, rule.model)


@dataclass(frozen=True, eq=False)
class _OwnRule(Rule):
    kind = OWN_KIND
    flagging: Callable[[Columns, int], Any]
    culprit: str
    model: str | None = None

    def flags(self, columns: Columns, rows: int) -> Bools:
        with blaming(f"{self.culprit}'s rule"):
            flags = np.asarray(self.flagging({n: s.copy() for n, s in columns.items()}, rows))
        if flags.shape != (rows,) or not np.isin(flags, (0, 1)).all():
            raise InputError(
                f"{self.culprit} returned a rule that does not flag rows. "
                "Make it give True or False for each row of the scores."
            )
        return flags.astype(bool)


def _named(value: object) -> str:
    """The same for every unit, so that their failures count as one."""
    if value is None or (isinstance(value, Real) and math.isnan(value)):
        return str(value)
    return f"a value of type {type(value).__name__}"
