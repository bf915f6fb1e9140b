"""How much of a decision is luck. Each part has `to_dict()` to record and `blocks()` to read."""

from rocviz.decision.error_bars.comparison import ModelComparison, compare_models
from rocviz.decision.error_bars.evidence import Evidence, pick_evidence
from rocviz.decision.error_bars.replays import BootstrapReport, bootstrap_selection

__all__ = [
    "BootstrapReport",
    "Evidence",
    "ModelComparison",
    "bootstrap_selection",
    "compare_models",
    "pick_evidence",
]
