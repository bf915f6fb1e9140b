"""A check's tables, and its whole account in reading order."""

from rocviz.core.checking.estimates import Estimate
from rocviz.core.checking.findings import Findings
from rocviz.core.numbers import percent, significant
from rocviz.core.phrases import rule_label
from rocviz.record.check import CheckRecord
from rocviz.report.check import wording
from rocviz.report.layout import NOT_DEFINED, Block, Table, share_span, span

AGAINST, LIMITS, ROWS = "Forecast against observed", "Limits", "The new rows"
TITLES = {
    "tpr": "Sensitivity",
    "money_caught": "Money caught",
    "fpr": "False positive rate",
    "flag_rate": "Flag rate",
    "ppv": "PPV",
    "npv": "NPV",
    "prior": "Share of positives",
    "expected_cost": "Cost per case",
}


def sections(check: CheckRecord) -> dict[str, list[Block]]:
    found: dict[str, list[Block]] = {AGAINST: [comparison_table(check), explanation(check)]}
    if check.limits:
        found[LIMITS] = [limits_table(check)]
    if check.groups:
        found[split_title(check)] = [" ".join(wording.group_sentences(check)), groups_table(check)]
    return found | {ROWS: [account(check)]}


def split_title(check: CheckRecord) -> str:
    return f"By {check.unit or check.by}"


def account(check: CheckRecord) -> str:
    return " ".join([f"The rule is “{rule_label(check.decision.pick.rule)}”.", *check.notes])


def explanation(check: CheckRecord) -> str:
    text = (
        "Ranges are 95% intervals. A figure is marked if it is off by more than chance and by "
        f"more than {percent(check.standard.tolerance)} of its forecast."
    )
    if check.decision.forecast.basis == "measured":
        text += " The record holds no forecast, so its measured figures stand in for one."
    return text


def comparison_table(check: CheckRecord) -> Table:
    overall, rows = check.overall, []
    counts = _counts(overall) if check.standard.prior is None or not overall.labelled else {}
    counts = {name: _counts(overall)[name] for name in ("tpr", "fpr")} | counts
    for name, title in TITLES.items():
        if name in overall.estimates and (name != "expected_cost" or check.standard.costs_count):
            figures = (_cell(name, each.get(name)) for each in (check.forecast, overall.estimates))
            mark = ("off" if name == "flag_rate" else "worse") * (name in overall.worse)
            rows.append([title, *figures, counts.get(name, ""), mark])
    return Table(["", "Forecast", "Observed", "Rows", ""], rows, "lrrrl")


def _counts(found: Findings) -> dict[str, str]:
    tp, fp, fn, tn = found.counts
    pairs = {
        "tpr": (tp, tp + fn),
        "fpr": (fp, fp + tn),
        "flag_rate": (found.flagged, found.rows),
        "ppv": (tp, tp + fp),
        "npv": (tn, tn + fn),
        "prior": (tp + fn, sum(found.counts)),
    }
    return {name: f"{part:,} of {whole:,}" for name, (part, whole) in pairs.items()}


def limits_table(check: CheckRecord) -> Table:
    unknown = "no rows to tell" if check.overall.labelled else "needs labels"
    rows = [
        [_sentence_case(str(limit)), _cell(limit.name, estimate) if estimate else unknown, status]
        for limit, status, estimate in check.limits
    ]
    return Table(["Limit", "Observed", "Verdict"], rows, "lrl")


def shown_by_group(check: CheckRecord) -> list[str]:
    """The measures that the table and the picture of the groups have."""
    names = ["tpr", "fpr", "flag_rate", "prior"] if check.overall.labelled else ["flag_rate"]
    if check.overall.labelled and (check.standard.prior is not None or not check.unit):
        names.remove("prior")
    return names


def groups_table(check: CheckRecord) -> Table:
    names = shown_by_group(check)
    rows = [
        [
            group,
            f"{found.rows:,}",
            *(_cell(n, found.estimates.get(n), 2) for n in names),
            _flaws(found),
        ]
        for group, found in check.groups.items()
    ]
    return Table(["", "Rows", *map(TITLES.__getitem__, names), ""], rows, f"lr{'r' * len(names)}l")


def _flaws(found: Findings) -> str:
    short = {"tpr": "sensitivity", "fpr": "FPR", "expected_cost": "cost"}
    flaws = [f"{short[name]} worse" if name in short else "flag rate off" for name in found.worse]
    return ", ".join(["limit broken"] * bool(found.broken) + flaws)


def _cell(measure: str, estimate: Estimate | None, digits: int = 3) -> str:
    if estimate is None:
        return NOT_DEFINED
    if measure == "expected_cost":
        value, ends = significant(estimate.value), span(estimate.interval)
    else:
        value, ends = percent(estimate.value, digits), share_span(estimate.interval, digits)
    return value if estimate.low == estimate.high else f"{value} ({ends})"


def _sentence_case(limit: str) -> str:
    """From "a PPV of at least 50%"."""
    words = limit.partition(" ")[2]
    return words[0].upper() + words[1:]
