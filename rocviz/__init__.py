"""Which model and threshold should run where positives are this common and mistakes cost this much?

>>> import rocviz
>>> rocviz.select([1, 1, 0, 0], {"lr": [0.9, 0.6, 0.4, 0.1]}, prior=0.02, cost_fn=10).pick.threshold
0.5
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rocviz import learning as learning
    from rocviz.core.errors import InputError as InputError
    from rocviz.core.forecast import Forecast as Forecast
    from rocviz.core.methods.picks import Pick as Pick
    from rocviz.core.performance import Performance as Performance
    from rocviz.core.rules.base import Rule as Rule
    from rocviz.decision.checking import Check as Check
    from rocviz.decision.decision import Decision as Decision
    from rocviz.decision.estimator.classifier import RuleClassifierCV as RuleClassifierCV
    from rocviz.decision.library import load as load
    from rocviz.decision.library import select as select
    from rocviz.record.record import Guarantee as Guarantee
    from rocviz.record.record import Outcome as Outcome
    from rocviz.record.record import Robustness as Robustness
    from rocviz.record.statistics import Statistics as Statistics
    from rocviz.study.own.library import run_study as run_study

_HOMES = {
    "Check": "decision.checking",
    "Decision": "decision.decision",
    "Forecast": "core.forecast",
    "Guarantee": "record.record",
    "InputError": "core.errors",
    "Outcome": "record.record",
    "Performance": "core.performance",
    "Pick": "core.methods.picks",
    "Robustness": "record.record",
    "Rule": "core.rules.base",
    "RuleClassifierCV": "decision.estimator.classifier",
    "Statistics": "record.statistics",
    "load": "decision.library",
    "run_study": "study.own.library",
    "select": "decision.library",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    """Everything loads on first use, so that `import rocviz` costs nothing."""
    if name in _HOMES:
        return getattr(import_module(f"rocviz.{_HOMES[name]}"), name)
    if name == "learning":
        return import_module("rocviz.learning")
    raise AttributeError(f"module 'rocviz' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "learning"]
