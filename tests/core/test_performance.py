from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given

from rocviz.core.conditions import Conditions
from rocviz.core.performance import evaluate
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.core.rules.threshold import ThresholdRule
from tests.brute_force import labelled_scores


@given(labelled_scores(weighted=True))
def test_evaluate_counts_and_costs_a_rule_alike_on_rows_and_on_curves(drawn):
    labels, scores, weights = drawn
    sample, flags = Sample(labels, scores, weights), scores["a"] >= 0.35
    cells = flags & labels, flags & ~labels, ~flags & labels, ~flags & ~labels
    counts = [weights[cell].sum() for cell in cells]
    for rows in (sample, ScoreSpace(sample)):
        found = evaluate(ThresholdRule("a", ">=", 0.35), rows, Conditions(0.1, 7, 2))
        assert list(found.counts) == pytest.approx(counts, abs=1e-9)
        assert found.total_cost == pytest.approx(7 * counts[2] + 2 * counts[1], abs=1e-9)


def test_take_carries_a_column_that_it_was_never_told_about():
    @dataclass(frozen=True, eq=False)
    class Wider(Sample):
        extra: np.ndarray | None = None

    sample = Wider(np.arange(4) < 2, {"m": np.arange(4.0)}, extra=np.arange(4) * 10)
    taken = sample.take(np.array([3, 0, 0]))
    assert (taken.scores["m"].tolist(), taken.extra.tolist()) == ([3, 0, 0], [30, 0, 0])
