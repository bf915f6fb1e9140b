"""The rules that a decision is measured against."""

from rocviz.core.conditions import Conditions
from rocviz.core.methods.given import Given
from rocviz.core.methods.selectors import DEFAULT_SELECTOR, SELECTORS
from rocviz.core.roc.spaces import RocSpace, ScoreSpace
from rocviz.core.rules.base import Rule
from rocviz.core.rules.constant import FLAG_EVERYBODY, FLAG_NOBODY
from rocviz.record.record import CURRENT, YOUDEN

CUSTOMARY_THRESHOLD = 0.5


def baseline_rules(
    space: RocSpace, chosen: Rule, current: tuple[str, float | None] | None
) -> dict[str, Rule]:
    """Flagging nobody and everybody, today's rule if there is one, and Youden's cut-off."""
    stated = current and Given(*current, "The rule in use today").rule_in(space)
    today = stated or _customary(space, chosen)
    return {
        FLAG_NOBODY.kind: FLAG_NOBODY,
        FLAG_EVERYBODY.kind: FLAG_EVERYBODY,
        **({} if today is None else {CURRENT: today}),
        YOUDEN: SELECTORS[DEFAULT_SELECTOR].fit(space, Conditions.of_slope(1)),
    }


def _customary(space: RocSpace, chosen: Rule) -> Rule | None:
    """0.5 on the chosen model, or else on the first model whose scores are probabilities."""
    if not isinstance(space, ScoreSpace):
        return None
    for model in (*chosen.models, *space.models):
        if (curve := space.curves[model]).holds_probabilities:
            return curve.rule(CUSTOMARY_THRESHOLD)
    return None
