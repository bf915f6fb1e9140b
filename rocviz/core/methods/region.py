"""The part of ROC space where a rule meets its limits: as measured, or with a guarantee.

A limit's margin is linear in FPR and TPR. For a guarantee it must exceed what the two rates' exact
binomial bounds could take from it. As a threshold moves, a rate crosses its limit once, so one test
covers all of a model's thresholds. The risk is shared among the models and the limits.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from statistics import NormalDist
from typing import Self

import numpy as np

from rocviz.core.arrays import Bools, Floats
from rocviz.core.conditions import Conditions
from rocviz.core.limits import CAPS, PREDICTIVE, Limit, Limits, Test
from rocviz.core.roc.spaces import RocSpace, ScoreSpace
from rocviz.core.rules.base import Rule
from rocviz.core.rules.constant import ConstantRule
from rocviz.core.stats.binomial import room_above
from rocviz.core.stats.sizes import prior_size, sizes_near
from rocviz.core.ties import TIE


@dataclass(frozen=True)
class Doubt:
    """How far the measured rates may be from the true ones.

    `sizes` are what the negatives and the positives are worth, and `risk` is each limit's chance
    of being broken, which so many `rivals` share.
    `prior_size` is set where the prior was itself measured. `linked` says that
    clusters make the two rates' errors move together.
    """

    sizes: tuple[float, float]
    risk: float
    prior_size: float | None = None
    linked: bool = False
    rivals: float = 1

    def scaled(self, factor: float) -> Self:
        """With `factor` times the rows."""
        negatives, positives = (size * factor for size in self.sizes)
        prior_size = self.prior_size and self.prior_size * factor
        return replace(self, sizes=(negatives, positives), prior_size=prior_size)

    def slack(self, limit: Limit, at: Conditions, fpr: Floats, tpr: Floats) -> Floats:
        """The margin that shows the limit to hold. The two constant rules need none."""
        tail = self._tail(limit)
        gradients = limit.gradients(at)
        parts = [
            abs(gradient) * room_above(rate if gradient < 0 else 1 - rate, size, tail)
            for gradient, rate, size in zip(gradients, (fpr, tpr), self.sizes, strict=True)
        ]
        together = self.linked and gradients[0] * gradients[1] > 0
        slack = parts[0] + parts[1] if together else np.hypot(*parts)
        slack = np.where(is_real(fpr, tpr), slack, 0)
        if self.prior_size and limit.depends_on_prior:
            rises = limit.margin(Conditions(0.75), fpr, tpr) - limit.margin(
                Conditions(0.25), fpr, tpr
            )
            up, down = room_above(np.array([at.prior, 1 - at.prior]), self.prior_size, tail)
            slack = np.hypot(slack, 2 * rises * np.where(rises < 0, up, down))
        return slack

    def _tail(self, limit: Limit) -> float:
        """A predictive value may hover at its limit over many thresholds, each with a new chance.

        Their number is that of a Brownian motion's independent looks (Siegmund, 1985).
        """
        risk = self.risk / self.rivals
        if limit.name not in PREDICTIVE:
            return risk
        z = -NormalDist().inv_cdf(risk / 10)
        rows = self.sizes[limit.name == "min_ppv"]
        return risk / (1 + z**2 * math.log(max(rows / 20, 1)) / 2)


def is_real(fpr: Floats, tpr: Floats) -> Bools:
    """Whether points are other than flagging nobody and flagging everybody."""
    real: Bools = (fpr + tpr > 0) & (fpr + tpr < 2)
    return real


@dataclass(frozen=True)
class Region:
    """Where the limits hold at each of `priors`: as measured, or beyond `doubt`."""

    limits: Limits
    priors: tuple[float, ...]
    doubt: Doubt | None = None

    @property
    def tests(self) -> list[Test]:
        return [partial(self._allows, limit, at) for limit, at in self._cases()]

    def allows(self, fpr: Floats, tpr: Floats) -> Bools:
        allowed = np.ones(len(fpr), bool)
        for test in self.tests:
            if not (allowed := allowed & test(fpr, tpr)).any():
                break
        return allowed

    def holds(self, rule: Rule, space: RocSpace) -> bool:
        point = space.rates_of([rule])
        # A threshold beyond all the scores is measured like a constant rule, but is not one.
        unseen = self.doubt and not isinstance(rule, ConstantRule) and not is_real(*point)[0]
        return not unseen and bool(self.allows(*point)[0])

    def allows_moved(self, fpr: Floats, tpr: Floats, moved_fpr: Floats, moved_tpr: Floats) -> Bools:
        """`allows` for many resamples of some points, with each point's slack worked out once."""
        allowed = np.ones(moved_fpr.shape, bool)
        for limit, at in self._cases():
            slack = self.doubt.slack(limit, at, fpr, tpr) if self.doubt else 0
            (along_fpr, along_tpr), margin = limit.gradients(at), limit.margin(at, fpr, tpr)
            shift = along_fpr * (moved_fpr - fpr) + along_tpr * (moved_tpr - tpr)
            allowed &= shift >= slack - margin - TIE
        return allowed

    def _cases(self) -> Iterator[tuple[Limit, Conditions]]:
        for limit in self.limits:
            for prior in self.priors if limit.depends_on_prior else self.priors[:1]:
                yield limit, Conditions(prior)

    def _allows(self, limit: Limit, at: Conditions, fpr: Floats, tpr: Floats) -> Bools:
        allowed = limit.allows(at, fpr, tpr)
        if self.doubt:
            allowed &= limit.margin(at, fpr, tpr) >= self.doubt.slack(limit, at, fpr, tpr) - TIE
        return allowed


def doubt_for(
    space: RocSpace, near: Rule, limits: Limits, risk: float, *, prior_measured: bool
) -> Doubt:
    """`risk` is the chance of breaking any limit, at rates such as those of `near`."""
    # Of several caps only the tightest can be the first that a threshold breaks.
    risk /= len({"caps" if limit.name in CAPS else limit.name for limit in limits})
    clusters = space.sample.clusters if isinstance(space, ScoreSpace) else None
    return Doubt(
        sizes_near(space, near, risk / len(space.models)),
        risk,
        prior_size(space) if prior_measured else None,
        clusters is not None,
    )
