"""Lesson 7: validation sets drawn again and again, and where their picks land on test data."""

from functools import cache
from statistics import NormalDist

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.conditions import Conditions
from rocviz.core.methods.oracle import ORACLE
from rocviz.core.methods.picks import all_picks
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.figures.style import model_colours
from rocviz.live.rules import Json
from rocviz.ui.learn.lessons.controls import Seed, Slider, stops
from rocviz.ui.learn.lessons.example import ROCCH, Example
from rocviz.ui.learn.lessons.lesson import Lesson

SIZES = (20, 50, 100, 200, 500, 1000, 3000)
DRAWS = 20
CONDITIONS = Conditions(0.5)
_POSITIVE_SCORES = {"E": (1.7, 1.7), "F": (1.1, 0.65)}
"""Each model's mean and spread on positives. Negatives score as a standard normal."""


def _space(noise: Floats) -> ScoreSpace:
    """Half positives, then half negatives, with a row of `noise` for each model."""
    labels = np.arange(noise.shape[1]) < noise.shape[1] // 2
    scores = {
        model: np.where(labels, mean + spread * row, row)
        for (model, (mean, spread)), row in zip(_POSITIVE_SCORES.items(), noise, strict=True)
    }
    return ScoreSpace(Sample(labels, scores))


@cache
def population() -> ScoreSpace:
    """Test rows with no luck in them: evenly spaced quantiles of each class."""
    quantiles = [NormalDist().inv_cdf((rank + 0.5) / 10_000) for rank in range(10_000)]
    return _space(np.tile(quantiles, (len(_POSITIVE_SCORES), 2)))


def validation(seed: int, size: int, draw: int) -> ScoreSpace:
    rng = np.random.default_rng([seed, size, draw])
    return _space(rng.standard_normal((len(_POSITIVE_SCORES), size)))


def _outline(fpr: Floats, tpr: Floats) -> list[list[int]]:
    """Points in thousandths: fine enough to draw, and short to send."""
    points: list[list[int]] = (1000 * np.column_stack((fpr, tpr))).round().astype(int).tolist()
    return points


def _draw(space: ScoreSpace) -> Json:
    picks = all_picks(space, CONDITIONS, test=population(), selectors=[ROCCH])
    pick, oracle = picks[ROCCH.name], picks[ORACLE]
    assert pick.test is not None and oracle.test is not None
    points = {"promised": pick, "pick": pick.test, "oracle": oracle.test}
    return {name: [round(p.fpr, 4), round(p.tpr, 4)] for name, p in points.items()} | {
        "model": pick.model,
        "hit": pick.rule == oracle.rule,
        "hull": _outline(*space.hull.corners),
    }


def _series(seed: int, size: int) -> Json:
    draws = [_draw(validation(seed, size, draw)) for draw in range(DRAWS)]
    hits = sum(draw["hit"] for draw in draws)
    means = {
        name: float(CONDITIONS.expected_cost(*np.array([draw[name] for draw in draws]).T).mean())
        for name in ("promised", "pick", "oracle")
    }
    often = ("seldom", "sometimes", "mostly")[min(3 * hits // DRAWS, 2)]
    return {"draws": draws, "hits": hits, "often": often, "means": means}


def _facts(_example: Example, seed: int) -> Json:
    curves = population().curves
    colours = model_colours(curves)
    cuts = np.linspace(8, -4, 90, dtype=np.float64)
    return {
        "conditions": {
            "prior": CONDITIONS.prior,
            "fn": CONDITIONS.cost_fn,
            "fp": CONDITIONS.cost_fp,
        },
        "models": [
            {"name": model, "colour": colours[model], "curve": _outline(*curve.rates_at(cuts))}
            for model, curve in curves.items()
        ],
        "series": {size: _series(seed, size) for size in SIZES},
    }


LESSON = Lesson(
    "oracle",
    lambda _example: [
        Slider("size", "Validation cases", 50, SIZES, term="validation set"),
        Slider("draws", "Draws so far", 6.0, stops(1, DRAWS, 1)),
        Seed("New series", saved=4),
    ],
    _facts,
)
