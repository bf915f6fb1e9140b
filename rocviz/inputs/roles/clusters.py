"""Rows that share a patient or an account are not independent."""

from collections.abc import Sequence

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.inputs.reading import Column
from rocviz.inputs.roles import columns as kinds
from rocviz.inputs.roles import vocabulary as words
from rocviz.inputs.roles.vocabulary import has_word, squeezed

_FEWEST_PEOPLE, _FEWEST_OTHERS = 3, 20
"""A few values of `site_id` or `region_id` are categories, and no sample of clusters."""


def guess_cluster(columns: Sequence[Column], label: Column, models: int) -> Column | None:
    """An id that comes more often than once for each model. People's ids come first."""
    ids = [
        c for c in columns if kinds.is_id(c) and not kinds.is_fold(c) and c.most_repeats > models
    ]
    found = [column for column in ids if _is_cluster(column, label)]
    return max(found, key=lambda column: (is_person(column), column.distinct), default=None)


def is_person(column: Column) -> bool:
    stem = squeezed(column.name).removesuffix("id")
    return stem in words.PERSON_WORDS or has_word(column.name, words.PERSON_WORDS)


def cluster_codes(column: Column) -> Floats:
    """A number for each value, and NaN where there is none."""
    return np.where(column.gaps, np.nan, column.identities())


def _is_cluster(column: Column, label: Column) -> bool:
    if is_person(column):
        return column.distinct >= _FEWEST_PEOPLE
    if squeezed(column.name) not in words.ID_NAMES | words.ID_WORDS:
        return kinds.is_surely_id(column) and column.distinct >= _FEWEST_OTHERS
    # A bare index may merely start again in each fold, and then its labels differ by chance.
    ids, classes = column.identities(), label.levels.codes
    last = np.empty(ids.max() + 1, classes.dtype)
    last[ids] = classes
    counts_rows = np.mean(np.diff(ids.astype(np.intp)) == 1) > 0.8
    return column.distinct >= _FEWEST_PEOPLE and not (counts_rows and (last[ids] != classes).any())
