import json

import numpy as np
import pandas as pd
import pytest

from benchmarks.known_truth import World, auc_coverage
from rocviz.core.errors import InputError
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.core.stats.delong import delong
from rocviz.core.stats.holm import holm


def test_intervals_and_paired_tests_match_proc(shared):
    folder = shared / "reference" / "scores"
    expected = json.loads((folder / "expected.json").read_text())["aSAH"]
    table, models = pd.read_csv(folder / "aSAH.csv"), list(expected["markers"])
    scores = {model: table[model].to_numpy(float) for model in models}
    found = delong(ScoreSpace(Sample((table.outcome == "Poor").to_numpy(), scores)))
    for k, marker in enumerate(expected["markers"].values()):
        assert found.covariance[k, k] == pytest.approx(marker["delong_variance"], rel=1e-10)
        assert found.interval(k) == pytest.approx(marker["delong_ci95"], rel=1e-10)
    for test in expected["delong_paired"]:
        pair = models.index(test["a"]), models.index(test["b"])
        assert found.paired_test(*pair) == pytest.approx((test["z"], test["p"]), rel=1e-9)


@pytest.mark.parametrize("weight", [None, 0.3])
@pytest.mark.parametrize("seed", range(4))
def test_the_covariance_matches_counting_every_pair(seed, weight):
    rng = np.random.default_rng(seed)
    labels = rng.permutation(30) < 11
    scores = {model: rng.choice([-np.inf, 0, 1, 2, 3, np.inf], 30) for model in "ab"}
    wins = np.array(
        [
            (s[labels, None] > s[~labels]) + 0.5 * (s[labels, None] == s[~labels])
            for s in (scores["a"], -scores["b"])
        ]
    )
    expected = np.cov(wins.mean(axis=2)) / 11 + np.cov(wins.mean(axis=1)) / 19
    weights = weight and np.full(30, weight)
    found = delong(ScoreSpace(Sample(labels, scores, weights, frozenset("b"))))
    assert found.covariance == pytest.approx(expected)


def test_the_weighted_variance_matches_the_spread_over_samples():
    rng, world = np.random.default_rng(0), World(200, 300, (1.5,), weighted=True)
    found = [delong(world.space(rng)) for _ in range(400)]
    stated = np.mean([each.covariance[0, 0] for each in found])
    assert stated == pytest.approx(np.var([each.auc[0] for each in found]), rel=0.2)


def test_models_without_spread_between_them():
    labels = np.arange(10) < 5
    noisy = np.arange(10.0) % 4
    scores = {"a": noisy, "same": 2 * noisy, "perfect": labels * 1.0, "flat": np.ones(10)}
    found = delong(ScoreSpace(Sample(labels, scores)))
    assert found.paired_test(0, 1) == (0, 1)
    assert found.paired_test(2, 3) is None
    assert found.interval(2) == (1, 1)
    assert found.cautious_interval(2)[0] < 0.6


def test_one_positive_is_refused():
    with pytest.raises(InputError, match="two positives"):
        delong(World(1, 9).space(np.random.default_rng(0)))


@pytest.mark.parametrize("world", [World(8, 200), World(30, 60, (3.5,))], ids=str)
def test_the_cautious_interval_covers_where_delong_s_does_not(world):
    plain, cautious = auc_coverage(world, 150)
    assert plain < 0.95 <= cautious


def test_holm_by_hand():
    adjusted = holm(np.array([0.04, np.nan, 0.01, 0.03, 0.9]))
    assert adjusted == pytest.approx([0.09, np.nan, 0.04, 0.09, 0.9], nan_ok=True)
