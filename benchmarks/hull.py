"""`rocviz.select` on 3 models, from scores to hull and pick, against roc_curve and Qhull."""

import argparse
from functools import partial
from itertools import product

import numpy as np
from scipy.spatial import ConvexHull
from sklearn.metrics import roc_curve

import rocviz
from benchmarks.harness import peak_megabytes, print_table, seconds
from rocviz.core.conditions import Conditions

OPTIONS = {"prior": 0.1, "cost_fn": 5, "cost_fp": 1}
CONDITIONS = Conditions(**OPTIONS)


def crossing_scores(rows, prior=0.5, tied=False, seed=0):
    """Labels, and probabilities from three models that each own a stretch of the hull."""
    rng = np.random.default_rng(seed)
    labels = rng.random(rows) < prior
    scores = {}
    for model, (mean, spread) in {"a": (1.5, 1), "b": (1.7, 1.8), "c": (1.1, 0.6)}.items():
        noise = rng.normal(size=rows)
        score = 1 / (1 + np.exp(-np.where(labels, mean + spread * noise, noise)))
        scores[model] = score.round(2) if tied else score
    return labels, scores


def with_rocviz(labels, scores, weights):
    return rocviz.select(labels, scores, weights=weights, **OPTIONS).pick.expected_cost


def with_scikit_learn(labels, scores, weights):
    curves = [roc_curve(labels, score, sample_weight=weights) for score in scores.values()]
    points = np.vstack([np.column_stack(curve[:2]) for curve in curves])
    fpr, tpr = points[ConvexHull(points).vertices].T
    return CONDITIONS.expected_cost(fpr, tpr).min()


def compare(rows, weighted, prior, tied):
    labels, scores = crossing_scores(rows, prior, tied)
    weights = np.random.default_rng(1).uniform(0.2, 5, rows) if weighted else None
    ours, theirs = (partial(f, labels, scores, weights) for f in (with_rocviz, with_scikit_learn))
    costs = []
    repeats = 1 if rows > 2_000_000 else 5
    baseline = seconds(lambda: costs.append(theirs()), repeats)
    time = seconds(lambda: costs.append(ours()), max(repeats, 3))
    assert np.allclose(costs, costs[0], rtol=1e-9), "the two disagree"
    memory = [peak_megabytes(work) if rows <= 2_000_000 else "" for work in (theirs, ours)]
    scores_are = ("tied" if tied else "continuous") + (", weighted" if weighted else "")
    return rows, f"{prior:.0%}", scores_are, 1000 * baseline, 1000 * time, baseline / time, *memory


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[1_000, 1_000_000, 10_000_000])
    cases = [
        (rows, *case)
        for rows in parser.parse_args().rows
        for case in product((False, True), (0.5, 0.01), (False, True))
        if rows == 1_000_000 or not case[0]
    ]
    header = ("rows", "positives", "scores", "baseline ms", "rocviz ms", "times faster")
    print_table((*header, "baseline MB", "rocviz MB"), (compare(*case) for case in cases))


if __name__ == "__main__":
    main()
