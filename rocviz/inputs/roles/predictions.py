"""Columns of predicted classes, and the confidence that some tools write beside them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rocviz.core.arrays import Bools, Floats
from rocviz.inputs.evidence import Strength, clear_z, cut_between, shares_by_level
from rocviz.inputs.labels import NEGATIVE_WORDS, POSITIVE_WORDS, Labels, classes_of, is_yes_or_no
from rocviz.inputs.reading import Column
from rocviz.inputs.roles import columns as kinds
from rocviz.inputs.roles import vocabulary as words
from rocviz.inputs.roles.vocabulary import has_word, squeezed, words_of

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
    if not kinds.is_numeric(column) or kinds.is_binary(column):
        return None
    # A code for a gap, such as -1 or 999, says nothing about the others.
    values = column.values[(column.values >= 0) & (column.values <= 100)]
    if len(values) < 0.8 * np.count_nonzero(~np.isnan(column.values)) or not len(values):
        return None
    whole = 1.0 if np.mean(values <= 1) > 0.8 else 100.0
    if whole > 1 and not kinds.is_named_as_score(column):
        return None
    low = values.min()
    return whole if low >= 0.2 * whole / classes else None


def is_confidence(
    values: Floats, flags: Floats, is_positive: Bools, *, classes: int, is_named: bool
) -> bool:
    """Whether `values`, from 0 to 1, are the probability of the class that `flags` predicts."""
    known = ~np.isnan(values + flags)
    if not known.any():
        return False
    values, flags, is_positive = values[known], flags[known], is_positive[known]
    chances = np.where(flags == 1, values, 1 - values)
    raw, turned = Strength.of(values, is_positive), Strength.of(chances, is_positive)
    if np.min(flags) == 1 or cut_between(values, flags):
        return False
    if np.max(flags) == 0:
        return bool(is_named and np.min(values) >= 0.5 and raw.auc < 0.5)
    if classes > 2:
        return bool(is_named and np.min(values) >= 1 / classes - 0.01 and turned.auc > raw.auc)
    if np.min(values[flags == 1]) + np.min(values[flags == 0]) < 1 - 1e-9:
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


class Source(NamedTuple):
    """The score that a column of classes seems to come from, and whether that is beyond doubt."""

    score: Column
    is_sure: bool


def source_of(column: Column, truth: Column, table: Sequence[Column]) -> Source | None:
    """The score from which `column` was predicted, if `truth` is what that score foretells.

    Both have two classes. The column is either a cut of the score, or stands beside its confidence.
    """
    flags, outcomes = _as_flags(column), _as_flags(truth)
    if len(flags) < _SURE_ROWS or np.array_equal(flags, outcomes, equal_nan=True):
        return None
    if abs(Strength.of(flags, outcomes == 1).z) < clear_z():
        return None
    is_named = has_word(truth.name, words.LABEL_WORDS)
    for position, score in enumerate(table):
        is_score = kinds.is_numeric(score) and kinds.is_named_as_score(score)
        if not (kinds.is_probability(score) or (is_score and len(score.peek) > 4)):
            continue
        values = score.values
        if (gap := _gap(values, flags)) and not _gap(values, outcomes):
            # A true label may be parted by a perfect model, but not where the scores crowd.
            low, high = np.nanquantile(values, [0.05, 0.95], method="nearest")
            is_crowded = gap[1] - gap[0] < (high - low) / 5
            is_middle = any(gap[0] <= middle <= gap[1] for middle in (0, 0.5, 50))
            return Source(score, sum([is_named, is_crowded, is_middle]) > 1)
        is_beside = column in table[max(0, position - 1) : position + 2]
        if is_beside and (whole := whole_of_confidence(score)) and np.nanmin(values) >= whole / 2:
            is_pipeline = (squeezed(column.name), squeezed(score.name)) == ("label", "score")
            is_before = position > 0 and table[position - 1] is column
            return Source(score, is_named or (is_pipeline and is_before))
    return None


def _as_flags(column: Column) -> Floats:
    """1 for the first row's class. Which class is positive is not known yet."""
    codes = column.levels.codes
    return np.where(codes < 0, np.nan, codes == 0)


def _gap(values: Floats, flags: Floats) -> tuple[float, float] | None:
    return cut_between(values, flags) or cut_between(values, 1 - flags)
