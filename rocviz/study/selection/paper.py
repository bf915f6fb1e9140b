"""The paper's figures and tables, and the rows of a run that each one shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from rocviz.core.conditions import Metric
from rocviz.core.methods.oracle import ORACLE
from rocviz.data.catalog import CATALOG, names_in
from rocviz.data.entry import Simulated
from rocviz.study.selection.covariate import MEASURES
from rocviz.study.selection.picks import PAPER_SELECTORS, ROCCH

FEW_ROWS = 10
"""A test set with fewer rows of a class than this is marked."""

Factor = Literal["prior_ratio", "cost_fn"]
FACTORS: dict[Factor, str] = {"prior_ratio": "Prior ratio", "cost_fn": "FN cost"}
TRAITS = {"rows": "Rows", "features": "Features", "balance": "Class balance"}


@dataclass(frozen=True)
class PaperFigure:
    """Box plots of `shows` as one factor `varies`, or ROCCH's excess cost against `shows`."""

    number: int
    metric: Metric
    shows: Literal["cost", "distance", "covariate", "traits"]
    varies: Factor = "prior_ratio"
    simulated: bool = False

    @property
    def held(self) -> Factor:
        return "cost_fn" if self.varies == "prior_ratio" else "prior_ratio"

    @property
    def is_box_plot(self) -> bool:
        return self.shows in ("cost", "distance")

    @property
    def quantity(self) -> str:
        if self.shows == "distance":
            return "Distance to the oracle"
        if self.shows == "cost":
            return f"{self.metric.capitalize()} cost"
        return f"ROCCH's {self.metric} cost above the oracle's"

    @property
    def title(self) -> str:
        against = {"covariate": "covariate shift", "traits": "size, features and class balance"}
        factor = "FN cost" if self.varies == "cost_fn" else "prior ratio"
        subject = f"{self.quantity} by {against.get(self.shows, factor)}"
        subject += f" ({self.metric} cost)" * (self.shows == "distance")
        return f"Figure {self.number}. {subject}{', simulated sets' * self.simulated}"


def datasets_shown(among: Sequence[str], *, simulated: bool) -> list[str]:
    """The paper shows simulated sets apart. A run of nothing else has them in every figure."""
    made_up = [name for name in among if name in names_in("simulated")]
    others = [name for name in among if name not in made_up]
    return made_up if simulated else others or made_up


FIGURES = {
    figure.number: figure
    for figure in (
        PaperFigure(2, "normalized", "cost"),
        PaperFigure(3, "normalized", "cost", "cost_fn"),
        PaperFigure(7, "normalized", "distance"),
        PaperFigure(8, "normalized", "distance", "cost_fn"),
        PaperFigure(9, "normalized", "covariate"),
        PaperFigure(10, "expected", "cost"),
        PaperFigure(11, "expected", "distance"),
        PaperFigure(12, "expected", "cost", "cost_fn"),
        PaperFigure(13, "expected", "distance", "cost_fn"),
        PaperFigure(14, "expected", "covariate"),
        PaperFigure(15, "normalized", "traits"),
        PaperFigure(16, "normalized", "cost", simulated=True),
        PaperFigure(17, "normalized", "cost", "cost_fn", simulated=True),
        PaperFigure(18, "normalized", "covariate", simulated=True),
    )
}


def box_rows(
    figure: PaperFigure,
    results: pd.DataFrame,
    held: float,
    selectors: Sequence[str] = (*PAPER_SELECTORS, ORACLE),
) -> pd.DataFrame:
    """A row for each repeat, by the paper's ties. The oracle's distance to itself is left out."""
    shown = [name for name in selectors if name != ORACLE or figure.shows == "cost"]
    rows = results[
        (results["metric"] == figure.metric)
        & (results[figure.held] == held)
        & results["selector"].isin(shown)
    ]
    place = ["dataset", "repeat", "split", "shift", "prior_ratio", "cost_fn", "metric", "selector"]
    return rows[[*place, figure.shows]]


