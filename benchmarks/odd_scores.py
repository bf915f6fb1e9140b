"""Score distributions that a sigmoid fits badly. Each maps (rng, labels) to models' scores."""

import numpy as np


def _sigmoid(logits):
    return 0.5 + 0.5 * np.tanh(logits / 2)


def _normal(rng, labels, shift, spread=1.0):
    return rng.normal(size=len(labels)) * np.where(labels, spread, 1) + shift * labels


def heavy_tails(rng, labels):
    return {"a": rng.standard_cauchy(len(labels)) + 3 * labels}


def skewed(rng, labels):
    return {"a": np.exp(6 * _normal(rng, labels, 1.5)), "b": np.exp(_normal(rng, labels, 0.7))}


def unequal_spread(rng, labels):
    return {"a": _normal(rng, labels, 1, 4), "b": _normal(rng, labels, 0.5, 0.5)}


def positives_in_the_middle(rng, labels):
    outer = rng.choice([-3, 3], len(labels), p=[0.85, 0.15])
    return {"a": rng.normal(size=len(labels)) * 0.7 + np.where(labels, 0, outer)}


def staircase(rng, labels):
    levels = [rng.choice(3, len(labels), p=p) for p in ([0.05, 0.45, 0.5], [0.7, 0.28, 0.02])]
    return {"a": (np.where(labels, *levels) + rng.random(len(labels))) / 3}


def piled_at_the_ends(rng, labels):
    return {"a": _sigmoid(14 * (_normal(rng, labels, 2) - 1))}


def tiny_probabilities(rng, labels):
    return {"a": _sigmoid(2 * _normal(rng, labels, 2) - 18)}


def mostly_zero(rng, labels):
    silent = rng.random(len(labels)) < np.where(labels, 0.4, 0.9)
    return {"a": np.where(silent, 0, np.exp(_normal(rng, labels, 1)))}


def few_levels(rng, labels):
    levels = np.digitize(_normal(rng, labels, 1.5), [-0.5, 0.3, 1, 2.2])
    return {"a": np.array([1.0, 2, 50, 51, 1000])[levels]}


def infinities(rng, labels):
    scores = _normal(rng, labels, 1.5)
    return {"a": np.where(abs(scores - 0.7) > 1.2, np.copysign(np.inf, scores - 0.7), scores)}


def crossing_curves(rng, labels):
    sure = rng.random(len(labels)) < 0.45
    return {
        "a": rng.random(len(labels)) + (labels & sure),
        "b": rng.random(len(labels)) - (~labels & sure),
        "c": _normal(rng, labels, 1),
    }


def crossing_and_dependent(rng, labels):
    latent = _normal(rng, labels, 1.8)
    noise = rng.random(len(labels))
    return {
        "a": np.where(latent > 1.3, latent, noise),
        "b": np.where(latent < 0.5, latent, 1 + noise),
    }


def mislabelled(rng, labels):
    return {"a": _sigmoid(_normal(rng, labels ^ (rng.random(len(labels)) < 0.1), 6) - 3)}


SHAPES = (
    heavy_tails,
    skewed,
    unequal_spread,
    positives_in_the_middle,
    staircase,
    piled_at_the_ends,
    tiny_probabilities,
    mostly_zero,
    few_levels,
    infinities,
    crossing_curves,
    crossing_and_dependent,
    mislabelled,
)
