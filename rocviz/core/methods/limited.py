"""The best rule within limits, with a guarantee that it keeps to them on new cases."""

import math
from dataclasses import dataclass, field, replace
from statistics import NormalDist

import numpy as np

from rocviz.core.calibration.cutoffs import TOTAL, calibration_of
from rocviz.core.conditions import Conditions, Metric
from rocviz.core.errors import InputError
from rocviz.core.limits import Aim, Limits
from rocviz.core.methods.base import Method
from rocviz.core.methods.minimax import MINIMAX, Regrets
from rocviz.core.methods.region import Region, doubt_for, is_real
from rocviz.core.methods.selectors import CalibratedSelector
from rocviz.core.ranges import Ranges
from rocviz.core.roc.search import Loss, best_rule, cheapest_rule
from rocviz.core.roc.spaces import RocSpace, ScoreSpace
from rocviz.core.rules.base import Rule, ScoreRule
from rocviz.core.rules.blend import Blend, BlendRule
from rocviz.core.rules.constant import ConstantRule
from rocviz.core.rules.threshold import ThresholdRule
from rocviz.core.ties import TIE

LIMITS = "limits"
"""The selector's name in a pick that limits chose."""
DEFAULT_CONFIDENCE = 0.95
MOST_SEARCHED = 1000
"""A table of classifiers may list more than this, which are then not searched one by one."""
_MOST_GROWTH = 4096.0
_CAUTION = 2.0
"""Standard errors in each rival's favour. With fewer, the luck that breaks a limit also makes the
other models look hopeless, and independent, equal models break it in 6 to 8% of samples."""


class NoRuleError(InputError):
    """No rule meets the limits. `conflict.py` works out what to say and to offer."""


@dataclass(frozen=True)
class Solution:
    """A rule, the `region` that it was chosen from, and the rule `as_measured`.

    Where the rows are too few for a guarantee, the two rules are the same, and `growth` is about
    how many times the rows it would take: infinite if no number would do.
    """

    rule: Rule
    region: Region
    as_measured: Rule
    growth: float | None = None

    @property
    def guaranteed(self) -> bool:
        return self.region.doubt is not None


