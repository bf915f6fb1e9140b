import numpy as np
import pytest
from imblearn.under_sampling import NearMiss

from rocviz.learning.label_shift import SHIFTS, ImpossibleShift, near_miss


def rows_with(positives, negatives, seed=0):
    labels = np.random.default_rng(seed).permutation(positives + negatives) < positives
    return np.random.default_rng(seed).normal(size=(len(labels), 3)) + labels[:, None], labels


def nearest_by_brute_force(rows, others, keep):
    distances = np.sort(np.linalg.norm(rows[:, None] - others, axis=2), axis=1)
    return set(distances[:, :3].mean(axis=1).argsort()[:keep])


@pytest.mark.parametrize("shift", SHIFTS)
@pytest.mark.parametrize("prior", [0.05, 0.2, 0.3, 0.45, 0.9])
def test_the_prior_changes_and_the_size_does_not(shift, prior):
    features, labels = rows_with(30, 70)
    shifted = SHIFTS[shift].to_prior(features, labels, prior, seed=1)
    assert len(shifted.labels) == len(shifted.features(features)) == 100
    assert shifted.labels.sum() == round(100 * prior)
    assert (shifted.labels[: len(shifted.rows)] == labels[shifted.rows]).all()

    grown = prior > 0.3
    assert set(np.flatnonzero(labels == grown)) <= set(shifted.rows)
    shrunk = shifted.rows[labels[shifted.rows] != grown]
    assert len(set(shrunk)) == len(shrunk)


@pytest.mark.parametrize(("positives", "prior"), [(30, 0.15), (70, 0.35), (30, 0.4), (70, 0.9)])
def test_near_miss_keeps_the_rows_nearest_to_the_other_class_after_smote(positives, prior):
    features, labels = rows_with(positives, 100 - positives)
    shifted = SHIFTS["smote-nearmiss"].to_prior(features, labels, prior, seed=0)
    grown = prior > positives / 100
    shrinking = np.flatnonzero(labels != grown)
    others = shifted.features(features)[shifted.labels == grown]
    expected = nearest_by_brute_force(features[shrinking], others, 100 - len(others))
    assert set(shifted.rows) & set(shrinking) == set(shrinking[list(expected)])


def test_imbalanced_learn_alone_errs_when_the_smaller_class_shrinks():
    features, labels = rows_with(30, 70)
    expected = nearest_by_brute_force(features[labels], features[~labels], 10)
    sampler = NearMiss(sampling_strategy={True: 10})
    sampler.fit_resample(features, labels)
    theirs = np.flatnonzero(np.isin(np.flatnonzero(labels), sampler.sample_indices_))
    assert set(near_miss(features[labels], features[~labels], 10)) == expected != set(theirs)


def test_smote_works_between_two_rows():
    features, labels = rows_with(2, 18)
    shifted = SHIFTS["smote-nearmiss"].to_prior(features, labels, 0.5, seed=0)
    one, other = features[labels]
    along = (shifted.synthetic - one) / (other - one)
    assert along.shape == (8, 3)
    assert np.allclose(along, along[:, :1]) and ((along >= 0) & (along <= 1)).all()


@pytest.mark.parametrize(
    ("shift", "positives", "prior", "reason"),
    [
        ("random", 18, 1.14, "prior of 1.14"),
        ("random", 18, 0.99, "no negative"),
        ("random", 2, 0.01, "no positive"),
        ("smote-nearmiss", 1, 0.5, "two positive"),
    ],
)
def test_a_test_set_that_cannot_exist_says_why(shift, positives, prior, reason):
    with pytest.raises(ImpossibleShift, match=reason):
        SHIFTS[shift].to_prior(*rows_with(positives, 20 - positives), prior, seed=0)
