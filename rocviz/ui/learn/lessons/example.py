"""The points of lessons 2 to 6: four made-up models, or a lecturer's own classifiers."""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from rocviz.core.errors import InputError
from rocviz.core.lazy import lazy
from rocviz.core.methods.selectors import DEFAULT_SELECTOR, SELECTORS
from rocviz.core.methods.steps import Steps
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ClassifierSpace, RocSpace, ScoreSpace
from rocviz.core.rules.base import Rule
from rocviz.core.rules.classifier import ClassifierRule
from rocviz.figures.style import PALETTE
from rocviz.inputs.reading import read_table
from rocviz.inputs.roles.roles import Choices, Roles
from rocviz.inputs.roles.understanding import understand_models
from rocviz.live.rules import Json, RuleWriter

ROCCH = SELECTORS[DEFAULT_SELECTOR]
MOST_CLASSIFIERS = len(PALETTE)

# Few scores keep the hull's corners countable.
_SCORES = (0.9, 0.7, 0.5, 0.3, 0.1)
_ROWS_AT_EACH_SCORE = {  # 100 positives, then 100 negatives
    "A": ((34, 28, 12, 13, 13), (2, 8, 26, 30, 34)),
    "B": ((30, 28, 24, 10, 8), (6, 8, 10, 28, 48)),
    "C": ((32, 38, 27, 3, 0), (14, 16, 14, 28, 28)),
    "D": ((18, 32, 24, 17, 9), (10, 18, 18, 28, 26)),
}


@dataclass(frozen=True, eq=False)
class Example:
    """Models in ROC space. `table` is the text of typed classifiers."""

    space: RocSpace
    table: str | None = None

    def own_rules(self, model: str) -> list[Rule]:
        """A model's rules, strictest first, without the two named ones."""
        if not isinstance(self.space, ScoreSpace):
            return [ClassifierRule(model)]
        curve = self.space.curves[model]
        return [curve.rule_at(cut) for cut in curve.cuts()[:-1]]

    def auc(self, model: str) -> float:
        """A classifier's curve runs from one end of the diagonal, through it, to the other."""
        fpr, tpr = self.space.rates_of(self.own_rules(model))
        return float(np.trapezoid([0, *tpr, 1], [0, *fpr, 1]))

    def corner(self, rule: Rule) -> int:
        """A rule's place among the hull's corners."""
        return int(self.space.hull.corner[self.space.hull.rules.index(rule)])

    def corner_steps(self, steps: Steps) -> Json:
        """What `stepAt` looks up, giving places in `corners`."""
        return {"breaks": steps.breaks.tolist(), "picks": list(map(self.corner, steps.rules))}

    @lazy
    def facts(self) -> Json:
        """The models, the corners of their hull, and the cheapest corner at each slope."""
        hull, writer = self.space.hull, RuleWriter(self.space)
        return {
            "typed": self.table is not None,
            "models": [
                {
                    "name": model,
                    "colour": writer.colours[model],
                    "auc": f"{self.auc(model):.2f}",
                    "rules": [writer.rule(rule) for rule in self.own_rules(model)],
                }
                for model in self.space.models
            ],
            "corners": [
                writer.rule(hull.rule(leader)) | {"number": number}
                for number, leader in enumerate(hull.leaders.tolist(), start=1)
            ],
            "cheapest": self.corner_steps(ROCCH.steps(self.space)),
        }


@cache
def made_up() -> Example:
    scores = {
        model: np.concatenate([np.repeat(_SCORES, rows) for rows in classes])
        for model, classes in _ROWS_AT_EACH_SCORE.items()
    }
    return Example(ScoreSpace(Sample(np.arange(200) < 100, scores)))


@lru_cache(16)
def typed(table: str) -> Example:
    """From CSV text. A whole class opens the same link, so the result is shared."""
    roles = Roles(read_table(table.encode(), "typed table"), Choices())
    space = understand_models(roles, None).validation if roles.lists_classifiers else None
    if not isinstance(space, ClassifierSpace):
        raise InputError(
            "This is not a table of classifiers. Begin it with the line name,fpr,tpr or "
            "name,tp,fp,fn,tn, and give each classifier a line."
        )
    if len(space.models) > MOST_CLASSIFIERS:
        raise InputError(
            f"A lesson has room for {MOST_CLASSIFIERS} classifiers, and this table has "
            f"{len(space.models)}. Leave some out, or open it on Explore."
        )
    if not space.hull.models:
        raise InputError(
            "None of these classifiers beats chance, so there is no hull to learn from. "
            "Add one whose TPR is above its FPR."
        )
    # Rates alone count as measured on classes of equal size, so that Accuracy-Max has a prior.
    sizes = space.class_sizes or (1, 1)
    return Example(ClassifierSpace(space.models, space.fpr, space.tpr, sizes), table)
