"""`predict_proba` writes a column for each class. Together they are one model."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.inputs.cells import listed, quoted
from rocviz.inputs.evidence import Strength, clear_z, judged_rows
from rocviz.inputs.labels import NEGATIVE_WORDS, POSITIVE_WORDS, Labels
from rocviz.inputs.questions import Question

_ROUNDING = 0.0101
"""How far from 1 a row's sum may be: probabilities are often saved to two decimals."""
_SCREENED_ROWS = 64


def other_class_columns(
    scores: Mapping[str, Floats], labels: Labels, keep: Collection[str] = ()
) -> dict[str, str]:
    """The columns that belong to a negative class, each with its model's positive column.

    A column to `keep` stands for its model, whatever the others are called.
    """
    others: dict[str, str] = {}
    for group in _groups(scores, labels):
        if not others.keys().isdisjoint(group) or not sum_to_one([scores[name] for name in group]):
            continue
        sure = [name for name in group if name in keep]
        kept = sure[0] if sure else _positive_column(group, scores, labels)
        others |= {name: kept for name in group if name != kept}
    return others


def class_logits(
    scores: Mapping[str, Floats], labels: Labels, *, by_position: bool = False
) -> dict[str, list[str]]:
    """For each model that has a logit for every class: the positive's column, and the others.

    Such columns are named alike. Unlike two models, they do not both rise with the positives.
    `by_position` is for a bare array, whose names say nothing.
    """
    by_stem = defaultdict(list)
    for name in scores:
        words = _words(name)
        for position, word in enumerate(words):
            if len(word) == 1 or word.isdecimal() or _side_in(word, labels):
                by_stem[(*words[:position], "", *words[position + 1 :])].append(name)
    groups = [names for names in by_stem.values() if len(names) == len(labels.classes)]
    if not groups:
        return {}
    rows = judged_rows(labels.is_positive, labels.missing)
    is_positive = labels.is_positive[rows]
    found: dict[str, list[str]] = {}
    for group in groups:
        named = None if by_position else _named_positive(group, labels)
        kept = named or group[proba_position(labels)]
        against = [name for name in group if name != kept]
        if {*group} & {*found, *(name for names in found.values() for name in names)}:
            continue
        own, *others = (scores[name][rows] for name in (kept, *against))
        if not any((values < 0).any() for values in (own, *others)):
            continue
        with np.errstate(invalid="ignore"):
            rest = np.mean(others, axis=0)
            alone, opposed, both = (Strength.of(v, is_positive) for v in (own, rest, own - rest))
        are_opposed = opposed.z < -clear_z() and alone.z > clear_z()
        if "logit" in kept.casefold() or kept.endswith("]"):
            is_one = opposed.z < clear_z() and not both.is_clearly_below(alone)
        elif named or by_position:
            is_better = opposed.auc < 0.5 < alone.auc <= both.auc and both.z > clear_z()
            is_one = are_opposed or is_better
        else:  # such as V1 and V2, which could as well be two models
            ranks = np.argsort(np.argsort([own, rest]))
            is_one = (
                are_opposed and len(_words(kept)) > 1 and float(np.min(np.corrcoef(ranks))) < -0.7
            )
        if is_one:
            found[kept] = against
    return found


def sum_to_one(columns: Sequence[Floats]) -> bool:
    with np.errstate(invalid="ignore"):  # inf - inf
        error = np.abs(sum(columns, start=np.float64(-1)))
    error = error[~np.isnan(error)]
    slack = _ROUNDING * (len(columns) - 1)
    close = len(error) and error.max() <= slack and error.mean() <= slack / 4
    return bool(close) and not any((column < 0).any() for column in columns)


def _groups(scores: Mapping[str, Floats], labels: Labels) -> Iterator[tuple[str, ...]]:
    """Sets of columns that might sum to 1, the likeliest first."""
    if len(labels.classes) > 2:
        by_stem = defaultdict(list)
        for name in scores:
            if re.search(r"\d\]?$", name):
                by_stem[re.sub(r"\d+\]?$", "#", name)].append(name)
            if (value := _class_in(name, labels.classes)) is not None:
                by_stem[name.casefold().replace(value.casefold(), "")].append(name)
        yield from (tuple(names) for names in by_stem.values() if len(names) == len(labels.classes))
    names = list(scores)
    step = max(1, len(labels.missing) // _SCREENED_ROWS)
    rows = np.array([scores[name][::step] for name in names])
    for distance in range(1, len(names)):
        with np.errstate(invalid="ignore"):
            apart = (np.abs(rows[:-distance] + rows[distance:] - 1) > _ROUNDING).any(axis=1)
        yield from ((names[first], names[first + distance]) for first in np.flatnonzero(~apart))


def _named_positive(group: Sequence[str], labels: Labels) -> str | None:
    """The column whose name points to the positive class. A vector's positions name no class."""
    if all(re.search(r"\[\d+\]$", name) for name in group):
        return None
    names = _without_common_words(group)
    named = [_class_in(name, labels.classes) for name in names]
    if None not in named and len(set(named)) == len(group) and labels.positive in named:
        return group[named.index(labels.positive)]
    if len(group) == 2:
        sides = [_side_in(name, labels) for name in names]
        if sides[0] != sides[1]:
            return group[sides[1] > sides[0]]
    return None


def _positive_column(group: Sequence[str], scores: Mapping[str, Floats], labels: Labels) -> str:
    """By the classes in the columns' names, or else by `predict_proba`'s order."""
    if named := _named_positive(group, labels):
        return named
    kept = group[-1] if len(group) != len(labels.classes) else group[proba_position(labels)]
    values = scores[kept]
    known = ~labels.missing & ~np.isnan(values)
    positives, negatives = values[known & labels.is_positive], values[known & ~labels.is_positive]
    if len(positives) and len(negatives) and positives.mean() < negatives.mean():
        raise Question(
            "scores",
            f"{listed(group)} sum to 1, so they are one model, but neither their names nor their "
            f"order tell which is the probability of {quoted(labels.positive)}. Which is it?",
            group,
        )
    return kept


def proba_position(labels: Labels) -> int:
    """Which of `predict_proba`'s columns belongs to the positive class."""
    return labels.classes.index(labels.positive)


def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=\d)\.0\b", " ", name)
    return re.findall(r"(?<![^\W_])-\d+|\d+|[^\W\d_]+", spaced.casefold())


def _without_common_words(group: Sequence[str]) -> list[str]:
    """What tells the names apart: in model1_p0 and model1_p1, the first 1 names no class."""
    words = [_words(name) for name in group]
    same = {
        position for position, alike in enumerate(zip(*words, strict=False)) if len(set(alike)) == 1
    }
    return [" ".join(word for at, word in enumerate(own) if at not in same) for own in words]


def _class_in(name: str, classes: Sequence[str]) -> str | None:
    """The longest class that the name spells out: "not spam" before "spam"."""
    spelt = f" {' '.join(_words(name))} "
    found = [value for value in classes if f" {' '.join(_words(value))} " in spelt]
    return max(found, key=len, default=None)


def _side_in(name: str, labels: Labels) -> int:
    """1 where a word in the name points to the positive class, -1 to the negative, else 0."""
    words = [word for word in name.split() if len(word) > 1 and word.isalpha()]
    value = _class_in(" ".join(words), labels.classes)
    if value is not None:
        return 1 if value in labels.positives and "not" not in words else -1
    side = bool(POSITIVE_WORDS.intersection(words)) - bool(NEGATIVE_WORDS.intersection(words))
    return -side if labels.positive.casefold() in NEGATIVE_WORDS else side
