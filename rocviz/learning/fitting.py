"""A model's fits for the pages, as jobs that can be shared, watched and given up."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from threading import Lock
from typing import Any

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.lazy import lazy
from rocviz.data.dataset import Dataset
from rocviz.learning.cross_validation import Schedule, Step
from rocviz.learning.models import MODELS, Model
from rocviz.learning.pipelines import fitted_pipeline
from rocviz.learning.threads import one_thread
from rocviz.learning.training import Fit, Training
from rocviz.learning.workers import Job, Workers

SHORT_FIT_CELLS = 120_000
"""Up to this many, any model fits within seconds, and starting a process would take as long."""
_SHORT, _LONG = Workers(processes=False), Workers(processes=True)
_IMPORTING = Lock()

Outcome = tuple[Floats, Any]
"""The scores of a step's rows, and its pipeline if that is kept."""


def load_models(names: Sequence[str]) -> None:
    """One thread at a time: scikit-learn's modules import each other in circles."""
    with _IMPORTING:
        for module in ("sklearn.compose", "sklearn.impute", *(MODELS[n].module for n in names)):
            import_module(module)


@dataclass(frozen=True, eq=False)
class Fitting:
    """One model on one schedule: `as_study` fits exactly as the studies do.

    Scores are far smaller than a pipeline. Unless it is to `keep` that, it is fitted on demand.
    `stored` holds each row's score, where those are known already.
    """

    dataset: Dataset
    model: Model
    schedule: Schedule
    seed: int
    as_study: bool
    keep: bool
    stored: Floats | None = None

    @lazy
    def jobs(self) -> dict[Step, Job[Outcome]]:
        if self.stored is not None:
            return {}
        final = self.schedule.final
        steps = [*self.schedule.folds, *([final] if self.keep or len(final.scored) else [])]
        return {step: self._job(step, keep=self.keep and step is final) for step in steps}

    def fit(self) -> Fit:
        """Waits for the jobs."""
        scores = np.full(len(self.dataset), np.nan) if self.stored is None else self.stored
        for step, job in self.jobs.items():
            scores[step.scored] = job.result()[0]
        return Fit(self.model, scores, self._pipeline)

    def _pipeline(self) -> Any:
        final = self.schedule.final
        if self.keep:
            return self.jobs[final].result()[1]
        return self._job(replace(final, scored=final.scored[:0]), keep=True).result()[1]

    def _job(self, step: Step, *, keep: bool) -> Job[Outcome]:
        call = partial(_fit, self.dataset, self.model, step, self.seed, self.as_study, keep)
        cells = len(self.schedule.final.train) * self.dataset.one_hot_width
        return Job(call, _SHORT if cells <= SHORT_FIT_CELLS else _LONG)


def _fit(
    dataset: Dataset, model: Model, step: Step, seed: int, as_study: bool, keep: bool
) -> Outcome:
    load_models([model.name])
    with one_thread():
        if as_study:
            fit = Training(dataset, step.train, seed).fit(model)
            pipeline, scores = fit.pipeline, fit.scores[step.scored]
        else:
            pipeline, scores = fitted_pipeline(dataset, model, step.train, seed), np.empty(0)
            if len(step.scored):
                scores = pipeline.predict_proba(dataset.features.iloc[step.scored])[:, 1].copy()
    return scores, pipeline if keep else None
