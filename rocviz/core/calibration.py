"""Scores turned into evidence: the log of how much likelier a score is for a positive."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.blend import Blend, Term
from rocviz.core.curves import Curve
from rocviz.core.rules import FLAG_EVERYBODY, FLAG_NOBODY, Rule


@dataclass(frozen=True, eq=False)
class Calibrator:
    """Evidence that never falls as the cut rises: straight between knots, level beyond them."""

    curve: Curve
    cuts: Floats
    evidence: Floats
    loss: float


class Calibration:
    def __init__(self, curves: Sequence[Curve]) -> None:
        self.calibrators = sorted(map(_platt, curves), key=lambda fitted: fitted.loss)
        best = self.calibrators[:5]
        self.blend = Blend(
            tuple(
                Term(
                    c.curve.model,
                    tuple((c.curve.sign * c.cuts)[:: c.curve.sign].tolist()),
                    tuple((c.evidence / len(best))[:: c.curve.sign].tolist()),
                )
                for c in best
            )
        )

    def single_rule(self, slope: float) -> Rule:
        best, needed = self.calibrators[0], np.log(slope)
        if not best.evidence[0] < needed <= best.evidence[-1]:
            return FLAG_NOBODY if needed > best.evidence[-1] else FLAG_EVERYBODY
        return best.curve.rule(best.curve.sign * float(np.interp(needed, best.evidence, best.cuts)))

    def blend_rule(self, slope: float) -> Rule:
        return Rule("blend", None, ">=", round(float(np.log(slope)), 3), self.blend)


def _platt(curve: Curve) -> Calibrator:
    parts = [
        r.scores[:: 1 + len(r) // 200].clip(-1e9, 1e9) for r in (curve.positives, curve.negatives)
    ]
    sizes = [len(part) for part in parts]
    scores = np.concatenate(parts)
    target = np.repeat([(sizes[0] + 1) / (sizes[0] + 2), 1 / (sizes[1] + 2)], sizes)
    design = np.stack([np.ones(len(scores)), (scores - scores.mean()) / (scores.std() or 1)], 1)
    fit = np.zeros(2)
    for _ in range(10):
        chance = (1 + np.tanh(design @ fit / 2)) / 2
        hessian = design.T * (chance * (1 - chance)) @ design + 1e-6 * np.eye(2)
        fit += np.linalg.solve(hessian, design.T @ (target - chance))
    logits = design @ fit * (fit[1] > 0)
    loss = float((np.logaddexp(0, logits) - target * logits).mean())
    cuts, rows = np.unique(scores, return_index=True)
    ends = np.unique([0, len(cuts) - 1])
    return Calibrator(curve, cuts[ends], logits[rows[ends]] - np.log(sizes[0] / sizes[1]), loss)
