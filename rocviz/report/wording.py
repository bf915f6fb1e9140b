"""A decision in plain sentences, the same on the page, in the terminal and in the report."""

from collections.abc import Callable

from rocviz.core.case_costs import Cost
from rocviz.core.limits import Limit
from rocviz.core.methods.given import GIVEN
from rocviz.core.methods.limited import LIMITS
from rocviz.core.methods.minimax import MINIMAX
from rocviz.core.methods.selectors import DEFAULT_SELECTOR, SELECTORS
from rocviz.core.numbers import one_in, percent, significant
from rocviz.core.performance import Performance
from rocviz.core.phrases import NO_BETTER, RIVALS, listed, rule_label, sentence
from rocviz.core.ranges import Span
from rocviz.core.rules.constant import FLAG_NOBODY, ConstantRule
from rocviz.core.rules.saving import SavingRule
from rocviz.core.stats.binomial import Interval
from rocviz.record.record import CURRENT, THRESHOLD, YOUDEN, Record
from rocviz.report.layout import count, ranged, span_ends
from rocviz.report.money import by_saving_sentence, cost_words, money_caught

SHOW: dict[str, Callable[[float, int], str]] = {"prior": percent, "cost ratio": significant}


def cases(record: Record) -> str:
    volume = record.request.volume
    return f"{volume:,} case{'s' * (volume != 1)}"


def answer(record: Record) -> str:
    pick, promise = record.pick, record.guarantee
    if pick.rule == FLAG_NOBODY and (record.request.limits or record.robustness.regret):
        return "Flag nobody."  # for a reason other than cost alone
    if isinstance(pick.rule, SavingRule):
        text = by_saving_sentence(pick.rule, record)
    else:
        text = sentence(pick.rule, record.forecast).replace(
            " of positives,", f" of positives{money_caught(record)},"
        )
    text += _no_better(record)
    if promise and promise.too_few_rows:
        return (
            f"Too few rows to promise this. {rows_needed(promise.rows_needed)} As measured: {text}"
        )
    return text


def _no_better(record: Record) -> str:
    if record.request.aim != "cost" or isinstance(record.pick.rule, ConstantRule):
        return ""
    for rule, rival in RIVALS.items():
        if record.forecast.saving(rule.kind) <= 0 and not breaks_a_limit(
            record, record.baselines[rule.kind]
        ):
            return NO_BETTER.format(rival=rival)
    return ""


def breaks_a_limit(record: Record, point: Performance) -> bool:
    return bool(record.request.limits.broken_at(record.conditions, point.fpr, point.tpr))


def rows_needed(rows: int | None) -> str:
    if rows is None:
        return "It only just meets its limits, so more rows alone may not help."
    return f"It would take about {rows:,} rows like these."


def conditions_sentence(
    record: Record, positives: str = "Positives", amount: Callable[[Cost], str] = cost_words
) -> str:
    at = record.conditions
    share = f"{positives} are {percent(at.prior, 4)} of cases ({one_in(at.prior)})"
    if record.request.aim != "cost":
        return f"{share}."
    costs = at.per_case or at
    parts = [
        f"a miss costs {amount(costs.cost_fn)}",
        f"a false alarm {amount(costs.cost_fp)}",
    ]
    extra = {"a catch": costs.cost_tp, "a negative left alone": costs.cost_tn}
    parts += [f"{outcome} {amount(cost)}" for outcome, cost in extra.items() if cost]
    scales = at.per_case and {"gain": at.per_case.gain_scale, "loss": at.per_case.loss_scale}
    scaled = [
        f" Each {name} counts {significant(k, 4)} times."
        for name, k in (scales or {}).items()
        if k != 1
    ]
    return f"{share}; {listed(parts)}.{''.join(scaled)}"


