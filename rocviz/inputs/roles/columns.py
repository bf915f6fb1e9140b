"""Telling columns apart by their names and their cells."""

import re
from collections.abc import Sequence

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.inputs.cells import is_missing
from rocviz.inputs.levels import key_of
from rocviz.inputs.reading import Column
from rocviz.inputs.roles import vocabulary as words
from rocviz.inputs.roles.vocabulary import has_word, squeezed, words_of
from rocviz.inputs.scales import ranks_of

_MOST_STEPS = 12
_INDEX_NAME = re.compile(r"column 1|Unnamed: .*|X|\.\.\.1|#")
_FOLD = re.compile(r"(fold|repeat|resample)[ _]?\d+(\.rep\d+)?", re.IGNORECASE)
_DATE = re.compile(
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d\d?[ -][a-z]{3,9}[ -]\d{2,4}"
    r"|[a-z]{3,9} \d\d?, \d{4})([ T]\d\d?:\d\d.*)?",
    re.IGNORECASE,
)


def is_numeric(column: Column) -> bool:
    """Numbers, perhaps with stray words: those are reported, and never cost the column its role."""
    return column.number_share >= 0.5 or (column.number_share > 0 and is_named_as_score(column))


def is_named_as_score(column: Column) -> bool:
    name = column.name
    return has_word(name, words.SCORE_WORDS | words.PREDICTION_WORDS | words.MODEL_WORDS)


def is_fractional(column: Column) -> bool:
    if not is_numeric(column):
        return False
    values = _some_values(column)
    return bool((values != np.floor(values)).any())


def is_probability(column: Column) -> bool:
    return not is_quantity(column) and lies_within_one(column)


def is_quantity(column: Column) -> bool:
    """An amount or an age, say. Going by its name, `cost_model` is none."""
    is_named = has_word(column.name, words.QUANTITY_WORDS)
    return (is_named or is_money(column)) and not is_named_as_score(column)


def is_money(column: Column) -> bool:
    """By its name, by its currency sign, or as skewed sums in cents."""
    if not is_numeric(column) or not len(values := _some_values(column)):
        return False
    if has_word(column.name, words.MONEY_WORDS) or column.has_currency:
        return not (is_binary(column) or is_id(column))
    if values.min() < 0 or not 10 < values.max() < 1e12 or len(values) < 20:
        return False
    in_cents = (values.round(2) == values).all() and (values.round(1) != values).any()
    return bool(in_cents and 10 <= np.median(values) < values.mean() / 1.15)


def is_few_words(column: Column) -> bool:
    """Words that recur, as a category's or a rating's do."""
    repeats = 1 < len(column.peek) <= min(_MOST_STEPS, column.peek.total() / 2)
    return repeats and column.number_share < 0.5 and column.distinct <= 3 * _MOST_STEPS


def word_ranks(column: Column) -> dict[str, float] | None:
    """A rating's words in lower case, with their ranks. A stray word is left to be reported."""
    if column.order:
        return {key_of(word): float(rank) for rank, word in enumerate(column.order, 1)}
    if column.number_share == 1 or not 1 < len(column.peek) <= 2 * _MOST_STEPS:
        return None
    keys = column.levels.keys if column.distinct <= 3 * _MOST_STEPS else ()
    if ranks := ranks_of(keys) or ranks_of([key for key in keys if not is_missing(key)]):
        return ranks
    usual = {key_of(text) for text, count in column.peek.items() if count > 1}
    return ranks_of([key for key in keys if key in usual]) if len(keys) - len(usual) < 3 else None


def lies_within_one(column: Column) -> bool:
    if not is_fractional(column):
        return False
    return bool(np.nanmin(column.values) >= 0 and np.nanmax(column.values) <= 1)


def is_nearly_probability(column: Column) -> bool:
    """True despite a few slips, such as 1.02 or a 999 for a gap."""
    values = _some_values(column)
    inside = np.count_nonzero((values > 0) & (values < 1))
    outside = np.count_nonzero((values < 0) | (values > 1))
    return bool(inside > 3 * outside) and not is_quantity(column)


