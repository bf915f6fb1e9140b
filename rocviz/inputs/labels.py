"""Which rows are positive. Files and arrays follow the same rules."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from rocviz.core.arrays import Bools
from rocviz.core.errors import InputError
from rocviz.inputs.cells import MAYBE_MISSING, is_number, listed, quoted
from rocviz.inputs.levels import Levels, key_of
from rocviz.inputs.questions import Question

MAX_CLASSES = 1_000

_SURELY_POSITIVE = frozenset({"1", "true", "yes", "positive"})
POSITIVE_WORDS = _SURELY_POSITIVE | {"pos", "t", "y", "+", "wahr", "vrai", "ja", "oui"}
NEGATIVE_WORDS = frozenset(
    {"0", "-1", "false", "no", "negative", "neg", "f", "n", "-", "falsch", "faux", "nein", "non"}
)


@dataclass(frozen=True, eq=False)
class Labels:
    """Each row's class. `classes` are in scikit-learn's order, which `predict_proba` follows."""

    is_positive: Bools
    missing: Bools
    classes: tuple[str, ...]
    positives: tuple[str, ...]
    """The positive class, in each way that it was written (1 and yes, say)."""

    @property
    def positive(self) -> str:
        return self.positives[0]

    @property
    def negatives(self) -> tuple[str, ...]:
        return tuple(value for value in self.classes if value not in self.positives)


def labels_of(
    levels: Levels, positive: str | None, subject: str, codes: Collection[str] = ()
) -> Labels:
    """One class against the rest. `subject` names the labels in messages: "Column 'y'".

    `codes` stand for no label.
    """
    unlabelled = set(map(key_of, codes))
    classes = tuple(value for value in classes_of(levels) if value.casefold() not in unlabelled)
    positives = positive_classes(classes, positive, subject)
    missing = levels.codes < 0
    if gaps := set(levels.keys) - {value.casefold() for value in classes}:
        missing |= levels.rows_with(gaps)
    is_positive = levels.rows_with({value.casefold() for value in positives})
    return Labels(is_positive, missing, classes, positives)


def classes_of(levels: Levels) -> tuple[str, ...]:
    """The values in order. "None" or a dash is a class, except beside numbers or yes and no."""
    sure = [value for value in levels.values if value.casefold() not in MAYBE_MISSING]
    has_gaps = len(sure) > 1 and (all(map(is_number, sure)) or is_yes_or_no(sure))
    classes = sure if has_gaps else levels.values
    try:
        return tuple(sorted(classes, key=float))
    except ValueError:
        return tuple(sorted(classes))


def is_yes_or_no(classes: Sequence[str]) -> bool:
    keys = {value.casefold() for value in classes}
    yes, no = keys & POSITIVE_WORDS, keys & NEGATIVE_WORDS
    return bool(yes and no) and yes | no == keys and not {"0", "-1"} <= no


def check_class_count(count: int, subject: str) -> None:
    if count > MAX_CLASSES:
        raise InputError(
            f"{subject} holds {count:,} different values, which is too many for classes. "
            "The labels must be each case's true class, such as 1 and 0."
        )


def positive_classes(
    classes: tuple[str, ...], positive: str | None, subject: str
) -> tuple[str, ...]:
    if len(classes) < 2:
        held = f"only one class, {quoted(classes[0])}" if classes else "no labels"
        raise InputError(
            f"{subject} holds {held}, so there is no ROC curve. "
            "Use data with both positive and negative rows."
        )
    key = None if positive is None else key_of(positive)
    if is_yes_or_no(classes):
        for words in (POSITIVE_WORDS, NEGATIVE_WORDS):
            if key is None or key in words:
                return tuple(value for value in classes if value.casefold() in words)
    if key is None:
        # Beside a 2, a 1 is as likely to be the control group.
        sure = [value for value in classes if value.casefold() in _SURELY_POSITIVE - {"1"}]
        if len(classes) == 2 and len(sure) == 1:
            return (sure[0],)
        raise Question(
            "positive", f"{subject} holds {listed(classes)}. Which is the positive class?", classes
        )
    if positive in classes:
        return (positive,)
    if len(matches := tuple(value for value in classes if key_of(value) == key)) == 1:
        return matches
    raise Question(
        "positive",
        f"{subject} holds {listed(classes)}, but no {quoted(positive or '')}. "
        "Which is the positive class?",
        classes,
    )
