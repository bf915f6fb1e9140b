"""Columns of predicted classes, and the confidence that some tools write beside them."""

import re
from collections.abc import Sequence

import numpy as np

from rocviz.core.arrays import Bools, Floats
from rocviz.inputs.evidence import Strength, clear_z, cut_between, shares_by_level
from rocviz.inputs.labels import NEGATIVE_WORDS, POSITIVE_WORDS, Labels, classes_of, is_yes_or_no
from rocviz.inputs.reading import Column
from rocviz.inputs.roles import columns as kinds
from rocviz.inputs.roles import vocabulary as words
from rocviz.inputs.roles.vocabulary import has_word, words_of

_SURE_ROWS = 20


def verdicts(column: Column, labels: Labels) -> dict[str, float] | None:
    """1 for each word that means the positive class and 0 for the others, if all name a class."""
    if not 0 < len(column.peek) <= max(4, 2 * len(labels.classes)):
        return None
    own = {value.casefold(): float(value in labels.positives) for value in labels.classes}
    keys = [value.casefold() for value in classes_of(column.levels)]
    # A model's own spelling may be LABEL_1, or Weka's 2:bad.
    bare = {key: re.sub(r"^(label|class)[_ ]?(?=\d)|^\d+:", "", key) for key in keys}
    if all(key in own or bare[key] in own for key in keys):
        return own | {key: own[bare[key]] for key in keys if key not in own}
    if len(labels.classes) > 2 and not is_yes_or_no(labels.classes):
        return None
    if not (is_yes_or_no(list(bare.values())) or set(bare.values()) < {"0", "1"}):
        return None
    yes = float(labels.positive.casefold() not in NEGATIVE_WORDS)
    return own | {key: yes if bare[key] in POSITIVE_WORDS else 1 - yes for key in keys}


def verdicts_by_outcome(column: Column, is_positive: Bools) -> dict[str, float] | None:
    """The same for any two words, where one of them clearly goes with the positives."""
    if len(column.peek) > 4 or len(column.levels.values) != 2:
        return None
    shares, z = shares_by_level(column.levels.codes.astype(np.intp), is_positive)
    worth = (shares == shares.max()).astype(float).tolist()
    return dict(zip(column.levels.keys, worth, strict=True)) if z > clear_z() else None


def whole_of_confidence(column: Column, classes: int = 2) -> float | None:
    """1 or 100, if the numbers never fall far below an even chance, as a confidence's do not."""
    if not kinds.is_numeric(column) or len(column.peek) < 3:
        return None
    low, high = np.nanmin(column.values), np.nanmax(column.values)
    whole = 1.0 if high <= 1 else 100.0
    if high > whole or (whole > 1 and not kinds.is_named_as_score(column)):
        return None
    return whole if low >= 0.2 * whole / classes else None


def is_confidence(
    values: Floats, flags: Floats, is_positive: Bools, *, classes: int, is_named: bool
) -> bool:
    """Whether `values`, from 0 to 1, are the probability of the class that `flags` predicts."""
    chances = np.where(flags == 1, values, 1 - values)
    chances[np.isnan(flags)] = np.nan
    raw, turned = Strength.of(values, is_positive), Strength.of(chances, is_positive)
    if np.nanmin(flags) == 1 or cut_between(values, flags):
        return False
    if np.nanmax(flags) == 0:
        return bool(is_named and np.nanmin(values) >= 0.5 and raw.auc < 0.5)
    if classes > 2:
        return bool(is_named and np.nanmin(values) >= 1 / classes - 0.01 and turned.auc > raw.auc)
    if np.nanmin(values[flags == 1]) + np.nanmin(values[flags == 0]) < 1 - 1e-9:
        return False  # the prediction is no cut of the probability that this would give
    if is_named:
        return not turned.is_clearly_below(raw)
    alone = Strength.of(flags, is_positive)
    return turned.z > clear_z() and turned.auc >= max(raw.auc, alone.auc)


def nearest_first(
    column: Column, others: Sequence[Column], table: Sequence[Column]
) -> list[Column]:
    """Those with most of the column's name first, and then its neighbours, the left one first."""
    parts = set(re.findall(r"\d+", column.name) + words_of(column.name))

    def distance(other: Column) -> tuple[int, bool, float]:
        shared = parts.intersection(re.findall(r"\d+", other.name) + words_of(other.name))
        steps = abs(table.index(other) + 0.1 - table.index(column))
        return -len(shared), not is_named_as_prediction(other), steps

    return sorted(others, key=distance)


def is_named_as_prediction(column: Column) -> bool:
    return has_word(column.name, words.PREDICTION_WORDS | words.MODEL_WORDS | words.VERDICT_WORDS)


def score_behind(column: Column, truth: Column, table: Sequence[Column]) -> Column | None:
    """The score from which `column` was predicted, if `truth` is what that score foretells.

    Both have two classes. The score is either cut at its middle, or the confidence beside it.
    """
    flags, outcomes = _as_flags(column), _as_flags(truth)
    if len(flags) < _SURE_ROWS or np.array_equal(flags, outcomes, equal_nan=True):
        return None
    is_second = outcomes == 1
    if abs(Strength.of(flags, is_second).z) < clear_z():
        return None
    for position, score in enumerate(table):
        if not kinds.is_fractional(score):
            continue
        values = score.values
        middle = 0.5 if kinds.is_probability(score) else 0.0
        if _is_cut_at(middle, values, flags) and not _is_cut_at(middle, values, outcomes):
            return score
        follows = position > 0 and table[position - 1] is column
        if follows and whole_of_confidence(score) == 1 and np.nanmin(values) >= 0.5:
            return score
    return None


def _as_flags(column: Column) -> Floats:
    """1 for the first row's class. Which class is positive is not known yet."""
    codes = column.levels.codes
    return np.where(codes < 0, np.nan, codes == 0)


def _is_cut_at(middle: float, values: Floats, flags: Floats) -> bool:
    gap = cut_between(values, flags) or cut_between(values, 1 - flags)
    return gap is not None and gap[0] <= middle <= gap[1]
