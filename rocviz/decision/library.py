"""`rocviz.select`: a decision from labels and scores in memory."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from rocviz.core.errors import InputError
from rocviz.core.roc.spaces import ClassifierSpace, RocSpace, ScoreSpace
from rocviz.decision.decision import Decision, Origin
from rocviz.decision.request import DEFAULT_VOLUME, Request, Share
from rocviz.decision.statistics import prior_estimate, scored
from rocviz.inputs.arrays import labels_from, sample_from, scores_from
from rocviz.inputs.class_columns import proba_position
from rocviz.inputs.roles.hints import hints_for


def select(
    labels: Any = None,
    scores: Any = None,
    *,
    positive: object = None,
    lower_is_positive: str | Iterable[str] | bool = (),
    weights: Any = None,
    classifiers: Mapping[str, tuple[float, float]] | None = None,
    test: Sequence[Any] | None = None,
    prior: Share | None = None,
    cost_fn: float = 1.0,
    cost_fp: float = 1.0,
    selector: str | None = None,
    metric: str = "expected",
    volume: int = DEFAULT_VOLUME,
    current: tuple[str, float] | str | None = None,
    min_sensitivity: Share | None = None,
    max_fpr: Share | None = None,
    min_ppv: Share | None = None,
    max_flag_rate: Share | None = None,
    max_flags: int | None = None,
    prior_range: Sequence[Share] | None = None,
    cost_ratio_range: Sequence[float] | None = None,
    unlabelled: Any = None,
    compare: bool = False,
    bootstrap: int | None = None,
    seed: int = 0,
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
    classifiers : mapping, optional
        Discrete classifiers as `{name: (fpr, tpr)}`, in place of labels and scores.
    test : (labels, scores) or (labels, scores, weights), optional
        Rows that play no part in the choice. They give unbiased results, and the oracle.
    prior : float, optional
        The share of positives in use. By default the rows' own, with a warning.
    cost_fn, cost_fp : float
        The costs of a miss and of a false alarm.
    selector : str, optional
        How to choose, by default "rocch". Limits and ranges take its place.
    metric : "expected" or "normalized"
        The cost that the oracle and regret use.
    volume : int
        The number of cases that counts, costs and `max_flags` refer to.
    current : (model, threshold), optional
        The rule in use today, to measure the saving against; or a classifier's name.
    min_sensitivity, max_fpr, min_ppv, max_flag_rate, max_flags : optional
        Limits. The cheapest real threshold that meets them all is picked.
    prior_range, cost_ratio_range : (low, high), optional
        Imprecise conditions. The rule with the least worst-case regret is picked.
    unlabelled : mapping, DataFrame or array, optional
        Scores from deployment, from which to estimate its prior. This only reports.
    compare : bool
        Add DeLong's AUC intervals and paired tests.
    bootstrap : int, optional
        Repeat the whole selection on this many resamples, drawn from `seed`.

    Raises
    ------
    InputError
        A `ValueError` that names the cause and the remedy, also if no rule meets the limits.
    """
    validation: RocSpace
    held_out = None
    if classifiers is not None:
        if any(given is not None for given in (labels, scores, weights, test)):
            raise InputError("Give either classifiers, or labels and scores, but not both.")
        validation = _classifier_space(classifiers)
        origin = Origin(hints=hints_for(validation))
    elif labels is None or scores is None:
        raise InputError("Labels or scores are missing. Call select(labels, scores).")
    else:
        classes = labels_from(labels, positive)
        sample, notes = sample_from(
            labels, scores, classes=classes, weights=weights, lower_is_positive=lower_is_positive
        )
        validation = ScoreSpace(sample)
        column = proba_position(classes)
        origin = Origin(notes=notes, hints=hints_for(validation), proba_column=column)
        if test is not None:
            held_out = _test_space(test, validation, positive, column)

    request = Request.of(
        validation.prior,
        prior=prior,
        cost_fn=cost_fn,
        cost_fp=cost_fp,
        selector=selector,
        metric=metric,
        volume=volume,
        current=current,
        min_sensitivity=min_sensitivity,
        max_fpr=max_fpr,
        min_ppv=min_ppv,
        max_flag_rate=max_flag_rate,
        max_flags=max_flags,
        prior_range=prior_range,
        cost_ratio_range=cost_ratio_range,
    )
    decision = Decision(validation, request, held_out, origin)
    if unlabelled is not None:
        models = scored(validation).models
        columns, _ = scores_from(unlabelled, models, proba_column=origin.proba_column)
        decision.attach(prior_estimate=prior_estimate(validation, columns))
    decision.add_error_bars(compare=compare, bootstrap=bootstrap, seed=seed)
    return decision


def _test_space(
    test: Sequence[Any], validation: ScoreSpace, positive: object, column: int
) -> ScoreSpace:
    if not isinstance(test, tuple | list) or len(test) not in (2, 3):
        raise InputError("Give the test data as (labels, scores) or (labels, scores, weights).")
    labels, scores, weights = (*test, None)[:3]
    columns, _ = scores_from(scores, validation.models, proba_column=column)
    lower = validation.sample.lower_is_positive
    sample, _ = sample_from(
        labels, columns, positive=positive, weights=weights, lower_is_positive=lower
    )
    return ScoreSpace(sample)


def _classifier_space(classifiers: Mapping[str, tuple[float, float]]) -> ClassifierSpace:
    try:
        fpr, tpr = np.array(list(classifiers.values()), float).reshape(len(classifiers), 2).T
    except (AttributeError, TypeError, ValueError):
        raise InputError("Give the classifiers as a mapping of name to (fpr, tpr).") from None
    return ClassifierSpace(list(map(str, classifiers)), fpr, tpr)
