"""Lesson 4: seven metrics as contours over ROC space."""

from rocviz.core.methods.isometrics import MEASURES
from rocviz.core.methods.selectors import SELECTORS
from rocviz.figures.style import selector_symbol
from rocviz.live.rules import Json
from rocviz.ui.learn.lessons.controls import COST_FN, Choice, prior_slider
from rocviz.ui.learn.lessons.example import Example
from rocviz.ui.learn.lessons.lesson import Lesson

_COMPARED = ("accuracy-max", "f1-max", "rocch")


def _facts(example: Example, _seed: int) -> Json:
    space = example.space
    return example.facts | {
        "validationPrior": space.prior,
        "measures": {
            name: {"title": m.title, "seesPrior": m.sees_prior, "isCost": m.is_cost}
            | example.corner_steps(m.steps(space.hull))
            for name, m in MEASURES.items()
        },
        "selectors": [
            {"title": SELECTORS[name].title, "symbol": selector_symbol(name)}
            | example.corner_steps(SELECTORS[name].steps(space))
            for name in _COMPARED
        ],
    }


LESSON = Lesson(
    "isometrics",
    lambda _example: [
        Choice("metric", "Metric", "f1", {name: m.title for name, m in MEASURES.items()}),
        prior_slider(0.5),
        COST_FN,
    ],
    _facts,
)
