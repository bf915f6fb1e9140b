"""How far a rule holds, in words."""

import math

from rocviz.core.limits import LIMITED
from rocviz.core.methods.band import NEAR
from rocviz.core.numbers import percent, significant
from rocviz.core.phrases import listed, rule_label
from rocviz.record.record import Record
from rocviz.report.wording import difference, open_span

_MOST_NAMED = 10


def band_sentence(record: Record) -> str | None:
    """Where the rule is near-best, or else how much it gives away."""
    holds, request = record.robustness, record.request
    if request.aim != "cost" or holds.cheapest is None:
        return None
    if holds.band is None:
        return (
            f"At your conditions, as measured, it costs {difference(record, holds.regret)} than "
            f"the cheapest single rule{_among(record)}, {rule_label(holds.cheapest.rule)}."
        )
    return (
        f"It {'meets the limits and ' * bool(request.limits)}stays within {percent(NEAR)} "
        "of the best "
        f"for {open_span(holds.band.prior, 'prior', top=1)}, or for "
        f"{open_span(holds.band.cost_ratio, 'cost ratio', top=math.inf)}."
    )


def holding_sentences(record: Record) -> list[str]:
    """The band first, and then what the limits and the ranges did."""
    found = [band_sentence(record), _binding(record)]
    if record.conditions.per_case:
        found.append(
            "With a cost for each case, no one cost ratio describes the conditions, so there is no "
            "near-best band or map. The rule follows each case's costs; for another prior, "
            "decide again."
        )
    elif record.request.aim == "cost":
        found += [*_worst_case(record), losers_sentence(record)]
    return list(filter(None, found))


def _among(record: Record) -> str:
    return " within the limits" if record.request.limits else ""


def _binding(record: Record) -> str | None:
    holds = record.robustness
    if not record.request.limits:
        return None
    if not holds.binding:
        return "No limit binds: the rule would be the same without any."
    names = listed([LIMITED[limit.name] for limit in holds.binding])
    binds = f"The limits on {names} bind" if holds.binding[1:] else f"The limit on {names} binds"
    if holds.unlimited is None or record.request.aim != "cost":
        return f"{binds}."
    price = record.pick.expected_cost - holds.unlimited.expected_cost
    cheaper = f", with a measured cost of {difference(record, -price)}" if price > 0 else ""
    return f"{binds}. With no limits the rule would be {rule_label(holds.unlimited.rule)}{cheaper}."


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
        f"{first} to {last}. At worst, as measured, this rule "
        f"costs {difference(record, regret)} than "
        f"the best of them: that is its regret at a prior of {percent(where.prior, 3)} and a cost "
        f"ratio of {significant(where.cost_ratio)}."
    ]


def losers_sentence(record: Record) -> str | None:
    if len(record.data.models) == 1:
        return None
    if not (losers := record.robustness.never_best):
        return "Each model is the best under some conditions."
    among = _among(record)
    if len(losers) > _MOST_NAMED:
        winners = [model for model in record.data.models if model not in losers]
        if 0 < len(winners) < len(losers):
            return (
                f"Of the {len(record.data.models):,} models, only {listed(winners)} can "
                f"be the best{among}, whatever the prior and the costs."
            )
    return f"Never the best{among}, whatever the prior and the costs: {listed(losers)}."


def hybrid_sentence(record: Record) -> str | None:
    if (hybrid := record.robustness.hybrid) is None or record.request.aim != "cost":
        return None
    return (
        f"If chance may decide, a hybrid does better: use “{rule_label(hybrid.lenient)}” for a "
        f"random {percent(hybrid.share, 3)} of cases and “{rule_label(hybrid.strict)}” for the "
        f"rest. As measured, it meets the limits on average, "
        f"catches {percent(hybrid.tpr)} of positives, and "
        f"costs {difference(record, -record.robustness.hybrid_gain)} than any fixed "
        "rule that meets them."
    )
