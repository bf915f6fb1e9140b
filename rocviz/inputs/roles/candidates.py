"""Which of the remaining columns are models or features, and why each other one is not."""

from collections.abc import Sequence
from typing import Literal

from rocviz.inputs.reading import Column
from rocviz.inputs.roles import columns as kinds
from rocviz.inputs.roles import vocabulary as words
from rocviz.inputs.roles.feature_kinds import is_measurement
from rocviz.inputs.roles.vocabulary import has_word, squeezed, words_of

UNLIKE_MODELS = "unlike the scores, and not as good"
QUANTITY = "a quantity, not a score"
NOISE = "no better than chance"
PREDICTED = "predicted classes"
PART_OF_MODEL = "the classes that a confidence is for"
_FLAGS, TEXT, _TIMES, _WEIGHTS = "only 0 and 1", "text", "times", "weights, perhaps"


def not_models(columns: Sequence[Column]) -> dict[str, str]:
    """The reason for skipping each column that, by its name and form, is not a model's scores."""
    reasons = {column.name: why for column in columns if (why := _never_scores(column))}
    numeric = [column for column in columns if column.name not in reasons]
    graded = [c for c in numeric if not (kinds.is_binary(c) or kinds.is_constant(c))]
    beside_probabilities = any(map(kinds.is_probability, graded))
    beside_scores = beside_probabilities or any(map(kinds.is_named_as_score, graded))
    for column in numeric:
        if graded and column not in graded:
            if why := _ungraded(column):
                reasons[column.name] = why
        elif beside_scores and kinds.is_quantity(column):
            reasons[column.name] = QUANTITY
        elif beside_probabilities and not (
            kinds.is_named_as_score(column) or kinds.is_nearly_probability(column)
        ):
            reasons[column.name] = UNLIKE_MODELS
    for column in columns:
        if reasons.get(column.name) == TEXT and is_rating(column):
            reasons[column.name] = UNLIKE_MODELS
            if not beside_scores or kinds.is_named_as_score(column):
                del reasons[column.name]
                reasons |= {c.name: QUANTITY for c in graded if kinds.is_quantity(c)}
    return reasons


def is_rating(column: Column) -> bool:
    return len(set((kinds.word_ranks(column) or {}).values())) > 2


def may_be_model(column: Column, reason: str | None) -> bool:
    """Whether a skipped column deserves a look at its AUC. Ids and dates may follow the label."""
    if reason == TEXT:
        return kinds.is_few_words(column)
    if reason == "ids":
        return kinds.is_numeric(column) and not kinds.is_surely_id(column)
    if reason == "folds":
        return kinds.is_numeric(column) and len(words_of(column.name)) > 1
    return reason in (UNLIKE_MODELS, QUANTITY, PREDICTED, _FLAGS, _TIMES, _WEIGHTS)


def not_features(columns: Sequence[Column]) -> dict[str, str]:
    """The reason for leaving out each column that a model should not learn from."""
    return {column.name: why for column in columns if (why := _never_feature(column))}


def scores_or_features(columns: Sequence[Column]) -> Literal["scores", "features"] | None:
    """What the informative columns beside the label are, unless they could well be either."""
    numeric = [column for column in columns if kinds.is_numeric(column)]
    named = {column for column in numeric if kinds.is_named_as_score(column)}
    probabilities = [column for column in numeric if kinds.is_probability(column)]
    sure = named.intersection(probabilities)
    graded = any(is_rating(c) or (c in numeric and any(c.beyond_limits)) for c in columns[:4])
    if len(columns) <= 4 and (named or probabilities or graded or len(columns) <= 1):
        return "scores"
    if 3 * len(sure) >= len(columns) or len(named) >= 0.8 * len(columns):
        return "scores"
    if len(probabilities) >= 0.8 * len(columns):  # or else features, scaled to between 0 and 1
        return "scores" if kinds.agreement(probabilities) > 0.4 else None
    if not sure and (len(columns) > 7 or len(columns) - len(numeric) > 1):
        return "features"
    return None


def _never_scores(column: Column) -> str | None:
    if column.is_empty:
        return "empty"
    if kinds.is_fold(column):
        return "folds"
    if kinds.is_id(column):
        return "ids"
    if kinds.is_date(column):
        return "dates"
    if not kinds.is_numeric(column) or (column.number_share < 1 and is_rating(column)):
        return TEXT
    if kinds.is_row_number(column):
        return "row numbers"
    if squeezed(column.name) in words.WEIGHT_NAMES | words.MAYBE_WEIGHT_NAMES:
        return _WEIGHTS
    if has_word(column.name, words.TIME_WORDS) and not (
        kinds.is_named_as_score(column) or kinds.is_probability(column)
    ):
        return _TIMES
    return None


def _ungraded(column: Column) -> str | None:
    """A small tree may score only 0 and 1, and a baseline only 0.5. Their names must say so."""
    predicts = has_word(column.name, words.PREDICTION_WORDS | words.LABEL_WORDS)
    if has_word(column.name, words.SCORE_WORDS) or (
        kinds.is_named_as_score(column) and not predicts
    ):
        return None
    if kinds.is_constant(column):
        return "constant"
    return PREDICTED if predicts else _FLAGS


def _never_feature(column: Column) -> str | None:
    if column.is_empty:
        return "empty"
    if kinds.is_constant(column):
        return "constant"
    if kinds.is_date(column):
        return "dates"
    if kinds.is_row_number(column):
        return "row numbers"
    distinct = kinds.is_mostly_distinct(column)
    if kinds.is_id(column) and (distinct or not kinds.is_mostly_repeated(column)):
        return "ids"
    if squeezed(column.name) in words.WEIGHT_NAMES:
        return "row weights, which training does not use"
    if not is_measurement(column):
        spaces = sum(text.count(" ") for text in column.peek) / len(column.peek)
        if spaces >= 3 and len(column.peek) > 20:
            return "free text"
        if 2 * len(column.levels.values) > len(column.rows) >= 10:
            return "free text" if spaces >= 1 else "ids"
    elif 2 * kinds.gap_count(column) > len(column.rows):
        return "mostly missing"
    return None
