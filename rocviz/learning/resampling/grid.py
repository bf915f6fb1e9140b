"""The sampling levels, and the wrapper's walk through them."""

from collections.abc import Callable
from typing import NamedTuple

NEGATIVES = range(100, 0, -10)
SMOTE = range(0, 1001, 50)
PATIENCE = 3
"""A phase ends after this many steps in a row that do not improve on the best."""
TIE = 1e-12


class Level(NamedTuple):
    """The percentage of negatives kept, and synthetic positives as a percentage of real ones."""

    negatives: int = 100
    smote: int = 0


def walk(loss: Callable[[Level], float]) -> tuple[Level, list[Level]]:
    """Undersample, then add SMOTE to the best of that. Returns the best level and all visited."""
    best, visited = Level(), [Level()]
    least = loss(best)
    for field, steps in (("negatives", NEGATIVES), ("smote", SMOTE)):
        failures = 0
        for step in steps[1:]:
            level = best._replace(**{field: step})
            visited.append(level)
            if (value := loss(level)) < least - TIE:
                best, least, failures = level, value, 0
            elif (failures := failures + 1) == PATIENCE:
                break
    return best, visited
