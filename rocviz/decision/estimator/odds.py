"""Calibrated odds from the score that a decision's rule reads."""

from dataclasses import dataclass

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.calibration.calibrator import Calibrator
from rocviz.core.calibration.cutoffs import calibration_of
from rocviz.core.roc.spaces import with_rows
from rocviz.core.rules.base import Columns, ScoreRule
from rocviz.core.rules.saving import SavingRule
from rocviz.decision.decision import Decision


@dataclass(frozen=True)
class CalibratedOdds:
    """The odds that a case is positive, where positives are as common as `prior`."""

    reader: ScoreRule
    sign: int
    calibrator: Calibrator
    prior: float

    @property
    def models(self) -> tuple[str, ...]:
        return self.reader.models

    def odds(self, scores: Columns) -> Floats:
        evidence = self.calibrator.at(self.sign * self.reader.score(scores))
        odds: Floats = np.exp(evidence.clip(max=600)) * (self.prior / (1 - self.prior))
        return odds


def odds_of(decision: Decision) -> CalibratedOdds | SavingRule:
    """A rule that ignores the scores gets the odds of the best-calibrated one."""
    if isinstance(rule := decision.pick.rule, SavingRule):
        return rule
    space = with_rows(decision.rows_for("A probability").validation, "A probability")
    offers = calibration_of(space).blended.scores
    score = next((each for each in offers if each.rule(0).models == rule.models), offers[0])
    reader = score.rule(0)
    assert isinstance(reader, ScoreRule)
    return CalibratedOdds(reader, score.sign, score.calibrator, decision.conditions.prior)
