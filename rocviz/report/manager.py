"""The report's first page, for someone who must act on a decision. Every figure is a forecast."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypedDict

from rocviz.core.case_costs import Cost
from rocviz.core.numbers import percent, significant
from rocviz.core.phrases import rule_label
from rocviz.core.ranges import Span
from rocviz.core.rules.constant import ConstantRule
from rocviz.core.stats.binomial import Interval
from rocviz.record.record import CURRENT, THRESHOLD, Record
from rocviz.report import wording
from rocviz.report.layout import count, span_ends
from rocviz.report.money import cost_words


class ReportOptions(TypedDict, total=False):
    """What a report may be told about its readers. See `Decision.to_html`."""

    title: str | None
    currency: str | None
    positive_name: str | None


@dataclass(frozen=True)
class Vocabulary:
    """The readers' own words. An empty one is the same as none."""

    title: str | None = None
    currency: str | None = None
    positive_name: str | None = None

    @property
    def positives(self) -> str:
        """As in "fraud cases", which suits a word that has no plural."""
        return f"{(self.positive_name or '').strip() or 'positive'} cases"

    def money(self, amount: float, digits: int = 3) -> str:
        """A symbol goes before the number, and a name or a code after it."""
        number, unit = significant(abs(amount), digits), (self.currency or "").strip()
        if unit and number[-2:-1] == ".":
            number += "0"  # cents come in pairs
        written = f"{number} {unit}" if unit.rstrip(".").isalpha() else f"{unit}{number}"
        return f"−{written}" if amount < 0 else written


@dataclass(frozen=True)
class Card:
    """A figure, what it counts, and its 95% range unless it is certain."""

    value: str
    meaning: str
    range: str | None


@dataclass(frozen=True)
class FirstPage:
    """Under an aim other than cost, `money` is empty."""

    action: str
    grounds: list[str]
    cases: str
    counts: list[Card]
    money: list[Card]
    money_notes: list[str]
    look_again: list[str]
    basis: str


def first_page(record: Record, words: Vocabulary) -> FirstPage:
    costed = record.request.aim == "cost"
    action = record.sentence
    if name := (words.positive_name or "").strip():
        action = action.replace(" of positives,", f" of {words.positives},")
        action = action.replace("the chance of a positive ", f"the chance of {name} ")
    return FirstPage(
        action=action,
        grounds=[_conditions(record, words), *wording.reasons(record)],
        cases=wording.cases(record),
        counts=_counts(record, words),
        money=_money(record, words) if costed else [],
        money_notes=_money_notes(record) if costed else [],
        look_again=_look_again(record, words),
        basis=wording.basis_sentence(record),
    )


def _card(
    value: float, meaning: str, interval: Interval | None, show: Callable[[float], str]
) -> Card:
    low, high = map(show, sorted(interval or (value, value)))
    return Card(show(value), meaning, None if low == high else f"{low} to {high}")


def _conditions(record: Record, words: Vocabulary) -> str:
    def amount(cost: Cost) -> str:
        return cost_words(cost) if isinstance(cost, str) else words.money(cost, 6)

    positives = words.positives
    return wording.conditions_sentence(record, positives[0].upper() + positives[1:], amount)


def _counts(record: Record, words: Vocabulary) -> list[Card]:
    forecast, volume = record.forecast, record.request.volume
    positives = volume * record.conditions.prior

    def card(meaning: str, rate: str, cases: Callable[[float], float]) -> Card:
        ends = forecast.intervals.get(rate)
        interval = ends and (cases(ends[0]), cases(ends[1]))
        return _card(
            cases(getattr(forecast, rate)), meaning, interval, lambda n: count(round(n, 2))
        )

    return [
        card("flagged", "flag_rate", lambda rate: volume * rate),
        card(f"{words.positives} caught", "tpr", lambda rate: positives * rate),
        card(f"{words.positives} missed", "tpr", lambda rate: positives * (1 - rate)),
        card("false alarms", "fpr", lambda rate: (volume - positives) * rate),
    ]


