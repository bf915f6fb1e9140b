"""The library's two ways to a decision: `select` and `load`."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from rocviz.core.errors import InputError
from rocviz.core.roc.spaces import ClassifierSpace, RocSpace, ScoreSpace
from rocviz.decision.cost_arrays import cost_arrays, split_costs
from rocviz.decision.decision import Decision
from rocviz.decision.making import decide, with_error_bars
from rocviz.decision.options import OPTIONS, Options, request_from
from rocviz.inputs.arrays import (
    Scores,
    check_indexes,
    labels_from,
    read_arrays,
    scores_from,
    series_name,
)
from rocviz.inputs.class_columns import proba_position
from rocviz.inputs.frames import columns_of
from rocviz.inputs.roles.hints import hints_for
from rocviz.record.reading import parse_record, record_from_dict
from rocviz.record.record import Origin


def select(
    labels: ArrayLike | None = None,
    scores: Scores | None = None,
    *,
    positive: object = None,
    lower_is_positive: str | Iterable[str] | bool = (),
    weights: ArrayLike | None = None,
    clusters: ArrayLike | None = None,
    classifiers: Mapping[str, tuple[float, float]] | None = None,
    test: tuple[ArrayLike, Scores] | tuple[ArrayLike, Scores, ArrayLike] | None = None,
    test_costs: Mapping[str, ArrayLike] | None = None,
    unlabelled: Scores | None = None,
    compare: bool = False,
    bootstrap: int | None = None,
    seed: int = 0,
    **options: Unpack[Options],
) -> Decision:
    """Choose the model and threshold to deploy. A share may be written as 0.02 or as "2%".

    Parameters
    ----------
    labels : list, array or Series
        The validation rows' true classes.
    scores : mapping, DataFrame or array
        Each model's scores for those rows; `predict_proba`'s two columns count as one model.
    positive : optional
        The positive label. Needed unless it is 1, true, yes or positive.
    lower_is_positive : name, names or True
        The models whose low scores mean positive. Direction is never guessed.
    weights : list, array or Series, optional
        Sampling weights.
    clusters : list, array or Series, optional
        Each row's patient or account, where rows repeat one. Intervals and limits allow for it.
    classifiers : mapping, optional
        Discrete classifiers as `{name: (fpr, tpr)}`, in place of labels and scores.
    test : (labels, scores) or (labels, scores, weights), optional
        Rows that play no part in the choice. They give unbiased results, and the oracle.
    test_costs : mapping, optional
        The test rows' values of each cost that differs by case, such as `{"cost_fn": amounts}`.
    unlabelled : mapping, DataFrame or array, optional
        Scores from deployment, from which to estimate its prior. This only reports.
    compare : bool
        Add DeLong's AUC intervals and paired tests.
    bootstrap : int, optional
        Repeat the whole selection on this many resamples, drawn from `seed`.
    {options}

    Returns
    -------
    Decision

    Raises
    ------
    InputError
        A `ValueError` that names the cause and the remedy, also if no rule meets the limits.

    Examples
    --------
    >>> labels, scores = [1, 1, 0, 0], {"lr": [0.9, 0.6, 0.4, 0.1]}
    >>> pick = select(labels, scores, prior="2%", cost_fn=10).pick
    >>> pick.model, pick.threshold
    ('lr', 0.5)
    """
    validation: RocSpace
    held_out = None
    named, costs, scores = split_costs(options, scores)
    if classifiers is not None:
        if any(given is not None for given in (labels, scores, weights, clusters, test)):
            raise InputError("Give either classifiers, or labels and scores, but not both.")
        validation = _classifier_space(classifiers)
        origin = Origin(hints=hints_for(validation))
    elif labels is None or scores is None:
        raise InputError("Labels or scores are missing. Call select(labels, scores).")
    else:
        classes = labels_from(labels, positive)
        given = read_arrays(
            labels,
            scores,
            classes=classes,
            weights=weights,
            clusters=clusters,
            costs=costs,
            lower_is_positive=lower_is_positive,
        )
        validation = ScoreSpace.of_copy(given.sample)
        origin = Origin(
            notes=given.notes,
            hints=(*hints_for(validation), *given.hints),
            label=series_name(labels),
            positive=classes.positive,
            proba_column=proba_position(classes),
            conversions=given.conversions,
            cluster=series_name(clusters),
        )
        if test is not None:
            held_out = _test_space(test, validation, positive, origin, named, test_costs or {})

    decision = decide(validation, request_from(named, validation.prior), held_out, origin)
    new = None
    if unlabelled is not None:
        new, _ = scores_from(
            unlabelled,
            validation.models,
            proba_column=origin.proba_column,
            conversions=origin.conversions,
            enough=decision.pick.rule.models,
        )
    return with_error_bars(
        decision, unlabelled=new, compare=compare, bootstrap=bootstrap, seed=seed
    )


select.__doc__ = (select.__doc__ or "").replace(
    "{options}",
    "\n    ".join(f"{name} : optional\n        {o.help}" for name, o in OPTIONS.items()),
)


def load(path: str | PathLike[str]) -> Decision:
    """Open a decision record that this or any earlier release saved.

    Returns
    -------
    Decision
        It predicts, reports and exports code. What needs the rows raises `InputError`.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     select([1, 0], [0.9, 0.1], prior=0.5).save(f"{folder}/decision.json")
    ...     load(f"{folder}/decision.json").predict([0.8]).tolist()
    [True]
    """
    try:
        return decision_from_json(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {str(path)!r}: {error.strerror}. Check the path.") from None


def decision_from_json(text: str | bytes) -> Decision:
    data = parse_record(text)
    return Decision(record_from_dict(data), stored=data)


def _test_space(
    test: Sequence[Any],
    validation: ScoreSpace,
    positive: object,
    origin: Origin,
    options: Mapping[str, Any],
    costs: Mapping[str, Any],
) -> ScoreSpace:
    if not isinstance(test, tuple | list) or len(test) not in (2, 3):
        raise InputError("Give the test data as (labels, scores) or (labels, scores, weights).")
    labels, scores, weights = (*test, None)[:3]
    named = columns_of(scores) or {"": scores}
    check_indexes(
        {"the test labels": labels, "the test weights": weights}
        | {f"the test scores {name}".strip(): values for name, values in named.items()}
    )
    columns, _ = scores_from(
        scores, validation.models, proba_column=origin.proba_column, conversions=origin.conversions
    )
    lower = validation.sample.lower_is_positive
    given = read_arrays(
        labels,
        columns,
        positive=positive,
        weights=weights,
        lower_is_positive=lower,
        costs=cost_arrays(options, costs, scores),
        as_they_are=True,
    )
    return ScoreSpace.of_copy(given.sample)


def _classifier_space(classifiers: Mapping[str, tuple[float, float]]) -> ClassifierSpace:
    try:
        fpr, tpr = np.array(list(classifiers.values()), float).reshape(len(classifiers), 2).T
    except (AttributeError, TypeError, ValueError):
        raise InputError("Give the classifiers as a mapping of name to (fpr, tpr).") from None
    return ClassifierSpace(list(map(str, classifiers)), fpr, tpr)
