"""How well a column tells the classes apart, judged on a few thousand rows."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from rocviz.core.arrays import Bools, Floats, Ints

_ROWS_A_CLASS = 2_000
_GOLDEN = (5**0.5 - 1) / 2


def spread_over(count: int, most: int) -> Ints:
    """Positions from first to last. Their steps are uneven, so they follow no pattern of rows."""
    if count <= most:
        return np.arange(count)
    return np.unique((np.arange(most) * _GOLDEN % 1 * count).astype(np.intp))


def judged_rows(is_positive: Bools, missing: Bools) -> Ints:
    classes = (np.flatnonzero(side & ~missing) for side in (is_positive, ~is_positive))
    parts = [rows[spread_over(len(rows), _ROWS_A_CLASS)] for rows in classes]
    return np.sort(np.concatenate(parts))


def clear_z(columns: int = 1) -> float:
    """The z-score that one of so many useless columns reaches in one file of a hundred."""
    return NormalDist().inv_cdf(1 - 0.01 / max(columns, 1))


@dataclass(frozen=True, eq=False)
class Strength:
    """A column's AUC, and its z-score against chance. Rows without a value do not count.

    `placements` are DeLong's: for each row, the share of the other class that it is right about.
    """

    is_positive: Bools
    placements: Floats
    auc: float = 0.5
    z: float = 0.0

    @classmethod
    def of(cls, values: Floats, is_positive: Bools) -> "Strength":
        known = ~np.isnan(values)
        placements = np.full(len(values), np.nan)
        positives, negatives = known & is_positive, known & ~is_positive
        if not (positives.any() and negatives.any()):
            return cls(is_positive, placements)
        placements[positives] = _share_below(values[positives], values[negatives])
        placements[negatives] = 1 - _share_below(values[negatives], values[positives])
        auc, rows = float(placements[positives].mean()), int(known.sum())
        spread = _share_below(values[known], values[known]).var()
        variance = spread * rows**2 / ((rows - 1) * positives.sum() * negatives.sum())
        return cls(is_positive, placements, auc, (auc - 0.5) / math.sqrt(variance or math.inf))

    def is_clearly_below(self, other: "Strength") -> bool:
        gaps = other.placements - self.placements
        sides = [gaps[side & ~np.isnan(gaps)] for side in (self.is_positive, ~self.is_positive)]
        if min(map(len, sides)) < 2:
            return False
        error = math.sqrt(sum(side.var(ddof=1) / len(side) for side in sides))
        return bool(sides[0].mean() > 2 * error)


def _share_below(values: Floats, others: Floats) -> Floats:
    ranked = np.sort(others)
    return (ranked.searchsorted(values) + ranked.searchsorted(values, "right")) / (2 * len(ranked))


def cut_between(values: Floats, flags: Floats) -> tuple[float, float] | None:
    """The gap in `values` that parts the rows flagged 1 from those flagged 0, if there is one."""
    low, high = (values[(flags == side) & ~np.isnan(values)] for side in (0, 1))
    if not (len(low) and len(high)) or low.max() > high.min():
        return None
    gap = float(low.max()), float(high.min())
    # Rounding may leave a few rows of either side on the cut itself.
    return gap if gap[0] < gap[1] or np.mean(values == gap[0]) < 0.1 else None


def shares_by_level(codes: Ints, is_positive: Bools) -> tuple[Floats, float]:
    """Each level's share of positives, and a z-score for their differences (chi-square)."""
    known = codes >= 0
    sizes = np.bincount(codes[known])
    shares = np.bincount(codes[known], is_positive[known]) / sizes.clip(min=1)
    freedom, overall = np.count_nonzero(sizes) - 1, is_positive[known].mean()
    if freedom < 1 or not 0 < overall < 1:
        return shares, 0.0
    chi_square = sizes @ (shares - overall) ** 2 / (overall * (1 - overall))
    variance = 2 / (9 * freedom)  # Wilson and Hilferty's approximation
    return shares, ((chi_square / freedom) ** (1 / 3) - 1 + variance) / math.sqrt(variance)
