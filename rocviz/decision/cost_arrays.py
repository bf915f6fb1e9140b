"""Costs for each case, as the library takes them: arrays beside the scores."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.case_costs import COSTS
from rocviz.core.errors import InputError
from rocviz.core.numbers import exact
from rocviz.inputs.arrays import check_indexes, costs_from, series_name
from rocviz.inputs.frames import columns_of
from rocviz.record.record import Record


def split_costs(
    options: Mapping[str, Any], scores: Any
) -> tuple[dict[str, Any], dict[str, Any], Any]:
    """The options with a name in place of each array, the arrays by those names, and the scores.

    A cost may also name a column among the `scores`, which is then no model.
    """
    named, columns = dict(options), columns_of(scores) or {}
    arrays: dict[str, Any] = {}
    for cost in COSTS:
        if isinstance(given := options.get(cost, 0), str) and given in columns:
            arrays[given] = columns[given]
        elif np.ndim(given):
            name = series_name(given) or cost
            # Arithmetic on a Series keeps its name, so two different things may share one.
            taken = name in columns or arrays.get(name, given) is not given
            named[cost] = cost if taken else name
            arrays[named[cost]] = given
    if arrays.keys() & columns.keys():
        scores = {name: values for name, values in columns.items() if name not in arrays}
    return named, arrays, scores


def cost_arrays(
    options: Mapping[str, Any], given: Mapping[str, Any], scores: Any
) -> dict[str, Any]:
    """Other rows' costs, `given` or among their `scores`, under the names in the `options`."""
    if unknown := sorted(given.keys() - set(COSTS)):
        raise TypeError(f"There is no cost {unknown[0]!r}. Use one of: {', '.join(COSTS)}.")
    names = {cost: name for cost in COSTS if isinstance(name := options.get(cost), str)}
    columns = columns_of(scores) or {}
    found = {name: columns[name] for name in names.values() if name in columns}
    return found | {
        name: given[cost] for cost, name in names.items() if given.get(cost) is not None
    }


def new_costs(
    record: Record, scores: Any, given: Mapping[str, Any], rows: int, *, every: bool = False
) -> dict[str, Floats]:
    """The cost columns that the rule reads, for new cases. A number must be the decision's own.

    With `every`, also those that only cost the cases, if they are given.
    """
    stated, needed = vars(record.conditions.per_case or record.conditions), record.pick.rule.columns
    arrays = cost_arrays(stated, given, scores)
    found: dict[str, Floats] = {}
    for cost in COSTS:
        if not isinstance(own := stated[cost], str):
            if given.get(cost) is not None and np.any(np.asarray(given[cost], float) != own):
                raise InputError(
                    f"The rule was chosen with {cost} = {exact(own)} for every case. "
                    "For other costs, decide again with `under` or `select`."
                )
        elif own in arrays and (every or own in needed):
            values = arrays[own] if np.ndim(arrays[own]) else np.full(rows, arrays[own])
            check_indexes({**(columns_of(scores) or {"the scores": scores}), cost: values})
            found[own] = costs_from(own, values)
            if (count := len(found[own])) != rows:
                raise InputError(
                    f"There are {rows:,} cases but {count:,} values of {cost}. Give one for each."
                )
        elif own in needed:
            raise InputError(
                f"The rule goes by each case's {own!r}. Pass the new cases' values as {cost}=."
            )
    return found
