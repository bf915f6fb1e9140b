"""Rules that the visitor names: the one dragged on Explore, and the one in use today."""

import math
from dataclasses import dataclass
from hashlib import sha256

from rocviz.core.numbers import parse_number
from rocviz.core.roc.spaces import RocSpace, ScoreSpace
from rocviz.core.rules.threshold import ThresholdRule
from rocviz.decision.baselines import CUSTOMARY_THRESHOLD
from rocviz.ui.state.settings import Setting, switch


def _threshold(text: str) -> float:
    if math.isnan(threshold := parse_number(text)):
        raise ValueError(text)
    return threshold


def in_address(model: str, *, private: bool) -> str:
    """An upload's column names stay private. A digest finds the same one, wherever it stands."""
    return sha256(model.encode()).hexdigest()[:8] if private else model


@dataclass(frozen=True)
class RuleSetting:
    """A model and a threshold, as two parameters of the address."""

    model: Setting[str | None]
    threshold: Setting[float]

    @classmethod
    def named(cls, name: str) -> "RuleSetting":
        threshold = Setting(f"{name}-threshold", CUSTOMARY_THRESHOLD, _threshold)
        return cls(Setting(name, None, str), threshold)

    def get(self, space: RocSpace, *, private: bool) -> ThresholdRule | None:
        """None unless the model is one of these."""
        wanted, threshold = self.model.get(), self.threshold.get()
        if wanted and isinstance(space, ScoreSpace):
            for model, curve in space.curves.items():
                if in_address(model, private=private) == wanted:
                    return curve.rule(threshold)
        return None

    def set(self, model: str, threshold: object, *, private: bool) -> None:
        self.model.set(in_address(model, private=private))
        self.threshold.receive(threshold)

    def clear(self) -> None:
        self.model.set(None)
        self.threshold.set(None)


YOURS = RuleSetting.named("yours")
AS_THE_RULE = switch("use-yours")
TODAYS = RuleSetting.named("current")
