from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rocviz.data import catalog
from rocviz.data.dataset import Dataset
from rocviz.learning.cross_validation import parse_split, schedule_for
from rocviz.learning.models import MODELS, PAPER_MODELS, Model
from rocviz.learning.split import DEFAULT_SPLIT, split_rows
from rocviz.learning.training import Training
from rocviz.ui.sidebar.opening import OPENING_DATASET, OPENING_SEED, stored_scores
from rocviz.ui.sidebar.trained import Recipe, Trainer

HABERMAN = catalog.load("habermans-survival")


@pytest.fixture
def fitted(monkeypatch):
    """The name of the model in each fit so far."""
    names, build = [], Model.build
    monkeypatch.setattr(Model, "build", lambda m, *rest: names.append(m.name) or build(m, *rest))
    return names


def source_of(trainer, models, split="40/20/40", dataset=HABERMAN):
    recipe = Recipe(parse_split(split), 0, tuple(models), as_study="/" in split)
    return trainer.source(dataset, "", recipe)


def shared_trainer():
    return Trainer(fits=8, sources=2, shared=True)


def test_adding_a_model_fits_that_model_only(fitted):
    trainer = shared_trainer()
    source_of(trainer, ["lr", "knn"])
    source_of(trainer, ["lr", "knn", "bayes"])
    source_of(trainer, ["lr", "bayes"], "40/40/20")
    assert sorted(fitted) == ["bayes", "knn", "lr"]


def test_visitors_who_ask_at_once_share_one_fit(fitted):
    with ThreadPoolExecutor(8) as visitors:
        sources = set(visitors.map(partial(source_of, shared_trainer()), [["forest"]] * 8))
    assert (len(sources), fitted) == (1, ["forest"])


def test_a_pipeline_fitted_again_gives_the_scores_that_were_shown():
    (fit,) = source_of(shared_trainer(), ["forest"]).fits
    held_out = ~np.isnan(fit.scores)
    features = HABERMAN.features[held_out]
    assert np.array_equal(fit.pipeline.predict_proba(features)[:, 1], fit.scores[held_out])


@pytest.mark.parametrize("shared", [False, True])
def test_cross_validation_scores_every_row_unseen_and_exports_the_refit(shared):
    rng = np.random.default_rng(0)
    noise = Dataset("noise", pd.DataFrame({"x": rng.random(200)}), rng.random(200) < 0.4)
    source = source_of(Trainer(fits=8, sources=2, shared=shared), ["tree"], "cv5", noise)
    assert len(source.validation.sample) == 200 and source.test is None
    assert source.validation.curves["decision tree"].auc < 0.62
    assert np.array_equal(source.fits[0].pipeline.predict(noise.features), noise.labels)


def test_a_kept_back_part_is_scored_by_the_exported_model():
    source = source_of(shared_trainer(), ["bayes"], "cv5-20")
    test = schedule_for(HABERMAN, parse_split("cv5-20"), 0).parts.test
    pipeline = source.fits[0].pipeline
    scores = pipeline.predict_proba(HABERMAN.features.iloc[test])[:, 1]
    assert np.array_equal(scores, source.test.sample.scores["naive Bayes"])
    assert pipeline[-1].class_count_.sum() == len(HABERMAN) - len(test) == 245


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
