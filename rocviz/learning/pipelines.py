"""Pipelines for tables as they come: with gaps, many rows, or categories of many levels.

The studies use none of this. They follow their papers, in `training`.
"""

from typing import Any

from rocviz.core.arrays import Ints
from rocviz.data.dataset import MAX_LEVELS, Dataset
from rocviz.learning.models import Model

_ROWS_PER_LEAF_ROW = 25_000
"""A forest's leaves must hold one row more for every so many, which bounds its memory."""
_BRUTE_FORCE_WIDTH = 8
"""From this many columns on, a k-d tree prunes too little to beat trying every neighbour."""


def fitted_pipeline(dataset: Dataset, model: Model, rows: Ints, seed: int) -> Any:
    """`model` behind its imputing and encoding, all learned from these rows alone."""
    from sklearn.pipeline import Pipeline
    from sklearn.preprocessing import StandardScaler

    estimator = model.build(seed, len(rows))
    width = dataset.one_hot_width if dataset.is_one_hot else dataset.features.shape[1]
    if model.name == "knn" and width >= _BRUTE_FORCE_WIDTH:
        estimator.set_params(algorithm="brute")
    if model.name == "forest":
        estimator.set_params(min_samples_leaf=1 + len(dataset) // _ROWS_PER_LEAF_ROW)
    steps = [("encode", _columns(dataset, seed, encoded=model.encoded))]
    if model.encoded:
        steps.append(("standardise", StandardScaler(copy=False)))
    pipeline = Pipeline([*steps, ("model", estimator)])
    describe_inputs(pipeline, dataset)
    return pipeline.fit(dataset.features.iloc[rows], dataset.labels[rows])


def describe_inputs(pipeline: Any, dataset: Dataset) -> None:
    """Note on a pipeline what code needs to know to feed it the cells of a raw table."""
    pipeline.levels_ = dataset.levels
    pipeline.imputes_ = bool(dataset.has_gap.any())
    pipeline.gap_words_ = list(dataset.gap_words)


def one_hot_encoder() -> Any:
    from sklearn.preprocessing import OneHotEncoder

    return OneHotEncoder(
        handle_unknown="infrequent_if_exist", max_categories=MAX_LEVELS, sparse_output=False
    )


def _columns(dataset: Dataset, seed: int, *, encoded: bool) -> Any:
    from sklearn.compose import ColumnTransformer
    from sklearn.impute import SimpleImputer
    from sklearn.model_selection import KFold
    from sklearn.preprocessing import TargetEncoder

    categorical = list(dataset.levels)
    numeric = [name for name in dataset.features if name not in categorical]
    numbers = levels = "passthrough"
    if dataset.has_gap.any():
        # That a number is missing often says something, so the model is told.
        numbers = SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True)
    if encoded and dataset.is_one_hot:
        levels = one_hot_encoder()
    elif encoded:  # one column for a category, so that memory follows the table's size
        levels = TargetEncoder(target_type="binary", cv=KFold(shuffle=True, random_state=seed))
    columns = ColumnTransformer([("levels", levels, categorical), ("numbers", numbers, numeric)])
    return columns.set_output(transform="default" if encoded else "pandas")
