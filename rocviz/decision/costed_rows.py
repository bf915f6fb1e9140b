"""A fresh decision's data where each case has its own costs, and what differs in its record."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.errors import InputError
from rocviz.core.forecast import Forecast, Saving
from rocviz.core.lazy import lazy
from rocviz.core.methods.conflict import LimitsConflictError
from rocviz.core.methods.limited import NoRuleError, Solution
from rocviz.core.methods.selectors import (
    DEFAULT_SELECTOR,
    CalibratedSelector,
    CornerSelector,
    selector_named,
)
from rocviz.core.roc.spaces import RocSpace, ScoreSpace, with_rows
from rocviz.core.rules.base import Rule
from rocviz.core.rules.saving import SavingRule
from rocviz.core.stakes.forecast import luck_of, money_forecast, money_saving, youden_luck
from rocviz.core.stakes.methods import ByCase, CheapestThreshold, ExpectedSaving, clear_lead
from rocviz.core.stakes.pricing import check_columns, example_costs, priced
from rocviz.core.ties import cheapest
from rocviz.decision.rows import Rows
from rocviz.record.record import THRESHOLD, YOUDEN, DataSummary, Record, Robustness
from rocviz.record.request import Request


def rows_of(validation: RocSpace, test: RocSpace | None, request: Request) -> Rows:
    """Costs that name columns are settled here, against the rows."""
    stated = request.conditions
    if stated.per_case is None:
        return Rows(validation, test, request)
    request = replace(request, conditions=priced(stated.prior, stated.per_case, validation))
    if (costs := request.conditions.per_case) is None:
        return Rows(validation, test, request)
    if test is not None:
        check_columns(costs, with_rows(test, "A cost for each case").sample, "test data")
    return CostedRows(validation, test, request)


class CostedRows(Rows):
    validation: ScoreSpace

    @lazy
    def _ways(self) -> tuple[CheapestThreshold, ExpectedSaving]:
        request = self.request
        selector = selector_named(request.selector or DEFAULT_SELECTOR)
        if isinstance(selector, CornerSelector) and selector.follows != "expected":
            raise InputError(
                f"{selector.title} ignores the prior or the costs, so it cannot weigh a cost for "
                "each case. Leave out the selector, or use calibrated or blend."
            )
        if request.rule:
            raise InputError(
                "With a cost for each case, give your own threshold as the rule in use "
                "today. It is then costed beside the best ones."
            )
        if request.aim != "cost":
            raise InputError(
                f"Aiming at {request.aim} ignores the costs. Leave out the aim, or the costs."
            )
        if request.ranges.cost_ratio or (request.ranges and not request.limits):
            raise InputError(
                "A range looks for the one threshold that is safest, but with a cost for each case "
                "there is no one threshold. Leave out the range, and try its ends in turn."
            )
        fitted = selector if isinstance(selector, CalibratedSelector) else None
        named = "confidence" in request.options
        terms = (
            request.limits,
            request.ranges,
            request.aim,
            request.confidence,
            named,
            request.prior_assumed,
        )
        return CheapestThreshold(*terms), ExpectedSaving(*terms, fitted)

    @lazy
    def _solutions(self) -> dict[ByCase, Solution]:
        found: dict[ByCase, Solution] = {}
        for way in self._ways:
            with suppress(NoRuleError):
                found[way] = way.solve(self.validation, self.request.conditions)
        return found

    @lazy
    def within(self) -> ByCase:
        """The single threshold, unless the rule by expected saving has the better forecast."""
        found, at = self._solutions, self.request.conditions
        if not found:
            raise LimitsConflictError(self.validation, at, self._ways[0])
        ways = [way for way in found if not found[way].growth] or list(found)
        sample, rules = self.validation.sample, [found[way].rule for way in ways]
        if np.array_equal(sample.flags(rules[0]), sample.flags(rules[-1])):
            return ways[0]
        # No correction for luck would turn a clear lead round.
        if lead := clear_lead(rules[0], rules[1], sample, at):
            return ways[0] if lead > 0 else ways[1]
        # The test rows must play no part in the choice.
        costs = [self._corrected(way, found[way], None).expected_cost for way in ways]
        return ways[int(cheapest(np.array(costs))[0])]

    @property
    def method(self) -> ByCase:
        return self.within

    def _solved(self) -> Solution:
        return self._solutions[self.within]

    def baseline_rules(self) -> dict[str, Rule]:
        single = self._solutions.get(self._ways[0])
        return super().baseline_rules() | ({THRESHOLD: single.rule} if single else {})

    @lazy
    def _luck(self) -> dict[tuple[ByCase, Rule], Floats]:
        return {}

    def _corrected(self, way: ByCase, solution: Solution, test: RocSpace | None) -> Forecast:
        space, at, key = self.validation, self.request.conditions, (way, solution.rule)

        def luck() -> Floats:
            if key not in self._luck:
                self._luck[key] = luck_of(way, solution, space, at)
            return self._luck[key]

        return money_forecast(solution.rule, at, space, test, luck)

    def _forecast_of(self, solution: Solution) -> Forecast:
        return self._corrected(self.within, solution, self.test)

    def _saving(self, own: Forecast, name: str, rule: Rule) -> Saving:
        if name == THRESHOLD:
            other = self._corrected(self._ways[0], self._solutions[self._ways[0]], self.test)
        else:
            luck = (
                partial(youden_luck, rule, self.validation, own.conditions)
                if name == YOUDEN
                else None
            )
            other = money_forecast(rule, own.conditions, self.validation, self.test, luck)
        judged = (
            self.test
            if own.basis == "test" and isinstance(self.test, ScoreSpace)
            else self.validation
        )
        return money_saving(
            (self.solution.rule, own), (rule, other), judged.sample, self.request.volume
        )

    def summary(self) -> DataSummary:
        rule, sample = self.solution.rule, self.validation.sample
        some = {name: costs[:: len(sample) // 20_000 + 1] for name, costs in sample.costs.items()}
        examples = example_costs(rule, some) if isinstance(rule, SavingRule) else ()
        return replace(super().summary(), example_costs=examples)

    def robustness(self, record: Record) -> Robustness:
        """No corner of a hull stands for the rule, so it has no band and no reach."""
        at, region, rule = record.conditions, self.solution.region, record.pick.rule
        binding = [
            limit
            for limit in region.limits
            if self.within.choose(
                self.validation, replace(region, limits=region.limits.without(limit)), at
            )
            != rule
        ]
        return Robustness(None, 0.0, [], binding=binding)

    def _best_of(self, model: str) -> Rule | None:
        way = replace(self.within, only=model)
        return way.choose(self.validation, self.solution.region, self.request.conditions)
