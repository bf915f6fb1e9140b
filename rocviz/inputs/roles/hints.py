"""Signs that a column is not what it seems. They are said aloud, and never acted on."""

from collections.abc import Mapping

import numpy as np

from rocviz.core.arrays import Bools
from rocviz.core.numbers import percent
from rocviz.core.roc.curves import Curve
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ClassifierSpace, RocSpace, ScoreSpace
from rocviz.inputs.cells import listed, quoted

LEAKY_AUC = 0.995
"""At or above this, or as near to 0, a column separates the classes suspiciously well."""
_QUICK_AUC_ROWS = 10_000
_LEANINGS = ((1, "positive", 0.9, "a sensitivity"), (0, "negative", 0.1, "an FPR"))


def hints_for(space: RocSpace) -> tuple[str, ...]:
    if isinstance(space, ClassifierSpace):
        below = [name for name, (fpr, tpr) in space.points.items() if tpr < fpr]
        hint = (
            f"Worse than chance: {listed(below)}, with an FPR above the TPR. "
            "Check that the columns are the right way round."
        )
        return (hint,) if below else ()
    assert isinstance(space, ScoreSpace)
    aucs = {model: curve.auc for model, curve in space.curves.items() if _suspect(curve)}
    hints = leakage_hints(aucs)
    below_chance = {model: auc for model, auc in aucs.items() if auc < 0.5}
    if hints and below_chance and all(1 - auc >= LEAKY_AUC for auc in below_chance.values()):
        # The same columns are not named twice.
        hints[0] += " An AUC near 0 is also worse than chance: lower scores may mean positive."
    elif below_chance:
        hints.append(
            f"Worse than chance: {with_aucs(below_chance)}. Check the positive class, and "
            "whether lower scores mean positive: a direction is never guessed."
        )
    return tuple(hints)


def _suspect(curve: Curve) -> bool:
    """On a million rows an exact AUC takes longer than the pick, and is rarely needed here."""
    if len(curve.positives) < _QUICK_AUC_ROWS:
        return True
    low, high = curve.auc_bounds()
    return low <= 0.5 or high >= LEAKY_AUC


def leaning_hints(is_positive: Bools, labelled: Bools, sample: Sample) -> list[str]:
    """Where one class lost clearly more than its share of rows, how far its rate could move."""
    if not sample.rows_dropped:
        return []
    from scipy.special import bdtrc

    given = np.bincount(is_positive[labelled], minlength=2)
    lost = given - np.bincount(sample.labels, minlength=2)
    for side, noun, example, rate in _LEANINGS:
        share, usual = lost[side] / given[side], given[side] / given.sum()
        if share >= 0.01 and bdtrc(lost[side] - 1, lost.sum(), usual) < 0.025:
            low = example * (1 - share)
            return [
                f"The dropped rows lean to one class: {lost[side]:,} of {lost.sum():,} are {noun}, "
                f"against {percent(usual)} of all rows. That leaves out {percent(share)} of the "
                f"{noun}s, so {rate} of {percent(example)} here could be {percent(low)} to "
                f"{percent(low + share)} with them. Fill in the gaps, or leave out the column "
                "that has them."
            ]
    return []


def leakage_hints(aucs: Mapping[str, float]) -> list[str]:
    leaky = {name: auc for name, auc in aucs.items() if max(auc, 1 - auc) >= LEAKY_AUC}
    hint = (
        f"Possible leakage: {with_aucs(leaky)}. Leave out a column that is the outcome in "
        "disguise, or was scored on its training rows, and check that the label is no prediction."
    )
    return [hint] if leaky else []


def with_aucs(aucs: Mapping[str, float], most: int = 5) -> str:
    shown = [f"{quoted(name)} (AUC {auc:.3f})" for name, auc in list(aucs.items())[:most]]
    return ", ".join(shown) + (f" and {len(aucs) - most:,} more" if len(aucs) > most else "")
