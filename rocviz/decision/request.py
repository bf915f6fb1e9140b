"""What the user asks for, whether by page, command or library, and the rule that answers it."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypedDict, Unpack

from rocviz.core.conditions import Conditions, Metric, metric_named
from rocviz.core.errors import InputError
from rocviz.core.limits import LIMITS, Limits, LimitsConflictError, cheapest_within
from rocviz.core.methods.selectors import DEFAULT_SELECTOR, selector_named
from rocviz.core.numbers import parse_share
from rocviz.core.ranges import MINIMAX, Ranges, Regrets, Span
from rocviz.core.roc.spaces import RocSpace
from rocviz.core.rules.base import Rule

DEFAULT_VOLUME = 10_000
MAX_VOLUME = 10**15

Share = float | str
"""A fraction, or text such as "0.17%"."""


class Options(TypedDict, total=False):
    """The options as users give them, named after the command's flags. None means the default."""

    prior: Share | None
    cost_fn: float | str | None
    cost_fp: float | str | None
    selector: str | None
    metric: str | None
    volume: float | str | None
    current: Sequence[str | float | None] | str | None
    min_sensitivity: Share | None
    max_fpr: Share | None
    min_ppv: Share | None
    max_flag_rate: Share | None
    max_flags: float | str | None
    prior_range: Sequence[Share] | None
    cost_ratio_range: Sequence[float | str] | None


@dataclass(frozen=True)
class Request:
    """Conditions, and what else decides the rule or describes its use.

    `current` is the rule in use today: a model and its threshold, or a classifier and None.
    `flags_counted` says that the limit on the flag rate was given as a number of flags.
    """

    conditions: Conditions
    prior_assumed: bool = False
    metric: Metric = "expected"
    selector: str | None = None
    limits: Limits = field(default_factory=Limits)
    ranges: Ranges = field(default_factory=Ranges)
    volume: int = DEFAULT_VOLUME
    current: tuple[str, float | None] | None = None
    flags_counted: bool = False

    def __post_init__(self) -> None:
        if self.selector is not None:
            selector_named(self.selector)
            if self.limits or self.ranges:
                raise InputError(
                    f"The selector {self.selector!r} cannot be used with limits or ranges, which "
                    "choose the rule themselves. Leave out the selector."
                )

    @classmethod
    def of(cls, own_prior: float | None, **options: Unpack[Options]) -> "Request":
        """Check users' options. `own_prior` is the data's, which holds if none is given."""
        stated = _share(options.get("prior"), "prior")
        if (prior := own_prior if stated is None else stated) is None:
            raise InputError(
                "A table of rates does not say how common positives are. "
                "Give the prior, such as 0.02 or 2%."
            )
        cost_fn = _number(options.get("cost_fn"), "cost of a false negative")
        cost_fp = _number(options.get("cost_fp"), "cost of a false positive")
        volume = _volume(options.get("volume"))
        return cls(
            Conditions(prior, *(1.0 if cost is None else cost for cost in (cost_fn, cost_fp))),
            prior_assumed=stated is None,
            metric=metric_named(options.get("metric") or "expected"),
            selector=options.get("selector"),
            limits=_limits(options, volume),
            ranges=Ranges(
                _span(options.get("prior_range"), "prior"),
                _span(options.get("cost_ratio_range"), "cost ratio"),
            ),
            volume=volume,
            current=_current(options.get("current")),
            flags_counted=options.get("max_flags") is not None
            and options.get("max_flag_rate") is None,
        )

    @property
    def method(self) -> str:
        """The name of what chooses the rule."""
        if self.ranges:
            return MINIMAX
        return LIMITS if self.limits else self.selector or DEFAULT_SELECTOR

    def choose(self, space: RocSpace) -> Rule:
        try:
            if self.ranges:
                return Regrets(space, self.conditions, self.limits, self.ranges).minimax()
            if self.limits:
                return cheapest_within(space, self.conditions, self.limits)
        except LimitsConflictError as conflict:
            conflict.volume = self.volume if self.flags_counted else None
            raise
        return selector_named(self.method).choose(space, self.conditions, self.metric)


def _number(value: float | str | None, name: str, example: str = "2.5") -> float | None:
    try:
        return None if value is None else float(value)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"The {name} is {value!r}. Give a number, such as {example}.") from None


def _count(value: float | str | None, name: str) -> float | None:
    """A number of cases, which may be typed as rocviz prints it: 300,000."""
    if isinstance(value, str) and re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", value):
        value = value.replace(",", "")
    return _number(value, name, "5000")


def _share(value: Share | None, name: str) -> float | None:
    return parse_share(value) if isinstance(value, str) else _number(value, name)


def _volume(value: float | str | None) -> int:
    if (volume := _count(value, "volume")) is None:
        return DEFAULT_VOLUME
    if not (1 <= volume <= MAX_VOLUME and volume.is_integer()):
        raise InputError(f"The volume is {volume:g}. Give a whole number of cases, from 1 to 1e15.")
    return int(volume)


def _limits(options: Options, volume: int) -> Limits:
    flag_rate = _share(options.get("max_flag_rate"), "greatest flag rate")
    if (flags := _count(options.get("max_flags"), "greatest number of flags")) is not None:
        if not 0 <= flags <= volume:
            raise InputError(
                f"The limit is {flags:g} flags among {volume:,} cases. Give 0 flags or more, "
                "and as the volume the number of cases that they are drawn from."
            )
        Limits(max_flag_rate=flag_rate)  # checked even where the count is the tighter limit
        flag_rate = min(flags / volume, 1 if flag_rate is None else flag_rate)
    return Limits(
        _share(options.get("min_sensitivity"), "least sensitivity"),
        _share(options.get("max_fpr"), "greatest FPR"),
        _share(options.get("min_ppv"), "least PPV"),
        flag_rate,
    )


def _span(ends: Sequence[Share] | None, name: str) -> Span | None:
    if ends is None:
        return None
    read = _share if name == "prior" else _number
    low, high = (read(end, f"end of the {name}'s range") for end in _pair(ends))
    if low is None or high is None:
        raise InputError(f"The range of the {name} needs two ends. Give the lowest and highest.")
    return low, high


def _current(rule: Sequence[str | float | None] | str | None) -> tuple[str, float | None] | None:
    if rule is None:
        return None
    model, given = (rule, None) if isinstance(rule, str) else _pair(rule)
    threshold = _number(None if given == "-" else given, "threshold in use today")
    if model is None or (threshold is not None and math.isnan(threshold)):
        raise InputError("The rule in use today is incomplete. Give its model and its threshold.")
    return str(model), threshold


def _pair(values: Sequence[Share | None]) -> tuple[Share | None, Share | None]:
    """The two values, or two gaps if there are not exactly two."""
    try:
        first, second = values
    except (TypeError, ValueError):
        return None, None
    return first, second
