"""The one table of options. The library, the command, the address and the widgets read it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Annotated, Any, Literal, TypedDict, get_type_hints

from numpy.typing import ArrayLike

from rocviz.core.case_costs import COSTS, CaseCosts, Cost
from rocviz.core.conditions import METRICS, Conditions, metric_named
from rocviz.core.errors import InputError
from rocviz.core.limits import AIMS, LIMITED, Limits
from rocviz.core.methods.selectors import DEFAULT_SELECTOR, SELECTORS, selector_named
from rocviz.core.ranges import Ranges
from rocviz.decision.values import (
    read_aim,
    read_confidence,
    read_cost,
    read_factor,
    read_float,
    read_rule,
    read_share,
    read_span,
    read_volume,
)
from rocviz.record.request import DEFAULT_VOLUME, Request

Share = float | str
"""A fraction, or text such as "0.17%"."""
Group = Literal["conditions", "costs", "limits", "guarantee", "ranges"]


@dataclass(frozen=True)
class Option:
    """`read` turns what a user gave into a value, and is told the option's `noun` for its errors.

    `values` name what the flag takes. `label` and the glossary's `term` are for its widget, and
    `address` is its query parameter, or one for each value.
    """

    group: Group
    read: Callable[[Any, str], Any]
    noun: str
    help: str
    values: tuple[str, ...] = ("X",)
    label: str = ""
    term: str | None = None
    address: tuple[str, ...] = ()


def _limit(noun: str, meaning: str, term: str) -> Option:
    label = f"{noun[0].upper()}{noun[1:]} (%)"
    return Option("limits", read_share, noun, f"{noun}: {meaning}", label=label, term=term)


def _cost(outcome: str, kind: str, default: int = 1) -> Option:
    noun = f"cost of a {outcome}"
    return Option(
        "conditions" if default else "costs",
        read_cost,
        noun,
        f"{noun}: a number, or a value for each case (default: {default})",
        ("X|COL",),
        noun.capitalize(),
        f"{kind.upper()} cost" if default else None,
        (kind,),
    )


def _factor(name: str, meaning: str) -> Option:
    noun = f"factor on each case's {name}"
    return Option("costs", read_factor, noun, f"{noun}, which is {meaning} (default: 1)")


_PRIOR = Option(
    "conditions",
    read_share,
    "prior",
    "share of positives in use (default: the data's own)",
    ("P",),
    "Prior (% positive)",
    "prior",
)
_SELECTOR = Option(
    "conditions",
    lambda name, _: selector_named(name).name,
    "selector",
    f"{', '.join(SELECTORS)} (default: {DEFAULT_SELECTOR})",
    ("NAME",),
    "Selector",
    "selector",
)
_METRIC = Option(
    "conditions",
    lambda name, _: metric_named(name),
    "metric",
    f"{' or '.join(METRICS)} cost, for oracle and regret",
    ("NAME",),
)
_VOLUME = Option(
    "conditions",
    read_volume,
    "volume",
    f"how many cases to count for, such as a day's (default: {DEFAULT_VOLUME})",
    ("N",),
    "Volume (cases)",
)
_CURRENT = Option(
    "conditions",
    read_rule,
    "rule in use today",
    "the rule in use today (default: 0.5 on probabilities); a classifier takes -",
    ("MODEL", "THRESHOLD"),
)
_RULE = Option(
    "conditions",
    read_rule,
    "rule",
    "judge this rule, and choose none; a classifier takes -",
    ("MODEL", "THRESHOLD"),
)
_FLAGS = Option(
    "limits",
    read_float,
    "greatest number of flags",
    "greatest number of flags in the volume",
    ("N",),
    "Most flags in the volume",
)
_CONFIDENCE = Option(
    "guarantee",
    read_confidence,
    "confidence",
    "the chance that the limits hold on new cases (default: 95%); none judges them as measured",
    label="Confidence",
    term="confidence",
)
_AIM = Option(
    "guarantee",
    read_aim,
    "aim",
    f"what to make best within the limits: {', '.join(AIMS)} (default: cost, if a cost is given)",
    ("NAME",),
    "Aim",
    "aim",
)
_PRIORS = Option(
    "ranges",
    partial(read_span, read_share),
    "range of the prior",
    "the prior lies between these",
    ("LOW", "HIGH"),
    "prior (%)",
    "prior",
    ("prior-low", "prior-high"),
)
_RATIOS = Option(
    "ranges",
    partial(read_span, read_float),
    "range of the cost ratio",
    "a miss costs between this many false alarms and that many",
    ("LOW", "HIGH"),
    "cost ratio",
    "cost ratio",
    ("ratio-low", "ratio-high"),
)


class Options(TypedDict, total=False):
    """The options as users give them. None means the default.

    The exception is `confidence`, where None means none and "default" the default.
    """

    prior: Annotated[Share | None, _PRIOR]
    cost_fn: Annotated[Cost | ArrayLike | None, _cost("miss", "fn")]
    cost_fp: Annotated[Cost | ArrayLike | None, _cost("false alarm", "fp")]
    cost_tp: Annotated[Cost | ArrayLike | None, _cost("catch", "tp", 0)]
    cost_tn: Annotated[Cost | ArrayLike | None, _cost("negative left alone", "tn", 0)]
    gain_scale: Annotated[float | str | None, _factor("gain", "a miss's cost less a catch's")]
    loss_scale: Annotated[float | str | None, _factor("loss", "what a false alarm adds")]
    selector: Annotated[str | None, _SELECTOR]
    metric: Annotated[str | None, _METRIC]
    volume: Annotated[float | str | None, _VOLUME]
    current: Annotated[Sequence[str | float | None] | str | None, _CURRENT]
    rule: Annotated[Sequence[str | float | None] | str | None, _RULE]
    min_sensitivity: Annotated[
        Share | None, _limit("least sensitivity", "share of positives caught", "sensitivity")
    ]
    max_fpr: Annotated[Share | None, _limit("greatest FPR", "share of negatives flagged", "FPR")]
    min_specificity: Annotated[
        Share | None, _limit("least specificity", "share of negatives left alone", "specificity")
    ]
    min_ppv: Annotated[Share | None, _limit("least PPV", "share of flags that are right", "PPV")]
    min_npv: Annotated[
        Share | None, _limit("least NPV", "share of unflagged cases that are negative", "NPV")
    ]
    max_flag_rate: Annotated[
        Share | None, _limit("greatest flag rate", "share of cases flagged", "flag rate")
    ]
    max_flags: Annotated[float | str | None, _FLAGS]
    confidence: Annotated[Share | None, _CONFIDENCE]
    aim: Annotated[str | None, _AIM]
    prior_range: Annotated[Sequence[Share] | None, _PRIORS]
    cost_ratio_range: Annotated[Sequence[float | str] | None, _RATIOS]


OPTIONS: dict[str, Option] = {
    name: hint.__metadata__[0]
    for name, hint in get_type_hints(Options, include_extras=True).items()
}


def request_from(options: Mapping[str, Any], own_prior: float | None) -> Request:
    """Check users' options. `own_prior` is the data's, which holds if none is given."""
    if unknown := sorted(options.keys() - OPTIONS):
        raise TypeError(f"There is no option {unknown[0]!r}. Use one of: {', '.join(OPTIONS)}.")
    given = {
        name: OPTIONS[name].read(value, OPTIONS[name].noun)
        for name, value in options.items()
        if (value != "default" if name == "confidence" else value is not None)
    }
    if (prior := given.get("prior", own_prior)) is None:
        raise InputError(
            "A table of rates does not say how common positives are. "
            "Give the prior, such as 0.02 or 2%."
        )
    limits = _limits(given)
    costed = not given.keys().isdisjoint((*COSTS, "cost_ratio_range"))
    aim = given.get("aim") or (limits.natural_aim if limits and not costed else "cost")
    if aim != "cost" and not limits:
        raise InputError(
            f"A rule that ignores the scores has a {aim} of 100%. "
            "Add a limit, such as a greatest FPR or a least sensitivity, or leave out the aim."
        )
    plain = {field.name: given[field.name] for field in fields(Request) if field.name in given}
    plain["aim"] = aim
    return Request(
        _conditions(prior, given),
        prior_assumed="prior" not in given,
        costs_given=costed,
        limits=limits,
        options=given,
        ranges=Ranges(given.get("prior_range"), given.get("cost_ratio_range")),
        **plain,
    )


def _conditions(prior: float, given: Mapping[str, Any]) -> Conditions:
    """Columns' means are not known yet, so those costs are left for `priced` to settle."""
    costs = CaseCosts(**{f.name: given[f.name] for f in fields(CaseCosts) if f.name in given})
    if costs.columns:
        return Conditions(prior, per_case=costs)
    fn, fp, tp, tn = costs.means({}, {})
    return Conditions(prior, fn, fp, tp, tn)


def _limits(given: Mapping[str, Any]) -> Limits:
    limits = Limits(**{name: given[name] for name in LIMITED if name in given})
    if (flags := given.get("max_flags")) is None:
        return limits
    if not 0 <= flags <= (volume := given.get("volume", DEFAULT_VOLUME)):
        raise InputError(
            f"The limit is {flags:g} flags among {volume:,} cases. Give 0 flags or more, "
            "and as the volume the number of cases that they are drawn from."
        )
    if limits.max_flag_rate is None:
        return replace(limits, max_flag_rate=flags / volume, volume=volume)
    return replace(limits, max_flag_rate=min(flags / volume, limits.max_flag_rate))


def addresses(name: str) -> tuple[str, ...]:
    """An option's query parameters."""
    return OPTIONS[name].address or (name.replace("_", "-"),)
