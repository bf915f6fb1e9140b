"""A lesson's controls: which values each allows, in the browser and in the address alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from rocviz.core.numbers import parse_number
from rocviz.live.glossary import define
from rocviz.live.rules import Json


@dataclass(frozen=True)
class Slider:
    """One of some ascending `stops`. `term` is its entry in the glossary."""

    name: str
    label: str
    default: float
    stops: Sequence[float]
    percent: bool = False
    term: str | None = None

    def parse(self, text: str) -> float:
        """The nearest stop."""
        value = parse_number(text)
        if not self.stops[0] <= value <= self.stops[-1]:
            raise ValueError(text)
        return min(self.stops, key=lambda stop: abs(stop - value))

    def describe(self) -> Json:
        return {
            "kind": "slider",
            "name": self.name,
            "label": self.label,
            "stops": self.stops,
            "percent": self.percent,
            "help": self.term and define(self.term),
        }


@dataclass(frozen=True)
class Choice:
    """One of `options`, which maps values to their labels."""

    name: str
    label: str
    default: str
    options: Mapping[str, str]

    def parse(self, text: str) -> str:
        if text not in self.options:
            raise ValueError(text)
        return text

    def describe(self) -> Json:
        options = [{"value": value, "label": label} for value, label in self.options.items()]
        return {"kind": "choice", "name": self.name, "label": self.label, "options": options}


@dataclass(frozen=True)
class Seed:
    """The number of a random draw. Its button goes on to the next one.

    A saved page holds `saved` draws, and goes round them.
    """

    label: str
    name: str = "seed"
    default: int = 0
    saved: int = 20

    def parse(self, text: str) -> int:
        if not 0 <= (seed := int(text)) < 2**32:
            raise ValueError(text)
        return seed

    def describe(self) -> Json:
        return {"kind": "seed", "name": self.name, "label": self.label}


Control = Slider | Choice | Seed


def stops(low: float, high: float, step: float) -> list[float]:
    return [round(float(stop), 6) for stop in np.arange(low, high + step / 2, step)]


def prior_slider(default: float) -> Slider:
    return Slider("prior", "Prior", default, stops(0.01, 0.99, 0.01), percent=True, term="prior")


COST_FN = Slider("fn", "Cost of a miss", 1.0, stops(1, 10, 0.1), term="FN cost")
COST_FP = Slider("fp", "Cost of a false alarm", 1.0, stops(1, 10, 0.1), term="FP cost")
