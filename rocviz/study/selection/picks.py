"""What each selector picks on one validation set, and what that costs on its test sets."""

import math
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from rocviz.core.conditions import METRICS, Conditions, Metric
from rocviz.core.errors import InputError
from rocviz.core.methods.oracle import ORACLE, Oracle
from rocviz.core.methods.selectors import SELECTORS, CornerSelector, Selector
from rocviz.core.roc.spaces import RocSpace
from rocviz.core.rules.base import Rule, ScoreRule
from rocviz.study.selection.environments import derived_seed

ROCCH = "rocch"
RATIO_AS_PRIOR = "rocch-ratio-as-prior"
"""ROCCH with the test-to-train ratio where its slope needs the prior, as in the paper's code."""
PAPER_SELECTORS = (ROCCH, "norm-cost-min", "exp-cost-min", "accuracy-max", "f1-max")

RESULT_COLUMNS = (
    *("cost_fn", "metric", "selector", "cost", "distance", "oracle_cost"),
    *("regret", "kind", "model", "threshold"),
)
MISMATCH_COLUMNS = ("cost_fn", "metric", "selector", "mismatch", "regret")

Row = tuple[object, ...]
OwnSelector = Callable[[Conditions, Metric], Rule]


@dataclass(frozen=True)
class _Choice:
    """Positions among the rules. The paper takes whichever `paper` rule has the least test cost."""

    selector: str
    ordinary: int
    paper: Sequence[int]
    misled: Sequence[int] = ()


class Picker:
    """Picks on one validation set. Each selector is asked once for each slope."""

    def __init__(
        self,
        validation: RocSpace,
        selectors: Sequence[str],
        mismatches: Sequence[float],
        seed: int,
        own: Mapping[str, OwnSelector] | None = None,
    ) -> None:
        self._own = own or {}
        for name in set(selectors) - {RATIO_AS_PRIOR, *self._own}:
            if reason := SELECTORS[name].obstacle(validation):
                raise InputError(reason)
        self.validation, self.selectors = validation, selectors
        self.mismatches, self.seed = mismatches, seed
        self.rules = validation.hull.rules
        self._positions = {rule: position for position, rule in enumerate(self.rules)}
        self._at_slope = cache(self._ask)
        self._ties = cache(lambda selector, slope: selector.ties(validation, slope))
        self._on_corner_of = cache(self._sharing_corner)
        self._point = cache(lambda position: validation.rates(self.rules[position]))

    def rows(
        self, test: RocSpace, ratio: float, prior: float, costs_fn: Sequence[float]
    ) -> tuple[list[Row], list[Row]]:
        """One test set's rows of `RESULT_COLUMNS`, and of `MISMATCH_COLUMNS`."""
        cells = {
            (conditions, metric): list(self._choices(conditions, metric, ratio))
            for conditions in (Conditions(prior, cost_fn) for cost_fn in costs_fn)
            for metric in METRICS
        }
        oracle = Oracle(self.validation, test)
        fpr, tpr = np.full((2, len(self.rules)), np.nan)
        candidates = len(oracle.rules)
        fpr[:candidates], tpr[:candidates] = oracle.fpr, oracle.tpr
        used = {p for cell in cells.values() for c in cell for p in (c.ordinary, *c.misled)}
        if others := [position for position in used if position >= candidates]:
            fpr[others], tpr[others] = test.rates_of([self.rules[other] for other in others])

        results: list[Row] = []
        mismatched: list[Row] = []
        for (conditions, metric), choices in cells.items():
            costs = conditions.cost(metric, fpr, tpr).tolist()
            best = self._positions[oracle.choose(conditions, metric)]
            regrets = [cost - costs[best] for cost in costs]
            for choice in (*choices, _Choice(ORACLE, best, [best])):
                cell = (conditions.cost_fn, metric, choice.selector)
                taken = min(choice.paper, key=costs.__getitem__)
                paper = (costs[taken], self._distance(taken, best), costs[best])
                rule = self.rules[choice.ordinary]
                results.append((*cell, *paper, regrets[choice.ordinary], *_described(rule)))
                mismatched.extend(
                    (*cell, factor, regrets[position])
                    for factor, position in zip(self.mismatches, choice.misled, strict=False)
                )
        return results, mismatched

    def _choices(self, conditions: Conditions, metric: Metric, ratio: float) -> Iterator[_Choice]:
        for name in self.selectors:
            if name == RATIO_AS_PRIOR:
                position = self._at_slope(ROCCH, (1 - ratio) / (ratio * conditions.cost_ratio))
                yield _Choice(name, position, self._on_corner_of(position))
                continue
            if name in self._own:
                yield self._own_choice(name, conditions, metric)
                continue
            selector = SELECTORS[name]
            slope = selector.slope(conditions, metric)
            ordinary = self._at_slope(name, slope)
            place = (self.seed, name, ratio, conditions.cost_fn)
            misled = [
                ordinary if selector.follows == "nothing" else self._at_slope(name, slope * factor)
                for factor in self.mismatches
            ]
            yield _Choice(
                name, ordinary, self._paper_ties(selector, slope, ordinary, place), misled
            )

    def _own_choice(self, name: str, conditions: Conditions, metric: Metric) -> _Choice:
        """A caller's selector knows no slope, so a wrong one reaches it as a wrong cost."""
        told = (
            replace(conditions, cost_fn=conditions.cost_fn / by) for by in (1, *self.mismatches)
        )
        ordinary, *misled = (self._position_of(self._own[name](each, metric)) for each in told)
        return _Choice(name, ordinary, [ordinary], misled)

    def _paper_ties(self, selector: Selector, slope: float, ordinary: int, place: Row) -> list[int]:
        """ROCCH may take any rule on its corner. Other selectors draw one of their ties."""
        if selector.name == ROCCH:
            return self._on_corner_of(ordinary)
        if not isinstance(selector, CornerSelector):
            return [ordinary]
        ties = self._ties(selector, slope)
        if len(ties) == 1:
            return [ordinary]
        return [int(ties[int(random.Random(derived_seed(*place)).random() * len(ties))])]

    def _sharing_corner(self, candidate: int) -> list[int]:
        corner = self.validation.hull.corner
        return [int(other) for other in np.flatnonzero(corner == corner[candidate])]

    def _ask(self, selector: str, slope: float) -> int:
        return self._position_of(SELECTORS[selector].at_slope(self.validation, slope))

    def _position_of(self, rule: Rule) -> int:
        position = self._positions.setdefault(rule, len(self.rules))
        if position == len(self.rules):
            self.rules.append(rule)
        return position

    def _distance(self, one: int, other: int) -> float:
        return math.dist(self._point(one), self._point(other))


def _described(rule: Rule) -> Row:
    return rule.kind, rule.model or "", rule.threshold if isinstance(rule, ScoreRule) else math.nan
