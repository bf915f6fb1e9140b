"""The sampling wrapper as a scikit-learn estimator."""

from numbers import Integral
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from rocviz.core.arrays import Bools
from rocviz.core.errors import InputError
from rocviz.learning.c45.classifier import C45Classifier
from rocviz.learning.c45.columns import Columns
from rocviz.learning.c45.tree import Tree
from rocviz.learning.losses import MEASURES
from rocviz.learning.resampling.search import Search


class SamplingWrapper(C45Classifier):
    """A C4.5 tree on training data resampled to the level that cross-validates best.

    It undersamples the negatives from 100% to 10% in steps of 10, then adds 0% to 1000% of SMOTE
    positives in steps of 50. Each phase stops after three steps with no improvement. Only the
    training folds are resampled. The positive class is `classes_[1]`.

    Parameters
    ----------
    guide : {"nce", "brier", "auroc"}
        The measure that judges a level.
    laplace : bool
        Whether the leaves are smoothed, during the search and after it.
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
    """

    def __init__(
        self,
        guide: str = "nce",
        *,
        laplace: bool = False,
        folds: int = 5,
        neighbours: int = 5,
        random_state: Any = None,
    ) -> None:
        super().__init__(laplace=laplace)
        self.guide = guide
        self.folds = folds
        self.neighbours = neighbours
        self.random_state = random_state

    def _grow(self, columns: Columns, labels: Bools) -> Tree:
        if self.guide not in MEASURES:
            raise InputError(f"guide is {self.guide!r}. Use one of: {', '.join(MEASURES)}.")
        for name, least in (("folds", 2), ("neighbours", 1)):
            if not isinstance(value := getattr(self, name), Integral) or int(value) < least:
                raise InputError(f"{name} is {value!r}. Use a whole number, {least} or more.")
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))
        search = Search(columns, labels, folds=self.folds, neighbours=self.neighbours, rng=rng)
        choice = search.choose(self.guide, laplace=self.laplace)
        self.level_, self.path_ = choice.level, choice.path
        return search.whole.tree(choice.level)
