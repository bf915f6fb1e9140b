import numpy as np
import pandas as pd
import pytest

from rocviz.data.dataset import MAX_LEVELS, Dataset
from rocviz.learning.models import MODELS
from rocviz.learning.training import Training

ROWS = np.arange(60)


def mixed_dataset(rows=150, levels=3):
    rng = np.random.default_rng(0)
    labels = np.arange(rows) % 2 == 0
    features = pd.DataFrame(
        {
            "size": rng.normal(5 + 2 * labels, 1),
            "kind": pd.Categorical(rng.integers(levels, size=rows).astype(str)),
        }
    )
    return Dataset("mixed", features, labels)


def test_held_out_rows_do_not_influence_the_preparation():
    dataset = mixed_dataset()
    dataset.features.loc[60:, "size"] += 1000
    encoded = Training(dataset, ROWS, 0).encoded
    assert encoded.shape[1] == 4
    assert encoded[ROWS].mean(axis=0) == pytest.approx(0, abs=1e-12)
    assert encoded[ROWS].std(axis=0) == pytest.approx(1)


@pytest.mark.parametrize("name", MODELS)
def test_the_pipeline_gives_the_held_out_scores_from_raw_features(name):
    dataset = mixed_dataset()
    fit = Training(dataset, ROWS, 0).fit(MODELS[name])
    assert np.isnan(fit.scores[ROWS]).all()
    assert fit.pipeline.predict_proba(dataset.features[60:])[:, 1] == pytest.approx(fit.scores[60:])
    assert np.mean((fit.scores[60:] > 0.5) == dataset.labels[60:]) > 0.65


def test_thousands_of_levels_make_a_bounded_number_of_columns():
    training = Training(mixed_dataset(8000, levels=3000), np.arange(4000), 0)
    assert training.encoded.shape[1] <= MAX_LEVELS + 1
