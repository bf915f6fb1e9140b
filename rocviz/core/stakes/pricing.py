"""From costs that name columns to conditions, given the rows."""

from collections.abc import Mapping

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.case_costs import CaseCosts
from rocviz.core.conditions import Conditions
from rocviz.core.errors import InputError
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import RocSpace, with_rows
from rocviz.core.rules.saving import SavingRule


def priced(prior: float, costs: CaseCosts, space: RocSpace) -> Conditions:
    """A column that never varies is a number."""
    sample = with_rows(space, "A cost for each case").sample
    check_columns(costs, sample, "data")
    columns = {name: sample.costs[name] for name in costs.columns}
    costs = costs.with_numbers(
        {name: float(c[0]) for name, c in columns.items() if c.min() == c.max()}
    )
    means = {name: sample.class_means(sample.costs[name]) for name in costs.columns}
    fn, fp, tp, tn = costs.means(
        *({name: both[side] for name, both in means.items()} for side in (0, 1))
    )
    return Conditions(prior, fn, fp, tp, tn, costs if costs.columns else None)


def check_columns(costs: CaseCosts, sample: Sample, what: str) -> None:
    for name in costs.columns:
        if name in sample.scores:
            raise InputError(f"{name!r} is both a model and a cost. Rename one of the two.")
        if name not in sample.costs:
            raise InputError(
                f"The {what} has no column of costs called {name!r}. Give the cost as a number, or "
                "give its value for each row"
                + " (in Python, as test_costs=)" * (what != "data")
                + "."
            )


def example_costs(rule: SavingRule, columns: Mapping[str, Floats]) -> tuple[float, ...]:
    """Round values, low and high, at which the rule has a threshold to quote.

    They are of the cost column if there is just one, and otherwise of gain over loss.
    """
    stakes = rule.stakes(columns)
    values = columns[rule.costs.columns[0]] if len(rule.costs.columns) == 1 else stakes
    values = values[np.isfinite(rule.score_needed(stakes))]
    if not len(values):
        return ()
    ends = np.quantile(values, [0.05, 0.98], method="nearest").tolist()
    for digits in (1, 2, 6):
        short = tuple(dict.fromkeys(float(f"{end:.{digits}g}") for end in ends))
        if len(short) == len(set(ends)) and np.isfinite(rule.score_at(np.array(short))).all():
            return short
    return ()