def reasons(record: Record) -> list[str]:
    """Why this rule, and what a guarantee gave up."""
    request, method = record.request, record.pick.selector
    if record.conditions.per_case:
        among = f", among those with {limits_phrase(record)}" * bool(request.limits)
        reason = (
            f"One threshold is forecast to cost no more than a rule by each case's costs{among}."
        )
        if isinstance(record.pick.rule, SavingRule):
            keeping = f", keeping to {limits_phrase(record)}" * bool(request.limits)
            reason = f"It flags the cases with the highest expected saving{keeping}."
    elif method == MINIMAX:
        among = f", among those with {limits_phrase(record)}" if request.limits else ""
        reason = (
            f"No single rule has a smaller worst-case regret for {ranges_phrase(record)}{among}."
        )
    elif method == LIMITS:
        best = {"cost": "cheapest", "sensitivity": "most sensitive", "specificity": "most specific"}
        reason = f"It is the {best[request.aim]} rule with {limits_phrase(record)}."
    elif method == GIVEN:
        reason = "This rule was given, not chosen."
    elif method == DEFAULT_SELECTOR:
        rivals = "single model and threshold" if record.data.rows_used else "classifier"
        reason = f"No other {rivals} has a lower measured cost."
    elif request.limits:
        reason = (
            f"Chosen by {SELECTORS[method].title}, among the rules with {limits_phrase(record)}."
        )
    else:
        reason = f"Chosen by {SELECTORS[method].title}. {SELECTORS[method].summary}"
    return [reason, *_promise(record)]


def _promise(record: Record) -> list[str]:
    if (promise := record.guarantee) is None or promise.too_few_rows:
        return []
    if not promise.guaranteed:
        return [
            "That is as measured: on new cases, a limit that binds is broken about as often as not."
        ]
    found = [
        f"That holds on new cases with {percent(record.request.confidence or 0, 4)} confidence."
    ]
    if promise.as_measured and (plain := promise.forecast):
        own, aim = record.forecast, record.request.aim
        if aim == "cost":
            price = f"would cost {difference(record, plain.expected_cost - own.expected_cost)}"
        else:
            rates = [f.tpr if aim == "sensitivity" else 1 - f.fpr for f in (plain, own)]
            price = "would have a {} of {} against this rule's {}".format(
                aim, *span_ends((rates[0], rates[1]), percent)
            )
        rule = promise.as_measured.rule
        rival = "a less cautious cut-off" if isinstance(rule, SavingRule) else rule_label(rule)
        found.append(f"Without the guarantee, {rival} {price}. That rule may well break a limit.")
    return found


def basis_sentence(record: Record) -> str:
    """Where the forecast comes from."""
    if isinstance(record.pick.rule, ConstantRule):
        return "This rule reads no scores, so its rates are certain."
    if record.pick.selector == GIVEN and record.forecast.basis != "test":
        return (
            "These figures are as measured on the validation rows. They are optimistic if the "
            "rule was found by looking at those rows."
        )
    return {
        "test": "The forecast comes from the test rows, which played no part in the choice.",
        "corrected": (
            "The forecast is the validation result, less the luck that got this rule chosen."
        ),
        "measured": (
            "These figures are as measured on the data that chose the rule, so they are optimistic."
        ),
    }[record.forecast.basis]


def forecast_counts(record: Record) -> tuple[str, str, str, str]:
    """Caught, missed, false alarms and left alone. Seeing none of a kind gives only a bound."""
    forecast, volume, prior = record.forecast, record.request.volume, record.conditions.prior

    def flagged_and_not(name: str, size: float) -> tuple[str, str]:
        rate = getattr(forecast, name)
        low, high = forecast.intervals.get(name, (rate, rate))
        if low < high and rate == 1:
            return f"at least {count(size * low)}", f"at most {count(size * (1 - low))}"
        if low < high and rate == 0:
            return f"at most {count(size * high)}", f"at least {count(size * (1 - high))}"
        return count(size * rate), count(size * (1 - rate))

    return *flagged_and_not("tpr", volume * prior), *flagged_and_not("fpr", volume * (1 - prior))


