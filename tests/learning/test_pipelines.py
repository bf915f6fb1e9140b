import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from rocviz.data.dataset import Dataset
from rocviz.learning.models import MODELS
from rocviz.learning.pipelines import fitted_pipeline


def test_gaps_are_filled_from_the_training_rows_alone():
    values = np.array([1, 2, 9, np.nan, 1000, 1000, 1000, np.nan])
    dataset = Dataset("", pd.DataFrame({"x": values}), np.arange(8) % 2 == 0)
    pipeline = fitted_pipeline(dataset, MODELS["lr"], np.arange(4), 0)
    assert pipeline[0].transform(dataset.features)[-1].tolist() == [2, 1]


@pytest.mark.parametrize("name", MODELS)
def test_every_model_can_learn_from_a_gap(name):
    rng = np.random.default_rng(0)
    labels = rng.random(120) < 0.5
    features = pd.DataFrame({"x": np.where(labels, np.nan, rng.random(120)), "empty": np.nan})
    features["kind"] = pd.Categorical(rng.choice(list("ab"), 120))
    pipeline = fitted_pipeline(Dataset("", features, labels), MODELS[name], np.arange(80), 0)
    assert roc_auc_score(labels[80:], pipeline.predict_proba(features[80:])[:, 1]) > 0.95


def test_a_large_table_gets_one_column_for_a_category():
    rng = np.random.default_rng(0)
    codes = rng.integers(100, size=(5, 12_000))
    features = pd.DataFrame({f"c{k}": pd.Categorical(c.astype(str)) for k, c in enumerate(codes)})
    labels = codes[0] % 2 == 0
    pipeline = fitted_pipeline(Dataset("", features, labels), MODELS["lr"], np.arange(6000), 0)
    assert pipeline[-1].n_features_in_ == 5
    assert np.array_equal(pipeline.predict(features[6000:]), labels[6000:])
