import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import ConvexHull
from sklearn.metrics import roc_auc_score, roc_curve

from rocviz.core.errors import InputError
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ClassifierSpace, ScoreSpace
from tests import brute_force

any_sample = st.booleans().flatmap(lambda weighted: brute_force.labelled_scores(weighted))


@given(any_sample)
def test_corners_and_candidates_are_those_of_gift_wrapping(data):
    labels, scores, weights = data
    points = brute_force.every_point(labels, scores, weights)
    corners = brute_force.hull_corners(points)
    candidates = [m for corner in corners[1:-1] for m in scores if (m, *corner) in points]

    hull = ScoreSpace(Sample(labels, scores, weights)).hull

    assert np.column_stack(hull.corners) == pytest.approx(np.array(corners, float), abs=1e-12)
    assert [rule.model for rule in hull.rules] == [None, *candidates, None]


@given(any_sample, st.booleans())
def test_each_rule_flags_the_rows_that_the_hull_counted(data, lower):
    labels, scores, weights = data
    hull = ScoreSpace(Sample(labels, scores, weights, frozenset("a" if lower else ""))).hull
    for rule, fpr, tpr in zip(hull.rules, hull.fpr, hull.tpr, strict=True):
        counted = brute_force.rates(rule.flags(scores, len(labels)), labels, weights)
        assert (fpr, tpr) == pytest.approx(counted, abs=1e-12)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("decimals", [1, 3, 12])
@pytest.mark.parametrize("rows", [3_000, 140_001])
def test_large_samples_agree_with_scikit_learn_and_qhull(rows, decimals, weighted):
    rng = np.random.default_rng(rows + decimals)
    labels = rng.random(rows) < 0.5
    weights = rng.uniform(0.1, 3, rows) if weighted else None
    shapes = {"even": (1, 1), "wide": (1.2, 2), "narrow": (0.8, 0.4), "backwards": (-1, 1)}
    scores = {
        model: np.where(labels, rng.normal(mean, spread, rows), rng.normal(0, 1, rows)).round(
            decimals
        )
        for model, (mean, spread) in shapes.items()
    }
    points = np.vstack(
        [np.column_stack(roc_curve(labels, s, sample_weight=weights)[:2]) for s in scores.values()]
        + [[[1, 0]]]
    )
    vertices = sorted(map(tuple, points[ConvexHull(points).vertices]))
    vertices.remove((1, 0))

    space = ScoreSpace(Sample(labels, scores, weights))

    assert np.column_stack(space.hull.corners) == pytest.approx(np.array(vertices), abs=1e-11)
    for model, curve in space.curves.items():
        assert curve.auc == pytest.approx(
            roc_auc_score(labels, scores[model], sample_weight=weights)
        )
        low, high = curve.auc_bounds()
        assert low <= curve.auc <= high < low + 0.05
        drawn_fpr, drawn_tpr = (np.append(0, r) for r in curve.rates_at(curve.drawing_cuts(200)))
        assert len(drawn_fpr) < 1_100
        assert np.trapezoid(drawn_tpr, drawn_fpr) == pytest.approx(curve.auc, abs=1e-3)


def test_weighted_scores_that_differ_only_in_their_last_bits_are_ranked_exactly():
    scores = 1 + np.random.default_rng(0).permutation(1000) * np.finfo(float).eps
    labels = scores >= np.sort(scores)[600]
    space = ScoreSpace(Sample(labels, {"a": scores}, np.full(1000, 0.3)))
    assert space.hull.rule(1).threshold == np.sort(scores)[600]
    assert space.curves["a"].auc == pytest.approx(1)


def test_a_classifier_on_an_edge_is_not_a_corner_despite_rounding():
    space = ClassifierSpace(
        list("abcd"), np.array([0.1, 0.2, 0.3, 0.1]), np.array([0.6, 0.7, 0.8, 0.6])
    )
    assert [rule.model for rule in space.hull.rules] == [None, "a", "d", "c", None]


def test_incomplete_rows_are_dropped_for_all_models_and_weightless_rows_are_absent():
    sample = Sample.of_complete_rows(
        np.array([True, False, True, False, True, False]),
        {"a": np.array([1, 2, np.nan, 4, 5, 6]), "b": np.arange(6.0)},
        label_missing=np.arange(6) == 3,
        weights=np.array([1, 1, 1, 1, 0, 2.0]),
    )
    assert sample.scores["b"].tolist() == [0, 1, 5]
    assert (sample.rows_dropped, sample.prior) == (2, 0.25)


@pytest.mark.parametrize(
    ("labels", "weights", "cause"),
    [
        ([1, 1], None, "is negative"),
        ([1, 0], [1, -2], "row 2 is -2"),
        ([1, 0, 1], None, "3 labels"),
    ],
)
def test_bad_samples_name_the_cause(labels, weights, cause):
    with pytest.raises(InputError, match=cause):
        Sample.of_complete_rows(
            np.array(labels, bool), {"a": np.ones(2)}, weights=weights and np.array(weights, float)
        )
