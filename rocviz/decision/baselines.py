"""The rules that a decision is measured against."""

from rocviz.core.conditions import Conditions
from rocviz.core.errors import InputError
from rocviz.core.methods.selectors import DEFAULT_SELECTOR, SELECTORS
from rocviz.core.roc.spaces import RocSpace, ScoreSpace
from rocviz.core.rules.base import Rule
from rocviz.core.rules.classifier import ClassifierRule
from rocviz.core.rules.constant import FLAG_EVERYBODY, FLAG_NOBODY
from rocviz.record.record import CURRENT, YOUDEN

CUSTOMARY_THRESHOLD = 0.5


def baseline_rules(
    space: RocSpace, chosen: Rule, current: tuple[str, float | None] | None
) -> dict[str, Rule]:
    """Flagging nobody and everybody, today's rule if there is one, and Youden's cut-off."""
    today = _customary(space, chosen) if current is None else _stated(space, *current)
    return {
        FLAG_NOBODY.kind: FLAG_NOBODY,
        FLAG_EVERYBODY.kind: FLAG_EVERYBODY,
        **({} if today is None else {CURRENT: today}),
        YOUDEN: SELECTORS[DEFAULT_SELECTOR].fit(space, Conditions.of_slope(1)),
    }


def _stated(space: RocSpace, model: str, threshold: float | None) -> Rule:
    if model not in space.models:
        raise InputError(
            f"The rule in use today names {model!r}, which is not among the models. "
            f"Name one of: {', '.join(map(repr, space.models))}."
        )
    if not isinstance(space, ScoreSpace):
        return ClassifierRule(model)
    if threshold is None:
        raise InputError(f"The rule in use today names {model!r} alone. Give its threshold too.")
    return space.curves[model].rule(threshold)


def _customary(space: RocSpace, chosen: Rule) -> Rule | None:
    """0.5 on the chosen model, or else on the first model whose scores are probabilities."""
    if not isinstance(space, ScoreSpace):
        return None
    for model in (*chosen.models, *space.models):
        if (curve := space.curves[model]).holds_probabilities:
            return curve.rule(CUSTOMARY_THRESHOLD)
    return None
