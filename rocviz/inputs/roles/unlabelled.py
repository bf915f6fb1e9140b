"""Named models' scores from a file of new cases, which needs no labels."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.errors import InputError
from rocviz.inputs.conversions import Conversion
from rocviz.inputs.converting import converted, fitted_to, is_in
from rocviz.inputs.levels import key_of
from rocviz.inputs.reading import Table
from rocviz.inputs.roles.candidates import not_models
from rocviz.inputs.roles.long_tables import long_name, named_model_column


def scores_in(
    table: Table, models: Sequence[str], conversions: Mapping[str, Conversion]
) -> dict[str, Floats]:
    """A score for each row, with NaN for gaps. In a long table, other models' rows are gaps."""
    known = fitted_to(table, models, conversions)
    return {m: converted(table, known[m]) if m in known else _by_name(table, m) for m in models}


def scores_at_hand(
    table: Table, models: Sequence[str], deployed: Sequence[str], known: Mapping[str, Conversion]
) -> dict[str, Floats]:
    """The scores of those models that the table has. Often that is only the deployed one."""
    fitted = fitted_to(table, models, known) | fitted_to(table, deployed, known)
    found = {}
    for model in models:
        if model in fitted and is_in(table, fitted[model]):
            found[model] = converted(table, fitted[model])
        elif table.find(model):
            found[model] = table[model].numbers()
        elif model not in fitted:
            with suppress(InputError):
                found[model] = _by_name(table, model)
    if not found and len(deployed) == 1 and deployed[0] in fitted:
        own = replace(fitted[deployed[0]], rows={})  # one model's rows need no model column
        return {deployed[0]: converted(table, own)}
    return found or scores_in(table, deployed or models, known)


def _by_name(table: Table, model: str) -> Floats:
    """For a model that the record has no conversion for."""
    if table.find(model) is None and (model_column := named_model_column(table.columns)):
        others = [column for column in table.columns if column is not model_column]
        reasons = not_models(others)
        columns = [column for column in others if column.name not in reasons]
        levels = model_column.levels
        for column in columns:
            for level in levels.values:
                names = (
                    long_name(level, column.name, len(columns)),
                    long_name(level, column.name, 2),
                )
                if key_of(model) in map(key_of, names):
                    return np.where(levels.rows_with({level.casefold()}), column.numbers(), np.nan)
    return table[model].numbers()
