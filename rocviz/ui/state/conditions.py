"""The visitor's prior, costs and metric, which follow them from page to page."""

from rocviz.core.conditions import Conditions, Metric, metric_named
from rocviz.core.numbers import parse_number, parse_share
from rocviz.decision.options import addresses
from rocviz.ui.state.settings import Setting
from rocviz.ui.state.source import Source

EXTREME = 1e12
"""Odds and costs stay within this factor of 1, so that any mix of them has a finite slope."""


def _prior(text: str) -> float:
    if not 1 / EXTREME <= (prior := parse_share(text)) <= 1 - 1 / EXTREME:
        raise ValueError(text)
    return prior


def positive_amount(text: str) -> float:
    if not 1 / EXTREME <= (cost := parse_number(text)) <= EXTREME:
        raise ValueError(text)
    return cost


def _amount(text: str) -> float:
    if not abs(cost := parse_number(text)) <= EXTREME:
        raise ValueError(text)
    return cost


def _mistake(name: str, right: Setting[float]) -> Setting[float]:
    """It may be 0 or less only where the right answer earns a profit."""

    def parse(text: str) -> float:
        return cost if right.get() < (cost := _amount(text)) <= 0 else positive_amount(text)

    return Setting(addresses(name)[0], 1.0, parse, explicit=True)


PRIOR: Setting[float | None] = Setting("prior", None, _prior)
COST_TP = Setting(addresses("cost_tp")[0], 0.0, _amount)
COST_TN = Setting(addresses("cost_tn")[0], 0.0, _amount)
COST_FN, COST_FP = _mistake("cost_fn", COST_TP), _mistake("cost_fp", COST_TN)
METRIC: Setting[Metric] = Setting("metric", "expected", metric_named)


def own_prior(source: Source) -> float:
    """The prior that holds until the visitor gives one."""
    return source.prior or 0.5


def current_conditions(source: Source) -> Conditions:
    fn, fp, tp, tn = (cost.get() for cost in (COST_FN, COST_FP, COST_TP, COST_TN))
    return Conditions(PRIOR.get() or own_prior(source), fn, fp, tp, tn)


def keep_conditions() -> None:
    """Put them in the address of a page that has no data for them yet."""
    for setting in (PRIOR, COST_FN, COST_FP, COST_TP, COST_TN):
        setting.get()
