"""The bootstrap against a loop over `roc_curve`, and DeLong's test against the usual midranks."""

import time

import numpy as np
from scipy.stats import rankdata
from sklearn.metrics import roc_curve

import rocviz
from benchmarks.harness import print_table, seconds

PRIOR, COST_FN = 0.1, 3


def made_up(rows, share=0.3):
    rng = np.random.default_rng(0)
    labels = rng.random(rows) < share
    return labels, {f"m{k}": rng.normal(size=rows) + (1.5 - 0.05 * k) * labels for k in range(3)}


def loop_over_roc_curve(labels, scores, replicates):
    """The selections alone, without the out-of-bag costs that rocviz adds."""
    rng = np.random.default_rng(0)
    classes = np.flatnonzero(labels), np.flatnonzero(~labels)
    picks = []
    for _ in range(replicates):
        rows = np.concatenate([rng.choice(own, len(own)) for own in classes])
        found = []
        for model, values in scores.items():
            fpr, tpr, thresholds = roc_curve(labels[rows], values[rows])
            costs = PRIOR * COST_FN * (1 - tpr) + (1 - PRIOR) * fpr
            found.append((costs.min(), model, thresholds[costs.argmin()]))
        picks.append(min(found))
    return picks


def delong_by_midranks(labels, scores):
    values = np.array(list(scores.values()))
    overall = rankdata(values, axis=1)
    return sum(
        np.cov((overall[:, own] - rankdata(values[:, own], axis=1)) / (~own).sum()) / own.sum()
        for own in (labels, ~labels)
    )


def _row(task, baseline, ours):
    theirs, own = seconds(baseline, 1, time.process_time), seconds(ours, 3, time.process_time)
    return task, theirs, own, theirs / own


def _bootstrap_row(rows, replicates, selector):
    labels, scores = made_up(rows)
    options = {"prior": PRIOR, "cost_fn": COST_FN, "selector": selector, "bootstrap": replicates}
    return _row(
        f"{replicates:,} resamples of {rows:,} rows, {selector or 'all 7 selectors'}",
        lambda: loop_over_roc_curve(labels, scores, replicates),
        lambda: rocviz.select(labels, scores, **options),
    )


def _delong_row(rows):
    labels, scores = made_up(rows)
    return _row(
        f"selection and DeLong, {rows:,} rows",
        lambda: delong_by_midranks(labels, scores),
        lambda: rocviz.select(labels, scores, prior=PRIOR, compare=True),
    )


def rows():
    for size, replicates in ((10_000, 1000), (200, 1000), (1_000_000, 20)):
        yield _bootstrap_row(size, replicates, "rocch")
    yield _bootstrap_row(10_000, 200, None)
    yield from map(_delong_row, (100_000, 1_000_000))


if __name__ == "__main__":
    print_table(
        ["3 models", "baseline, CPU s (rocch alone)", "rocviz, CPU s", "times faster"], rows()
    )