def is_binary(column: Column) -> bool:
    """Whether the numbers are all 0 or 1."""
    return bool(np.isin(_some_values(column), (0, 1)).all())


def is_constant(column: Column) -> bool:
    if not column.is_text:
        return not np.nanmin(column.values) < np.nanmax(column.values)
    return len({key_of(text) for text in column.peek}) <= 1 and len(column.levels.values) <= 1


def is_row_number(column: Column) -> bool:
    """Whole numbers in R's or pandas' unnamed first column, or a count from 0 or 1 upwards."""
    if column.number_share < 1 or is_named_as_score(column) or is_fractional(column):
        return False
    values = column.values
    if _INDEX_NAME.fullmatch(column.name) and is_mostly_distinct(column):
        return True
    return len(values) > 2 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def is_id(column: Column) -> bool:
    """By its name. In a long table an id repeats, so its cells prove little."""
    parts = words_of(column.name)
    named = (
        has_word(column.name, words.ID_WORDS)
        or squeezed(column.name) in words.ID_NAMES
        or squeezed(column.name).removesuffix("id") in words.ID_NAMES
        or (bool(parts) and parts[-1] in words.NUMBERING_WORDS)
    )
    is_score = has_word(column.name, words.SCORE_WORDS) and parts[-1] not in words.ID_WORDS
    return named and not is_score and not is_fractional(column)


def is_surely_id(column: Column) -> bool:
    """`order_id` is one, while `id_check` and `alert_number` may be scores."""
    last = {squeezed(column.name), *words_of(column.name)[-1:]}
    if last & words.NUMBERING_WORDS:
        return is_mostly_distinct(column)
    return bool(last & (words.ID_WORDS | words.ID_NAMES)) or squeezed(column.name).endswith("id")


def is_date(column: Column) -> bool:
    if not is_numeric(column):
        return 2 * sum(bool(_DATE.fullmatch(text)) for text in column.peek) > len(column.peek)
    if has_word(column.name, words.DATE_WORDS):
        return not is_probability(column)
    values = _some_values(column)
    years, months, days = values // 10_000, values // 100 % 100, values % 100
    fits = (abs(years - 2000) < 100) & (months >= 1) & (months <= 12) & (days >= 1) & (days <= 31)
    return bool(len(values) and fits.all())


def is_fold(column: Column) -> bool:
    if column.is_text and column.peek and all(map(_FOLD.fullmatch, column.peek)):
        return True
    return has_word(column.name, words.FOLD_WORDS) and not (
        is_fractional(column) or has_word(column.name, words.SCORE_WORDS)
    )


def is_mostly_distinct(column: Column) -> bool:
    return len(column.peek) > 0.9 * column.peek.total()


def is_mostly_repeated(column: Column) -> bool:
    """Few enough values to be categories, such as a region's id."""
    return len(column.peek) <= min(30, column.peek.total() / 5)


def agreement(columns: Sequence[Column]) -> float:
    """How closely the columns move together, from 0 to 1. Models of one label mostly agree."""
    step = max(1, len(columns[0].values) // 2_000) | 1
    values = np.array([column.values[::step] for column in columns[:20]])
    values = np.nan_to_num(values, nan=0.5, posinf=1, neginf=0)
    values -= values.mean(axis=1, keepdims=True)
    values /= np.linalg.norm(values, axis=1, keepdims=True).clip(min=1e-12)
    return float(np.abs(values @ values.T)[np.triu_indices(len(values), 1)].mean())


def gap_count(column: Column) -> int:
    return int(np.count_nonzero(np.isnan(column.values)))


def _some_values(column: Column) -> Floats:
    values = column.values[:: max(1, len(column.values) // 2_000) | 1]
    if np.isnan(values).all():
        values = column.values
    return values[np.isfinite(values)]
