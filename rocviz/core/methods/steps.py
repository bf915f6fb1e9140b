"""Picks as step functions of a slope, so that a page can look them up during a drag."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.rules.base import Rule


@dataclass(frozen=True, eq=False)
class Steps:
    """`rules[k]` is the pick at slopes from `breaks[k - 1]` up to, but not at, `breaks[k]`."""

    breaks: Floats
    rules: list[Rule]


def steps_between(slopes: Floats, choose: Callable[[float], Rule]) -> Steps:
    """Ask `choose` once in each stretch between `slopes`, the only places where it can change."""
    breaks = np.unique(slopes[(slopes > 0) & np.isfinite(slopes)])
    if not len(breaks):
        return Steps(breaks, [choose(1.0)])
    inside = [breaks[0] / 2, *np.sqrt(breaks[:-1]) * np.sqrt(breaks[1:]), breaks[-1] * 2]
    rules = [choose(float(slope)) for slope in inside]
    changes = [k for k in range(len(breaks)) if rules[k] != rules[k + 1]]
    return Steps(breaks[changes], [rules[0], *(rules[k + 1] for k in changes)])
