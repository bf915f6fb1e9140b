"""Taking models out of an upload that cannot leave them out by column."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from rocviz.core.phrases import listed
from rocviz.core.roc.spaces import ClassifierSpace, RocSpace, ScoreSpace
from rocviz.inputs.roles.account import Understood
from rocviz.inputs.roles.hints import hints_for


def without_models(understood: Understood, dropped: Collection[str]) -> Understood:
    """The same rows and the same account, less these models and the hints about them."""
    whole, account = understood.validation, understood.account
    kept = [model for model in whole.models if model not in dropped]
    if len(kept) in (0, len(whole.models)):
        return understood
    validation, stale = _with_models(whole, kept), hints_for(whole)
    gone = [model for model in whole.models if model in dropped]
    account = replace(
        account,
        summary=f"{account.summary}, {len(gone):,} dropped by you",
        notes=(*account.notes, f"You dropped {listed(gone)}."),
        hints=(*hints_for(validation), *(hint for hint in account.hints if hint not in stale)),
    )
    return Understood(validation, understood.test and _with_models(understood.test, kept), account)


def _with_models(space: RocSpace, models: list[str]) -> RocSpace:
    if isinstance(space, ClassifierSpace):
        fpr, tpr = np.array([space.points[model] for model in models]).T
        return ClassifierSpace(models, fpr, tpr, space.class_sizes)
    assert isinstance(space, ScoreSpace)
    sample = space.sample
    scores = {model: sample.scores[model] for model in models}
    lower = sample.lower_is_positive.intersection(models)
    return ScoreSpace(replace(sample, scores=scores, lower_is_positive=lower))
