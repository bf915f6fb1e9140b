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


def _cost(text: str) -> float:
    if not 1 / EXTREME <= (cost := parse_number(text)) <= EXTREME:
        raise ValueError(text)
    return cost


PRIOR: Setting[float | None] = Setting("prior", None, _prior)
COST_FN = Setting(addresses("cost_fn")[0], 1.0, _cost, explicit=True)
COST_FP = Setting(addresses("cost_fp")[0], 1.0, _cost, explicit=True)
METRIC: Setting[Metric] = Setting("metric", "expected", metric_named)


def own_prior(source: Source) -> float:
    """The prior that holds until the visitor gives one."""
    return source.prior or 0.5


def current_conditions(source: Source) -> Conditions:
    return Conditions(PRIOR.get() or own_prior(source), COST_FN.get(), COST_FP.get())


def keep_conditions() -> None:
    """Put them in the address of a page that has no data for them yet."""
    for setting in (PRIOR, COST_FN, COST_FP):
        setting.get()
