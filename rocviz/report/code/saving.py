"""The test of a rule by expected saving, which reads the same in Python and in SQL."""

from collections.abc import Callable

from rocviz.core.case_costs import Cost
from rocviz.core.rules.saving import SavingRule


def saving_test(
    rule: SavingRule, odds: str, column: Callable[[str], str], number: Callable[[float], str]
) -> str:
    """The same operations in the same order as `SavingRule.flags`, less those that do nothing."""

    def spelled(cost: Cost) -> str:
        return column(cost) if isinstance(cost, str) else number(cost)

    def side(wrong: Cost, right: Cost, scale: float, sign: str) -> str:
        text = spelled(wrong) if right == 0 else f"({spelled(wrong)} - {spelled(right)})"
        text = text if scale == 1 else f"({number(scale)} * {text})"
        return f"({text} {sign} {number(rule.cutoff)})" if rule.cutoff else text

    costs = rule.costs
    gain = side(costs.cost_fn, costs.cost_tp, costs.gain_scale, "-")
    return f"{odds} * {gain} > {side(costs.cost_fp, costs.cost_tn, costs.loss_scale, '+')}"