def trend_points(
    figure: PaperFigure, results: pd.DataFrame, cost_fn: float, measured: pd.DataFrame
) -> pd.DataFrame:
    """For each data set, ratio and measure: the means of the measure and of ROCCH's excess cost.

    `measured` has a row for each test set. Both means are over the repeats that have both.
    """
    titles = MEASURES if figure.shows == "covariate" else TRAITS
    place = ["dataset", "repeat", "prior_ratio"]
    rows = results[
        (results["metric"] == figure.metric)
        & (results["cost_fn"] == cost_fn)
        & (results["selector"] == ROCCH)
    ]
    excess = rows[place].assign(excess_cost=rows["cost"] - rows["oracle_cost"])
    both = excess.astype({"dataset": str}).merge(
        measured[[*place, *titles]].astype({"dataset": str}), on=place
    )
    means = both.drop(columns="repeat").groupby(["dataset", "prior_ratio"]).mean()
    kept = ["dataset", "prior_ratio", "excess_cost"]
    return means.rename(columns=titles).reset_index().melt(kept, var_name="measure")


def trend_lines(points: pd.DataFrame) -> pd.DataFrame:
    """The least-squares line of each panel that has three points and a spread in both."""
    from scipy.stats import linregress

    lines = []
    for panel, rows in points.groupby(["measure", "prior_ratio"], sort=False):
        x, y = rows["value"].to_numpy(), rows["excess_cost"].to_numpy()
        if len(x) > 2 and np.ptp(x) > 1e-12 * np.abs(x).max() and np.ptp(y) > 0:
            line = linregress(x, y)
            lines.append((*panel, line.slope, line.intercept, line.rvalue**2, line.pvalue))
    columns = ["measure", "prior_ratio", "slope", "intercept", "r_squared", "p_value"]
    return pd.DataFrame(lines, columns=columns)


def doubtful_cells(test_sets: pd.DataFrame) -> pd.DataFrame:
    """Each data set and ratio that cannot exist, or that has few test rows of a class, and why."""
    columns = ["dataset", "prior_ratio", "mark", "reason"]
    if test_sets.empty:
        return pd.DataFrame(columns=columns)
    fewest = test_sets[["positives", "negatives"]].min(axis="columns")
    notes = []
    for cell, rows in test_sets[fewest < FEW_ROWS].groupby(["dataset", "prior_ratio"]):
        reasons = rows.loc[rows["impossible"] != "", "impossible"]
        if len(reasons):
            notes.append((*cell, "cannot exist", reasons.iloc[0]))
            continue
        rare = "positives" if rows["positives"].min() < rows["negatives"].min() else "negatives"
        counts = " to ".join(map(str, dict.fromkeys((rows[rare].min(), rows[rare].max()))))
        notes.append((*cell, "few rows", f"Test {rare}: only {counts}."))
    return pd.DataFrame(notes, columns=columns)


def dataset_table(test_sets: pd.DataFrame, *, simulated: bool) -> pd.DataFrame:
    """The paper's Table 3, or for the other data sets its Table 2, counted from the data."""
    columns = ["dataset", "rows", "features", "categorical", "balance"]
    table = test_sets.reindex(columns=columns).drop_duplicates("dataset").astype({"dataset": str})
    table = table[table["dataset"].isin(names_in("simulated")) == simulated]
    if simulated:
        sources = [CATALOG[name].source for name in table["dataset"]]
        table["noise"] = [isinstance(source, Simulated) and source.noisy for source in sources]
    return table


def mean_costs(rows: pd.DataFrame, selectors: Sequence[str]) -> pd.DataFrame:
    """The mean cost of each of `selectors` at each prior ratio, over the data sets that have it."""
    by = ["selector", "prior_ratio"]
    means = rows.astype({"selector": str}).groupby([*by, "dataset"])["cost"].mean()
    table = means.groupby(by).agg(cost="mean", datasets="size").reset_index()
    return pd.concat([table[table["selector"] == selector] for selector in selectors])
