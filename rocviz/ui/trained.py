"""Training models for a page. A fit on built-in data is computed once for all visitors."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial

from rocviz.core.spaces import ScoreSpace
from rocviz.data import catalog
from rocviz.data.dataset import Dataset
from rocviz.learning.models import MODELS, PAPER_MODELS
from rocviz.learning.split import DEFAULT_SPLIT, Split, split_rows
from rocviz.learning.training import Fit, Training, sample_of
from rocviz.ui.cache import Memo
from rocviz.ui.source import Source

OPENING_DATASET = "heart-disease"
OPENING_SEED = 0

Progress = Callable[[int, str], None]
"""Told how many models are done, and the title of the one that is being fitted."""


class Trainer:
    """Keeps recent fits one by one, so that adding a model fits that model only.

    A trainer that does not `keep_pipelines` holds scores alone, which are far smaller, and fits
    a pipeline again for whoever downloads it.
    """

    def __init__(self, *, fits: int, sources: int, keep_pipelines: bool) -> None:
        self._fits, self._sources = Memo(fits), Memo(sources)
        self._keep_pipelines = keep_pipelines

    def source(
        self,
        dataset: Dataset,
        title: str,
        split: Split,
        seed: int,
        models: Sequence[str],
        progress: Progress = lambda done, title: None,
    ) -> Source:
        def build() -> Source:
            parts = split_rows(dataset.labels, split, seed)
            new_training = partial(Training, dataset, parts.train, seed)
            training = cache(new_training)

            def fit(done: int, name: str) -> Fit:
                progress(done, MODELS[name].title)
                fitted = _fit_on_one_thread(training(), name)
                if self._keep_pipelines:
                    return fitted
                return replace(
                    fitted, get_pipeline=lambda: _fit_on_one_thread(new_training(), name).pipeline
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


def _fit_on_one_thread(training: Training, name: str) -> Fit:
    """As the study does: on several threads, k-nearest neighbours can break ties otherwise."""
    import sklearn  # noqa: F401 (loads the thread pools that are to be limited)
    from threadpoolctl import threadpool_limits

    threadpool_limits(1)
    return training.fit(MODELS[name])


_SHARED = Trainer(fits=512, sources=48, keep_pipelines=False)


def built_in_source(
    name: str, split: Split, seed: int, models: Sequence[str], progress: Progress
) -> Source:
    title = catalog.CATALOG[name].title
    return _SHARED.source(catalog.load(name), title, split, seed, models, progress)


def opening_source() -> Source:
    """What a visitor sees first."""
    return built_in_source(
        OPENING_DATASET, DEFAULT_SPLIT, OPENING_SEED, PAPER_MODELS, lambda done, title: None
    )
