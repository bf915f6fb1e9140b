"""Training models for a page. A fit on built-in data is computed once for all visitors."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from importlib import import_module
from threading import Lock

from rocviz.core.roc.spaces import ScoreSpace
from rocviz.data import catalog
from rocviz.data.dataset import Dataset
from rocviz.learning.models import MODELS, PAPER_MODELS
from rocviz.learning.split import DEFAULT_SPLIT, Split, split_rows
from rocviz.learning.threads import one_thread
from rocviz.learning.training import Fit, Training, sample_of
from rocviz.ui.sidebar.opening import OPENING_DATASET, OPENING_SEED, stored_scores
from rocviz.ui.state.cache import Memo
from rocviz.ui.state.source import Source

Progress = Callable[[int, str], None]
"""Told how many models are done, and the title of the one that is being fitted."""


class Trainer:
    """Keeps recent fits one by one, so that adding a model fits that model only.

    The trainer that is `shared` by all visitors holds scores alone, which are far smaller than
    pipelines, and fits a pipeline again for whoever downloads it.
    """

    def __init__(self, *, fits: int, sources: int, shared: bool) -> None:
        self._fits, self._sources = Memo(fits), Memo(sources)
        self._shared = shared

    def source(
        self,
        dataset: Dataset,
        title: str,
        split: Split,
        seed: int,
        models: Sequence[str],
        progress: Progress = lambda done, title: None,
    ) -> Source:
        shared = self._shared

        def build() -> Source:
            parts = split_rows(dataset.labels, split, seed)
            new_training = partial(Training, dataset, parts.train, seed)
            training = cache(new_training)

            def fit(done: int, name: str) -> Fit:
                scores = stored_scores(dataset.name, parts.train, seed, name) if shared else None
                if scores is None:
                    progress(done, MODELS[name].title)
                    fitted = _fit_on_one_thread(training(), name)
                    if not shared:
                        return fitted
                    scores = fitted.scores
                return Fit(
                    MODELS[name], scores, lambda: _fit_on_one_thread(new_training(), name).pipeline
                )

            fits = tuple(
                self._fits.get((dataset, split.train, seed, name), partial(fit, done, name))
                for done, name in enumerate(models)
            )
            validation, test = (
                ScoreSpace(sample_of(dataset, fits, rows))
                for rows in (parts.validation, parts.test)
            )
            return Source(title, validation, test, float(dataset.labels[parts.train].mean()), fits)

        return self._sources.get((dataset, split, seed, tuple(models)), build)


_IMPORTING = Lock()


def load_models(names: Sequence[str]) -> None:
    """One thread at a time: scikit-learn's modules import each other in circles."""
    with _IMPORTING:
        for module in ("sklearn.compose", *(MODELS[name].module for name in names)):
            import_module(module)


def _fit_on_one_thread(training: Training, name: str) -> Fit:
    load_models([name])
    with one_thread():
        return training.fit(MODELS[name])


_SHARED = Trainer(fits=512, sources=48, shared=True)


def built_in_source(
    name: str, split: Split, seed: int, models: Sequence[str], progress: Progress
) -> Source:
    title = catalog.CATALOG[name].title
    return _SHARED.source(catalog.load(name), title, split, seed, models, progress)


def opening_source() -> Source:
    """What a visitor sees first."""
    dataset, title = catalog.load(OPENING_DATASET), catalog.CATALOG[OPENING_DATASET].title
    return _SHARED.source(dataset, title, DEFAULT_SPLIT, OPENING_SEED, PAPER_MODELS)
