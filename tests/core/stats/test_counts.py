import numpy as np
import pytest
from scipy.stats import beta

from benchmarks.known_truth import World, rate_coverage
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.core.stats.binomial import clopper_pearson
from rocviz.core.stats.reliability import reliability


@pytest.mark.parametrize("tail", [0.025, 5e-5])
@pytest.mark.parametrize(
    ("hits", "size"), [(0, 72), (1, 1), (12, 41), (3, 1e7), (4e6, 1e7), (0.6, 9.3), (999, 1000)]
)
def test_clopper_pearson_matches_scipy(hits, size, tail):
    low = beta.ppf(tail, hits, size - hits + 1) if hits else 0
    high = beta.isf(tail, hits + 1, size - hits) if hits < size else 1
    assert clopper_pearson(hits / size, size, tail) == pytest.approx((low, high), rel=1e-3)


def test_allowing_for_the_choice_restores_coverage():
    plain, forecast, width = rate_coverage(World(100, 100, (1.5,) * 20), trials=150)
    assert plain < 0.8 and forecast >= 0.93 and width <= 1.5


def test_calibration_moves_overconfident_scores_to_the_diagonal():
    rng = np.random.default_rng(0)
    logits = rng.normal(size=20_000)
    labels = rng.random(20_000) < 1 / (1 + np.exp(-logits))
    scores = {"bold": 1 / (1 + np.exp(-4 * logits)), "raw": logits}
    space = ScoreSpace(Sample(labels, scores))
    bold = reliability(space, "bold")
    assert bold.rows == [2000] * 10
    assert bold.observed[-1] == pytest.approx(labels[logits.argsort()[-2000:]].mean())
    assert abs(bold.before - bold.observed).max() > 0.15
    assert abs(bold.after - bold.observed).max() < 0.03
    assert reliability(space, "raw").before is None


def test_a_common_score_gets_a_band_of_its_own():
    scores = np.append(np.zeros(250), np.linspace(0.1, 1, 50))
    bands = reliability(ScoreSpace(Sample(scores > 0.5, {"a": scores})), "a")
    assert (bands.rows[0], bands.before[0], sum(bands.rows)) == (250, 0, 300)


@pytest.mark.parametrize("tail", [0.025, 1e-4])
@pytest.mark.parametrize(
    ("hits", "size"), [(200, 400), (200, 10**6), (9_750, 10**4), (10**5, 10**6)]
)
def test_intervals_of_large_counts_agree_with_scipy(hits, size, tail):
    exact = beta.ppf(tail, hits, size - hits + 1), beta.isf(tail, hits + 1, size - hits)
    error = beta.std(hits, size - hits)
    assert clopper_pearson(hits / size, size, tail) == pytest.approx(exact, abs=error / 1000)
