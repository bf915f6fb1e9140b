"""Rules and answers in words. The live plot fills in the same templates."""

from collections.abc import Sequence

from rocviz.core.forecast import Forecast
from rocviz.core.numbers import exact, percent
from rocviz.core.rules.base import Rule, ScoreRule
from rocviz.core.rules.constant import FLAG_EVERYBODY, FLAG_NOBODY, ConstantRule
from rocviz.core.stats.binomial import Interval

_EFFECT = "on new cases it catches {tpr} of positives, and {ppv} of its flags are right."
LOOSE = 0.1
"""A share is given with its range if that is wider than this, or spans a factor of two."""
UNKNOWN_SHARE = "it is not known how many"
NO_BETTER = " That is not expected to beat {rival}."
RIVALS: dict[Rule, str] = {FLAG_NOBODY: "flagging nobody", FLAG_EVERYBODY: "flagging everybody"}

SENTENCES = {
    "threshold": "Use {model} and flag scores of {threshold} or {side}: " + _EFFECT,
    "blend": "Blend {model}, and flag totals of {threshold} or {side}: " + _EFFECT,
    "classifier": "Use {model}: " + _EFFECT,
    "flag-nobody": "Flag nobody: here, any model's false alarms cost more than its catches save.",
    "flag-everybody": (
        "Flag everybody: that catches every positive, and {ppv} of the flags are right."
    ),
}
LABELS = {
    "threshold": "{model} {sign} {threshold}",
    "blend": "blend {sign} {threshold}",
    "expected-saving": "{model}, by expected saving",
    "classifier": "{model}",
    "flag-nobody": "flag nobody",
    "flag-everybody": "flag everybody",
}


def listed(names: Sequence[str]) -> str:
    """Names as in a sentence: "a, b and c"."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def rule_fields(rule: Rule) -> dict[str, str]:
    """What the templates need to know about a rule."""
    fields = {"model": rule.model or listed(rule.models)}
    if isinstance(rule, ScoreRule):
        side, sign = ("less", "≤") if rule.operator == "<=" else ("more", "≥")
        fields |= {"threshold": exact(rule.threshold), "side": side, "sign": sign}
    return fields


def rule_label(rule: Rule) -> str:
    """A rule in a few words, such as "random forest ≥ 0.37"."""
    return LABELS[rule.kind].format(**rule_fields(rule))


def share_phrase(share: float, interval: Interval | None, *, flawless: bool = False) -> str:
    """Where no mistake was seen, or nothing but mistakes, only a bound is known."""
    if interval is None or interval[0] == interval[1]:
        return percent(share)
    low, high = interval
    if flawless or share >= 1:
        return f"at least {percent(low)}"
    if not share > 0:
        return f"at most {percent(high)}"
    loose = high - low > LOOSE or high > 2 * low
    return f"about {percent(share)}" + f" ({percent(low)} to {percent(high)})" * loose


def ppv_phrase(rule: Rule, forecast: Forecast) -> str:
    if forecast.ppv is None:
        return UNKNOWN_SHARE
    interval = None if isinstance(rule, ConstantRule) else forecast.intervals.get("ppv")
    flawless = bool(forecast.seen and not forecast.seen.fp)
    if flawless and interval and interval[0] == 0:
        return UNKNOWN_SHARE
    return share_phrase(forecast.ppv, interval, flawless=flawless)


def tpr_phrase(forecast: Forecast) -> str:
    flawless = bool(forecast.seen and not forecast.seen.fn)
    return share_phrase(forecast.tpr, forecast.intervals.get("tpr"), flawless=flawless)


def sentence(rule: Rule, forecast: Forecast) -> str:
    """The answer in one plain sentence."""
    return sentence_with(rule, forecast, ppv_phrase(rule, forecast))


def sentence_with(rule: Rule, forecast: Forecast, ppv: str) -> str:
    """The sentence around a phrase for the PPV, which is all of it that the prior changes."""
    return SENTENCES[rule.kind].format(**rule_fields(rule), tpr=tpr_phrase(forecast), ppv=ppv)
