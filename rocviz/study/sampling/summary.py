"""Means over folds, the cross-over and the chosen levels, for one data set at a time."""

import numpy as np
import pandas as pd

from rocviz.study.sampling.design import CORRECTED, Line

LINE = list(Line._fields)
FOLD = ["repeat", "fold"]
TIE = 1e-9


def natural_prior(table: pd.DataFrame) -> float:
    """The share of positives in training, over the folds of `results` or `tallies`."""
    return float(table.drop_duplicates(FOLD)["natural_prior"].mean())


def mean_curves(results: pd.DataFrame, measure: str, evaluation: str) -> pd.DataFrame:
    """The `mean` and `sd` over folds of a measure, for each line and prior."""
    rows = results[results["evaluation"] == evaluation].astype(dict.fromkeys(LINE, str))
    grouped = rows.groupby([*LINE, "prior"], sort=False)[measure]
    return grouped.agg(mean="mean", sd="std").reset_index()


def by_prior(curves: pd.DataFrame) -> pd.DataFrame:
    """The means, with a row for each prior and a column for each line."""
    return curves.pivot(index="prior", columns=LINE, values="mean")


def crossover(curves: pd.DataFrame) -> float | None:
    """The prior from which on an AUROC wrapper has the lowest loss of the paper's lines.

    It is interpolated between the priors measured. None if that never happens, and the lowest
    prior measured if it always does.
    """
    means = by_prior(curves[curves["method"] != CORRECTED])
    others = means.drop(columns="auroc", level="method")
    lead = (others.min(axis=1) - means.loc[:, ["auroc"]].min(axis=1)).to_numpy()
    priors, behind = means.index.to_numpy(), np.flatnonzero(lead <= TIE)
    if not len(behind):
        return float(priors[0])
    if (last := behind[-1]) == len(priors) - 1:
        return None
    return float(np.interp(0, lead[last : last + 2], priors[last : last + 2]))


def chosen_levels(paths: pd.DataFrame) -> pd.DataFrame:
    """Each wrapper's level in each fold, and the factor that it puts on the odds of a positive."""
    chosen = paths.loc[paths["chosen"], [*FOLD, *LINE, "negatives", "smote"]]
    factor = (100 + chosen["smote"]) / chosen["negatives"]
    return chosen.astype(dict.fromkeys(LINE, str)).assign(odds_factor=factor)
