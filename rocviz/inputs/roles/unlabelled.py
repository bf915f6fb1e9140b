"""Named models' scores from a file of new cases, which needs no labels."""

from collections.abc import Sequence

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.inputs.levels import key_of
from rocviz.inputs.reading import Table
from rocviz.inputs.roles.candidates import not_models
from rocviz.inputs.roles.long_tables import long_name, named_model_column


def named_scores(table: Table, models: Sequence[str]) -> dict[str, Floats]:
    """A score for each row, with NaN for gaps. In a long table, other models' rows are gaps."""
    return {model: _scores(table, model) for model in models}


def _scores(table: Table, model: str) -> Floats:
    if table.find(model) is None and (model_column := named_model_column(table.columns)):
        others = [column for column in table.columns if column is not model_column]
        reasons = not_models(others)
        columns = [column for column in others if column.name not in reasons]
        levels = model_column.levels
        for column in columns:
            for level in levels.values:
                names = (long_name(level, column, len(columns)), long_name(level, column, 2))
                if key_of(model) in map(key_of, names):
                    return np.where(levels.rows_with({level.casefold()}), column.numbers(), np.nan)
    return table[model].numbers()
