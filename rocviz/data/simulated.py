"""The simulated data sets of the selection paper (its appendix A.8.1)."""

import numpy as np
import pandas as pd

from rocviz.data.entry import LABEL, Simulated

FEATURES = 4
NOISY_SHARE = 0.2


def simulate(recipe: Simulated, rows: int, positives: int) -> pd.DataFrame:
    """Draw a table with P(positive) = logistic(intercept + x1 + x2 + x3 + x4).

    A row is positive when its sum plus a logistic variate passes minus the intercept. Taking
    the `positives` highest rows is the same as tuning the intercept until the balance is met.
    """
    rng = np.random.default_rng(recipe.seed)
    numeric = FEATURES - recipe.categorical
    numbers = rng.standard_normal((rows, numeric))
    flips = rng.integers(2, size=(rows, recipe.categorical))
    latent = numbers.sum(axis=1) + flips.sum(axis=1) + rng.logistic(size=rows)
    labels = latent >= np.sort(latent)[-positives]
    if recipe.noisy:
        noisy = rng.choice(np.flatnonzero(labels), round(NOISY_SHARE * positives), replace=False)
        numbers[noisy] += rng.standard_normal((len(noisy), numeric))
        flips[noisy] = 1 - flips[noisy]
    columns = [*numbers.T, *(pd.Categorical(flip.astype(str)) for flip in flips.T)]
    table = pd.DataFrame({f"x{number}": column for number, column in enumerate(columns, 1)})
    return table.assign(**{LABEL: labels})
