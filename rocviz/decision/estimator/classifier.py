"""The estimator itself."""

import warnings
from collections.abc import Iterable, Sequence
from copy import copy
from typing import Any, Self, Unpack

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin
from sklearn.utils import check_random_state, get_tags, indexable
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d

from rocviz.core.arrays import Floats
from rocviz.core.errors import InputError
from rocviz.decision.decision import Decision
from rocviz.decision.estimator import members
from rocviz.decision.estimator.choosing import choose, cost_columns
from rocviz.decision.estimator.folds import folds_of
from rocviz.decision.estimator.held_out import HeldOut, cross_validate
from rocviz.decision.estimator.odds import odds_of
from rocviz.decision.options import OPTIONS, Options, Share, request_from


class RuleClassifierCV(ClassifierMixin, MetaEstimatorMixin, BaseEstimator):  # type: ignore[misc]
    """Chooses the models and the threshold on out-of-fold scores, and refits on every row.

    Parameters
    ----------
    estimators : mapping, list of (name, estimator), or one estimator
        Classifiers or pipelines, each with `predict_proba` or `decision_function`. A search
        reaches their parameters as `name__parameter`.
    {options}
    cv : int, float, splitter, iterable of splits or "prefit"
        A number of shuffled, stratified folds; a share of the rows to hold out once; or any
        splitter. With "prefit", the estimators are used as they are, and must not have seen `X`.
    refit : bool
        False keeps the models of a single split, in place of fitting them on every row.
    pos_label : optional
        The positive class. The default is `classes_[1]`.
    n_jobs : int, optional
        How many fits joblib runs at once.
    random_state : int, RandomState or None
        Seeds the folds, and each estimator that has no `random_state` of its own.

    Attributes
    ----------
    decision_ : Decision
        The rule, its forecast and its exports. It reads the columns of `model_scores`.
    estimators_ : dict
        The fitted estimators, by name.
    classes_ : ndarray
        The two labels, sorted.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> from sklearn.naive_bayes import GaussianNB
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> model = RuleClassifierCV({"bayes": GaussianNB()}, pos_label=0, cost_fn=10, random_state=0)
    >>> model.fit(X, y).predict(X[:2]).tolist()
    [0, 0]
    >>> model.under(prior=0.02).decision_.conditions.prior
    0.02
    """

    def __init__(
        self,
        estimators: Any,
        *,
        prior: Share | None = None,
        cost_fn: float | str | None = None,
        cost_fp: float | str | None = None,
        cost_tp: float | str | None = None,
        cost_tn: float | str | None = None,
        gain_scale: float | str | None = None,
        loss_scale: float | str | None = None,
        selector: str | None = "blend",
        metric: str | None = None,
        volume: float | str | None = None,
        current: Sequence[str | float | None] | str | None = None,
        rule: Sequence[str | float | None] | str | None = None,
        min_sensitivity: Share | None = None,
        max_fpr: Share | None = None,
        min_specificity: Share | None = None,
        min_ppv: Share | None = None,
        min_npv: Share | None = None,
        max_flag_rate: Share | None = None,
        max_flags: float | str | None = None,
        confidence: Share | None = "default",
        aim: str | None = None,
        prior_range: Sequence[Share] | None = None,
        cost_ratio_range: Sequence[float | str] | None = None,
        cv: Any = 5,
        refit: bool = True,
        pos_label: Any = None,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        # scikit-learn reads the parameters from the signature, and wants each kept as it is.
        given = dict(locals())
        for name in given.keys() - {"self"}:
            setattr(self, name, given[name])

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Cross-validate the estimators, choose the rule, and refit.

        Parameters
        ----------
        X, y : array-like
            Whatever the estimators take, and labels of two classes.
        sample_weight : array-like, optional
            Sampling weights, for the choice of rule and for each estimator that takes them.
        groups : array-like, optional
            Each row's patient, say. A group stays in one fold, and the intervals and guarantees
            allow for it.
        """
        estimators = members.checked(self.estimators, self.get_params(deep=False))
        # Bad options are refused before they have cost any fit.
        costs = cost_columns(self._options(), X)
        _ = request_from(self._options(), 0.5).method
        y = _binary_labels(y)
        X, y, sample_weight, groups = indexable(X, y, sample_weight, groups)
        weights = None if sample_weight is None else _weights(sample_weight)
        classes = np.unique(y)
        positive = self._positive_among(classes)
        rows = members.Rows(X, y, weights, positive)
        if isinstance(self.cv, str) and self.cv == "prefit":
            fitted = {name: _prefitted(name, each, classes) for name, each in estimators.items()}
            scores = {name: members.scores_of(each, X, positive) for name, each in fitted.items()}
            held_out = HeldOut(np.arange(len(y)), scores)
        else:
            fitted, held_out = self._cross_validate(estimators, rows, groups)
        decision = choose(fitted, held_out, rows, groups, costs, self._options())

        self.estimators_, self.classes_, self._positive = fitted, classes, positive
        self._adopt(decision)
        first = next(iter(fitted.values()))
        for name in ("n_features_in_", "feature_names_in_"):
            self.__dict__.pop(name, None)
            if hasattr(first, name):
                setattr(self, name, getattr(first, name))
        return self

    def predict(self, X: Any) -> Any:
        """The positive class for each case that the rule flags, and else the other."""
        check_is_fitted(self)
        models = self.decision_.pick.rule.models or list(self.estimators_)[:1]
        columns = self._scores(X, models) | cost_columns(self._options(), X)
        flagged = self.decision_.predict(columns)
        return self.classes_[np.where(flagged, self._positive, 1 - self._positive)]

    def predict_proba(self, X: Any) -> Floats:
        """Each class's calibrated probability at the stated prior, in the order of `classes_`."""
        check_is_fitted(self)
        odds = self._odds.odds(self._scores(X, self._odds.models))
        chances = [1 / (1 + odds), odds / (1 + odds)]
        return np.column_stack(chances if self._positive else chances[::-1])

    def model_scores(self, X: Any) -> dict[str, Floats]:
        """Each estimator's scores and any cost column, as `decision_` and its exports take them."""
        check_is_fitted(self)
        return self._scores(X, self.estimators_) | cost_columns(self._options(), X)

    def under(self, **options: Unpack[Options]) -> Self:
        """A fitted copy with these conditions or limits changed. No model is fitted again."""
        check_is_fitted(self)
        other = copy(self).set_params(**options)
        other._adopt(self.decision_.under(**other._options()))
        return other

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        params: dict[str, Any] = super().get_params(deep=deep)
        if deep and not hasattr(self.estimators, "fit"):
            for name, member in members.named(self.estimators).items():
                inner = member.get_params() if hasattr(member, "get_params") else {}
                params |= {name: member} | {f"{name}__{key}": v for key, v in inner.items()}
        return params

    def set_params(self, **params: Any) -> Self:
        """An estimator's name replaces it, as a step's does in a pipeline."""
        self.estimators: Any = params.pop("estimators", self.estimators)
        known = {} if hasattr(self.estimators, "fit") else members.named(self.estimators)
        if replaced := {name: params.pop(name) for name in known if name in params}:
            self.estimators = known | replaced
        super().set_params(**params)
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        inputs = [get_tags(each).input_tags for each in members.named(self.estimators).values()]
        tags.input_tags.sparse = all(each.sparse for each in inputs)
        tags.input_tags.allow_nan = all(each.allow_nan for each in inputs)
        return tags

    def _options(self) -> dict[str, Any]:
        options = {name: getattr(self, name) for name in OPTIONS}
        groups = {OPTIONS[name].group for name, value in options.items() if value is not None}
        only_ranges = "ranges" in groups and "limits" not in groups
        if options["selector"] == "blend" and (only_ranges or options["rule"] is not None):
            options["selector"] = None  # the default gives way to what settles the rule itself
        return options

    def _adopt(self, decision: Decision) -> None:
        self.decision_, self._odds = decision, odds_of(decision)

    def _scores(self, X: Any, names: Iterable[str]) -> dict[str, Floats]:
        return {
            name: members.scores_of(self.estimators_[name], X, self._positive) for name in names
        }

    def _positive_among(self, classes: Any) -> int:
        if self.pos_label is None:
            return 1
        if self.pos_label not in (labels := classes.tolist()):
            raise InputError(f"pos_label is {self.pos_label!r}. Use one of the classes, {labels}.")
        return int(labels.index(self.pos_label))

    def _cross_validate(
        self, estimators: dict[str, Any], rows: members.Rows, groups: Any
    ) -> tuple[dict[str, Any], HeldOut]:
        if any(get_tags(each).input_tags.pairwise for each in estimators.values()):
            raise InputError("A precomputed kernel cannot be split by rows. Pass the features.")
        folds = folds_of(self.cv, rows.X, rows.y, groups, self.random_state)
        if not self.refit and len(folds) > 1:
            raise InputError("With several folds there is no one model to keep. Use refit=True.")
        if rows.weights is not None:
            _warn_of_unweighted(estimators)
        if self.random_state is not None:
            seed = int(check_random_state(self.random_state).randint(2**31 - 1))
            estimators = {name: members.seeded(each, seed) for name, each in estimators.items()}
        return cross_validate(estimators, rows, folds, refit=self.refit, n_jobs=self.n_jobs)


RuleClassifierCV.__doc__ = (RuleClassifierCV.__doc__ or "").replace(
    "{options}",
    f"{', '.join(OPTIONS)} : optional\n        As in `rocviz.select`, but `selector` is blend, "
    "and a cost for each case is the name of a column of `X`.",
)


def _binary_labels(y: Any) -> Any:
    if y is None:
        raise InputError("fit requires y to be passed, but the target y is None. Pass the labels.")
    y = column_or_1d(check_array(y, ensure_2d=False, dtype=None, input_name="y"), warn=True)
    if (kind := type_of_target(y, input_name="y", raise_unknown=True)) != "binary":
        raise InputError(
            f"Only binary classification is supported. The type of the target is {kind}: "
            "call one class positive and the rest negative."
        )
    if len(np.unique(y)) < 2:
        raise InputError("The labels hold one class only. Use rows of both classes.")
    return y


def _weights(given: Any) -> Floats:
    weights: Floats = check_array(given, ensure_2d=False, dtype=float, input_name="sample_weight")
    if weights.ndim != 1 or (weights < 0).any() or not weights.any():
        raise InputError("Give each row one sample weight of 0 or more, and not all zero.")
    return weights


def _prefitted(name: str, member: Any, classes: Any) -> Any:
    check_is_fitted(member)
    if not np.array_equal(member.classes_, classes):
        raise InputError(
            f"{name!r} was fitted on the classes {list(member.classes_)}, but y holds "
            f"{classes.tolist()}. Use the same labels for both."
        )
    return member


def _warn_of_unweighted(estimators: dict[str, Any]) -> None:
    if names := [name for name, each in estimators.items() if not members.weight_keyword(each)]:
        warnings.warn(
            f"These estimators take no sample_weight, so they are fitted without: {names}. "
            "The weights still count in the choice of rule.",
            stacklevel=4,
        )
