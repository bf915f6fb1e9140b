"""A decision's figures as tables of plain text, which each interface lays out in its own way."""

import math
from collections.abc import Mapping

from rocviz.core.arrays import defined
from rocviz.core.conditions import Metric
from rocviz.core.forecast import Forecast
from rocviz.core.methods.oracle import ORACLE
from rocviz.core.methods.picks import Pick
from rocviz.core.numbers import percent, significant
from rocviz.core.performance import Performance
from rocviz.core.phrases import rule_label
from rocviz.core.stats.binomial import Interval
from rocviz.core.stats.counts import Counts
from rocviz.core.ties import excess
from rocviz.record.record import Record
from rocviz.report.layout import NOT_DEFINED, Table, share_span, span
from rocviz.report.wording import baseline_name, breaks_a_limit, cases, forecast_counts

HEADLINES = ("Sensitivity", "Specificity", "PPV", "NPV", "Flag rate")
_INTERVALS = {"Sensitivity": "tpr", "PPV": "ppv", "NPV": "npv", "Flag rate": "flag_rate"}
MONEY = "Money caught"
_MOST_MODELS = 20
MEANINGS = {
    "Sensitivity": "of positives are flagged",
    "Specificity": "of negatives are left alone",
    "PPV": "of flags are right",
    "NPV": "of unflagged cases are negative",
    "Flag rate": "of all cases are flagged",
    "Likelihood ratio +": "a flag multiplies the odds by this",
    "Likelihood ratio -": "the lack of a flag multiplies them by this",
    "Expected cost": "per case",
    MONEY: "of what all positives would cost",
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
    found = dict(zip(MEANINGS, values, strict=False))
    if isinstance(point, Forecast):
        found |= _bounds_for_certainties(point, dict(zip(HEADLINES, shares, strict=True)))
    return found | ({MONEY: _share(defined(point.money.caught))} if point.money else {})


def _bounds_for_certainties(forecast: Forecast, shares: dict[str, float | None]) -> dict[str, str]:
    """Seeing no mistake does not make a share 100%, or 0%."""
    return {
        name: f"≥ {percent(low)}" if shares[name] else f"≤ {percent(high)}"
        for name, (low, high) in _share_intervals(forecast).items()
        if shares[name] in (0, 1)
    }


def _share_intervals(forecast: Forecast) -> dict[str, Interval]:
    found = forecast.intervals
    shares = {title: found[key] for title, key in _INTERVALS.items() if key in found}
    if "fpr" in found:
        shares["Specificity"] = 1 - found["fpr"][1], 1 - found["fpr"][0]
    return {title: (low, high) for title, (low, high) in shares.items() if low < high}


def intervals(point: Forecast) -> dict[str, str]:
    """The 95% interval of each of `MEANINGS` that has one."""
    spans = {title: share_span(ends, 2) for title, ends in _share_intervals(point).items()}
    return spans | ({"Expected cost": span(point.intervals["expected_cost"])} if spans else {})


def forecast_table(record: Record) -> Table:
    """The forecast across the page."""
    values, spans = measures(record, record.forecast), intervals(record.forecast)
    title = "Measured" if record.forecast.basis == "measured" else "Forecast"
    names = [name for name in (HEADLINES[0], MONEY, *HEADLINES[1:]) if name in values]
    rows = [[title, *(values[name] for name in names)]]
    if spans:
        rows.append(["95% interval", *(spans.get(name, "") for name in names)])
    return Table(["", *names], rows)


def measures_table(record: Record) -> Table:
    """Every measure: forecast, and as measured on each set of rows, with the counts behind it."""
    statistics, columns = record.statistics, {}
    if record.forecast.basis != "measured":
        columns["Forecast"] = measures(record, record.forecast)
    if spans := intervals(record.forecast):
        columns["95% interval"] = spans
    columns["Measured on validation"] = _counted(record, record.pick, statistics.evidence)
    if test := record.pick.test:
        columns["On test"] = _counted(record, test, counts := statistics.test_evidence)
        if counts and record.forecast.basis != "test":
            columns["Its 95% interval"] = intervals(
                Forecast(test.fpr, test.tpr, test.conditions, "test", counts.bounds())
            )
    rows = [
        [name, *(column.get(name, "") for column in columns.values())]
        for name in columns["Measured on validation"]
        if name != "Expected cost" or record.request.aim == "cost"
    ]
    return Table(["", *columns], rows)


def _counted(record: Record, point: Performance, counts: Counts | None) -> dict[str, str]:
    values = measures(record, point)
    if counts:
        seen = counts.confusion
        values["Sensitivity"] += f" ({seen.tp:,} of {seen.tp + seen.fn:,})"
        values["Specificity"] += f" ({seen.tn:,} of {seen.tn + seen.fp:,})"
    return values


def confusion_table(record: Record) -> Table:
    tp, fn, fp, tn = forecast_counts(record)
    return Table(
        [f"In {cases(record)}", "Flagged", "Not flagged"],
        [
            ["Positive", f"{tp} caught", f"{fn} missed"],
            ["Negative", f"{fp} false alarms", f"{tn} left alone"],
        ],
    )


def savings_table(record: Record) -> Table | None:
    """The forecast cost of the rule and its baselines over the volume, and what the rule saves."""
    if record.request.aim != "cost":
        return None
    cost = record.outcome(record.forecast).cost
    rows = [[f"This rule, {rule_label(record.pick.rule)}", significant(cost), "", ""]]
    for name, saving in record.forecast.savings.items():
        title = baseline_name(record, name) + " (breaks a limit)" * breaks_a_limit(
            record, record.baselines[name]
        )
        ends = span(saving.interval) if saving.interval else ""
        rows.append(
            [
                title[0].upper() + title[1:],
                significant(cost + saving.value),
                significant(saving.value),
                ends,
            ]
        )
    return Table([f"In {cases(record)}", "Cost", "This rule saves", "95% interval"], rows)


def models_table(record: Record) -> Table | None:
    """What each model does at its best within the limits, against the pick. All as measured."""
    if len(record.by_model) < 2:
        return None
    aim, volume = record.request.aim, record.request.volume

    def loss(pick: Pick | None) -> float:
        if pick is None:
            return math.inf
        return {
            "cost": volume * pick.expected_cost,
            "sensitivity": -100 * pick.tpr,
            "specificity": 100 * pick.fpr,
        }[aim]

    rows = []
    for model, pick in sorted(record.by_model.items(), key=lambda item: loss(item[1]))[
        :_MOST_MODELS
    ]:
        if pick is None:
            rows.append([model, "cannot meet the limits", "", "", ""])
        else:
            rule = rule_label(pick.rule).removeprefix(model).strip(", ")
            lost = significant(excess(loss(pick), loss(record.pick)))
            rows.append([model, rule, _share(pick.tpr), _share(1 - pick.fpr), lost])
    if more := len(record.by_model) - len(rows):
        rows.append([f"{more:,} more", "no better", "", "", ""])
    lost = f"Extra cost in {cases(record)}" if aim == "cost" else f"Points of {aim} lost"
    return Table(["Model", "Its best rule", "Sensitivity", "Specificity", lost], rows, "llr")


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
