"""Which model and threshold should run where positives are this common and mistakes cost this much?

>>> decision = rocviz.select(labels, {"lr": s1, "forest": s2}, prior=0.02, cost_fn=10)
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rocviz import learning as learning
    from rocviz.core.errors import InputError
    from rocviz.decision.decision import Decision
    from rocviz.decision.library import select

__all__ = ["Decision", "InputError", "select"]

_HOMES = {
    "Decision": "rocviz.decision.decision",
    "InputError": "rocviz.core.errors",
    "select": "rocviz.decision.library",
}


def __getattr__(name: str) -> object:
    """Everything loads on first use, so that `import rocviz` costs nothing."""
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    if name == "learning":
        return import_module("rocviz.learning")
    raise AttributeError(f"module 'rocviz' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "learning"]
