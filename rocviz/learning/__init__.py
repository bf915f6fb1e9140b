"""Splitting data and training models on it. The estimators load on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rocviz.learning.c45.classifier import C45Classifier
    from rocviz.learning.resampling.wrapper import SamplingWrapper

__all__ = ["C45Classifier", "SamplingWrapper"]

_MODULES = {"C45Classifier": "c45.classifier", "SamplingWrapper": "resampling.wrapper"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
