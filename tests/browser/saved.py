"""Data for the pages that are opened from a file, and the library's answer on it."""

import numpy as np

import rocviz
from rocviz.core.phrases import rule_label

MODEL = "</script><img src=x onerror=alert(1)>"
_RNG = np.random.default_rng(3)
LABELS = _RNG.random(800) < 0.3
SCORES = {
    MODEL: (2.2 * LABELS + _RNG.normal(size=800) * (1 + LABELS)).round(3),
    "lr": (1.3 * LABELS + _RNG.normal(size=800)).round(3),
}


def rule_at(labels, scores, **conditions):
    return rule_label(rocviz.select(labels, scores, **conditions).pick.rule)
