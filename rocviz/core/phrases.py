"""Rules and answers in words. The live plot fills in the same templates."""

from collections.abc import Sequence

from rocviz.core.methods.picks import Pick
from rocviz.core.numbers import exact, percent
from rocviz.core.rules.base import Rule, ScoreRule

_EFFECT = "it catches {tpr} of positives, and {ppv} of its flags are right."

SENTENCES = {
    "threshold": "Use {model} and flag scores of {threshold} or {side}: " + _EFFECT,
    "blend": "Blend {model}, and flag totals of {threshold} or {side}: " + _EFFECT,
    "classifier": "Use {model}: " + _EFFECT,
    "flag-nobody": "Flag nobody: here, any model's false alarms cost more than its catches save.",
    "flag-everybody": (
        "Flag everybody: that catches every positive, and {ppv} of the flags are right."
    ),
}
SILENT_SENTENCE = (
    "Use {model} and flag scores of {threshold} or {side}: no validation row scores that."
)
"""For a threshold beyond all validation scores, which has no PPV."""

LABELS = {
    "threshold": "{model} {sign} {threshold}",
    "blend": "blend {sign} {threshold}",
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


def sentence(pick: Pick) -> str:
    """The answer in one plain sentence."""
    silent = pick.ppv is None and pick.threshold is not None
    template = SILENT_SENTENCE if silent else SENTENCES[pick.kind]
    ppv = "" if pick.ppv is None else percent(pick.ppv)
    return template.format(**rule_fields(pick.rule), tpr=percent(pick.tpr), ppv=ppv)
