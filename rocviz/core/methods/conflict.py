"""Why no rule meets the limits, and the least easing of one of them that gives a rule."""

from dataclasses import replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from functools import reduce
from itertools import combinations

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.conditions import Conditions
from rocviz.core.errors import InputError
from rocviz.core.lazy import lazy
from rocviz.core.limits import Limit, Limits
from rocviz.core.methods.limited import WithinLimits, real_rule
from rocviz.core.methods.region import Region
from rocviz.core.numbers import percent
from rocviz.core.roc.search import cheapest_rule
from rocviz.core.roc.spaces import RocSpace


class LimitsConflictError(InputError):
    """No real rule meets the limits, or none can be shown to at a confidence that was named.

    `conflict` is a smallest set of them that cannot be met together. Each of `nearest` is one
    limit, eased just enough to give a rule. Both take further searches, so they wait until asked.
    `shortage` says in words how many rows the confidence would take.
    """

    def __init__(
        self, space: RocSpace, at: Conditions, method: WithinLimits, shortage: str | None = None
    ) -> None:
        super().__init__()
        self._space, self._at, self._method, self._shortage = space, at, method, shortage
        self.volume = method.limits.volume

    def __str__(self) -> str:
        options = ", or ".join(map(self.phrase, self.nearest))
        if self._shortage:
            eased = f" These rows can promise {options}." if options else ""
            return (
                f"Too few rows to promise {self._phrases(self._method.limits)} with "
                f"{percent(self._method.confidence or 0, 4)} confidence. {self._shortage}{eased} "
                "Add rows, ease a limit, or set the confidence to none for the rule as measured."
            )
        where = " over the range of the prior" if self._method.ranges.prior else " at this prior"
        if len(list(self.conflict)) == 1:
            cause = f"No rule has {self._phrases(self.conflict)}{where}."
        else:
            cause = f"These limits conflict: no rule has {self._phrases(self.conflict)}{where}."
        if not options:
            return f"{cause} {self._last_resort()}"
        return (
            f"{cause} The nearest that can be had, with the rest unchanged, is {options}. Ease "
            f"{'one' if self.nearest[1:] else 'that limit'}."
        )

    def _last_resort(self) -> str:
        if len(list(self._method.limits)) == 1:
            return "No easier value gives a rule either. Remove that limit."
        return "No limit can be eased enough by itself. Remove one, or ease several."

    def phrase(self, limit: Limit) -> str:
        if self.volume is None or limit.name != "max_flag_rate":
            return str(limit)
        return f"at most {limit.flags_in(self.volume):,} flags in {self.volume:,} cases"

    def _phrases(self, limits: Limits) -> str:
        return " and ".join(map(self.phrase, limits))

    @lazy
    def conflict(self) -> Limits:
        every = list(self._method.limits)
        subsets = (
            Limits.of(subset)
            for size in range(1, len(every))
            for subset in combinations(every, size)
        )
        unmet = (
            s for s in subsets if not cheapest_rule(self._space, self._region(s).tests, self._at)
        )
        return next(unmet, self._method.limits)

    @lazy
    def nearest(self) -> list[Limit]:
        return list(filter(None, map(self._eased, self.conflict)))

    def _region(self, limits: Limits) -> Region:
        return replace(self._method.region(self._at), limits=limits)

    def _eased(self, limit: Limit) -> Limit | None:
        others = self._region(self._method.limits.without(limit))

        def shortfall(fpr: Floats, tpr: Floats) -> Floats:
            shares = (limit.measure(Conditions(prior), fpr, tpr) for prior in others.priors)
            return reduce(np.maximum, (-limit.sign * share for share in shares))

        if (rule := real_rule(self._space, others, shortfall)) is None:
            return None
        hard = -limit.sign * float(shortfall(*self._space.rates_of([rule]))[0])
        # A value that can be guaranteed is worth more than one that is only just met.
        sure = replace(self._method, insists=True)
        if eased := self._working(sure, limit, hard):
            return eased
        start = limit.value if self._shortage else hard
        return self._bisected(sure, limit, start) or self._working(self._method, limit, hard)

    def _bisected(self, method: WithinLimits, limit: Limit, hard: float) -> Limit | None:
        easy = 1e-4 if limit.sign > 0 else 1 - 1e-4
        if eased := self._working(method, limit, easy):
            for _ in range(12):
                tighter = self._working(method, limit, middle := (hard + easy) / 2)
                hard, easy, eased = (hard, middle, tighter) if tighter else (middle, easy, eased)
        return eased

    def _working(self, method: WithinLimits, limit: Limit, value: float) -> Limit | None:
        """The limit at this value, rounded to the easy side for typing in, if that gives a rule."""
        rounding = Context(4, ROUND_FLOOR if limit.sign > 0 else ROUND_CEILING)
        eased = Limit(limit.name, float(rounding.plus(Decimal(f"{value:.14g}"))) + 0.0)
        try:
            limits = Limits.of([*method.limits.without(limit), eased])
            replace(method, limits=limits).fit(self._space, self._at)
        except InputError:
            return None
        return eased if limit.sign * (limit.value - eased.value) > 0 else None
