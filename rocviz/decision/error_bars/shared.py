"""What the three kinds of error bar have in common."""

from collections.abc import Callable

from rocviz.core.errors import InputError
from rocviz.core.numbers import significant
from rocviz.core.roc.spaces import RocSpace, ScoreSpace
from rocviz.core.stats.binomial import Interval
from rocviz.report.tables import NOT_DEFINED


def span(interval: Interval | None, show: Callable[[float], str] = significant) -> str:
    return NOT_DEFINED if interval is None else f"{show(interval[0])} to {show(interval[1])}"


def as_list(interval: Interval | None) -> list[float] | None:
    return None if interval is None else list(interval)


def with_rows(space: RocSpace, task: str) -> ScoreSpace:
    if not isinstance(space, ScoreSpace):
        raise InputError(
            f"{task} needs each row's scores, which a table of classifiers does not give. "
            "Use a file of labels and scores."
        )
    return space
