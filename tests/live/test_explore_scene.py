import json

import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ClassifierSpace, ScoreSpace
from rocviz.live.explore import MOST_BYTES, explore_scene


def noisy(rows, models, seed=0, name="model", **more):
    rng = np.random.default_rng(seed)
    labels = rng.random(rows) < 0.3
    return Sample(labels, {f"{name} {k}": rng.normal(labels) for k in range(models)}, **more)


def scene_of(*samples, **options):
    return json.loads(explore_scene(*map(ScoreSpace, samples), **options))


@pytest.mark.parametrize("weighted", [False, True])
def test_each_threshold_has_its_true_counts_and_is_nobodys_score(weighted):
    weights = np.random.default_rng(5).uniform(0.1, 3, 900) if weighted else None
    lower = frozenset({"model 1"})
    samples = [noisy(900, 2, seed, weights=weights, lower_is_positive=lower) for seed in (0, 1)]

    for model in scene_of(*samples, every_selector=False)["models"]:
        for sample, counts in zip(samples, (model["counts"], model["testCounts"]), strict=True):
            scores, mass = (
                sample.scores[model["name"]],
                np.ones(900) if weights is None else weights,
            )
            compare = np.less_equal if model["name"] in lower else np.greater_equal
            flags = compare(scores, np.array(model["thresholds"])[:, None])
            assert counts["tp"] == pytest.approx(flags @ (mass * sample.labels), rel=1e-7)
            assert counts["fp"] == pytest.approx(flags @ (mass * ~sample.labels), rel=1e-7)
            assert not set(scores) & set(model["thresholds"])


@pytest.mark.parametrize("prior", [0.001, 0.1, 0.8])
def test_average_precision_equals_scikit_learns_at_any_prior(prior):
    sample = noisy(5000, 1)
    [model] = scene_of(sample, every_selector=False)["models"]
    ratios, shares = (np.array(model["ratios"][key]) for key in ("values", "shares"))
    reweighed = np.where(sample.labels, prior / sample.prior, (1 - prior) / (1 - sample.prior))

    assert shares @ (prior / (prior + (1 - prior) * ratios)) == pytest.approx(
        average_precision_score(sample.labels, sample.scores["model 0"], sample_weight=reweighed),
        abs=2e-4,
    )


def test_a_huge_hull_is_thinned_to_rules_that_cost_almost_the_least():
    risks = (np.arange(5000) + 0.5) / 5000
    space = ScoreSpace(
        Sample(np.arange(10_000) < 5000, {"a": np.tile(risks, 2)}, np.append(risks, 1 - risks))
    )
    scene = json.loads(explore_scene(space, every_selector=False))
    [lead] = scene["selectors"]

    assert len(scene["corners"]) <= 500 < scene["cornerCount"]
    for slope in np.geomspace(1e-3, 1e3, 200):
        pick = scene["rules"][lead["picks"][np.searchsorted(lead["breaks"], slope, "right")]]
        least = (1 - space.hull.tpr + slope * space.hull.fpr).min()
        assert 1 - pick["tpr"] + slope * pick["fpr"] <= 1.0005 * least


def test_many_models_with_long_names_still_fit():
    spaces = [ScoreSpace(noisy(200, 150, seed, name="é" * 2000)) for seed in (0, 1)]
    assert len(explore_scene(*spaces, every_selector=False).encode()) <= MOST_BYTES

    fpr = np.linspace(0.001, 0.999, 3000)
    points = ClassifierSpace([f"{k:0200}" for k in range(3000)], fpr, np.sqrt(fpr))
    assert len(explore_scene(points).encode()) <= MOST_BYTES


@pytest.mark.parametrize(
    "scores",
    [
        [0, 0, 0, 0],
        [1, 1, 1, 1],
        [np.inf, -np.inf, np.inf, -np.inf],
        [1e308, -1e308, 1e307, 0],
        [3e-320, 1e-320, 2e-320, 0],
        [1e15 + 2, 1e15, 1e15 + 1, 1e15],
    ],
)
def test_odd_scores_give_bins_that_can_be_drawn(scores):
    sample = Sample(np.array([True, False, True, False]), {"odd": np.array(scores, float)})
    [model] = scene_of(sample)["models"]

    assert 2 <= len(model["edges"]) <= 60
    assert (np.diff(model["edges"]) > 0).all()
    assert set(model["edges"]) <= set(model["thresholds"])
