"""Models' scores from a table's columns. Every file that rocviz scores goes through here."""

from collections.abc import Mapping, Sequence

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.errors import InputError
from rocviz.inputs.cells import is_missing, listed
from rocviz.inputs.conversions import Conversion
from rocviz.inputs.levels import key_of
from rocviz.inputs.reading import Column, Table
from rocviz.inputs.roles.unlabelled import named_scores


def scores_in(
    table: Table, models: Sequence[str], conversions: Mapping[str, Conversion]
) -> dict[str, Floats]:
    """A score for each row, with NaN for gaps. In a long table, other models' rows are gaps."""
    return {
        model: converted(table, conversions[model])
        if model in conversions
        else named_scores(table, [model])[model]
        for model in models
    }


def converted(table: Table, conversion: Conversion) -> Floats:
    column, *others = (table[field.name] for field in conversion.fields)
    scores = _worth(column, conversion.words) if conversion.kind == "words" else column.numbers()
    if conversion.kind == "difference":
        scores = scores - others[0].numbers()
    if conversion.kind == "confidence":
        side = _worth(others[0], conversion.words)
        scores = np.select([side == 1, side == 0], [scores, conversion.whole - scores], np.nan)
    for name, value in conversion.rows.items():
        scores = np.where(table[name].levels.rows_with({key_of(value)}), scores, np.nan)
    return scores


def _worth(column: Column, words: Mapping[str, float]) -> Floats:
    levels = column.levels
    if unknown := {key for key in levels.keys if key not in words and not is_missing(key)}:
        raise InputError(
            f"{column.describe(int(levels.rows_with(unknown).argmax()))}, which is none of "
            f"{listed(words)}. Correct the cell, or empty it."
        )
    return np.array([*(words.get(key, np.nan) for key in levels.keys), np.nan])[levels.codes]
