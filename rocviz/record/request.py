"""What the user asked for, whether by page, command or library."""

from dataclasses import dataclass, field

from rocviz.core.conditions import Conditions, Metric
from rocviz.core.errors import InputError
from rocviz.core.limits import Limits
from rocviz.core.methods.base import Method
from rocviz.core.methods.limited import WithinLimits
from rocviz.core.methods.minimax import Minimax
from rocviz.core.methods.selectors import DEFAULT_SELECTOR, selector_named
from rocviz.core.ranges import Ranges

DEFAULT_VOLUME = 10_000


@dataclass(frozen=True)
class Request:
    """Conditions, and what else decides the rule or describes its use.

    `current` is the rule in use today: a model and its threshold, or a classifier and None.
    """

    conditions: Conditions
    prior_assumed: bool = False
    metric: Metric = "expected"
    selector: str | None = None
    limits: Limits = field(default_factory=Limits)
    ranges: Ranges = field(default_factory=Ranges)
    volume: int = DEFAULT_VOLUME
    current: tuple[str, float | None] | None = None

    @property
    def method(self) -> Method:
        """What chooses the rule."""
        if not (self.limits or self.ranges):
            return selector_named(self.selector or DEFAULT_SELECTOR)
        if self.selector is not None:
            raise InputError(
                f"The selector {self.selector!r} cannot be used with limits or ranges, which "
                "choose the rule themselves. Leave out the selector."
            )
        return Minimax(self.limits, self.ranges) if self.ranges else WithinLimits(self.limits)