def _rivals(record: Record) -> list[str]:
    """Today's rule or the usual cut-off, the best threshold, and a constant rule."""
    names = CURRENT, THRESHOLD, wording.constant_rival(record)
    return [
        name
        for name in names
        if name in record.forecast.savings and record.baselines[name].rule != record.pick.rule
    ]


def _money(record: Record, words: Vocabulary) -> list[Card]:
    cards = []
    for name in _rivals(record):
        saving, rival = record.forecast.savings[name], wording.baseline_name(record, name)
        if wording.breaks_a_limit(record, record.baselines[name]):
            rival += ", which breaks a limit"
        # A loss is given as one, and not as a saving below 0.
        sign, verb = (-1, "more than") if saving.value < 0 else (1, "saved against")
        interval = saving.interval and (sign * saving.interval[0], sign * saving.interval[1])
        cards.append(_card(sign * saving.value, f"{verb} {rival}", interval, words.money))
    cost = record.outcome(record.forecast).cost
    return [
        *cards,
        _card(cost, "is the cost that remains", wording.cost_interval(record), words.money),
    ]


def _money_notes(record: Record) -> list[str]:
    notes = []
    if not record.request.current:
        notes.append("Today's rule was not given, so there is no saving against it.")
    elif CURRENT not in _rivals(record):
        notes.append("This is today's rule already, so nothing changes.")
    for name in _rivals(record):
        if (ends := record.forecast.savings[name].interval) and ends[0] < 0 < ends[1]:
            rival = wording.baseline_name(record, name)
            notes.append(f"Against {rival}, the data cannot tell a gain from a loss.")
    return notes


def _look_again(record: Record, words: Vocabulary) -> list[str]:
    request, at, holds = record.request, record.conditions, record.robustness
    band = holds.band or (None if holds.regret else holds.reach)  # the first records have no band
    share, now = f"the share of {words.positives}", percent(at.prior, 4)
    found = []
    if request.aim == "cost" and band:
        if moves := _leaving(band.prior, 1, percent, "falls below", "rises above"):
            found.append(f"If {share} {moves}. It is taken to be {now}.")
        if moves := _leaving(band.cost_ratio, math.inf, significant, "less than", "more than"):
            net = ", each net of a right answer's cost" * bool(at.cost_tp or at.cost_tn)
            found.append(
                f"If a miss comes to cost {moves} times as much as a false alarm{net}. That "
                f"ratio is taken to be {significant(at.cost_ratio)}."
            )
    elif at.per_case:
        found.append(f"If {share} moves away from {now}, or the way that cases are costed changes.")
    elif request.aim == "cost":
        if holds.cheapest and holds.regret > 0:
            found.append(
                f"Now, if cost is all that counts: {rule_label(holds.cheapest.rule)} was cheaper "
                "on the validation data. The appendix says by how much."
            )
        found.append(f"If {share} or the costs change.")
    elif request.limits.depend_on_prior and request.ranges.prior:
        moves = _leaving(request.ranges.prior, 1, percent, "falls below", "rises above")
        found.append(f"If {share} {moves}, since the limits were judged within that range.")
    elif request.limits.depend_on_prior:
        found.append(f"If {share} moves away from {now}, since the limits were judged there.")
    if not isinstance(record.pick.rule, ConstantRule):
        found.append(
            "If a model is retrained, or the cases change in kind. Checking the rule on new "
            "cases, with rocviz check, shows whether it still does what is forecast here."
        )
    return found or ["If a better model comes along."]


def _leaving(
    span: Span, top: float, show: Callable[[float, int], str], under: str, over: str
) -> str:
    """The ways out of a range. An end at 0 or at `top` cannot be passed."""
    low, high = span_ends((span[0], min(span[1], 1e300)), show, 2)
    return " or ".join([f"{under} {low}"] * (span[0] > 0) + [f"{over} {high}"] * (span[1] < top))
