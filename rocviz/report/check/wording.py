"""A check in words: the verdict, and why."""

from rocviz.core.checking.estimates import Estimate
from rocviz.core.checking.findings import NO_VALUE, Findings, Gap
from rocviz.core.checking.retuning import Retuning
from rocviz.core.limits import LIMITED
from rocviz.core.numbers import percent, significant
from rocviz.core.phrases import listed, rule_label
from rocviz.inputs.cells import counted, quoted
from rocviz.record.check import CheckRecord
from rocviz.report.layout import share_span

NOUNS = {
    "tpr": "sensitivity",
    "fpr": "the false positive rate",
    "flag_rate": "the flag rate",
    "expected_cost": "the cost per case",
}
_WIDE = 0.3
_MOST_NAMED = 3


def figure(measure: str, value: float) -> str:
    return significant(value) if measure == "expected_cost" else percent(value)


def verdict(check: CheckRecord) -> str:
    """One sentence: it still holds, or what has changed."""
    overall = check.overall
    if not overall.holds:
        return f"The rule no longer holds: {_faults(overall)}."
    if failed := check.failed_periods:
        faults = _faults(check.groups[failed[-1]])
        if len(failed) == 1:
            return f"The rule failed in {_period(check, failed[0])}: {faults}."
        return (
            f"The rule failed in {_how_many(check)}, "
            f"last in {_period(check, failed[-1])}: {faults}."
        )
    rows = counted(overall.rows, "new row")
    if overall.tpr is None or overall.fpr is None:
        rate = overall.flagged / overall.rows if overall.flag_rate is None else overall.flag_rate
        lack = "without labels" if not overall.labelled else "with one class only"
        return (
            f"The rule still holds, as far as can be told {lack}: it flags {percent(rate)} of "
            f"{rows}, against a forecast of {percent(check.forecast['flag_rate'].value)}."
        )
    found = overall.estimates
    is_vague = any(found[rate].high - found[rate].low > _WIDE for rate in ("tpr", "fpr"))
    opening = "The rule still holds" + ", as far as so few rows can tell" * is_vague
    unequal = f", but not alike for every {quoted(check.by or '')}" * bool(check.gaps)
    return (
        f"{opening}{unequal}: on {rows} it catches {percent(overall.tpr)} of positives and flags "
        f"{percent(overall.fpr)} of negatives."
    )


def _faults(found: Findings) -> str:
    faults = [
        f"the {LIMITED[limit.name]} is {percent(estimate.value, 3)}, against a limit of "
        f"{percent(limit.value, 4)}"
        for limit, _, estimate in found.broken
        if estimate
    ]
    said = {LIMITED[finding.limit.name] for finding in found.broken}
    faults += [
        f"{NOUNS[name]} is {figure(name, found.estimates[name].value)}, against a forecast of "
        f"{figure(name, found.forecast[name])}"
        for name in found.worse
        if NOUNS[name].removeprefix("the ") not in said
    ]
    return "; ".join(faults)


def _period(check: CheckRecord, name: str) -> str:
    return f"{check.unit} {name}" if name.isdigit() and check.unit != "year" else name


def _how_many(check: CheckRecord) -> str:
    periods = len(check.groups.keys() - {NO_VALUE})
    return f"{len(check.failed_periods)} of {periods} {_plural(check)}"


def _plural(check: CheckRecord) -> str:
    return "batches" if check.unit == "batch" else f"{check.unit}s"


def group_sentences(check: CheckRecord) -> list[str]:
    """When, or for whom."""
    if check.unit:
        if not (failed := check.failed_periods):
            return [f"No {check.unit} by itself is clearly worse than forecast."]
        named = (
            f"first in {failed[0]}, and last in {failed[-1]}"
            if failed[_MOST_NAMED:]
            else listed(failed)
        )
        return [f"It fails in {_how_many(check)}: {named}."]
    if not check.groups:
        return []
    if not check.gaps:
        compared = "sensitivity or false positive rate" if check.overall.labelled else "flag rate"
        return [f"The groups of {quoted(check.by or '')} do not clearly differ in {compared}."]
    return [*(_gap(check, gap) for gap in check.gaps), "Groups never fail a check."]


def _gap(check: CheckRecord, gap: Gap) -> str:
    low, high = (check.groups[name].estimates[gap.measure].value for name in gap[1:])
    return (
        f"{NOUNS[gap.measure].capitalize()} is {percent(low)} for {quoted(gap.lower)} and "
        f"{percent(high)} for {quoted(gap.higher)}."
    )


