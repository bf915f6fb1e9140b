"""Models' scores from a table's columns. Every file that rocviz scores goes through here."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from rocviz.core.arrays import Bools, Floats
from rocviz.core.errors import InputError
from rocviz.inputs.cells import is_missing, listed, quoted
from rocviz.inputs.conversions import Conversion, Field
from rocviz.inputs.levels import key_of
from rocviz.inputs.reading import Column, Table


def number_in(column: Column) -> Conversion:
    """A column's numbers, to be read in other files as they were in this one."""
    below, above = column.beyond_limits
    return Conversion(column.field, percent=column.is_percent, below=below, above=above)


def converted(table: Table, conversion: Conversion, *, strict: bool = True) -> Floats:
    """A score for each row. Unless `strict`, a cell that cannot be read is a gap."""
    column, *others = (_column(table, field) for field in conversion.fields)
    if conversion.kind == "words":
        scores = _worth(column, conversion.words, strict)
    else:
        scores = _numbers(column, conversion, strict)
    if conversion.kind == "difference":
        with np.errstate(invalid="ignore"):
            scores = scores - _numbers(others[0], conversion, strict)
    if conversion.kind == "confidence":
        side = _worth(others[0], conversion.words, strict)
        scores = np.select([side == 1, side == 0], [scores, conversion.whole - scores], np.nan)
    for name, value in conversion.rows.items():
        scores = np.where(_rows_with(table[name], value), scores, np.nan)
    return scores


def fitted_to(
    table: Table, models: Sequence[str], conversions: Mapping[str, Conversion]
) -> dict[str, Conversion]:
    """The conversions as this table needs them.

    A column that bears a model's name holds its scores, though they came from a long table. One
    model of several joined files may also come under the name that it had in its own file.
    """
    fitted = {}
    for model in models:
        if (conversion := conversions.get(model)) is None:
            continue
        if conversion.rows and table.find(model):
            conversion = replace(conversion, value=Field(model), rows={})
            if conversion.other:
                conversion = Conversion(Field(model))
        elif sum(bool(conversions[m].value.alone) for m in models if m in conversions) == 1:
            value, *other = (_as_named(table, field) for field in conversion.fields)
            conversion = replace(conversion, value=value, other=next(iter(other), None))
        fitted[model] = conversion
    return fitted


def _as_named(table: Table, field: Field) -> Field:
    is_lacking = field.alone and not table.find(field.column)
    return replace(field, column=field.alone) if is_lacking and field.alone else field


def is_in(table: Table, conversion: Conversion) -> bool:
    names = (*(field.name for field in conversion.fields), *conversion.rows)
    return all(table.unpacked.find(name) for name in names)


def _column(table: Table, field: Field) -> Column:
    return table[field.column] if field.element is None else table.unpacked[field.name]


def _rows_with(column: Column, value: str) -> Bools:
    return column.levels.rows_with({key_of(value)}) if value else column.levels.codes < 0


def _numbers(column: Column, conversion: Conversion, strict: bool) -> Floats:
    if not strict:
        return column.values
    numbers = column.numbers(below=conversion.below, above=conversion.above)
    if conversion.percent and not column.is_percent and np.nanmax(numbers, initial=0) > 1:
        raise InputError(
            f"Column {quoted(column.name)} held percentages such as 35%, but now holds numbers "
            "above 1 without the sign. Add the % sign, or divide them by 100."
        )
    if conversion.missing:
        numbers = np.where(np.isin(numbers, conversion.missing), np.nan, numbers)
    return numbers


def _worth(column: Column, words: Mapping[str, float], strict: bool) -> Floats:
    levels = column.levels
    unknown = {key for key in levels.keys if key not in words and not is_missing(key)}
    if unknown and strict:
        raise InputError(
            f"{column.describe(int(levels.rows_with(unknown).argmax()))}, which is none of "
            f"{listed(words)}. Correct the cell, or empty it."
        )
    return np.array([*(words.get(key, np.nan) for key in levels.keys), np.nan])[levels.codes]
