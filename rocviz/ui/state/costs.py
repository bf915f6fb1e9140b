"""Costs that differ by case: which columns hold them, and the factors on gain and loss."""

from collections.abc import Iterable

from rocviz.core.case_costs import COSTS, Cost
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.decision.options import addresses
from rocviz.ui.state.conditions import COST_FN, COST_FP, COST_TN, COST_TP, positive_amount
from rocviz.ui.state.settings import Setting
from rocviz.ui.state.source import Source
from rocviz.ui.state.yours import in_address

NUMBERS = dict(zip(COSTS, (COST_FN, COST_FP, COST_TP, COST_TN), strict=True))
COLUMNS: dict[str, Setting[str | None]] = {
    cost: Setting(f"{addresses(cost)[0]}-column", None, str) for cost in COSTS
}
"""A column overrides its cost's number. The address holds a digest of its name."""
SCALES = {
    name: Setting(addresses(name)[0], 1.0, positive_amount) for name in ("gain_scale", "loss_scale")
}


def digest(column: str) -> str:
    return in_address(column, private=True)


def chosen_columns(names: Iterable[str]) -> dict[str, str]:
    """The costs that are one of these columns."""
    known = {digest(name): name for name in names}
    wanted = {cost: setting.get() for cost, setting in COLUMNS.items()}
    return {cost: known[each] for cost, each in wanted.items() if each in known}


def cost_columns(source: Source) -> dict[str, str]:
    space = source.validation
    return chosen_columns(space.sample.costs if isinstance(space, ScoreSpace) else ())


def choose_column(cost: str, column: str | None) -> None:
    """The factors go with the last column, since nothing would show them."""
    COLUMNS[cost].set(column and digest(column))
    if not any(setting.get() for setting in COLUMNS.values()):
        for scale in SCALES.values():
            scale.set(None)


def cost_options(source: Source) -> dict[str, Cost | None]:
    """As `request_from` takes them."""
    options: dict[str, Cost | None] = {cost: number.given() for cost, number in NUMBERS.items()}
    if columns := cost_columns(source):
        options |= columns | {name: scale.given() for name, scale in SCALES.items()}
    return options
