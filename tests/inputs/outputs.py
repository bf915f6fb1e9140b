"""Simulated cases, for writing out as other tools would."""

import numpy as np
import pandas as pd

from tests.inputs.tables import understood

_rng = np.random.default_rng(7)
ROWS = 300
TRUTH = (_rng.random(ROWS) < 0.3).astype(int)
LOGIT = (_rng.normal(size=ROWS) * 1.6 + 2.6 * TRUTH - 2).round(3)
CHANCE = (1 / (1 + np.exp(-LOGIT))).round(5)
WEAK = (1 / (1 + np.exp(-_rng.normal(size=ROWS) - 0.6 * TRUTH))).round(5)
NOISE = _rng.normal(size=ROWS).round(3)
SAID = (CHANCE >= 0.5).astype(int)
CONFIDENCE = np.maximum(CHANCE, 1 - CHANCE).round(5)
OTHER_VERDICT = np.where(_rng.random(ROWS) < 0.85, TRUTH, 1 - TRUTH)


def named(flags, no, yes):
    return np.where(flags, yes, no)


def csv_of(columns):
    return pd.DataFrame(columns).to_csv(index=False)


def read(columns, test=None, **choices):
    return understood(csv_of(columns), test and csv_of(test), **choices)


def only_scores(result):
    """The one model's scores, after checking the labels."""
    sample = result.validation.sample
    assert sample.labels.tolist() == TRUTH.astype(bool).tolist()
    (scores,) = sample.scores.values()
    return scores
