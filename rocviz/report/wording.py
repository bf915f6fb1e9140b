"""A decision in plain sentences, the same on the page, in the terminal and in the report."""

import math
from collections.abc import Callable

from rocviz.core.conditions import Conditions
from rocviz.core.limits import LIMITED, Limit
from rocviz.core.methods.limited import WithinLimits
from rocviz.core.methods.minimax import Minimax
from rocviz.core.methods.selectors import DEFAULT_SELECTOR, SELECTORS
from rocviz.core.numbers import one_in, percent, significant
from rocviz.core.phrases import listed, rule_label, sentence
from rocviz.core.ranges import Span
from rocviz.record.record import Record
from rocviz.report.layout import count, share_span, span_ends
from rocviz.report.luck.evidence import evidence_of

_MOST_NAMED = 10
_SHOW: dict[str, Callable[[float, int], str]] = {"prior": percent, "cost ratio": significant}


def cases(record: Record) -> str:
    volume = record.request.volume
    return f"{volume:,} case{'s' * (volume != 1)}"


def answer(record: Record) -> str:
    pick = record.pick
    if pick.kind == "flag-nobody" and (record.request.limits or record.robustness.regret):
        return "Flag nobody."  # for a reason other than cost alone
    return sentence(pick)


def conditions_sentence(conditions: Conditions) -> str:
    return (
        f"Positives are {percent(conditions.prior, 4)} of cases ({one_in(conditions.prior)}); "
        f"a miss costs {significant(conditions.cost_fn, 6)} "
        f"and a false alarm {significant(conditions.cost_fp, 6)}."
    )


def reasons(record: Record) -> list[str]:
    """Why this rule, and what the limits did to it."""
    method = record.pick.selector
    if method == Minimax.name:
        reason = f"No single rule has a smaller worst-case regret for {_ranges_phrase(record)}" + (
            f", among those with {_limits_phrase(record)}." if record.request.limits else "."
        )
    elif method == WithinLimits.name:
        reason = f"It is the cheapest rule with {_limits_phrase(record)}."
    elif method == DEFAULT_SELECTOR:
        rivals = "single model and threshold" if record.data.rows_used else "classifier"
        reason = f"No other {rivals} has a lower expected cost on the validation data."
    else:
        reason = f"Chosen by {SELECTORS[method].title}. {SELECTORS[method].summary}"
    return [reason, *_binding(record)]


def warnings(record: Record) -> list[str]:
    evidence = evidence_of(record)
    found = (
        _assumed_prior(record),
        _outside_ranges(record),
        _broken_on_test(record),
        *(evidence.warnings if evidence else ()),
        *record.origin.hints,
    )
    return list(filter(None, found))


def _assumed_prior(record: Record) -> str | None:
    if not record.request.prior_assumed:
        return None
    own = "the data's own share of positives" if record.data.prior else "an even split"
    return (
        f"No prior was given, so this assumes {own}, {percent(record.conditions.prior, 4)}. "
        "That is wrong for down-sampled or case-control data: give the share that you expect "
        "in use."
    )


def _outside_ranges(record: Record) -> str | None:
    stated = record.conditions
    values = (
        (f"prior ({percent(stated.prior, 4)})", stated.prior),
        (f"cost ratio ({significant(stated.cost_ratio)})", stated.cost_ratio),
    )
    outside = [
        name
        for (name, value), (low, high) in zip(
            values, record.request.ranges.spans(stated), strict=True
        )
        if not low * (1 - 1e-9) <= value <= high * (1 + 1e-9)
    ]
    if not outside:
        return None
    where = "lie outside their ranges" if outside[1:] else "lies outside its range"
    return (
        f"The {listed(outside)} {where}. Ranges only choose the rule: its results and any limits "
        "are judged at the stated prior and costs, so set those to likely values."
    )


def _broken_on_test(record: Record) -> str | None:
    if (test := record.pick.test) is None:
        return None
    stated = record.conditions
    broken = [
        f"its {LIMITED[limit.name]} is {percent(limit.share_at(stated, test.fpr, test.tpr), 4)}, "
        f"{'under' if limit.sign > 0 else 'over'} the limit of {percent(limit.value, 4)}"
        for limit in record.request.limits.broken_at(stated, test.fpr, test.tpr)
    ]
    return f"On the test data the rule falls short: {'; '.join(broken)}." if broken else None


