"""What Explore and Decide work on, wherever it came from."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from rocviz.core.roc.spaces import RocSpace

if TYPE_CHECKING:
    import pandas as pd

    from rocviz.learning.training import Fit


@dataclass(frozen=True, eq=False)
class Source:
    """Models in ROC space. The same object is reused while its inputs stay the same.

    `title` may be users' text. `prior` is the data's own share of positives, if it has one.
    `fits` holds the pipelines of models that rocviz trained, and is empty for uploaded scores.
    `training` says how it trained them, and `test_features` are what they saw of the test rows.
    """

    title: str
    validation: RocSpace
    test: RocSpace | None
    prior: float | None
    fits: tuple[Fit, ...] = ()
    training: str = ""
    test_features: pd.DataFrame | None = None
