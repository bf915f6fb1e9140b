import json
from dataclasses import asdict

import numpy as np
import pytest

from benchmarks.known_truth import World, prior_accuracy
from benchmarks.odd_scores import SHAPES
from rocviz.core.errors import InputError
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.core.stats.prevalence import estimate_prior, likeliest_prior

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
WORLD = World(300, 600)


def test_the_estimate_is_unbiased_and_its_interval_covers():
    bias, error, coverage, warned = prior_accuracy(WORLD, prior=0.1, cases=1000, trials=100)
    assert abs(bias) < 0.01 and error < 0.035
    assert coverage >= 0.93  # 0.95, less the error of so few trials
    assert warned <= 0.03


def test_drifted_scores_are_warned_of():
    rng = np.random.default_rng(0)
    drifted = {m: 2 * s for m, s in WORLD.scores(rng, rng.random(2000) < 0.3).items()}
    assert "do not look like any mixture" in estimate_prior(WORLD.space(rng), drifted).warnings[0]


@pytest.mark.parametrize("shape", SHAPES)
def test_odd_shapes_do_not_bias_it(shape):
    rng = np.random.default_rng(2)
    labels = np.arange(20_000) % 2 == 0
    estimate = estimate_prior(
        ScoreSpace(Sample(labels, shape(rng, labels))), shape(rng, np.arange(20_000) < 2000)
    )
    assert estimate.prior == pytest.approx(0.1, abs=0.015)
    assert not estimate.warnings


@pytest.mark.parametrize("score", [-np.inf, 0.7, 50])
@pytest.mark.parametrize("cases", [1, 500])
def test_the_interval_can_always_fill_a_prior_range(score, cases):
    space = WORLD.space(np.random.default_rng(0))
    estimate = estimate_prior(space, dict.fromkeys(space.models, np.full(cases, float(score))))
    assert 0 < estimate.low <= estimate.prior <= estimate.high < 1
    assert estimate.low < estimate.high and estimate.warnings
    json.dumps(asdict(estimate), allow_nan=False)


def test_rows_that_each_hold_one_model_s_score_use_the_best_model():
    rng = np.random.default_rng(0)
    new = WORLD.scores(rng, rng.random(3000) < 0.2)
    for k, scores in enumerate(new.values()):
        scores[np.arange(3000) % 3 != k] = np.nan
    space = WORLD.space(rng)
    estimate = estimate_prior(space, new)
    assert (estimate.models, estimate.rows, estimate.rows_dropped) == (("m0",), 1000, 2000)
    assert estimate.prior == estimate_prior(space, {"m0": new["m0"][::3]}).prior


def test_hopeless_inputs_are_refused():
    with pytest.raises(InputError, match="have no scores"):
        estimate_prior(WORLD.space(np.random.default_rng(0)), {"m0": np.full(3, np.nan)})
    flat = ScoreSpace(Sample(np.arange(20) < 10, {"a": np.ones(20)}))
    with pytest.raises(InputError, match="tells the validation data's classes apart"):
        estimate_prior(flat, {"a": np.ones(5)})


@pytest.mark.parametrize("prior", [0.03, 0.4, 0.9])
def test_the_likeliest_prior_is_where_plain_em_comes_to_rest(prior):
    rng = np.random.default_rng(0)
    evidence = 2 * (rng.normal(size=3000) + 2 * (rng.random(3000) < prior)) - 2
    rested = 0.5
    for _ in range(2000):
        rested = np.mean(1 / (1 + (1 - rested) / rested * np.exp(-evidence)))
    assert likeliest_prior(evidence) == pytest.approx(rested, abs=1e-4)
