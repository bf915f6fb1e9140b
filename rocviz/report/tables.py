"""A decision's figures as tables of plain text, which each interface lays out in its own way."""

from collections.abc import Collection, Mapping

from rocviz.core.conditions import Metric
from rocviz.core.methods.oracle import ORACLE
from rocviz.core.methods.picks import Pick
from rocviz.core.numbers import percent, significant
from rocviz.core.performance import Performance
from rocviz.core.phrases import rule_label
from rocviz.record.record import CURRENT, YOUDEN, Record
from rocviz.report.layout import NOT_DEFINED, Table, count, share_span
from rocviz.report.luck.evidence import evidence_of
from rocviz.report.wording import cases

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


def measures(record: Record, point: Performance) -> dict[str, str]:
    """The value of each of `MEANINGS`."""
    outcome = record.outcome(point)
    shares = (point.tpr, 1 - point.fpr, point.ppv, point.npv, point.flag_rate)
    numbers = (outcome.lr_positive, outcome.lr_negative, point.expected_cost)
    values = [
        *map(_share, shares),
        *(NOT_DEFINED if n is None else significant(n) for n in numbers),
    ]
    return dict(zip(MEANINGS, values, strict=True))


def measures_table(record: Record, leave_out: Collection[str] = ()) -> Table:
    points = {"Validation": record.pick, "Test": record.pick.test}
    columns = {name: measures(record, point) for name, point in points.items() if point}
    rows = [
        [name, *(column[name] for column in columns.values()), meaning]
        for name, meaning in MEANINGS.items()
        if name not in leave_out
    ]
    return Table(["Measure", *columns, "Meaning"], rows, "l" + "r" * len(columns) + "l")


def rates_table(record: Record) -> Table:
    """The main measures across the page, with the counts and intervals behind them."""
    names = ["Sensitivity", "Specificity", "PPV", "NPV", "Likelihood ratio +", "Likelihood ratio -"]

    def row(title: str, point: Performance) -> list[str]:
        return [title, *map(measures(record, point).__getitem__, names)]

    rows = [row("Validation", record.pick)]
    evidence = evidence_of(record)
    if evidence and not evidence.counts.exact:
        positives, negatives = evidence.counts.positives, evidence.counts.negatives
        right = [
            f"{positives.flagged:,} of {positives.rows:,}",
            f"{negatives.rows - negatives.flagged:,} of {negatives.rows:,}",
        ]
        intervals = evidence.plain.measures(record.conditions)
        spans = (intervals[name.lower()] for name in names[:4])
        rows += [
            ["Rows", *right, "", "", "", ""],
            ["95% interval", *(share_span(s, 2) if s else NOT_DEFINED for s in spans), "", ""],
        ]
    if record.pick.test:
        rows.append(row("Test", record.pick.test))
    return Table(["", *names[:4], "LR+", "LR-"], rows)


def confusion_table(record: Record) -> Table:
    outcome = record.outcome()
    return Table(
        [f"In {cases(record)}", "Flagged", "Not flagged"],
        [
            ["Positive", f"{count(outcome.tp)} caught", f"{count(outcome.fn)} missed"],
            ["Negative", f"{count(outcome.fp)} false alarms", f"{count(outcome.tn)} left alone"],
        ],
    )


def savings_table(record: Record) -> Table:
    """The cost of the rule and of its baselines over the volume, and what the rule saves."""
    pick, request = record.pick, record.request
    names = {
        CURRENT: "Today's rule" if request.current else "The usual cut-off",
        YOUDEN: "Youden's cut-off",
    }

    def row(name: str, other: Pick) -> list[str]:
        pairs = [(other, pick), *([(other.test, pick.test)] if other.test and pick.test else [])]
        savings = [record.outcome(a).cost - record.outcome(b).cost for a, b in pairs]
        if request.limits.broken_at(request.conditions, other.fpr, other.tpr):
            name += " (breaks a limit)"
        cost = significant(record.outcome(other).cost)
        return [
            name,
            _share(other.tpr),
            cost,
            *("" if other is pick else significant(s) for s in savings),
        ]

    rows = [row(f"This rule: {rule_label(pick.rule)}", pick)]
    for key, baseline in record.baselines.items():
        label = rule_label(baseline.rule)
        rows.append(row(f"{names[key]}: {label}" if key in names else label.capitalize(), baseline))
    on_test = ["Saves on test"] if pick.test else []
    return Table([f"In {cases(record)}", "Catches", "Cost", "This rule saves", *on_test], rows)


def selectors_table(picks: Mapping[str, Pick], metric: Metric) -> Table:
    oracle = picks.get(ORACLE)

    def row(name: str, pick: Pick) -> list[str]:
        cells = [name, rule_label(pick.rule), *map(_share, (pick.tpr, pick.fpr, pick.ppv))]
        cells.append(significant(pick.cost(metric)))
        if oracle and pick.test:
            cells += [
                significant(pick.test.cost(metric)),
                significant(pick.regret(oracle, metric)),
            ]
        return cells

    header = ["Selector", "Rule", "TPR", "FPR", "PPV", f"{metric.capitalize()} cost"]
    header += ["Test cost", "Regret"] if oracle else []
    return Table(header, [row(name, pick) for name, pick in picks.items()], "llr")


def auc_table(record: Record) -> Table | None:
    rows = [[model, f"{auc:.4f}"] for model, auc in record.auc.items() if auc is not None]
    return Table(["Model", "AUC"], rows) if rows else None


def _share(share: float | None) -> str:
    return NOT_DEFINED if share is None else percent(share, 3)
