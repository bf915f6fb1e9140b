"""Cross-validating and refitting all the estimators, in one batch of jobs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.utils.parallel import Parallel, delayed

from rocviz.core.arrays import Floats, Ints
from rocviz.decision.estimator.members import Rows, fit_and_score
from rocviz.decision.estimator.rescaling import probe_rows, rescaled


@dataclass(frozen=True)
class HeldOut:
    """Each estimator's scores for these `rows`. A splitter may skip a row, or repeat it."""

    rows: Ints
    scores: Mapping[str, Floats]
    refit_growth: float = 1.0
    notes: tuple[str, ...] = ()


def cross_validate(
    estimators: Mapping[str, Any],
    rows: Rows,
    folds: Sequence[tuple[Ints, Ints]],
    *,
    refit: bool,
    n_jobs: int | None,
) -> tuple[dict[str, Any], HeldOut]:
    """The estimators to deploy, and their held-out scores. Without `refit` there is one fold."""
    probe = probe_rows(len(rows.y) if refit else 0)
    seen = [np.isin(probe, train) for train, _ in folds]
    # The refit is the longest fit, so it starts first.
    steps: list[tuple[Ints | None, Ints]] = [(None, probe)] if refit else []
    steps += [
        (train, np.append(held, probe[k])) for (train, held), k in zip(folds, seen, strict=True)
    ]
    outcomes = Parallel(n_jobs=n_jobs)(
        delayed(fit_and_score)(member, rows, *step, keep=number == 0)
        for number, step in enumerate(steps)
        for member in estimators.values()
    )

    fitted, scores = {}, {}
    for position, name in enumerate(estimators):
        own = outcomes[position :: len(estimators)]
        fitted[name], probed = own[0]
        unseen, pairs = [], []
        for (_, found), (_, held), known in zip(own[-len(folds) :], folds, seen, strict=True):
            unseen.append(found[: len(held)])
            pairs.append((found[len(held) :], probed[: len(probe)][known]))
        chances = hasattr(fitted[name], "predict_proba")
        scores[name] = rescaled(np.concatenate(unseen), pairs, chances=chances)

    held = np.concatenate([held for _, held in folds])
    if not refit:
        return fitted, HeldOut(held, scores)
    growth = len(rows.y) / float(np.mean([len(train) for train, _ in folds]))
    how = f"{len(folds)}-fold cross-validation" if len(folds) > 1 else "one split"
    note = f"The rows were scored by {how}, and the models then fitted again on all of them."
    return fitted, HeldOut(held, scores, growth, (note,))
