import numpy as np
import pytest

from rocviz.core.conditions import Conditions
from rocviz.core.methods.picks import all_picks
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.figures.roc import roc_figure
from rocviz.figures.style import PALETTE

LABELS = np.array([1, 1, 0, 1, 0, 0], bool)
SCORES = np.array([6.0, 5, 4, 3, 2, 1])


def named(figure, name):
    return next(trace for trace in figure.data if trace.name == name)


def test_the_curve_hull_and_line_are_those_worked_by_hand():
    space = ScoreSpace(Sample(LABELS, {"m": SCORES}))
    figure = roc_figure(space, picks=all_picks(space, Conditions(0.25)))
    assert named(figure, "m").x * 3 == pytest.approx([0, 0, 0, 1, 1, 2, 3])
    assert named(figure, "m").y * 3 == pytest.approx([0, 1, 2, 2, 3, 3, 3])
    assert named(figure, "hull").y * 3 == pytest.approx([0, 2, 3, 3])
    line = named(figure, "iso-performance line")
    assert line.y == pytest.approx(2 / 3 + 3 * line.x)


def test_a_model_name_stays_text():
    figure = roc_figure(ScoreSpace(Sample(LABELS, {"<a href='x'>%{x}": SCORES})), log_fpr=True)
    words = " ".join(f"{t.name} {t.hovertemplate} {t.text}" for t in figure.data)
    assert "&lt;a href='x'&gt;&#37;{x}" in words
    assert "<a " not in words


def test_among_many_models_only_those_on_the_hull_are_in_colour_and_on_top():
    scores = {"best": SCORES} | {f"weak {n}": -SCORES for n in range(20)}
    figure = roc_figure(ScoreSpace(Sample(LABELS, scores)))
    lines = [trace for trace in figure.data if trace.name in scores and trace.mode == "lines"]
    assert lines[-1].name == "best"
    assert lines[-1].line.color in PALETTE
    assert not {line.line.color for line in lines[:-1]} & set(PALETTE)


def test_where_a_log_axis_says_0_the_hull_and_line_rise_no_higher_than_the_pick():
    space = ScoreSpace(Sample(LABELS, {"m": SCORES}))
    figure = roc_figure(space, picks=all_picks(space, Conditions(0.1)), log_fpr=True)
    zero = figure.layout.xaxis.tickvals[0]
    for name in ("hull", "iso-performance line"):
        trace = named(figure, name)
        assert trace.y[trace.x == zero].max() == pytest.approx(2 / 3)
