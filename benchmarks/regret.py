"""How `calibrated` and `blend` do: in a finished study, and on scores of odd shapes.

Give the folders of `rocviz study --out`; the default is the shipped headline run.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import print_table
from benchmarks.odd_scores import SHAPES
from rocviz.core.methods.selectors import SELECTORS
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.data.catalog import names_in
from rocviz.paths import ASSETS

OURS = ("calibrated", "blend")
PAPERS_BEST = {"expected": "exp-cost-min", "normalized": "norm-cost-min"}
SLOPES = np.array([0.01, 0.05, 0.2, 0.5, 1, 2, 5, 20, 100])


def mean_regrets(folders):
    """By metric and data set, with a column for each selector."""
    results = pd.concat(pd.read_parquet(Path(folder) / "results.parquet") for folder in folders)
    results = results.astype(dict.fromkeys(["metric", "dataset", "selector"], str))
    return results.groupby(["metric", "dataset", "selector"])["regret"].mean().unstack()


def group_rows(regrets):
    """Every data set counts the same. The catalog lists the paper's Table 2 in its order."""
    table_2 = names_in("uci")
    groups = {
        "all 15": table_2,
        "odd-numbered": table_2[::2],
        "even-numbered": table_2[1::2],
        "simulated": names_in("simulated"),
    }
    for metric, best in PAPERS_BEST.items():
        for group, names in groups.items():
            if set(names) <= set(regrets.loc[metric].index):
                means = regrets.loc[metric].loc[names].mean()
                ours = [f"{means[name]:.4f} ({means[name] / means[best]:.0%})" for name in OURS]
                yield metric, group, f"{means[best]:.4f}", *ours


def losing_rows(regrets):
    for (metric, dataset), means in regrets.iterrows():
        if means[list(OURS)].max() > means[PAPERS_BEST[metric]]:
            yield metric, dataset, *(f"{means[name]:.4f}" for name in (PAPERS_BEST[metric], *OURS))


def excess_costs(shape, rows, samples, test, rng):
    """Mean cost above `rocch` by selector and slope, as a share of the better named rule's."""
    labels, costs = np.arange(rows) < 0.3 * rows, []
    for _ in range(samples):
        space = ScoreSpace(Sample(labels, shape(rng, labels)))
        picks = [[SELECTORS[name].at_slope(space, s) for s in SLOPES] for name in ("rocch", *OURS)]
        costs.append([1 - tpr + SLOPES * fpr for fpr, tpr in map(test.rates_of, picks)])
    means = np.mean(costs, axis=0) / np.minimum(1, SLOPES)
    return means[1:] - means[0]


def odd_shape_rows():
    rng, labels = np.random.default_rng(7), np.arange(200_000) % 2 == 0
    for shape in SHAPES:
        cells = []
        for rows, samples in ((500, 40), (5000, 20), (100_000, 4)):
            test = ScoreSpace(Sample(labels, shape(rng, labels)))
            excess = excess_costs(shape, rows, samples, test, rng)
            cells.append(f"{excess[0].mean():+.1%}, {excess[1].mean():+.1%} ({excess.max():+.1%})")
        yield shape.__name__.replace("_", " "), *cells


if __name__ == "__main__":
    REGRETS = mean_regrets(sys.argv[1:] or [ASSETS / "precomputed" / "selection"])
    print_table(["cost", "data sets", "paper's best", *OURS], group_rows(REGRETS))
    print_table(["cost", "where either loses", "paper's best", *OURS], losing_rows(REGRETS))
    print("Cost above rocch: calibrated, blend (the worse of the two at its worst slope)\n")
    print_table(["scores", "500 rows", "5,000 rows", "100,000 rows"], odd_shape_rows())
