"""Rules and steps as the live component's scripts expect them."""

from collections.abc import Mapping
from typing import Any

from rocviz.core.methods.steps import Steps
from rocviz.core.phrases import rule_label
from rocviz.core.roc.spaces import RocSpace
from rocviz.core.rules.base import Rule
from rocviz.figures.style import NEUTRAL, space_colours

Json = dict[str, Any]


class RuleWriter:
    """Describes the rules of one set of models."""

    def __init__(self, validation: RocSpace, test: RocSpace | None = None) -> None:
        self.validation, self.test = validation, test
        self.colours: Mapping[str, str] = space_colours(validation)

    def rule(self, rule: Rule) -> Json:
        """A rule's label, colour and rates."""
        fpr, tpr = self.validation.rates(rule)
        colour = self.colours.get(rule.model or "", NEUTRAL)
        entry: Json = {"label": rule_label(rule), "colour": colour, "fpr": fpr, "tpr": tpr}
        if self.test is not None:
            entry["test"] = dict(zip(("fpr", "tpr"), self.test.rates(rule), strict=True))
        return entry

    def steps(self, steps: Steps) -> Json:
        """What `stepAt` in formulas.js looks up."""
        picks = [self.rule(rule) for rule in steps.rules]
        return {"breaks": steps.breaks.tolist(), "picks": picks}
