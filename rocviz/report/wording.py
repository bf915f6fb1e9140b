"""A decision in plain sentences, the same on the page, in the terminal and in the report."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

from rocviz.core.conditions import Conditions
from rocviz.core.limits import LIMITED, LIMITS, Limit
from rocviz.core.methods.selectors import DEFAULT_SELECTOR, SELECTORS
from rocviz.core.numbers import one_in, percent, significant
from rocviz.core.phrases import listed, rule_label, sentence
from rocviz.core.ranges import MINIMAX, Span
from rocviz.core.roc.spaces import ScoreSpace

if TYPE_CHECKING:
    from rocviz.decision.decision import Decision

_MOST_NAMED = 10
_SHOW: dict[str, Callable[[float, int], str]] = {"prior": percent, "cost ratio": significant}


def count(cases: float) -> str:
    """An expected number of cases: whole, unless that would hide a small one."""
    return f"{round(cases):,}" if cases >= 10 else significant(cases, 2)


def share_span(span: Span, digits: int = 3) -> str:
    """An interval of a share. Near 100%, a fixed number of digits would print both ends alike."""
    return " to ".join(_ends(span, percent, digits))


def cases(decision: Decision) -> str:
    volume = decision.request.volume
    return f"{volume:,} case{'s' * (volume != 1)}"


def answer(decision: Decision) -> str:
    pick = decision.pick
    if pick.kind == "flag-nobody" and (decision.request.limits or decision.robustness.regret):
        return "Flag nobody."  # for a reason other than cost alone
    return sentence(pick)


def conditions_sentence(conditions: Conditions) -> str:
    return (
        f"Positives are {percent(conditions.prior, 4)} of cases ({one_in(conditions.prior)}); "
        f"a miss costs {significant(conditions.cost_fn, 6)} "
        f"and a false alarm {significant(conditions.cost_fp, 6)}."
    )


def reasons(decision: Decision) -> list[str]:
    """Why this rule, and what the limits did to it."""
    method = decision.request.method
    if method == MINIMAX:
        reason = (
            f"No single rule has a smaller worst-case regret for {_ranges_phrase(decision)}"
            + (
                f", among those with {_limits_phrase(decision)}."
                if decision.request.limits
                else "."
            )
        )
    elif method == LIMITS:
        reason = f"It is the cheapest rule with {_limits_phrase(decision)}."
    elif method == DEFAULT_SELECTOR:
        rivals = "single model and threshold" if _has_scores(decision) else "classifier"
        reason = f"No other {rivals} has a lower expected cost on the validation data."
    else:
        reason = f"Chosen by {SELECTORS[method].title}. {SELECTORS[method].summary}"
    return [reason, *_binding(decision)]


def warnings(decision: Decision) -> list[str]:
    evidence = decision.statistics.evidence
    found = (
        _assumed_prior(decision),
        _outside_ranges(decision),
        _broken_on_test(decision),
        *(evidence.warnings if evidence else ()),
        *decision.origin.hints,
    )
    return list(filter(None, found))


def _assumed_prior(decision: Decision) -> str | None:
    if not decision.request.prior_assumed:
        return None
    own = "the data's own share of positives" if decision.validation.prior else "an even split"
    return (
        f"No prior was given, so this assumes {own}, {percent(decision.conditions.prior, 4)}. "
        "That is wrong for down-sampled or case-control data: give the share that you expect "
        "in use."
    )


def _outside_ranges(decision: Decision) -> str | None:
    stated = decision.conditions
    values = (
        (f"prior ({percent(stated.prior, 4)})", stated.prior),
        (f"cost ratio ({significant(stated.cost_ratio)})", stated.cost_ratio),
    )
    outside = [
        name
        for (name, value), (low, high) in zip(
            values, decision.request.ranges.spans(stated), strict=True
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


def _broken_on_test(decision: Decision) -> str | None:
    if (test := decision.pick.test) is None:
        return None
    stated = decision.conditions
    broken = [
        f"its {LIMITED[limit.name]} is {percent(limit.share_at(stated, test.fpr, test.tpr), 4)}, "
        f"{'under' if limit.sign > 0 else 'over'} the limit of {percent(limit.value, 4)}"
        for limit in decision.request.limits.broken_at(stated, test.fpr, test.tpr)
    ]
    return f"On the test data the rule falls short: {'; '.join(broken)}." if broken else None


def optimism(decision: Decision) -> str:
    if decision.test is None:
        return (
            "These figures are measured on the data that chose the rule, so they are optimistic. "
            "Test data would give unbiased ones."
        )
    return (
        "The validation data chose the rule, so its figures are optimistic. "
        "The test data played no part in the choice."
    )


def reach_sentences(decision: Decision) -> list[str]:
    """Where the rule is the cheapest, or else how much it gives away."""
    holds, stated = decision.robustness, decision.conditions
    among = " within the limits" if decision.request.limits else ""
    found = _worst_case(decision)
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
    if holds.regret or not reach:
        found.append(
            f"At your conditions, on the validation data, it costs "
            f"{_difference(decision, holds.regret)} than the cheapest single rule{among}, "
            f"{rule_label(holds.cheapest.rule)}."
        )
    limits = decision.request.limits
    if limits.min_ppv is not None or limits.max_flag_rate is not None:
        found.append(
            "PPV and flag rate move with the prior, but their limits are judged at "
            f"{percent(stated.prior, 4)} only. At another prior the rule may break them."
        )
    return found


def outcome_sentence(decision: Decision) -> str:
    """The confusion matrix in a line."""
    outcome = decision.outcome()
    return (
        f"It flags {percent(decision.pick.flag_rate, 3)} of cases. In {decision.request.volume:,}: "
        f"{count(outcome.tp)} caught, {count(outcome.fn)} missed, {count(outcome.fp)} false alarms "
        f"and {count(outcome.tn)} left alone."
    )


def auc_sentence(decision: Decision) -> str | None:
    aucs = [f"{model} {auc:.3f}" for model, auc in decision.auc.items() if auc is not None]
    return f"AUC: {', '.join(aucs)}." if aucs else None


def losers_sentence(decision: Decision) -> str | None:
    if len(decision.validation.models) == 1:
        return None
    if not (losers := decision.robustness.never_best):
        return "Each model is the best under some conditions."
    among = " within the limits" if decision.request.limits else ""
    if len(losers) > _MOST_NAMED:
        winners = [model for model in decision.validation.models if model not in losers]
        if 0 < len(winners) < len(losers):
            return (
                f"Of the {len(decision.validation.models):,} models, only {listed(winners)} can "
                f"be the best{among}, whatever the prior and the costs."
            )
    return f"Never the best{among}, whatever the prior and the costs: {listed(losers)}."


def hybrid_sentence(decision: Decision) -> str | None:
    if (hybrid := decision.robustness.hybrid) is None:
        return None
    return (
        f"If chance may decide, a hybrid does better: use “{rule_label(hybrid.lenient)}” for a "
        f"random {percent(hybrid.share, 3)} of cases and “{rule_label(hybrid.strict)}” for the "
        f"rest. It meets the limits on average, catches {percent(hybrid.tpr)} of positives, and "
        f"costs {_difference(decision, -decision.robustness.hybrid_gain)} than any fixed "
        "rule that meets them."
    )


def assumptions(decision: Decision) -> list[str]:
    return [
        conditions_sentence(decision.conditions) + " A right answer costs nothing.",
        "Each class's scores will be distributed in use as they are in the validation data; only "
        "the share of positives may differ.",
        "PPV, NPV and the flag rate are computed at that share, and not from the data's counts.",
        optimism(decision),
    ]


def methods(decision: Decision) -> str:
    """A paragraph for a paper or an audit."""
    from importlib.metadata import version

    space, pick, stated = decision.validation, decision.pick, decision.conditions
    if isinstance(space, ScoreSpace):
        sample = space.sample
        rivals = (
            f"All thresholds of {listed(space.models)} were compared on {len(sample):,} "
            f"{'' if sample.weights is None else 'weighted '}validation cases "
            f"({int(sample.labels.sum()):,} positive"
            + (f"; {sample.rows_dropped:,} incomplete excluded)" if sample.rows_dropped else ")")
        )
    else:
        rivals = f"The classifiers {listed(space.models)} were compared"
    criterion = {
        MINIMAX: f"for the least worst-case regret in expected cost for {_ranges_phrase(decision)}",
        LIMITS: "for the lowest expected cost",
        DEFAULT_SELECTOR: "for the lowest expected cost, by the ROC convex hull method "
        "(Provost and Fawcett, 2001)",
    }.get(pick.selector, f"by the {pick.selector} selector")
    subject = f", subject to {_limits_phrase(decision)}" if decision.request.limits else ""
    chosen = rule_label(pick.rule) + (f", of {listed(pick.rule.models)}" if pick.rule.blend else "")
    results = [
        f"a sensitivity of {percent(point.tpr, 3)} and a specificity of {percent(1 - point.fpr, 3)}"
        for point in (pick, pick.test)
        if point is not None
    ]
    return (
        f"{rivals} in ROC space, with rocviz {version('rocviz')}. The prevalence was taken to be "
        f"{percent(stated.prior, 4)}{' (assumed)' if decision.request.prior_assumed else ''}, and "
        f"a false negative to cost {significant(stated.cost_ratio, 4)} times as much as a false "
        f"positive. The rule was chosen {criterion}{subject}. The chosen rule ({chosen}) had "
        f"{results[0]} on the validation data, "
        + (
            f"and {results[1]} on separate test data."
            if len(results) > 1
            else "which are optimistic estimates, as the same data chose the rule."
        )
        + _reported_intervals(decision)
    )


def _reported_intervals(decision: Decision) -> str:
    evidence = decision.statistics.evidence
    if evidence is None or evidence.counts.exact:
        return ""
    (low, high), sensitivity = evidence.plain.fpr, evidence.plain.tpr
    return (
        " Binomial 95% intervals on the validation data, which do not allow for the choice of "
        f"rule, were {share_span(sensitivity)} for sensitivity and "
        f"{share_span((1 - high, 1 - low))} for specificity."
    )


def _has_scores(decision: Decision) -> bool:
    return isinstance(decision.validation, ScoreSpace)


def _difference(decision: Decision, cost_per_case: float) -> str:
    """A difference in cost, as in "85 more per 10,000 cases"."""
    total = significant(abs(cost_per_case) * decision.request.volume)
    return f"{total} {'less' if cost_per_case < 0 else 'more'} per {cases(decision)}"


def _limits_phrase(decision: Decision) -> str:
    def phrase(limit: Limit) -> str:
        if limit.name != "max_flag_rate":
            return str(limit)
        return f"{limit} ({count(limit.value * decision.request.volume)} in {cases(decision)})"

    return listed(list(map(phrase, decision.request.limits)))


def _ranges_phrase(decision: Decision) -> str:
    ranges = decision.request.ranges
    spans = (("prior", ranges.prior), ("cost ratio", ranges.cost_ratio))
    return " and ".join(_span(span, name) for name, span in spans if span)


def _ends(span: Span, show: Callable[[float, int], str], digits: int = 3) -> list[str]:
    """Both ends, with enough digits to tell them apart."""
    options = ([show(end, more) for end in span] for more in range(digits, 9))
    return next((ends for ends in options if ends[0] != ends[1]), [show(span[0], digits)] * 2)


def _span(span: Span, name: str) -> str:
    return "a {} from {} to {}".format(name, *_ends(span, _SHOW[name]))


def _open_span(span: Span, name: str, *, top: float) -> str:
    low, high = span
    if low > 0 and high < top:
        return _span(span, name)
    if low > 0:
        return f"any {name} above {_SHOW[name](low, 3)}"
    return f"any {name}" + (f" below {_SHOW[name](high, 3)}" if high < top else "")


def _binding(decision: Decision) -> list[str]:
    if not decision.request.limits:
        return []
    holds = decision.robustness
    if not holds.binding:
        return ["No limit binds: the rule would be the same without any."]
    names = listed([LIMITED[limit.name] for limit in holds.binding])
    binds = f"The limits on {names} bind" if holds.binding[1:] else f"The limit on {names} binds"
    price = decision.pick.expected_cost - holds.unlimited.expected_cost
    cheaper = f", and cost {_difference(decision, -price)}" if price > 0 else ""
    return [
        f"{binds}. With no limits the rule would be {rule_label(holds.unlimited.rule)}{cheaper}."
    ]


def _worst_case(decision: Decision) -> list[str]:
    holds = decision.robustness
    if not decision.request.ranges:
        return []
    regret, where = holds.worst_regret(decision.pick)
    if not regret:
        return ["It is the cheapest everywhere within your ranges, so they cost you nothing."]
    first, last = (rule_label(holds.stretch[end].rule) for end in (0, -1))
    return [
        f"Within your ranges, {len(holds.stretch)} corners of the hull can be the cheapest, from "
        f"{first} to {last}. At worst this rule costs {_difference(decision, regret)} than "
        f"the best of them: that is its regret at a prior of {percent(where.prior, 3)} and a cost "
        f"ratio of {significant(where.cost_ratio)}."
    ]
