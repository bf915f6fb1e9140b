"""Values that look like data, but may stand for "not known": a label of -100, a score of 999."""

import re
from collections.abc import Sequence

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.inputs.cells import is_number
from rocviz.inputs.labels import NEGATIVE_WORDS, POSITIVE_WORDS, is_yes_or_no

_UNSETTLED = re.compile(
    r"\b(pending|unk(nown)?|un ?labell?ed|unclear|unsure|uncertain|undecided|unresolved|tb[cd]"
    r"|undetermined|indeterminate|inconclusive|equivocal|unverified|unreviewed|open|ignored?"
    r"|skip(ped)?|censored|missing|lost to|awaiting|(in|under) (review|progress)|no label"
    r"|not (yet|known|labell?ed|available|reviewed|assessed|done))\b"
)
_USUAL_CODE = re.compile(r"-?9+[78]?(\.9+)?|-?88+|-?77+|-1|-100")


def label_codes(classes: Sequence[str]) -> tuple[str, ...]:
    """The values that stand beside the real classes, and are unlike them."""
    if len(classes) < 3 or is_yes_or_no(classes):
        return ()
    numbers = sorted(float(value) for value in classes if re.fullmatch(r"-?\d+", value))
    answers = [v for v in classes if v.casefold() in POSITIVE_WORDS | NEGATIVE_WORDS]
    # Numbered classes count up from 0 or 1 without a gap.
    last = next((n for n in numbers if n >= 1 and n + 1 not in numbers), 0)
    if last and (last > 1 or 0 in numbers) and 1 in numbers:
        real = [v for v in classes if re.fullmatch(r"\d+", v) and int(v) <= last]
        real += [v for v in classes if is_number(v) and not _is_far_out(v, last)]
    elif is_yes_or_no(answers):
        real = answers
    else:
        real = [v for v in classes if not is_code(v) or (is_number(v) and len(numbers) > 1)]
    codes = tuple(value for value in classes if value not in real)
    return codes if len(codes) <= min(3, len(classes) - 2) else ()


def is_code(label: str) -> bool:
    """Whether a label is a usual way to write "not known"."""
    return bool(_USUAL_CODE.fullmatch(label) or _UNSETTLED.search(label.lower().replace("_", " ")))


def _is_far_out(value: str, last: float) -> bool:
    return bool(re.fullmatch(r"-\d+", value)) or (value.isdecimal() and int(value) > last + 4)


def score_codes(values: Floats) -> tuple[float, ...]:
    """The numbers at either end of a column that lie far from all its others."""
    low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
    if low >= 0 and high <= 1:
        return ()
    ends = [end for end in (low, high) if end.is_integer() or _is_usual_code(end)]
    codes: list[float] = []
    for end in sorted(ends, key=abs, reverse=True):
        # Codes come in families, such as 997, 998 and 999.
        is_code = np.abs(values - end) <= (2 if abs(end) >= 7 and _is_usual_code(end) else 0)
        rest = values[~is_code & np.isfinite(values) & ~np.isin(values, codes)]
        found = np.unique(values[is_code]).tolist()
        if len(found) <= 3 and _stands_apart(end, found, int(is_code.sum()), rest):
            codes += found
    return tuple(sorted(codes))


def _is_usual_code(number: float) -> bool:
    return _USUAL_CODE.fullmatch(f"{number:.12g}") is not None


def _stands_apart(end: float, found: Sequence[float], count: int, rest: Floats) -> bool:
    if len(rest) < 10 or len(levels := np.unique(rest[:2_000])) < 3:
        return False
    low, high = rest.min(), rest.max()
    gap, span = max(min(found) - high, low - max(found)), high - low
    if not _is_usual_code(end):
        return bool(count >= 3 and len(levels) >= 5 and gap > 2 * span)
    if gap < 3 and (levels == levels.round()).all():  # merely the next step of the scale
        return False
    return bool(gap >= span or (count > 1 and (gap > span / 4 or end < 0 <= low)))