@dataclass(frozen=True)
class WithinLimits(Method):
    """Makes `aim` best among the rules within the limits. With ranges, cost means worst regret.

    `confidence` is None to judge the limits as measured. If the user `insists` on it, there is no
    falling back on that. A `selector` puts its own pick, and its blend, first.
    """

    limits: Limits
    ranges: Ranges = field(default_factory=Ranges)
    aim: Aim = "cost"
    confidence: float | None = None
    insists: bool = False
    prior_assumed: bool = False
    selector: CalibratedSelector | None = None

    @property
    def name(self) -> str:  # type: ignore[override]
        if self.selector:
            return self.selector.name
        return MINIMAX if self.ranges and self.aim == "cost" else LIMITS

    def fit(self, space: RocSpace, conditions: Conditions, metric: Metric = "expected") -> Rule:
        solution = self.solve(space, conditions)
        if solution.growth and self.insists:
            raise NoRuleError("There are too few rows for this confidence.")
        return solution.rule

    def solve(self, space: RocSpace, at: Conditions) -> Solution:
        if self.selector and (reason := self.selector.obstacle(space)):
            raise InputError(reason)
        measured = self.region(at)
        if (plain := self.choose(space, measured, at)) is None:
            raise NoRuleError(f"No rule has {self.limits}.")
        if self.confidence is None or not self.limits or space.class_sizes is None:
            return Solution(plain, measured, plain)
        sure = self._sure_region(space, measured, at, plain, 1 - self.confidence)
        rule = self.choose(space, sure, at)
        if rule is not None and (
            rule == plain or not isinstance(rule, ConstantRule) or _has_real_rule(space, sure)
        ):
            return Solution(rule, sure, plain)
        return Solution(plain, measured, plain, _growth(space, sure))

    def region(self, at: Conditions) -> Region:
        """As measured. A prior that was only assumed gives way to a range."""
        if not self.ranges.prior:
            return Region(self.limits, (at.prior,))
        return Region(self.limits, (*self.ranges.prior, *[at.prior] * (not self.prior_assumed)))

    def loss(self, space: RocSpace, region: Region, at: Conditions) -> Loss:
        if self.aim != "cost":
            return (lambda _, tpr: 1 - tpr) if self.aim == "sensitivity" else (lambda fpr, _: fpr)
        if self.ranges and cheapest_rule(space, region.tests, at):
            return Regrets(space, at, region.tests, self.ranges).loss
        return at.expected_cost

    def best(
        self, space: RocSpace, region: Region, at: Conditions, model: str | None = None
    ) -> Rule | None:
        """The best single rule in `region`, of any model or of this one."""
        tests = region.tests
        if self.aim == "cost" and not self.ranges and model is None:
            return cheapest_rule(space, tests, at)
        rule = best_rule(space, tests, self.loss(space, region, at), model)
        if rule is None or self.aim != "specificity":
            return rule
        least = space.rates(rule)[0] * (1 + TIE)
        return best_rule(
            space, [*tests, lambda fpr, _: fpr <= least], lambda _, tpr: 1 - tpr, model
        )

    def choose(self, space: RocSpace, region: Region, at: Conditions) -> Rule | None:
        if self.selector is None:
            return self.best(space, region, at)
        assert isinstance(space, ScoreSpace)
        free = self.selector.fit(space, at) if self.aim == "cost" and not self.ranges else None
        if free and not isinstance(free, BlendRule) and region.holds(free, space):
            return free
        if (blend := self._blend(space)) and (
            rule := self._blended(space, blend, region, at, free)
        ):
            return rule
        rule = self.best(space, region, at, calibration_of(space).ranked[0][0].model)
        return rule if isinstance(rule, ScoreRule) else self.best(space, region, at)

    def _blend(self, space: RocSpace) -> Blend | None:
        if self.selector and self.selector.name == "blend" and isinstance(space, ScoreSpace):
            return calibration_of(space).blend
        return None

    def _blended(
        self, space: ScoreSpace, blend: Blend, region: Region, at: Conditions, free: Rule | None
    ) -> Rule | None:
        """For a guarantee, the threshold must also pass on totals fitted without each row."""
        views = [calibration_of(space).totals]
        if region.doubt:
            if (unseen := calibration_of(space).cross_fitted_totals) is None:
                return None
            views.append(unseen)
            region = replace(region, doubt=replace(region.doubt, rivals=1))
        offers: list[Rule | None] = [free if isinstance(free, BlendRule) else None]
        offers += [self.best(view, region, at) for view in reversed(views)]
        for offer in offers:
            if isinstance(offer, ScoreRule):
                cut = ThresholdRule(TOTAL, ">=", offer.threshold)
                if all(region.holds(cut, view) for view in views):
                    return BlendRule(blend, ">=", offer.threshold)
        return None

    def _sure_region(
        self, space: RocSpace, measured: Region, at: Conditions, near: Rule, risk: float
    ) -> Region:
        """A blend takes half of the risk, and the models that could win share the rest."""
        risk /= 2 if self._blend(space) else 1
        assumed = self.prior_assumed and not self.ranges.prior
        doubt = doubt_for(space, near, self.limits, risk, prior_measured=assumed)
        strict = replace(measured, doubt=replace(doubt, rivals=len(space.models)))
        if self.name != LIMITS or not 1 < len(space.models) <= MOST_SEARCHED:
            return strict
        if not (leader := self.best(space, strict, at)) or isinstance(leader, ConstantRule):
            return strict
        rivals = self._rivals(space, measured, at, leader, doubt.sizes)
        return replace(measured, doubt=replace(doubt, rivals=rivals))

    def _rivals(
        self,
        space: RocSpace,
        measured: Region,
        at: Conditions,
        leader: Rule,
        sizes: tuple[float, float],
    ) -> float:
        """How many models would win if their luck let through a rule that breaks a limit.

        Only the winner can break one. A model with that luck does about as well as its rule as
        measured, so it counts unless that is still far behind the `leader` under a full guarantee.
        """
        loss, point = self.loss(space, measured, at), np.array(space.rates(leader))
        errors = np.sqrt((point * (1 - point) + 1 / np.array(sizes)) / sizes)
        level, *moved = loss(*(point[:, None] + np.column_stack([[0, 0], np.diag(errors)])))
        rules = (best_rule(space, measured.tests, loss, model) for model in space.models)
        real = [rule for rule in rules if rule and not isinstance(rule, ConstantRule)]
        leads = level - loss(*space.rates_of(real or [leader]))
        # The guarantee's price is two standard errors of where the limit falls, or more.
        spread = math.sqrt(2) * math.hypot(math.dist(moved, [level, level]), leads.max() / 2)
        return max(sum(map(NormalDist(-_CAUTION * spread, spread).cdf, leads)), 1)


def _has_real_rule(space: RocSpace, region: Region) -> bool:
    return real_rule(space, region, lambda _, tpr: 1 - tpr) is not None


def real_rule(space: RocSpace, region: Region, loss: Loss) -> Rule | None:
    """The best rule in `region` that is not a constant one."""
    return best_rule(space, [*region.tests, is_real], loss)


def _growth(space: RocSpace, sure: Region) -> float:
    """By bisection, supposing that more rows would show the same rates."""

    def enough(factor: float) -> bool:
        assert sure.doubt is not None
        return _has_real_rule(space, replace(sure, doubt=sure.doubt.scaled(factor)))

    low, high = 1.0, _MOST_GROWTH
    if not enough(high):
        return math.inf
    while high > 1.1 * low:
        middle = math.sqrt(low * high)
        low, high = (low, middle) if enough(middle) else (middle, high)
    return high
