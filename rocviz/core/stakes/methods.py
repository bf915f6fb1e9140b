"""The two ways to choose a rule under costs for each case: one threshold, or by expected saving."""

import math
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from rocviz.core.arrays import Bools, Floats, Ints
from rocviz.core.calibration.cutoffs import TOTAL, calibration_of, space_of
from rocviz.core.calibration.logistic import chance
from rocviz.core.conditions import Conditions
from rocviz.core.methods.limited import WithinLimits
from rocviz.core.methods.region import Region, doubt_for, is_real
from rocviz.core.performance import evaluate
from rocviz.core.roc.curves import Curve
from rocviz.core.roc.ranking import sort_order
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import RocSpace, ScoreSpace
from rocviz.core.roc.thresholds import short_threshold
from rocviz.core.rules.base import Rule
from rocviz.core.rules.constant import FLAG_EVERYBODY, FLAG_NOBODY
from rocviz.core.rules.saving import SavingRule
from rocviz.core.ties import cheapest, winner

MODELS_TRIED = 3


@dataclass(frozen=True)
class ByCase(WithinLimits):
    """`only` keeps the choice to one model. The two ways share a guarantee's risk."""

    only: str | None = None

    def _sure_region(
        self, space: RocSpace, measured: Region, at: Conditions, near: Rule, risk: float
    ) -> Region:
        assumed = self.prior_assumed and not self.ranges.prior
        doubt = doubt_for(space, near, self.limits, risk / 2, prior_measured=assumed)
        return replace(measured, doubt=replace(doubt, rivals=self._rivals_in(space)))

    def _rivals_in(self, space: RocSpace) -> int:
        return 1


class CheapestThreshold(ByCase):
    """Tries every threshold of every model, adding up each case's own costs."""

    name = "threshold"

    def _rivals_in(self, space: RocSpace) -> int:
        return len(space.models)

    def choose(self, space: RocSpace, region: Region, at: Conditions) -> Rule | None:
        assert isinstance(space, ScoreSpace) and at.per_case is not None
        sample, ends = space.sample, np.array([0.0, 1.0])
        worth = flag_worth(sample, at)
        # Costs are counted down from that of flagging nobody, plus a lift that keeps ties relative.
        lift = float(abs(worth).sum())
        found: list[tuple[float, float, Rule]] = [
            (lift - saved, fpr, rule)
            for saved, fpr, rule, allowed in zip(
                (0, worth.sum()),
                ends,
                (FLAG_NOBODY, FLAG_EVERYBODY),
                region.allows(ends, ends),
                strict=True,
            )
            if allowed
        ]
        for model in [self.only] if self.only else space.models:
            curve = space.curves[model]
            order, last, cuts = _descending(space, model)
            costs = lift - worth.take(order).cumsum().take(last)
            if region.limits:
                costs[~region.allows(*curve.rates_at(cuts[::-1]))[::-1]] = np.inf
            if np.isfinite(costs[best := cheapest(costs)[0]]):
                rule = curve.rule_at(cuts[best])
                found.append((costs[best], space.rates(rule)[0], rule))
        if not found:
            return None
        losses, fpr = np.array([each[:2] for each in found]).T
        return found[winner(losses, fpr)][2]


_SORTED: WeakKeyDictionary[ScoreSpace, dict[str, tuple[Ints, Ints, Floats]]] = WeakKeyDictionary()


def _descending(space: ScoreSpace, model: str) -> tuple[Ints, Ints, Floats]:
    """The rows from the most suspect down, and each distinct score's last place and cut."""
    if model not in (known := _SORTED.setdefault(space, {})):
        order, negated = sort_order(-space.curves[model].sign * space.sample.scores[model])
        last = np.flatnonzero(np.append(negated[1:] != negated[:-1], True))
        known[model] = order, last, -negated.take(last)
    return known[model]


