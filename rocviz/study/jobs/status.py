"""Where a run stands, and the files that say so."""

from dataclasses import dataclass
from typing import Literal

State = Literal["queued", "running", "finished", "cancelled", "interrupted", "damaged"]


@dataclass(frozen=True)
class Failure:
    """Units of one data set that failed for one reason."""

    dataset: str
    reason: str
    units: int


@dataclass(frozen=True)
class Status:
    """`done` counts failed units too. `ahead` is the number of runs before a queued one."""

    state: State
    done: int
    total: int
    failures: tuple[Failure, ...] = ()
    seconds_left: float | None = None
    ahead: int = 0
    reason: str | None = None
    cpu_seconds: float | None = None

    @property
    def active(self) -> bool:
        return self.state in ("queued", "running")

    @property
    def failed(self) -> int:
        return sum(failure.units for failure in self.failures)

    @property
    def succeeded(self) -> int:
        return self.done - self.failed

    @property
    def resumable(self) -> bool:
        return not self.active and (self.state != "finished" or bool(self.failures))


@dataclass(frozen=True)
class Outcome:
    """The content of `outcome.json`, which marks a run as finished. 0.1.0 listed no tables."""

    failures: tuple[Failure, ...]
    cpu_seconds: float
    tables: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Activity:
    """The content of `activity.json`. `damaged` names a file that a reader could not read."""

    ahead: int = 0
    seconds_left: float | None = None
    reason: str | None = None
    damaged: str | None = None
