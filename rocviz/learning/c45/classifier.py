"""The tree as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from rocviz.core.arrays import Bools, Floats
from rocviz.core.errors import InputError
from rocviz.learning.c45.columns import Columns, categories_of, numbered
from rocviz.learning.c45.tree import SortedRows


class C45Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """An unpruned C4.5 probability estimation tree for two classes, as Weka's `J48 -U` grows it.

    A DataFrame's categorical and text columns are nominal, with a branch for each level. A level
    that no training row brought to a node gets that node's probability. Missing values are an
    error.

    Parameters
    ----------
    laplace : bool
        Whether a leaf gives (positives + 1) / (rows + 2) in place of positives / rows.

    Attributes
    ----------
    classes_ : ndarray
        The sorted labels. The second is the positive class.
    tree_ : Tree
        The fitted tree. `tree_.size()` counts its leaves and nodes.
    """

    def __init__(self, laplace: bool = False) -> None:
        self.laplace = laplace

    def fit(self, X: Any, y: Any) -> Self:
        if not isinstance(self.laplace, bool | np.bool_):
            raise InputError(f"laplace is {self.laplace!r}. Use True or False.")
        self.categories_ = categories_of(X) if isinstance(X, pd.DataFrame) else {}
        matrix, y = validate_data(
            self, self._numbered(X), y, skip_check_array=_is_clean(X, y), dtype=np.float64
        )
        if y.dtype.kind not in "biu":
            check_classification_targets(y)
        classes = np.unique(y)
        if len(classes) > 2:
            raise InputError(
                f"Only binary classification is supported. The labels have {len(classes)} "
                "classes: call one positive and the rest negative."
            )
        self._learn(Columns.of(matrix, self.categories_), y != classes[0], X, classes)
        self.classes_ = classes
        return self

    def predict_proba(self, X: Any) -> Floats:
        check_is_fitted(self, "tree_")
        matrix = validate_data(self, self._numbered(X), dtype=np.float64, reset=False)
        if len(self.classes_) == 1:
            return np.ones((len(matrix), 1))
        nodes = self.tree_.apply(Columns.of(matrix, self.categories_))
        positive = self.tree_.probabilities(laplace=self.laplace)[nodes]
        return np.column_stack([1 - positive, positive])

    def predict(self, X: Any) -> Any:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def _learn(self, columns: Columns, labels: Bools, X: Any, classes: Any) -> None:
        self.tree_ = SortedRows(columns, labels).grow()

    def _numbered(self, X: Any) -> Any:
        if not self.categories_:
            return X
        if not isinstance(X, pd.DataFrame) or X.shape[1] <= max(self.categories_):
            raise InputError(
                "The tree was fitted on a DataFrame with nominal columns. "
                "Pass a DataFrame with the same columns."
            )
        return numbered(X, self.categories_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


def _is_clean(X: Any, y: Any) -> bool:
    """Whether scikit-learn's checks, which take longer than a small tree, have nothing to do."""
    return (
        type(X) is type(y) is np.ndarray
        and (X.ndim, y.shape) == (2, X.shape[:1])
        and X.size > 0
        and X.dtype == np.float64
        and y.dtype.kind in "biu"
        and bool(np.isfinite(X).all())
    )