def flag_worth(sample: Sample, at: Conditions) -> Floats:
    """By how much a flag on each row lowers the expected cost."""
    assert at.per_case is not None
    negatives, positives = sample.class_sizes
    gain, loss = at.per_case.gain(sample.costs), at.per_case.loss(sample.costs)
    worth: Floats = np.where(
        sample.labels, gain * (at.prior / positives), loss * ((at.prior - 1) / negatives)
    )
    return worth if sample.weights is None else worth * sample.weights


def clear_lead(one: Rule, other: Rule, sample: Sample, at: Conditions) -> float:
    """How much less `one` costs as measured; 0 if that is within two standard errors."""
    flags = sample.flags(one)
    rows = np.flatnonzero(flags != sample.flags(other))
    differences = flag_worth(sample, at).take(rows) * np.where(flags.take(rows), 1, -1)
    lead = float(differences.sum())
    if sample.clusters is not None:
        differences = np.bincount(sample.clusters.take(rows), differences).astype(float)
    return lead if abs(lead) > 2 * math.sqrt(differences @ differences) else 0.0


class ExpectedSaving(ByCase):
    """Flags by expected saving, on the best calibrated model, or a blend if that is asked for."""

    name = "expected-saving"

    def choose(self, space: RocSpace, region: Region, at: Conditions) -> Rule | None:
        assert isinstance(space, ScoreSpace) and at.per_case is not None
        calibration, sample = calibration_of(space), space.sample
        blended = bool(self._blend(space)) and not self.only
        models = [self.only or curve.model for curve, _ in calibration.ranked]
        offset = math.log(at.prior / (1 - at.prior))
        rule, *others = (
            SavingRule(calibration.scorer(blended=blended, model=model), offset, at.per_case)
            for model in models[: 1 if blended or self.only else MODELS_TRIED]
        )
        # The best calibrated model yields where another is clearly cheaper, as where curves cross.
        for other in others:
            rule = other if clear_lead(other, rule, sample, at) > 0 else rule
        if not region.limits:
            return rule
        evidence = [rule.blend.total(sample.scores)]
        if region.doubt:
            # The calibration has seen these rows, so the cut-off must also pass on rows unseen.
            if (unseen := calibration.cross_fitted(blended=blended, model=rule.model)) is None:
                return None
            evidence.append(unseen)
        views = [space_of(sample, _savings(rule, each, sample)).curves[TOTAL] for each in evidence]
        options = [replace(rule, cutoff=cutoff) for cutoff in _nearest_cutoffs(views, region)]
        options = [option for option in options if region.holds(option, space)]
        return min(options, key=lambda o: evaluate(o, sample, at).expected_cost, default=None)


def _savings(rule: SavingRule, evidence: Floats, sample: Sample) -> Floats:
    positive = chance(evidence + rule.offset)
    savings: Floats = positive * rule.costs.gain(sample.costs)
    savings -= (1 - positive) * rule.costs.loss(sample.costs)
    return savings


def _nearest_cutoffs(views: list[Curve], region: Region) -> list[float]:
    """0 if the limits allow it, and otherwise the nearest cut-off on each side that they do."""

    def allowed(cutoffs: Floats) -> Bools:
        above = np.nextafter(cutoffs, np.inf)
        rates = [view.rates_at(above) for view in views]
        passed: Bools = np.all([region.allows(*r) & is_real(*r) for r in rates], axis=0)
        return passed

    if allowed(np.zeros(1))[0]:
        return [0.0]
    savings = views[0].cuts()[::-1]
    middles = (savings[:-1] + savings[1:]) / 2
    gaps = np.flatnonzero(allowed(middles))
    found = []
    for gap in (*gaps[middles[gaps] < 0][-1:], *gaps[middles[gaps] >= 0][:1]):
        short = short_threshold(float(savings[gap + 1]), float(savings[gap]))
        found.append(short if allowed(np.array([short]))[0] else float(middles[gap]))
    return found
