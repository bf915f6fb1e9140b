"""Test sets with another share of positives and the same number of rows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rocviz.core.arrays import Bools, Floats, Ints
from rocviz.core.numbers import significant

SMOTE_NEIGHBOURS = 5
NEAR_MISS_NEIGHBOURS = 3


class ImpossibleShift(ValueError):
    """No test set has the share of positives asked for. The message says why."""


@dataclass(frozen=True, eq=False)
class Shifted:
    """Some of the test `rows`, perhaps repeated, followed by `synthetic` ones."""

    rows: Ints
    synthetic: Floats
    labels: Bools

    @classmethod
    def of_rows(cls, features: Floats, labels: Bools, rows: Ints) -> "Shifted":
        return cls(rows, features[:0], labels[rows])

    def features(self, original: Floats) -> Floats:
        return np.concatenate((original[self.rows], self.synthetic))


@dataclass(frozen=True)
class Shift:
    """A way to grow one class and shrink the other, each to its size in `sizes`."""

    title: str
    resample: Callable[[Floats, Bools, bool, dict[bool, int], int], Shifted]
    synthetic: bool = False

    def to_prior(self, features: Floats, labels: Bools, prior: float, seed: int) -> Shifted:
        """Resample the rows until their share of positives is as near `prior` as it can be."""
        if prior >= 1:
            raise ImpossibleShift(
                f"It needs a prior of {significant(prior)}, and a prior must be below 1."
            )
        positives = round(prior * len(labels))
        if positives in (0, len(labels)):
            raise ImpossibleShift(
                f"A prior of {significant(prior)} leaves no "
                f"{'negative' if positives else 'positive'} among the {len(labels):,} test rows."
            )
        missing = positives - int(np.count_nonzero(labels))
        if not missing:
            return Shifted.of_rows(features, labels, np.arange(len(labels)))
        sizes = {True: positives, False: len(labels) - positives}
        return self.resample(features, labels, missing > 0, sizes, seed)


def _random(
    features: Floats, labels: Bools, grown: bool, sizes: dict[bool, int], seed: int
) -> Shifted:
    from imblearn.over_sampling import RandomOverSampler
    from imblearn.under_sampling import RandomUnderSampler

    state = np.random.RandomState(seed)
    over = RandomOverSampler(sampling_strategy={grown: sizes[grown]}, random_state=state)
    under = RandomUnderSampler(sampling_strategy={not grown: sizes[not grown]}, random_state=state)
    rows, _ = under.fit_resample(*over.fit_resample(np.arange(len(labels))[:, None], labels))
    return Shifted.of_rows(features, labels, rows[:, 0])


def _smote_near_miss(
    features: Floats, labels: Bools, grown: bool, sizes: dict[bool, int], seed: int
) -> Shifted:
    from imblearn.over_sampling import SMOTE

    growing, shrinking = np.flatnonzero(labels == grown), np.flatnonzero(labels != grown)
    if len(growing) < 2:
        raise ImpossibleShift(
            f"SMOTE needs two {'positive' if grown else 'negative'} test rows, and there is one."
        )
    smote = SMOTE(
        sampling_strategy={grown: sizes[grown]},
        k_neighbors=min(SMOTE_NEIGHBOURS, len(growing) - 1),
        random_state=seed,
    )
    synthetic = smote.fit_resample(features, labels)[0][len(labels) :]
    others = np.concatenate((features[growing], synthetic))
    kept = shrinking[near_miss(features[shrinking], others, sizes[not grown])]
    rows = np.sort(np.concatenate((growing, kept)))
    return Shifted(rows, synthetic, np.append(labels[rows], np.full(len(synthetic), grown)))


def near_miss(rows: Floats, others: Floats, keep: int) -> Ints:
    """NearMiss-1: the `keep` of `rows` that are nearest, on average, to their nearest `others`.

    imbalanced-learn measures distance to whichever class is smaller. So `rows` are made the
    larger class, by padding them with points too far away to be kept.
    """
    from imblearn.under_sampling import NearMiss

    both = np.concatenate((others, rows))
    far = both.max(axis=0) + np.linalg.norm(np.ptp(both, axis=0)) + 1
    padding = np.tile(far, (max(0, len(others) - len(rows) + 1), 1))
    padded = np.concatenate((both, padding))
    sampler = NearMiss(
        sampling_strategy={True: keep},
        version=1,
        n_neighbors=min(NEAR_MISS_NEIGHBOURS, len(others)),
    )
    sampler.fit_resample(padded, np.arange(len(padded)) >= len(others))
    chosen: Ints = sampler.sample_indices_ - len(others)
    return chosen[chosen >= 0]


SHIFTS = {
    "random": Shift("Random", _random),
    "smote-nearmiss": Shift("SMOTE-NearMiss", _smote_near_miss, synthetic=True),
}