def outcome_sentence(record: Record) -> str:
    """The forecast confusion matrix in a line."""
    tp, fn, fp, _ = forecast_counts(record)
    counts = f"In {cases(record)}, expect {tp} caught, {fn} missed and {fp} false alarms"
    if record.request.aim != "cost":
        return f"{counts}."
    cost, ends = record.outcome(record.forecast).cost, cost_interval(record)
    if ends and cost == ends[0] < ends[1]:
        return f"{counts}, at a cost of at most {significant(ends[1])}."
    return f"{counts}, at a cost of {ranged(cost, ends)}."


def cost_interval(record: Record) -> Interval | None:
    """Of the forecast cost over the volume."""
    ends, volume = record.forecast.intervals.get("expected_cost"), record.request.volume
    return ends and (volume * ends[0], volume * ends[1])


def baseline_name(record: Record, name: str) -> str:
    rule = record.baselines[name].rule
    if name == THRESHOLD:
        return f"the best single threshold, {rule_label(rule)}"
    if name not in (CURRENT, YOUDEN):
        return RIVALS[rule]
    known = (
        "Youden's cut-off"
        if name == YOUDEN
        else "today's rule"
        if record.request.current
        else "the usual cut-off"
    )
    return f"{known}, {rule_label(rule)}"


def constant_rival(record: Record) -> str:
    """Flagging nobody or everybody: whichever meets the limits, and else the cheaper."""
    return min(
        (rule.kind for rule in RIVALS if rule != record.pick.rule),
        key=lambda name: (
            breaks_a_limit(record, record.baselines[name]),
            record.forecast.saving(name),
        ),
    )


def saving_sentence(record: Record) -> str | None:
    """Against a constant rule, today's rule, and the best single threshold."""
    if record.request.aim != "cost":
        return None
    savings = record.forecast.savings
    saved, lost = [], []
    for name in (constant_rival(record), CURRENT, THRESHOLD):
        if name not in savings or record.baselines[name].rule == record.pick.rule:
            continue
        value, ends = savings[name].value, savings[name].interval
        rival = baseline_name(record, name)
        if breaks_a_limit(record, record.baselines[name]):
            rival += " (which breaks a limit)"
        if value < 0:
            lost.append(f"{ranged(-value, ends and (-ends[1], -ends[0]))} more than {rival}")
        else:
            saved.append(f"{ranged(value, ends)} against {rival}")
    clauses = [
        f"{verb} {', and '.join(parts)}."
        for verb, parts in (("saves", saved), ("costs", lost))
        if parts
    ]
    return f"That {' It '.join(clauses)}"


def difference(record: Record, cost_per_case: float) -> str:
    """A difference in cost, as in "85 more per 10,000 cases"."""
    total = significant(abs(cost_per_case) * record.request.volume)
    return f"{total} {'less' if cost_per_case < 0 else 'more'} per {cases(record)}"


def limits_phrase(record: Record) -> str:
    def phrase(limit: Limit) -> str:
        if limit.name != "max_flag_rate":
            return str(limit)
        return f"{limit} ({count(limit.value * record.request.volume)} in {cases(record)})"

    request = record.request
    over = request.ranges.prior if request.limits.depend_on_prior else None
    where = f" at any {span_phrase(over, 'prior')[2:]}" if over else ""
    return listed(list(map(phrase, request.limits))) + where


def ranges_phrase(record: Record) -> str:
    ranges = record.request.ranges
    spans = (("prior", ranges.prior), ("cost ratio", ranges.cost_ratio))
    return " and ".join(span_phrase(span, name) for name, span in spans if span)


def span_phrase(span: Span, name: str) -> str:
    return "a {} from {} to {}".format(name, *span_ends(span, SHOW[name]))


def open_span(span: Span, name: str, *, top: float) -> str:
    low, high = span
    if low > 0 and high < top:
        return span_phrase(span, name)
    if low > 0:
        return f"any {name} above {SHOW[name](low, 3)}"
    return f"any {name}" + (f" below {SHOW[name](high, 3)}" if high < top else "")
