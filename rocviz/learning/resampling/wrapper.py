"""The sampling wrapper as a scikit-learn estimator."""

from numbers import Integral
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from rocviz.core.arrays import Bools, Floats
from rocviz.core.errors import InputError
from rocviz.learning.c45.classifier import C45Classifier
from rocviz.learning.c45.columns import Columns
from rocviz.learning.losses import MEASURES
from rocviz.learning.resampling.search import Search


class SamplingWrapper(C45Classifier):
    """A classifier on training data resampled to the level that cross-validates best.

    It undersamples the negatives from 100% to 10% in steps of 10, then adds 0% to 1000% of SMOTE
    positives in steps of 50. Each phase stops after three steps with no improvement. Only the
    training folds are resampled. The positive class is `classes_[1]`.

    Parameters
    ----------
    guide : {"nce", "brier", "auroc"}
        The measure that judges a level.
    estimator : classifier, optional
        Any with `predict_proba`, such as a pipeline. The default is a C4.5 tree.
    laplace : bool
        Whether that tree's leaves are smoothed, during the search and after it.
    folds : int
        Stratified inner folds; fewer if a class has fewer rows.
    neighbours : int
        SMOTE's k; fewer if there are too few positives.
    random_state : int, RandomState or None
        Seeds the folds and the resampling.

    Attributes
    ----------
    level_ : Level
        The chosen percentages, `level_.negatives` and `level_.smote`.
    path_ : dict of Level to float
        The cross-validated score of each level tried, in order.
    estimator_ : classifier
        The fitted copy of `estimator`, if one was given.
    """

    def __init__(
        self,
        guide: str = "nce",
        *,
        estimator: Any = None,
        laplace: bool = False,
        folds: int = 5,
        neighbours: int = 5,
        random_state: Any = None,
    ) -> None:
        super().__init__(laplace=laplace)
        self.guide = guide
        self.estimator = estimator
        self.folds = folds
        self.neighbours = neighbours
        self.random_state = random_state

    def predict_proba(self, X: Any) -> Floats:
        if self.estimator is None:
            return super().predict_proba(X)
        check_is_fitted(self, "estimator_")
        validate_data(self, self._numbered(X), dtype=np.float64, reset=False)
        probabilities: Floats = self.estimator_.predict_proba(X)
        return probabilities

    def _learn(self, columns: Columns, labels: Bools, X: Any, classes: Any) -> None:
        if self.estimator is not None and not hasattr(self.estimator, "predict_proba"):
            raise InputError(
                f"{self.estimator!r} gives no probabilities. Use a classifier with predict_proba."
            )
        if self.guide not in MEASURES:
            raise InputError(f"guide is {self.guide!r}. Use one of: {', '.join(MEASURES)}.")
        for name, least in (("folds", 2), ("neighbours", 1)):
            if not isinstance(value := getattr(self, name), Integral) or int(value) < least:
                raise InputError(f"{name} is {value!r}. Use a whole number, {least} or more.")
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))
        search = Search(columns, labels, folds=self.folds, neighbours=self.neighbours, rng=rng)

        def fitted(rows: Columns, are_positive: Bools) -> Any:
            return clone(self.estimator).fit(
                rows.like(X, self.categories_), classes[are_positive.astype(int)]
            )

        def learner(rows: Columns, are_positive: Bools, others: Columns) -> Any:
            return fitted(rows, are_positive).predict_proba(others.like(X, self.categories_))[:, 1]

        if self.estimator is None:
            choice = search.choose(self.guide, laplace=self.laplace)
            self.tree_ = search.whole.tree(choice.level)
        else:
            choice = search.choose_for(learner, self.guide)
            self.estimator_ = fitted(*search.whole.sample(choice.level))
        self.level_, self.path_ = choice.level, choice.path
