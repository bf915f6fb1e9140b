"""Judging new rows against a forecast and its limits.

A check may fail by chance in 5% of runs. The tests of all rows together share most of that risk,
and those of the periods a fixed part, so that splitting never changes the verdict on the whole.
A fifth is kept back, since a forecast's interval is not exact.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from rocviz.core.checking.estimates import Estimate, Estimates, Expectation, Observation
from rocviz.core.checking.rows import FLAGS, FN, FP, LABELLED, TN, TP, Tally
from rocviz.core.lazy import lazy
from rocviz.core.limits import Limit, Limits
from rocviz.core.performance import Confusion
from rocviz.core.stats.binomial import TAIL

DEFAULT_TOLERANCE = 0.1
NO_VALUE = "(no value)"
_OVERALL_RISK, _GROUPS_RISK = 0.0325, 0.0075

LIMITED_MEASURES = {
    "min_sensitivity": "tpr",
    "max_fpr": "fpr",
    "min_specificity": "fpr",
    "min_ppv": "ppv",
    "min_npv": "npv",
    "max_flag_rate": "flag_rate",
}
_WORSE = {"tpr": (-1,), "fpr": (1,), "expected_cost": (1,), "flag_rate": (-1, 1)}
"""The ways in which each measure can move for the worse."""


class LimitFinding(NamedTuple):
    """`estimate` is None where the rows cannot measure the limited share."""

    limit: Limit
    status: Literal["held", "broken", "unclear"]
    estimate: Estimate | None


@dataclass(frozen=True)
class Findings:
    """What a rule did on all new rows, or on one group. A figure that is undefined is None.

    Attributes
    ----------
    rows, flagged : int
    counts : Confusion
        Of the rows that have a label, whatever their weights.
    tpr, fpr, ppv, npv, flag_rate, expected_cost, prior : float
    intervals : dict
        The 95% interval of each of those.
    limits : list
        Each limit, with its `status`: "held", "broken" or "unclear".
    worse : list of str
        The measures that are clearly worse than forecast, and by more than the tolerance.
    """

    rows: int
    flagged: int
    counts: Confusion
    estimates: Estimates
    limits: list[LimitFinding]
    worse: list[str]
    forecast: dict[str, float]

    tpr = property(lambda self: self.value("tpr"))
    fpr = property(lambda self: self.value("fpr"))
    ppv = property(lambda self: self.value("ppv"))
    npv = property(lambda self: self.value("npv"))
    flag_rate = property(lambda self: self.value("flag_rate"))
    expected_cost = property(lambda self: self.value("expected_cost"))
    prior = property(lambda self: self.value("prior"))

    def value(self, measure: str) -> float | None:
        return self.estimates[measure].value if measure in self.estimates else None

    @property
    def intervals(self) -> dict[str, tuple[float, float]]:
        return {name: estimate.interval for name, estimate in self.estimates.items()}

    @property
    def labelled(self) -> bool:
        return any(self.counts)

    @property
    def broken(self) -> list[LimitFinding]:
        return [finding for finding in self.limits if finding.status == "broken"]

    @property
    def holds(self) -> bool:
        return not (self.worse or self.broken)


@dataclass(frozen=True)
class Standard:
    """What new rows are held to. `prior` stands in for their own share of positives."""

    expectation: Expectation
    limits: Limits
    costs_count: bool
    tolerance: float = DEFAULT_TOLERANCE
    prior: float | None = None

    def expected(self, tally: Tally, tail: float = TAIL) -> Estimates:
        """Without labels, a prior can only say what flag rate to expect."""
        if self.prior is None or tally.count(LABELLED):
            return self.expectation.estimates(tail)
        return self.expectation.at_prior(self.prior).estimates(tail)

    def observed(self, tally: Tally, tail: float = TAIL) -> Estimates:
        return self._observation(tally).estimates(tail)

    @lazy
    def _observation(self) -> Callable[[Tally], Observation]:
        """A tally is asked at several levels in a row, and its rows are costed only once."""
        at, prior = self.expectation.forecast.conditions, self.prior
        return lru_cache(1)(lambda tally: Observation(tally, at, prior))

    def overall(self, tally: Tally) -> Findings:
        seen, measures = self.observed(tally), self._measures(tally, self.costs_count)
        limits = sum(LIMITED_MEASURES[limit.name] in seen for limit in self.limits)
        risk = _OVERALL_RISK - TAIL * bool(limits)
        return self._judge(tally, measures, risk / _tests(measures), TAIL / max(limits, 1))

    def one_of(self, tally: Tally, groups: int, *, is_period: bool) -> Findings:
        """Other groups than periods have their own share of positives, and so their own cost."""
        measures = self._measures(tally, self.costs_count and is_period)
        tail = _GROUPS_RISK / groups / (_tests(measures) + len(list(self.limits)))
        return self._judge(tally, measures, tail, tail)

    def flag_rate_if_off(self, tally: Tally) -> float | None:
        """Of rows without labels. A rate that is within the tolerance needs no interval."""
        share, expected = tally.share(FLAGS), self.expectation.forecast.flag_rate
        if share is None or abs(share.value - expected) <= self.tolerance * expected:
            return None
        return share.value if self.overall(tally).worse else None

    def _measures(self, tally: Tally, cost: bool) -> list[str]:
        return ["tpr", "fpr", *["expected_cost"] * cost] if tally.count(LABELLED) else ["flag_rate"]

    def _judge(self, tally: Tally, measures: list[str], tail: float, limit_tail: float) -> Findings:
        seen, expected = self.observed(tally, tail), self.expected(tally, tail)
        worse = [
            name
            for name in measures
            if name in seen
            and seen[name].moved_from(expected[name], self.tolerance) in _WORSE[name]
        ]
        limited = seen if limit_tail == tail else self.observed(tally, limit_tail)
        return Findings(
            tally.count(),
            tally.count(FLAGS),
            Confusion(*(tally.counts[cell] for cell in (TP, FP, FN, TN))),
            self.observed(tally),
            [_limit_finding(limit, limited) for limit in self.limits],
            worse,
            {name: estimate.value for name, estimate in expected.items()},
        )


def _tests(measures: list[str]) -> int:
    return sum(len(_WORSE[name]) for name in measures)


def _limit_finding(limit: Limit, seen: Estimates) -> LimitFinding:
    if (found := seen.get(LIMITED_MEASURES[limit.name])) is None:
        return LimitFinding(limit, "unclear", None)
    if limit.name == "min_specificity":
        found = Estimate(1 - found.value, 1 - found.high, 1 - found.low)
    worst, best = sorted(limit.sign * (end - limit.value) for end in found.interval)
    return LimitFinding(limit, "held" if worst >= 0 else "broken" if best < 0 else "unclear", found)


class Gap(NamedTuple):
    """The two groups that differ most in a measure, among those that clearly differ."""

    measure: str
    lower: str
    higher: str


def widest_gaps(standard: Standard, tallies: dict[str, Tally]) -> list[Gap]:
    tail = TAIL / 2 / max(len(tallies) * (len(tallies) - 1) / 2, 1)
    seen = {name: standard.observed(tally, tail) for name, tally in tallies.items()}
    labelled = any(tally.count(LABELLED) for tally in tallies.values())
    gaps = []
    for measure in ("tpr", "fpr") if labelled else ("flag_rate",):
        found = {name: each[measure] for name, each in seen.items() if measure in each}
        if found:
            lower = min(found, key=lambda name: found[name].high)
            higher = max(found, key=lambda name: found[name].low)
            if found[higher].clearly_above(found[lower]):
                gaps.append(Gap(measure, lower, higher))
    return gaps
