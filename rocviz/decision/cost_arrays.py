"""Costs for each case, as the library takes them: arrays beside the scores."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.case_costs import COSTS
from rocviz.core.errors import InputError
from rocviz.core.numbers import exact
from rocviz.inputs.arrays import scores_from, series_name
from rocviz.record.record import Record


def split_costs(options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The options with a name in place of each array, and the arrays by those names."""
    named = dict(options)
    arrays: dict[str, Any] = {}
    for cost in COSTS:
        if np.ndim(values := options.get(cost, 0)):
            name = series_name(values) or cost
            # Arithmetic on a Series keeps its name, so two different costs may share one.
            named[cost] = cost if arrays.get(name, values) is not values else name
            arrays[named[cost]] = values
    return named, arrays


def costs_for_test(options: Mapping[str, Any], given: Mapping[str, Any] | None) -> dict[str, Any]:
    """The test rows' arrays, under the names that `split_costs` gave the validation rows'."""
    wanted = {cost: name for cost in COSTS if isinstance(name := options.get(cost), str)}
    return {name: given[cost] for cost, name in wanted.items() if given and cost in given}


def new_costs(
    record: Record, scores: Any, given: Mapping[str, Any], rows: int, *, every: bool = False
) -> dict[str, Floats]:
    """The cost columns that the rule reads, for new cases. A number must be the decision's own.

    With `every`, also those that only cost the cases, if they are given.
    """
    if unknown := sorted(given.keys() - set(COSTS)):
        raise TypeError(f"There is no cost {unknown[0]!r}. Use one of: {', '.join(COSTS)}.")
    stated, found = record.conditions.per_case or record.conditions, {}
    needed = record.pick.rule.columns
    for cost in COSTS:
        own, values = getattr(stated, cost), given.get(cost)
        if not isinstance(own, str):
            if values is not None and np.any(np.asarray(values, float) != own):
                raise InputError(
                    f"The rule was chosen with {cost} = {exact(own)} for every case. "
                    "For other costs, decide again with `under` or `select`."
                )
        elif (every or own in needed) and (values is not None or own not in found):
            if values is None and own not in getattr(
                scores, "columns", scores if isinstance(scores, Mapping) else ()
            ):
                if own not in needed:
                    continue
                raise InputError(
                    f"The rule goes by each case's {own!r}. Pass the new cases' values as {cost}=."
                )
            values = scores[own] if values is None else values
            found[own] = scores_from({own: values if np.ndim(values) else [values] * rows}, [own])[
                0
            ][own]
            if len(found[own]) != rows:
                raise InputError(
                    f"There are {rows:,} cases but {len(found[own]):,} values of {cost}. "
                    "Give one for each."
                )
    return found
