"""Lesson 3: the prior and the costs make one slope, and a line of that slope finds the pick."""

from rocviz.ui.learn.lessons.controls import COST_FN, COST_FP, Slider, prior_slider, stops
from rocviz.ui.learn.lessons.lesson import Lesson

LESSON = Lesson(
    "lines",
    lambda _example: [
        Slider("line", "Slide the line", 0.4, stops(0, 1, 0.01), True, "iso-performance line"),
        prior_slider(0.3),
        COST_FN,
        COST_FP,
    ],
    lambda example, _seed: example.facts,
)
