"""A decision's figures as tables of plain text, which each interface lays out in its own way."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rocviz.core.conditions import Metric
from rocviz.core.methods.oracle import ORACLE
from rocviz.core.methods.picks import Performance, Pick
from rocviz.core.methods.selectors import TIE
from rocviz.core.numbers import percent, significant
from rocviz.core.phrases import rule_label
from rocviz.decision.baselines import CURRENT, YOUDEN
from rocviz.report.wording import cases, count, share_span

if TYPE_CHECKING:
    from rocviz.decision.decision import Decision

NOT_DEFINED = "n/a"
MEANINGS = {
    "Sensitivity": "of positives are flagged",
    "Specificity": "of negatives are left alone",
    "PPV": "of flags are right",
    "NPV": "of unflagged cases are negative",
    "Flag rate": "of all cases are flagged",
    "Likelihood ratio +": "a flag multiplies the odds by this",
    "Likelihood ratio -": "the lack of a flag multiplies them by this",
    "Expected cost": "per case",
}


@dataclass(frozen=True)
class Table:
    """The first `words` columns, and any beyond `words + numbers`, hold words."""

    header: list[str]
    rows: list[list[str]]
    words: int = 1
    numbers: int = 99

    def is_numeric(self, column: int) -> bool:
        return self.words <= column < self.words + self.numbers


def measures(decision: Decision, point: Performance) -> dict[str, str]:
    """The value of each of `MEANINGS`."""
    outcome = decision.outcome(point)
    shares = (point.tpr, 1 - point.fpr, point.ppv, point.npv, point.flag_rate)
    numbers = (outcome.lr_positive, outcome.lr_negative, point.expected_cost)
    values = [
        *map(_share, shares),
        *(NOT_DEFINED if n is None else significant(n) for n in numbers),
    ]
    return dict(zip(MEANINGS, values, strict=True))


def measures_table(decision: Decision, leave_out: Collection[str] = ()) -> Table:
    points = {"Validation": decision.pick, "Test": decision.pick.test}
    columns = {name: measures(decision, point) for name, point in points.items() if point}
    rows = [
        [name, *(column[name] for column in columns.values()), meaning]
        for name, meaning in MEANINGS.items()
        if name not in leave_out
    ]
    return Table(["Measure", *columns, "Meaning"], rows, numbers=len(columns))


def rates_table(decision: Decision) -> Table:
    """The main measures across the page, with the counts and intervals behind them."""
    names = ["Sensitivity", "Specificity", "PPV", "NPV", "Likelihood ratio +", "Likelihood ratio -"]

    def row(title: str, point: Performance) -> list[str]:
        return [title, *map(measures(decision, point).__getitem__, names)]

    rows = [row("Validation", decision.pick)]
    evidence = decision.statistics.evidence
    if evidence and not evidence.counts.exact:
        positives, negatives = evidence.counts.positives, evidence.counts.negatives
        right = [
            f"{positives.flagged:,} of {positives.rows:,}",
            f"{negatives.rows - negatives.flagged:,} of {negatives.rows:,}",
        ]
        intervals = evidence.plain.measures(decision.conditions)
        spans = (intervals[name.lower()] for name in names[:4])
        rows += [
            ["Rows", *right, "", "", "", ""],
            ["95% interval", *(share_span(s, 2) if s else NOT_DEFINED for s in spans), "", ""],
        ]
    if decision.pick.test:
        rows.append(row("Test", decision.pick.test))
    return Table(["", *names[:4], "LR+", "LR-"], rows)


def confusion_table(decision: Decision) -> Table:
    outcome = decision.outcome()
    return Table(
        [f"In {cases(decision)}", "Flagged", "Not flagged"],
        [
            ["Positive", f"{count(outcome.tp)} caught", f"{count(outcome.fn)} missed"],
            ["Negative", f"{count(outcome.fp)} false alarms", f"{count(outcome.tn)} left alone"],
        ],
    )


def savings_table(decision: Decision) -> Table:
    """The cost of the rule and of its baselines over the volume, and what the rule saves."""
    pick, request = decision.pick, decision.request
    names = {
        CURRENT: "Today's rule" if request.current else "The usual cut-off",
        YOUDEN: "Youden's cut-off",
    }

    def row(name: str, other: Pick) -> list[str]:
        pairs = [(other, pick), *([(other.test, pick.test)] if other.test and pick.test else [])]
        savings = [decision.outcome(a).cost - decision.outcome(b).cost for a, b in pairs]
        if request.limits.broken_at(request.conditions, other.fpr, other.tpr):
            name += " (breaks a limit)"
        cost = significant(decision.outcome(other).cost)
        return [
            name,
            _share(other.tpr),
            cost,
            *("" if other is pick else significant(s) for s in savings),
        ]

    rows = [row(f"This rule: {rule_label(pick.rule)}", pick)]
    for key, baseline in decision.baselines.items():
        label = rule_label(baseline.rule)
        rows.append(row(f"{names[key]}: {label}" if key in names else label.capitalize(), baseline))
    on_test = ["Saves on test"] if pick.test else []
    return Table([f"In {cases(decision)}", "Catches", "Cost", "This rule saves", *on_test], rows)


def regret(pick: Pick, oracle: Pick, metric: Metric) -> float:
    """The regret to show: 0 where the two test costs tie but for rounding."""
    assert oracle.test is not None
    excess = pick.regret(oracle, metric)
    return excess if abs(excess) > TIE * oracle.test.cost(metric) else 0


def selectors_table(picks: Mapping[str, Pick], metric: Metric) -> Table:
    oracle = picks.get(ORACLE)

    def row(name: str, pick: Pick) -> list[str]:
        cells = [name, rule_label(pick.rule), *map(_share, (pick.tpr, pick.fpr, pick.ppv))]
        cells.append(significant(pick.cost(metric)))
        if oracle and pick.test:
            cells += [
                significant(pick.test.cost(metric)),
                significant(regret(pick, oracle, metric)),
            ]
        return cells

    header = ["Selector", "Rule", "TPR", "FPR", "PPV", f"{metric.capitalize()} cost"]
    header += ["Test cost", "Regret"] if oracle else []
    return Table(header, [row(name, pick) for name, pick in picks.items()], words=2)


def auc_table(decision: Decision) -> Table | None:
    rows = [[model, f"{auc:.4f}"] for model, auc in decision.auc.items() if auc is not None]
    return Table(["Model", "AUC"], rows) if rows else None


def _share(share: float | None) -> str:
    return NOT_DEFINED if share is None else percent(share, 3)
