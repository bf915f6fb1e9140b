"""What the bootstrap of the whole selection found, for the record and for reading."""

from collections import defaultdict
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from rocviz.core.conditions import Metric
from rocviz.core.methods.selectors import SELECTORS, CornerSelector
from rocviz.core.numbers import exact, percent, significant
from rocviz.core.phrases import listed
from rocviz.core.resampling.bootstrap import (
    Method,
    Progress,
    Replays,
    bootstrap,
    percentile_interval,
)
from rocviz.core.roc.spaces import RocSpace
from rocviz.core.rules.base import Rule
from rocviz.core.stats.binomial import Interval
from rocviz.decision.error_bars.shared import as_list, span, with_rows
from rocviz.decision.request import Request
from rocviz.report.tables import NOT_DEFINED, Table

ENOUGH_REPLICATES = 200
_MOST_WINNERS_SHOWN = 8
_NO_MODEL = {
    "flag-nobody": "flag nobody",
    "flag-everybody": "flag everybody",
    "blend": "a blend",
    None: "no rule meets the limits",
}


@dataclass(frozen=True)
class Winner:
    """A model, or another kind of rule, and the share of the resamples that picked it.

    `kind` is None where no rule met the limits. The thresholds are those picked with this model.
    """

    kind: str | None
    model: str | None
    share: float
    median_threshold: float | None = None
    threshold_interval: Interval | None = None

    @property
    def label(self) -> str:
        return _NO_MODEL[self.kind] if self.model is None else self.model


