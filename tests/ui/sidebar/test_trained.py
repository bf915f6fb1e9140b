from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest

from rocviz.data import catalog
from rocviz.learning.models import MODELS, PAPER_MODELS
from rocviz.learning.split import DEFAULT_SPLIT, Split, split_rows
from rocviz.learning.training import Training
from rocviz.ui.sidebar.opening import OPENING_DATASET, OPENING_SEED, stored_scores
from rocviz.ui.sidebar.trained import Trainer


def watched_trainer():
    trainer, fitted = Trainer(fits=8, sources=2, shared=True), []

    def source(models, split="40/20/40"):
        dataset = catalog.load("habermans-survival")
        return trainer.source(
            dataset, "", Split.parse(split), 0, models, lambda _, title: fitted.append(title)
        )

    return source, fitted


def test_adding_a_model_fits_that_model_only():
    source, fitted = watched_trainer()
    source(["lr", "knn"])
    source(["lr", "knn", "bayes"])
    source(["lr", "bayes"], "40/40/20")
    assert fitted == ["logistic regression", "k-nearest neighbours", "naive Bayes"]


def test_visitors_who_ask_at_once_share_one_fit():
    source, fitted = watched_trainer()
    with ThreadPoolExecutor(8) as visitors:
        sources = set(visitors.map(source, [["forest"]] * 8))
    assert (len(sources), fitted) == (1, ["random forest"])


def test_a_pipeline_fitted_again_gives_the_scores_that_were_shown():
    (fit,) = watched_trainer()[0](["forest"]).fits
    held_out = ~np.isnan(fit.scores)
    features = catalog.load("habermans-survival").features[held_out]
    assert np.array_equal(fit.pipeline.predict_proba(features)[:, 1], fit.scores[held_out])


def test_the_stored_opening_scores_are_what_a_fit_gives():
    pins = (Path(__file__).parents[3] / "requirements" / "dev.txt").read_text().split()
    if f"scikit-learn=={version('scikit-learn')}" not in pins:
        pytest.skip("scores are stored for the pinned scikit-learn; any other fits them afresh")
    dataset = catalog.load(OPENING_DATASET)
    rows = split_rows(dataset.labels, DEFAULT_SPLIT, OPENING_SEED).train
    for name in PAPER_MODELS:
        stored = stored_scores(OPENING_DATASET, rows, OPENING_SEED, name)
        assert stored is not None, "run `python -m scripts.store_opening_scores`"
        fitted = Training(dataset, rows, OPENING_SEED).fit(MODELS[name]).scores
        assert stored == pytest.approx(fitted, abs=1e-9, nan_ok=True)
    assert stored_scores(OPENING_DATASET, rows[1:], OPENING_SEED, "lr") is None
    assert stored_scores(OPENING_DATASET, rows, OPENING_SEED + 1, "lr") is None