def reasons(check: CheckRecord) -> list[str]:
    """What moved, and what to do about it."""
    cause = check.cause
    said = _why_unlabelled(check) if cause.is_estimate else _why(check)
    if check.about_periods:
        failed = check.failed_periods
        where = f"the {_plural(check)} that failed" if failed[1:] else _period(check, failed[0])
        said[0] = f"In {where}, {said[0][0].lower()}{said[0][1:]}"
    if check.retuning:
        said.append(_advice(check, check.retuning))
    elif cause.kind == "prior" and cause.prior and 0 < cause.prior.value < 1:
        obstacle = "This record and these rows give no such threshold"
        if check.decision.conditions.per_case:
            obstacle = "With a cost for each case, that takes the validation rows"
        said.append(f"{obstacle}: decide again, with a prior of {percent(cause.prior.value)}.")
    if check.decision.conditions.per_case and not (check.passed or cause.kind):
        said.append("Most likely the cases' own costs have moved: decide again, on recent rows.")
    if check.within_cap:
        said.append(
            f"Meanwhile, {rule_label(check.within_cap)} would have kept these rows within the "
            "limit on flags."
        )
    if cause.is_estimate:
        said.append(
            "Without labels, sensitivity, false alarms and cost cannot be known: a model can go "
            "wrong while its scores look the same."
        )
    return said


def _why(check: CheckRecord) -> list[str]:
    cause = check.cause
    assert cause.prior is not None
    shift = f"from {percent(check.forecast['prior'].value)} to {percent(cause.prior.value)}"
    if cause.scores_moved:
        moves = [
            f"{listed(names)} look {word} positive"
            for word, way in (("more", 1), ("less", -1))
            if (names := [name for name, moved in cause.scores_moved.items() if moved == way])
        ]
        return [
            f"The scores within a class have moved: {listed(moves)} than they did in validation.",
            *[f"The share of positives has moved too, {shift}."] * cause.prior_moved,
            "A new threshold is not enough: the model needs new validation, on recent rows.",
        ]
    if cause.prior_moved:
        return [
            f"The share of positives has moved {shift}, while the scores within each class have "
            "not clearly moved. So the model can stay, and a new threshold is enough."
        ]
    steady = "Neither the share of positives nor the scores within a class have clearly moved."
    close = "The rule had little or no room within its limits from the start."
    return [
        steady,
        *[close] * bool(check.overall.broken and not check.decision.conditions.per_case),
    ]


def _why_unlabelled(check: CheckRecord) -> list[str]:
    cause = check.cause
    if cause.prior is None:
        return ["The record holds too little to estimate the share of positives from scores."]
    if cause.is_mixture is False:
        return [
            "The scores no longer look like any mixture of the validation rows' two classes, so "
            f"their estimated share of positives, {percent(cause.prior.value)}, is unreliable.",
            "Scores within a class have moved: label some of these rows, and validate the model "
            "again.",
        ]
    stated = percent(check.decision.conditions.prior)
    estimate = f"about {_with_range(cause.prior)} of the rows are positive"
    estimate += f", where the decision has {stated}."
    if cause.is_mixture is None:
        return [
            f"If only the share of positives has changed, {estimate}",
            "The record holds too few scores to test that.",
        ]
    return [
        f"The scores still look like a mixture of the two classes, in which {estimate}",
        *["So the share of positives has moved, and a new threshold is enough."]
        * cause.prior_moved,
    ]


def _with_range(share: Estimate) -> str:
    return f"{percent(share.value)} ({share_span(share.interval, 2)})"


def _advice(check: CheckRecord, retuning: Retuning) -> str:
    request, after = check.decision.request, retuning.after
    broken = any(found.broken for found in (check.overall, *check.groups.values()))
    needs_change = broken or request.aim != "cost" or retuning.saving > 0
    if retuning.rule == check.decision.pick.rule or not needs_change:
        return "The present threshold is still as good as any."
    opening = "on these rows it would catch" if retuning.measured else "it should catch about"
    effect = (
        f"{opening} {percent(after.tpr)} of positives and flag {percent(after.flag_rate)} of all"
    )
    total = significant(abs(retuning.saving) * request.volume)
    if request.aim == "cost":
        change = f"saving {total}" if retuning.saving >= 0 else f"costing {total} more"
        effect += f", {change} per {request.volume:,} cases"
        effect += " to keep within the limits" if retuning.saving < 0 else ""
    return f"Change the rule to “{rule_label(retuning.rule)}”: {effect}."


def cautions(check: CheckRecord) -> list[str]:
    biased = (
        "Rows with a label are flagged at another rate than rows without. If labels depend on the "
        "flag, the figures that need labels are biased: label a random sample."
    )
    return [biased] * check.labels_biased
