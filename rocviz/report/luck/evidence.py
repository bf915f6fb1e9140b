"""The counts behind a pick, their intervals, and the warnings that they call for."""

from dataclasses import dataclass

from rocviz.core.limits import LIMITED, Limit, Limits
from rocviz.core.methods.picks import Pick
from rocviz.core.numbers import percent, significant
from rocviz.core.phrases import listed
from rocviz.core.stats.binomial import Interval
from rocviz.core.stats.counts import Bounds, Counts
from rocviz.inputs.cells import counted
from rocviz.record.record import Record
from rocviz.report.layout import NOT_DEFINED, Table, share_span

FEW = 10
"""A count under this is very few cases."""
_MATTERS = 0.1
"""Few mistakes call for a warning only if PPV or NPV could be this much lower for it."""
_TITLES = {"sensitivity": "Sensitivity", "specificity": "Specificity", "ppv": "PPV", "npv": "NPV"}


@dataclass(frozen=True)
class Evidence:
    """`plain` are the binomial intervals, and `after_choice` allow for the rule being picked."""

    pick: Pick
    limits: Limits
    counts: Counts
    plain: Bounds
    after_choice: Bounds

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(filter(None, (self._few_cases(), self._doubts())))

    def _few_cases(self) -> str | None:
        negatives, positives = self.counts.negatives, self.counts.positives
        if self.counts.exact:
            smaller, name = min((positives.rows, "positive"), (negatives.rows, "negative"))
            advice = "With more, a model might prove worth using."
            return f"This rests on very few cases: {counted(smaller, name)}. {advice}" * (
                smaller < FEW
            )
        measures = self.plain.measures(self.pick.conditions)
        sparse = [
            (
                min(positives.flagged, positives.size) < FEW,
                f"catches {positives.flagged:,} of {counted(positives.rows, 'positive')}",
                "sensitivity",
            ),
            (
                negatives.size < FEW or (negatives.flagged < FEW and self._reach("ppv") > _MATTERS),
                f"flags {negatives.flagged:,} of {counted(negatives.rows, 'negative')}",
                "ppv",
            ),
            (
                positives.rows - positives.flagged < FEW and self._reach("npv") > _MATTERS,
                f"misses {positives.rows - positives.flagged:,} of "
                f"{counted(positives.rows, 'positive')}",
                "npv",
            ),
        ]
        found = [(count, name) for few, count, name in sparse if few and measures[name]]
        if not found:
            return None
        doubts = [
            f"its true {'sensitivity' if name == 'sensitivity' else _TITLES[name]} could be "
            f"{_span(measures[name], 2)}"
            for _, name in found
        ]
        return (
            f"This rests on very few cases: the rule {listed([count for count, _ in found])}, "
            f"so {listed(doubts)}."
        )

    def _reach(self, name: str) -> float:
        """How far a measure's interval goes below its value."""
        interval, value = self.plain.measures(self.pick.conditions)[name], self._values()[name]
        return 0 if interval is None or value is None else value - interval[0]

    def _doubts(self) -> str | None:
        if not (doubts := list(filter(None, map(self._doubt, self.limits)))):
            return None
        return (
            f"The rule meets {'these limits' if doubts[1:] else 'a limit'} only by its point "
            f"estimate: {listed(doubts)}. If a limit is firm, leave a margin or use more "
            "validation rows."
        )

    def _doubt(self, limit: Limit) -> str | None:
        bounds, conditions = self.after_choice, self.pick.conditions
        corner = bounds.fpr[1], bounds.tpr[1 if limit.name == "max_flag_rate" else 0]
        if limit not in self.limits.broken_at(conditions, *corner):
            return None
        return (
            f"its true {LIMITED[limit.name]} could be as {'low' if limit.sign > 0 else 'high'} "
            f"as {percent(limit.share_at(conditions, *corner), 3)}"
        )

    def _values(self) -> dict[str, float | None]:
        pick = self.pick
        return dict(zip(_TITLES, (pick.tpr, 1 - pick.fpr, pick.ppv, pick.npv), strict=True))

    def blocks(self) -> list[str | Table]:
        if self.counts.exact:
            return ["This rule reads no scores, so its rates are certain."]
        negatives, positives = self.counts.negatives, self.counts.positives
        tallies = {
            "sensitivity": f"{positives.flagged:,} of {positives.rows:,}",
            "specificity": f"{negatives.rows - negatives.flagged:,} of {negatives.rows:,}",
        }
        plain = self.plain.measures(self.pick.conditions)
        floors = self.after_choice.measures(self.pick.conditions)
        rows = [
            [
                _TITLES[name],
                tallies.get(name, ""),
                NOT_DEFINED if value is None else percent(value, 3),
                _span(plain[name], 3),
                NOT_DEFINED if (floor := floors[name]) is None else percent(floor[0], 3),
            ]
            for name, value in self._values().items()
        ]
        note = (
            "The intervals are exact binomial ones, carried into PPV and NPV at your prior. They "
            "suit a rule fixed in advance. This one was picked for looking good on these rows, "
            "and the cautious floor allows for that."
        )
        if (positives.size, negatives.size) != (positives.rows, negatives.rows):
            note += (
                f" With their weights, the rows are worth about {significant(positives.size)} "
                f"positives and {significant(negatives.size)} negatives."
            )
        header = ["Validation", "Rows", "Estimate", "95% interval", "Cautious floor"]
        return [Table(header, rows), note]


def _span(interval: Interval | None, digits: int) -> str:
    return NOT_DEFINED if interval is None else share_span(interval, digits)


def evidence_of(record: Record) -> Evidence | None:
    """None for a table of rates, which does not say how many rows they rest on."""
    if (counts := record.statistics.evidence) is None:
        return None
    after_choice = counts.bounds_after_choice(len(record.data.models))
    return Evidence(record.pick, record.request.limits, counts, counts.bounds(), after_choice)
