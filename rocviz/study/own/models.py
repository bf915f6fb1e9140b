"""A caller's estimator, as one of the study's models."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from rocviz.core.arrays import Bools, Floats
from rocviz.core.errors import InputError
from rocviz.inputs.cells import quoted
from rocviz.learning.models import Model
from rocviz.study.own.faults import blaming

_SCORING = ("predict_proba", "decision_function")
_RAW_HINT = "It was given an array of encoded features. For a DataFrame, pass encode=False."


def check_estimator(name: str, estimator: object) -> None:
    if isinstance(estimator, type):
        raise InputError(
            f"The model {quoted(name)} is a class. Pass an instance, as in {estimator.__name__}()."
        )
    if not (hasattr(estimator, "fit") and any(hasattr(estimator, way) for way in _SCORING)):
        raise InputError(
            f"The model {quoted(name)} cannot be trained to give scores. "
            "Pass a classifier that has fit, and predict_proba or decision_function."
        )


@dataclass(frozen=True)
class OwnModel(Model):
    prototype: Any = None

    def build(self, seed: int, rows: int) -> Any:
        """An unfitted copy. Each `random_state` that the caller left open takes the seed."""
        from sklearn.base import clone

        with blaming(f"Copying the model {quoted(self.name)}"):
            estimator = clone(self.prototype, safe=False)
            settings = estimator.get_params() if hasattr(estimator, "get_params") else {}
            for key, value in settings.items():
                if key.rpartition("__")[2] == "random_state" and value is None:
                    estimator.set_params(**{key: seed})
        return _Scorer(estimator, self)


class _Scorer:
    """Gives any estimator's scores where the study looks for them: in `predict_proba`."""

    def __init__(self, estimator: Any, model: Model) -> None:
        self._estimator, self._encoded = estimator, model.encoded
        self._culprit = f"The model {quoted(model.name)}"

    def fit(self, features: Any, labels: Bools) -> Self:
        from sklearn import config_context

        # The runner skips the checks of settings, which is safe for rocviz's own models alone.
        with config_context(skip_parameter_validation=False), blaming(self._culprit, self._hint):
            self._estimator.fit(features, labels.astype(int))
        return self

    @property
    def _hint(self) -> str:
        wants_columns = "ColumnTransformer" in repr(self._estimator)
        return _RAW_HINT if self._encoded and wants_columns else ""

    def predict_proba(self, features: Any) -> Floats:
        way = next(way for way in _SCORING if hasattr(self._estimator, way))
        with blaming(self._culprit):
            scores = np.asarray(getattr(self._estimator, way)(features), dtype=float)
        rows = len(features)
        if scores.shape not in ((rows,), (rows, 1), (rows, 2)) or not np.isfinite(scores).all():
            raise InputError(
                f"{self._culprit} gave scores that cannot be ranked. "
                f"Make its {way} return a finite number for each row, or one for each class."
            )
        positive = scores.reshape(rows, -1)[:, -1]
        return np.column_stack((1 - positive, positive))
