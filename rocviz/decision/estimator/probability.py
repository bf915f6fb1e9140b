"""Calibrated probabilities from the score that a decision's rule reads."""

from dataclasses import dataclass
from typing import Self

from scipy.special import expit, logit

from rocviz.core.arrays import Floats
from rocviz.core.calibration.calibrator import Calibrator
from rocviz.core.calibration.cutoffs import calibration_of
from rocviz.core.roc.spaces import with_rows
from rocviz.core.rules.base import Columns, ScoreRule
from rocviz.decision.decision import Decision


@dataclass(frozen=True)
class Probability:
    """The chance that a case is positive, where positives are as common as `prior`."""

    reader: ScoreRule
    sign: int
    calibrator: Calibrator
    prior: float

    @classmethod
    def of(cls, decision: Decision) -> Self:
        """A rule that ignores the scores gets the best-calibrated one's probabilities."""
        space = with_rows(decision.rows_for("A probability").validation, "A probability")
        offers = calibration_of(space).blended.scores
        models = decision.pick.rule.models
        score = next((each for each in offers if each.rule(0).models == models), offers[0])
        reader = score.rule(0)
        assert isinstance(reader, ScoreRule)
        return cls(reader, score.sign, score.calibrator, decision.conditions.prior)

    def __call__(self, scores: Columns) -> Floats:
        evidence = self.calibrator.at(self.sign * self.reader.score(scores))
        probabilities: Floats = expit(evidence + logit(self.prior))
        return probabilities
