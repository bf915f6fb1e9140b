"""Lesson 1: twenty cases, a threshold, and the point that it makes."""

import numpy as np

from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.live.rules import Json
from rocviz.ui.learn.lessons.controls import Seed, Slider, stops
from rocviz.ui.learn.lessons.example import Example
from rocviz.ui.learn.lessons.lesson import Lesson

POSITIVES, NEGATIVES = 8, 12
_SCORES = np.array(stops(0.025, 0.975, 0.05))
"""Evenly spread, so that no case hides another, and none on a stop of the threshold."""


def cases(seed: int) -> Sample:
    """Lowest score first. The order is that of a noisy model."""
    labels = np.arange(POSITIVES + NEGATIVES) < POSITIVES
    evidence = 1.2 * labels + np.random.default_rng(seed).standard_normal(len(labels))
    return Sample(labels[evidence.argsort()], {"model": _SCORES})


def _facts(_example: Example, seed: int) -> Json:
    sample = cases(seed)
    fpr, tpr = ScoreSpace(sample).curves["model"].rates_at(np.append(_SCORES, np.inf))
    moves = ["nowhere", *("up" if positive else "right" for positive in sample.labels)]
    frames = [
        {"fpr": x, "tpr": y, "fp": round(x * NEGATIVES), "tp": round(y * POSITIVES), "move": move}
        for x, y, move in zip(fpr.tolist(), tpr.tolist(), moves, strict=True)
    ]
    return {
        "labels": sample.labels.tolist(),
        "positives": POSITIVES,
        "negatives": NEGATIVES,
        "frames": {"breaks": _SCORES.tolist(), "picks": frames},
    }


LESSON = Lesson(
    "scores",
    lambda _example: [
        Slider("threshold", "Threshold", 0.7, stops(0, 1, 0.01), term="threshold"),
        Seed("Draw new cases", default=9),
    ],
    _facts,
)