def optimism(record: Record) -> str:
    if record.pick.test is None:
        return (
            "These figures are measured on the data that chose the rule, so they are optimistic. "
            "Test data would give unbiased ones."
        )
    return (
        "The validation data chose the rule, so its figures are optimistic. "
        "The test data played no part in the choice."
    )


def reach_sentences(record: Record) -> list[str]:
    """Where the rule is the cheapest, or else how much it gives away."""
    holds, stated = record.robustness, record.conditions
    among = " within the limits" if record.request.limits else ""
    found = _worst_case(record)
    if reach := holds.reach:
        verb = "would be" if holds.regret > 0 else "stays"
        found += [
            f"At these costs, this rule {verb} the cheapest{among} for "
            f"{_open_span(reach.prior, 'prior', top=1)}.",
            f"At this prior, it {verb} the cheapest for "
            f"{_open_span(reach.cost_ratio, 'cost ratio', top=math.inf)} "
            f"(yours is {significant(stated.cost_ratio)}).",
        ]
    elif holds.regret >= 0:
        found.append(
            f"This rule is not a corner of the hull{among}, so it has no range of its own."
        )
    if holds.cheapest and (holds.regret or not reach):
        found.append(
            f"At your conditions, on the validation data, it costs "
            f"{_difference(record, holds.regret)} than the cheapest single rule{among}, "
            f"{rule_label(holds.cheapest.rule)}."
        )
    limits = record.request.limits
    if limits.min_ppv is not None or limits.max_flag_rate is not None:
        found.append(
            "PPV and flag rate move with the prior, but their limits are judged at "
            f"{percent(stated.prior, 4)} only. At another prior the rule may break them."
        )
    return found


def outcome_sentence(record: Record) -> str:
    """The confusion matrix in a line."""
    outcome = record.outcome()
    return (
        f"It flags {percent(record.pick.flag_rate, 3)} of cases. In {record.request.volume:,}: "
        f"{count(outcome.tp)} caught, {count(outcome.fn)} missed, {count(outcome.fp)} false alarms "
        f"and {count(outcome.tn)} left alone."
    )


def auc_sentence(record: Record) -> str | None:
    aucs = [f"{model} {auc:.3f}" for model, auc in record.auc.items() if auc is not None]
    return f"AUC: {', '.join(aucs)}." if aucs else None


def losers_sentence(record: Record) -> str | None:
    if len(record.data.models) == 1:
        return None
    if not (losers := record.robustness.never_best):
        return "Each model is the best under some conditions."
    among = " within the limits" if record.request.limits else ""
    if len(losers) > _MOST_NAMED:
        winners = [model for model in record.data.models if model not in losers]
        if 0 < len(winners) < len(losers):
            return (
                f"Of the {len(record.data.models):,} models, only {listed(winners)} can "
                f"be the best{among}, whatever the prior and the costs."
            )
    return f"Never the best{among}, whatever the prior and the costs: {listed(losers)}."


def hybrid_sentence(record: Record) -> str | None:
    if (hybrid := record.robustness.hybrid) is None:
        return None
    return (
        f"If chance may decide, a hybrid does better: use “{rule_label(hybrid.lenient)}” for a "
        f"random {percent(hybrid.share, 3)} of cases and “{rule_label(hybrid.strict)}” for the "
        f"rest. It meets the limits on average, catches {percent(hybrid.tpr)} of positives, and "
        f"costs {_difference(record, -record.robustness.hybrid_gain)} than any fixed "
        "rule that meets them."
    )


def assumptions(record: Record) -> list[str]:
    return [
        conditions_sentence(record.conditions) + " A right answer costs nothing.",
        "Each class's scores will be distributed in use as they are in the validation data; only "
        "the share of positives may differ.",
        "PPV, NPV and the flag rate are computed at that share, and not from the data's counts.",
        optimism(record),
    ]


