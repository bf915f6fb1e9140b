"""Fitting one increasing map from cuts to evidence for each model."""

from bisect import insort
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rocviz.core.arrays import Floats, Ints
from rocviz.core.calibration.bins import Bins, ClassSizes
from rocviz.core.calibration.logistic import fit_logistic, log_loss
from rocviz.core.calibration.shapes import DOUBT, distinct, shapes_for
from rocviz.core.roc.curves import Curve
from rocviz.core.roc.geometry import chain_hull

_NOISE_PER_STEP = 1.2
"""About the most that each step of an isotonic fit gains by chance, in nats."""
_ROWS_FOR_STEPS = 100
"""Fewer rows than this cannot show that a sigmoid is the wrong shape."""


@dataclass(frozen=True, eq=False)
class Calibrator:
    """Evidence that never falls as the cut rises: straight between `cuts`, level beyond them.

    `loss` is its penalised log-loss on the `bins` that it was fitted to.
    """

    cuts: Floats
    evidence: Floats
    bins: Bins
    loss: float

    @classmethod
    def through(cls, cuts: Floats, evidence: Floats, bins: Bins, loss: float) -> "Calibrator":
        """From a table that rounding may have left not quite rising."""
        return cls(*distinct(cuts, np.maximum.accumulate(evidence)), bins, loss)

    def at(self, cuts: Floats) -> Floats:
        return np.interp(cuts, self.cuts, self.evidence)

    def cut_for(self, evidence: float) -> float:
        """The lowest cut that reaches `evidence`, held within the first and last of `cuts`."""
        above = int(self.evidence.searchsorted(evidence))
        if above in (0, len(self.cuts)):
            return float(self.cuts[-1 if above else 0])
        (low, high), (less, more) = (
            values[above - 1 : above + 1].tolist() for values in (self.cuts, self.evidence)
        )
        return float(min(low + (high - low) * ((evidence - less) / (more - less)), high))

    def rates_at(self, evidence: Floats) -> tuple[Floats, Floats]:
        """FPR and TPR, to the nearest bin, of flagging from each level of evidence."""
        spared = self.at(self.bins.centres).searchsorted(evidence)
        below = np.zeros((2, len(self.bins.lowest) + 1))
        np.cumsum([self.bins.negatives, self.bins.positives], axis=1, out=below[:, 1:])
        fpr, tpr = 1 - below[:, spared] / below[:, -1:]
        return fpr, tpr

    def simplified(self, tolerance: float) -> "Calibrator":
        """With only the cuts needed to stay within `tolerance` (Douglas and Peucker's method)."""
        kept = sorted({0, len(self.cuts) - 1})
        while True:
            errors = abs(np.interp(self.cuts, self.cuts[kept], self.evidence[kept]) - self.evidence)
            if errors.max() <= tolerance:
                return Calibrator(self.cuts[kept], self.evidence[kept], self.bins, self.loss)
            insort(kept, int(errors.argmax()))

    def corrected(self, sizes: ClassSizes) -> "Calibrator":
        """Moved towards the isotonic fit, as far as that fits better than chance would allow."""
        if sizes.positives + sizes.negatives < _ROWS_FOR_STEPS:
            return self
        bins = self.bins
        starts, step_logits = _isotonic(bins)
        widths = np.diff(starts, append=len(bins.lowest))
        logits = np.array([self.at(bins.centres) + sizes.log_odds, step_logits.repeat(widths)])
        softened = sizes.softened(bins.positives, bins.negatives)
        smooth, stepped = log_loss(logits, softened, bins.positives + bins.negatives).tolist()
        gain, noise = smooth - stepped, _NOISE_PER_STEP * (len(starts) + 2)
        if gain <= noise:
            return self
        weight = 1 - (noise / gain) ** 2
        step_ends = np.ravel([bins.lowest[starts], bins.highest[starts + widths - 1]], order="F")
        steps = Calibrator.through(step_ends, step_logits.repeat(2) - sizes.log_odds, bins, 0)
        cuts = np.sort(np.concatenate((self.cuts, steps.cuts)))
        # A sigmoid of the wrong shape is at its worst in the tails.
        smooth_part = self.at(cuts).clip(steps.evidence[0] - 1, steps.evidence[-1] + 1)
        evidence = (1 - weight) * smooth_part + weight * steps.at(cuts)
        return Calibrator.through(cuts, evidence, bins, self.loss - (gain - noise))


def calibrate(curves: Sequence[Curve], sizes: ClassSizes) -> list[Calibrator]:
    """For each curve, the best sigmoid over several scales, corrected where it clearly misfits."""
    summaries = [Bins.of(curve, sizes) for curve in curves]
    tried = [
        (model, shape)
        for model, curve in enumerate(curves)
        for shape in shapes_for(summaries[model], curve.sign, sizes.log_odds)
    ]
    owners = np.array([model for model, _ in tried])
    # Empty bins pad the shorter summaries, so that all are fitted at once.
    padded = np.zeros((3, len(curves), max(len(bins.lowest) for bins in summaries)))
    for model, bins in enumerate(summaries):
        padded[:, model, : len(bins.lowest)] = bins.centres, bins.positives, bins.negatives
    centres, positives, negatives = padded
    softened, rows = sizes.softened(positives, negatives), positives + negatives
    design = np.ones((len(tried), 2, centres.shape[1]))
    design[:, 1] = [np.interp(centres[model], shape.cuts, shape.values) for model, shape in tried]
    mean, precision = np.array([(s.mean, s.precision) for _, s in tried]).swapaxes(0, 1)
    lines, losses = fit_logistic(design, softened[owners], rows[owners], mean, precision)

    # A falling line would flip the model, and the best line that does not fall is level.
    falling = lines[:, 1] <= 0
    lines[falling] = sizes.log_odds, 0
    losses[falling] = log_loss(np.array([sizes.log_odds]), softened[0], rows[0]) + DOUBT
    losses[~falling] += np.array([shape.handicap for _, shape in tried])[~falling]

    calibrators = []
    for model, bins in enumerate(summaries):
        best = int(np.where(owners == model, losses, np.inf).argmin())
        shape, (intercept, gradient) = tried[best][1], lines[best]
        evidence = intercept - sizes.log_odds + gradient * shape.values
        sigmoid = Calibrator.through(shape.cuts, evidence, bins, float(losses[best]))
        calibrators.append(sigmoid.corrected(sizes))
    return calibrators


def _isotonic(bins: Bins) -> tuple[Ints, Floats]:
    """The first bin and the log-odds of each step, with half a row of each class added to it."""
    starts, positives, negatives = np.arange(len(bins.lowest)), bins.positives, bins.negatives
    for added in (0.5, 0):
        # Pooling adjacent violators is taking the convex hull.
        x, y = (np.concatenate(([0], counts.cumsum())) for counts in (positives, negatives))
        corners = chain_hull(x, y)
        starts = starts[corners[:-1]]
        positives, negatives = (np.diff(total[corners]) + added for total in (x, y))
    return starts, np.log(positives / negatives)
