"""What the user asked for, whether by page, command or library."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from rocviz.core.conditions import Conditions, Metric
from rocviz.core.errors import InputError
from rocviz.core.limits import Aim, Limits
from rocviz.core.methods.base import Method
from rocviz.core.methods.given import Given
from rocviz.core.methods.limited import DEFAULT_CONFIDENCE, WithinLimits
from rocviz.core.methods.selectors import DEFAULT_SELECTOR, CalibratedSelector, selector_named
from rocviz.core.ranges import Ranges

DEFAULT_VOLUME = 10_000


@dataclass(frozen=True)
class Request:
    """Conditions, and what else decides the rule or describes its use.

    `current` is the rule in use today: a model and its threshold, or a classifier and None.
    `rule` is written the same way, and is taken as the answer.
    `confidence` is None where limits are judged as measured. `options` are those that were given.
    """

    conditions: Conditions
    prior_assumed: bool = False
    metric: Metric = "expected"
    selector: str | None = None
    limits: Limits = field(default_factory=Limits)
    ranges: Ranges = field(default_factory=Ranges)
    volume: int = DEFAULT_VOLUME
    current: tuple[str, float | None] | None = None
    aim: Aim = "cost"
    confidence: float | None = DEFAULT_CONFIDENCE
    costs_given: bool = False
    options: Mapping[str, Any] = field(default_factory=dict, compare=False)
    rule: tuple[str, float | None] | None = None

    @property
    def method(self) -> Method:
        """What chooses the rule."""
        if self.rule is not None:
            if self.limits or self.ranges or self.selector:
                raise InputError(
                    "A rule is given, so there is nothing for a selector, limits or ranges to "
                    "choose. Leave those out, or give the rule as the one in use today."
                )
            return Given(*self.rule)
        selector = selector_named(self.selector or DEFAULT_SELECTOR)
        if not (self.limits or self.ranges):
            return selector
        fitted = selector if isinstance(selector, CalibratedSelector) and self.limits else None
        if self.selector is not None and fitted is None:
            raise InputError(
                f"The selector {self.selector!r} cannot be used with "
                f"{'limits' if self.limits else 'ranges'}, which choose the rule themselves. "
                "Leave out the selector. Only calibrated and blend take limits."
            )
        named = "confidence" in self.options
        return WithinLimits(
            self.limits, self.ranges, self.aim, self.confidence, named, self.prior_assumed, fitted
        )