def methods(record: Record) -> str:
    """A paragraph for a paper or an audit."""
    space, pick, stated = record.data, record.pick, record.conditions
    if space.rows_used and (counts := record.statistics.evidence):
        rivals = (
            f"All thresholds of {listed(space.models)} were compared on {space.rows_used:,} "
            f"{'weighted ' * space.weighted}validation cases ({counts.positives.rows:,} positive"
            + (f"; {space.rows_dropped:,} incomplete excluded)" if space.rows_dropped else ")")
        )
    else:
        rivals = f"The classifiers {listed(space.models)} were compared"
    criterion = {
        Minimax.name: f"for the least worst-case regret for {_ranges_phrase(record)}",
        WithinLimits.name: "for the lowest expected cost",
        DEFAULT_SELECTOR: "for the lowest expected cost, by the ROC convex hull method "
        "(Provost and Fawcett, 2001)",
    }.get(pick.selector, f"by the {pick.selector} selector")
    subject = f", subject to {_limits_phrase(record)}" if record.request.limits else ""
    chosen = rule_label(pick.rule) + (
        f", of {listed(pick.rule.models)}" if pick.rule.models[1:] else ""
    )
    results = [
        f"a sensitivity of {percent(point.tpr, 3)} and a specificity of {percent(1 - point.fpr, 3)}"
        for point in (pick, pick.test)
        if point is not None
    ]
    return (
        f"{rivals} in ROC space, with rocviz {record.version or '0.1.0'}. "
        "The prevalence was taken to be "
        f"{percent(stated.prior, 4)}{' (assumed)' if record.request.prior_assumed else ''}, and "
        f"a false negative to cost {significant(stated.cost_ratio, 4)} times as much as a false "
        f"positive. The rule was chosen {criterion}{subject}. The chosen rule ({chosen}) had "
        f"{results[0]} on the validation data, "
        + (
            f"and {results[1]} on separate test data."
            if len(results) > 1
            else "which are optimistic estimates, as the same data chose the rule."
        )
        + _reported_intervals(record)
    )


def _reported_intervals(record: Record) -> str:
    evidence = evidence_of(record)
    if evidence is None or evidence.counts.exact:
        return ""
    (low, high), sensitivity = evidence.plain.fpr, evidence.plain.tpr
    return (
        " Binomial 95% intervals on the validation data, which do not allow for the choice of "
        f"rule, were {share_span(sensitivity)} for sensitivity and "
        f"{share_span((1 - high, 1 - low))} for specificity."
    )


def _difference(record: Record, cost_per_case: float) -> str:
    """A difference in cost, as in "85 more per 10,000 cases"."""
    total = significant(abs(cost_per_case) * record.request.volume)
    return f"{total} {'less' if cost_per_case < 0 else 'more'} per {cases(record)}"


def _limits_phrase(record: Record) -> str:
    def phrase(limit: Limit) -> str:
        if limit.name != "max_flag_rate":
            return str(limit)
        return f"{limit} ({count(limit.value * record.request.volume)} in {cases(record)})"

    return listed(list(map(phrase, record.request.limits)))


def _ranges_phrase(record: Record) -> str:
    ranges = record.request.ranges
    spans = (("prior", ranges.prior), ("cost ratio", ranges.cost_ratio))
    return " and ".join(_span(span, name) for name, span in spans if span)


def _span(span: Span, name: str) -> str:
    return "a {} from {} to {}".format(name, *span_ends(span, _SHOW[name]))


def _open_span(span: Span, name: str, *, top: float) -> str:
    low, high = span
    if low > 0 and high < top:
        return _span(span, name)
    if low > 0:
        return f"any {name} above {_SHOW[name](low, 3)}"
    return f"any {name}" + (f" below {_SHOW[name](high, 3)}" if high < top else "")


def _binding(record: Record) -> list[str]:
    if not record.request.limits:
        return []
    holds = record.robustness
    if not holds.binding:
        return ["No limit binds: the rule would be the same without any."]
    names = listed([LIMITED[limit.name] for limit in holds.binding])
    binds = f"The limits on {names} bind" if holds.binding[1:] else f"The limit on {names} binds"
    if holds.unlimited is None:
        return [f"{binds}."]
    price = record.pick.expected_cost - holds.unlimited.expected_cost
    cheaper = f", and cost {_difference(record, -price)}" if price > 0 else ""
    return [
        f"{binds}. With no limits the rule would be {rule_label(holds.unlimited.rule)}{cheaper}."
    ]


def _worst_case(record: Record) -> list[str]:
    holds = record.robustness
    if not record.request.ranges:
        return []
    regret, where = holds.worst_regret, holds.worst_at
    if not (regret and where):
        return ["It is the cheapest everywhere within your ranges, so they cost you nothing."]
    first, last = (rule_label(holds.stretch[end].rule) for end in (0, -1))
    return [
        f"Within your ranges, {len(holds.stretch)} corners of the hull can be the cheapest, from "
        f"{first} to {last}. At worst this rule costs {_difference(record, regret)} than "
        f"the best of them: that is its regret at a prior of {percent(where.prior, 3)} and a cost "
        f"ratio of {significant(where.cost_ratio)}."
    ]
