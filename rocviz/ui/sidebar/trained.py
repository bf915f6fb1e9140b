"""Training models for a page. A fit on built-in data is computed once for all visitors."""

from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, wait
from contextlib import ExitStack
from dataclasses import dataclass, replace

from rocviz.core.lazy import lazy
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.data import catalog
from rocviz.data.dataset import Dataset
from rocviz.learning.cross_validation import AnySplit, CrossValidation, Schedule, schedule_for
from rocviz.learning.fitting import Fitting
from rocviz.learning.models import MODELS, PAPER_MODELS
from rocviz.learning.split import DEFAULT_SPLIT, Split
from rocviz.learning.training import sample_of
from rocviz.ui.sidebar.opening import OPENING_DATASET, OPENING_SEED, stored_scores
from rocviz.ui.state.cache import Memo
from rocviz.ui.state.source import Source

Progress = Callable[[int, int, str | None], None]
"""Told how many fits are done, of how many, and which model is being fitted (None in a queue).

It is called several times a second, and gives up the wait by raising.
"""
_TICK_SECONDS = 0.25


@dataclass(frozen=True)
class Recipe:
    """How to train. `as_study` is the studies' way, which takes a `Split` and complete rows."""

    split: AnySplit
    seed: int
    models: tuple[str, ...]
    as_study: bool = False

    def describe(self) -> str:
        split = self.split
        if isinstance(split, Split):
            return f"rocviz trained the models, with a {split} split and the seed {self.seed}."
        rows = f"all rows but the {split.test}% kept for testing" if split.test else "all rows"
        return (
            f"rocviz scored the rows by {split.folds}-fold cross-validation with the seed "
            f"{self.seed}, and then fitted the models again on {rows}."
        )


@dataclass(frozen=True, eq=False)
class _Order:
    """A source that has been asked for, and the fits that it waits on."""

    dataset: Dataset
    title: str
    recipe: Recipe
    schedule: Schedule
    fittings: tuple[Fitting, ...]

    def wait(self, progress: Progress) -> None:
        jobs = [(f.model.title, job) for f in self.fittings for job in f.jobs.values()]
        with ExitStack() as wanted:
            titles = {
                wanted.enter_context(job.wanted(place)): title
                for place, (title, job) in enumerate(jobs)
            }
            while True:
                done, pending = wait(titles, _TICK_SECONDS, FIRST_EXCEPTION)
                for outcome in done:
                    outcome.result()
                if not pending:
                    return
                running = (title for outcome, title in titles.items() if outcome.running())
                progress(len(done), len(titles), next(running, None))

    @lazy
    def source(self) -> Source:
        dataset, parts = self.dataset, self.schedule.parts
        fits = tuple(fitting.fit() for fitting in self.fittings)
        sample = sample_of(dataset, fits, parts.validation)
        validation = ScoreSpace(replace(sample, refit_growth=self.schedule.refit_growth))
        test = ScoreSpace(sample_of(dataset, fits, parts.test)) if len(parts.test) else None
        prior = float(dataset.labels[parts.train].mean())
        features = dataset.features.iloc[parts.test]
        return Source(self.title, validation, test, prior, fits, self.recipe.describe(), features)


class Trainer:
    """Keeps recent fits one by one, so that adding a model fits that model only.

    The trainer that is `shared` by all visitors holds scores alone, which are far smaller than
    pipelines, and fits a pipeline again for whoever downloads it.
    """

    def __init__(self, *, fits: int, sources: int, shared: bool) -> None:
        self._fittings, self._orders = Memo(fits), Memo(sources)
        self._shared = shared

    def source(
        self, dataset: Dataset, title: str, recipe: Recipe, progress: Progress = lambda *_: None
    ) -> Source:
        def new_order() -> _Order:
            schedule = schedule_for(dataset, recipe.split, recipe.seed)
            fittings = (self._fitting(dataset, recipe, schedule, name) for name in recipe.models)
            return _Order(dataset, title, recipe, schedule, tuple(fittings))

        order = self._orders.get((dataset, recipe), new_order)
        order.wait(progress)
        return order.source

    def _fitting(self, dataset: Dataset, recipe: Recipe, schedule: Schedule, name: str) -> Fitting:
        split, seed, as_study = recipe.split, recipe.seed, recipe.as_study

        def new_fitting() -> Fitting:
            stored = None
            if self._shared and as_study:
                stored = stored_scores(dataset.name, schedule.parts.train, seed, name)
            keep = not self._shared
            return Fitting(dataset, MODELS[name], schedule, seed, as_study, keep, stored)

        training = split if isinstance(split, CrossValidation) else split.train
        return self._fittings.get((dataset, training, seed, as_study, name), new_fitting)


_SHARED = Trainer(fits=512, sources=48, shared=True)


def built_in_source(
    name: str,
    split: AnySplit,
    seed: int,
    models: Sequence[str],
    progress: Progress = lambda *_: None,
) -> Source:
    recipe = Recipe(split, seed, tuple(models), as_study=isinstance(split, Split))
    return _SHARED.source(catalog.load(name), catalog.CATALOG[name].title, recipe, progress)


def opening_source(seed: int = OPENING_SEED) -> Source:
    """The data of an address that names none."""
    return built_in_source(OPENING_DATASET, DEFAULT_SPLIT, seed, PAPER_MODELS)