def winners(replays: Replays) -> list[Winner]:
    """The most often picked first."""
    groups: dict[tuple[str | None, str | None], list[Rule | None]] = defaultdict(list)
    for pick in replays.picks:
        groups[(None, None) if pick is None else (pick.kind, pick.model)].append(pick)
    found = []
    for (kind, model), picks in groups.items():
        thresholds = np.sort([p.threshold for p in picks if p and p.threshold is not None])
        median = float(thresholds[len(thresholds) // 2]) if len(thresholds) else None
        share = len(picks) / len(replays.picks)
        found.append(Winner(kind, model, share, median, percentile_interval(thresholds)))
    return sorted(found, key=lambda winner: -winner.share)


@dataclass(frozen=True, eq=False)
class BootstrapReport:
    """`replays` has an entry for each way of choosing; `deployed` names the decision's own."""

    replays: dict[str, Replays]
    deployed: str
    metric: Metric
    seed: int

    @property
    def replicates(self) -> int:
        return len(self.replays[self.deployed].picks)

    @property
    def leader(self) -> str | None:
        """The selector with the lowest out-of-bag cost, if several were tried."""
        costs = {
            name: cost
            for name, replays in self.replays.items()
            if name in SELECTORS and (cost := replays.cost) is not None
        }
        return min(costs, key=costs.__getitem__) if len(costs) > 1 else None

    def standings(self, leader: str) -> tuple[list[str], list[str]]:
        """The selectors clearly worse than the leader, and those too close to call.

        One that cost the same on every resample is the leader under another name: neither.
        """
        worse: list[str] = []
        close: list[str] = []
        for name, replays in self.replays.items():
            own, leading = replays.costs, self.replays[leader].costs
            if name in SELECTORS and not np.array_equal(own, leading, equal_nan=True):
                excess = replays.excess_over(self.replays[leader])
                (worse if excess and excess[0] > 0 else close).append(name)
        return worse, close

    @property
    def best(self) -> str | None:
        """The leader, if it clearly beats all the others."""
        if (leader := self.leader) is None:
            return None
        worse, close = self.standings(leader)
        return leader if worse and not close else None

    @property
    def verdict(self) -> str:
        if self.replays[self.deployed].cost is None:
            return "No resample left out rows of both classes, so there is no out-of-bag cost."
        if (leader := self.leader) is None:
            return f"Only {self.deployed} was tried. Leave out the selector to compare them all."
        worse, close = self.standings(leader)
        if self.best:
            return f"On these data the {leader} selector does best: it clearly beats the others."
        if not worse:
            lowest = f" The lowest out-of-bag cost is {leader}'s, but that may be luck."
            return "These data cannot tell the selectors apart." + lowest * bool(close)
        return (
            f"The {leader} selector has the lowest out-of-bag cost. It clearly beats "
            f"{listed(worse)}, but these data cannot tell it from {listed(close)}."
        )

    @property
    def sentence(self) -> str:
        own = self.replays[self.deployed]
        same = next(
            (w for w in winners(own) if (w.kind, w.model) == (own.rule.kind, own.rule.model)),
            Winner(own.rule.kind, own.rule.model, 0),
        )
        text = (
            f"Chosen afresh on {self.replicates:,} resamples of the validation rows, the pick is "
            f"again {same.label} in {percent(same.share)} of them."
        )
        if own.interval is None:
            return text
        return (
            f"{text} The rule's true {self.metric} cost is likely to be {span(own.interval)}; "
            f"on the rows that chose it, it is {significant(own.in_sample_cost)}."
        )

    def to_dict(self) -> dict[str, Any]:
        leader = self.leader
        return {
            "replicates": self.replicates,
            "seed": self.seed,
            "metric": self.metric,
            "deployed": self.deployed,
            "lowest_cost": leader,
            "clearly_best": self.best,
            "verdict": self.verdict,
            "selectors": {
                name: {
                    "in_sample_cost": replays.in_sample_cost,
                    "out_of_bag_cost": replays.cost,
                    "interval": as_list(replays.interval),
                    "percentile_interval": as_list(percentile_interval(replays.costs)),
                    "excess_over_lowest": as_list(self._excess(name, leader)),
                    "replicates_costed": int(np.count_nonzero(~np.isnan(replays.costs))),
                    "winners": [
                        asdict(w) | {"threshold_interval": as_list(w.threshold_interval)}
                        for w in winners(replays)
                    ],
                }
                for name, replays in self.replays.items()
            },
        }

    def _excess(self, name: str, leader: str | None) -> Interval | None:
        if leader is None or name not in SELECTORS:
            return None
        return self.replays[name].excess_over(self.replays[leader])

    def winners_table(self) -> Table:
        found = winners(self.replays[self.deployed])
        rows = [
            [
                winner.label,
                percent(winner.share),
                "" if winner.median_threshold is None else _short(winner.median_threshold),
                span(winner.threshold_interval, _short) if winner.threshold_interval else "",
            ]
            for winner in found[:_MOST_WINNERS_SHOWN]
        ]
        if rest := found[_MOST_WINNERS_SHOWN:]:
            rows.append([f"{len(rest)} more", percent(sum(w.share for w in rest)), "", ""])
        return Table(["Picked", "How often", "Median threshold", "Middle 95%"], rows)

    def costs_table(self) -> Table:
        leader = self.leader
        header = ["Selector", "In-sample cost", "Out-of-bag cost", "95% interval"]
        rows = [
            [
                name,
                significant(replays.in_sample_cost),
                NOT_DEFINED if replays.cost is None else significant(replays.cost),
                span(replays.interval),
            ]
            for name, replays in self.replays.items()
        ]
        if leader is not None:
            header.append(f"Cost above {leader}")
            for row in rows:
                excess = self._excess(row[0], leader) if row[0] != leader else None
                row.append(span(excess, lambda cost: significant(cost, 2)) if excess else "")
        return Table(header, rows)

    @property
    def note(self) -> str:
        note = (
            "The in-sample cost is optimistic. The out-of-bag cost tries each resample's pick on "
            "the rows that it left out, and errs a little the other way."
        )
        if self.leader:
            note += " Selectors are compared by the middle 95% of their paired differences."
        if self.deployed not in SELECTORS:
            note += " They take no account of the limits and ranges."
        if self.replicates < ENOUGH_REPLICATES:
            note += f" With under {ENOUGH_REPLICATES} resamples, the intervals are rough."
        return note

    def blocks(self) -> list[str | Table]:
        return [self.sentence, self.winners_table(), self.verdict, self.costs_table(), self.note]


def _short(threshold: float) -> str:
    return exact(float(f"{threshold:.6g}"))


def bootstrap_selection(
    validation: RocSpace,
    request: Request,
    *,
    replicates: int,
    seed: int = 0,
    progress: Progress | None = None,
    compare: bool | None = None,
) -> BootstrapReport:
    """Replay the request's own way of choosing, and with `compare` every selector beside it.

    By default they are compared unless the request names one of the hull's selectors, which
    is far quicker to replay alone.
    """
    space = with_rows(validation, "The bootstrap")
    if compare is None:
        compare = not isinstance(SELECTORS.get(request.selector or ""), CornerSelector)
    methods: dict[str, Method] = {request.method: SELECTORS.get(request.method, request.choose)}
    if compare:
        methods |= SELECTORS
    replays = bootstrap(
        space,
        methods,
        request.conditions,
        request.metric,
        replicates=replicates,
        seed=seed,
        progress=progress,
    )
    return BootstrapReport(replays, request.method, request.metric, int(seed))
