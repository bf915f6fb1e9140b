"""Any column as groups: dates by period, numbers by quantile, and words as they are."""

from itertools import pairwise

import numpy as np

from rocviz.core.checking.rows import Groups
from rocviz.core.errors import InputError
from rocviz.core.numbers import exact, significant
from rocviz.inputs.cells import quoted
from rocviz.inputs.new_rows.periods import DATE_ORDERS, ordered, periods_of
from rocviz.inputs.reading import Column
from rocviz.inputs.roles.columns import is_id
from rocviz.inputs.roles.feature_kinds import is_measurement

MOST_GROUPS = 200
_FEW_NUMBERS, _QUANTILES = 12, 5


def groups_of(column: Column, dates: str | None = None) -> Groups:
    if dates not in (None, *DATE_ORDERS):
        raise InputError(f"Dates cannot be {dates!r}. Use {' or '.join(DATE_ORDERS)}.")
    if periods := periods_of(column, dates):
        return periods
    if len(column.peek) > _FEW_NUMBERS and is_measurement(column) and not is_id(column):
        return _quantiles(column)
    if column.distinct > MOST_GROUPS:
        raise InputError(
            f"Column {quoted(column.name)} holds {column.distinct:,} different values, and a check "
            f"shows at most {MOST_GROUPS} groups. Split by dates, numbers or fewer categories."
        )
    return ordered(column.name, [*column.levels.values, None], column.levels.codes)


def _quantiles(column: Column) -> Groups:
    """Each group is named by its least and greatest value."""
    values = column.numbers()
    gaps = np.isnan(values)
    known = np.sort(values[~gaps])
    tops = np.unique(known[np.arange(1, _QUANTILES + 1) * len(known) // _QUANTILES - 1])
    starts = [0, *known.searchsorted(tops, "right").tolist()]
    ends = [(float(known[start]), float(known[stop - 1])) for start, stop in pairwise(starts)]
    flat = {end for pair in ends for end in pair}
    digits = (n for n in range(3, 16) if len({_short(end, n) for end in flat}) == len(flat))
    enough = next(digits, 17)
    names = (" to ".join(dict.fromkeys(_short(end, enough) for end in pair)) for pair in ends)
    return Groups(column.name, tuple(names), np.where(gaps, -1, tops.searchsorted(values)))


def _short(value: float, digits: int) -> str:
    return significant(value, digits) if np.isfinite(value) and value % 1 else exact(value)
