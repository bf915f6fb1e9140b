"""The rows of a run that the paper's claims are judged on."""

from collections.abc import Sequence

import pandas as pd

from rocviz.core.conditions import Metric
from rocviz.core.lazy import lazy
from rocviz.core.methods.selectors import SELECTORS
from rocviz.core.phrases import listed
from rocviz.study.jobs.store import Run
from rocviz.study.selection import paper
from rocviz.study.selection.picks import PAPER_SELECTORS, ROCCH
from rocviz.study.selection.study import SelectionStudy


class Lacking(Exception):
    """The run cannot test a claim. The message is what it would take."""


def require(condition: object, what: str) -> None:
    if not condition:
        raise Lacking(what)


class Evidence:
    """A run at the split and shift of the paper's figures, or else at its first ones."""

    def __init__(self, run: Run[SelectionStudy]) -> None:
        self.run, self.study = run, run.study
        self.split, self.shift = self.study.opening_view()

    @lazy
    def results(self) -> pd.DataFrame:
        return self._here(self.run, "results")

    def rows(
        self, metric: Metric, selectors: Sequence[str] = PAPER_SELECTORS, *, simulated: bool = False
    ) -> pd.DataFrame:
        """These selectors' picks. As in the paper, simulated sets are judged apart."""
        rows = self._among(self.results, selectors, simulated=simulated)
        return rows[rows["metric"] == metric]

    def at_equal_costs(self, rows: pd.DataFrame) -> pd.DataFrame:
        require(1 in self.study.costs_fn, "an FN cost of 1")
        return rows[rows["cost_fn"] == 1]

    def rocch_rows(self, **place: str) -> pd.DataFrame:
        """ROCCH's picks in expected cost, over all splits or all shifts."""
        rows = self.run.table("results", metric="expected", selector=ROCCH, **place)
        return self._among(rows, [ROCCH])

    def mismatch(self, selector: str) -> pd.DataFrame:
        require(self.study.mismatches, "a mismatch")
        rows = self._here(self.run, "mismatch", metric="expected", selector=selector)
        return self._among(rows, [selector])

    def trend_lines(self, number: int) -> pd.DataFrame:
        """The fitted lines of one of the paper's figures, at equal costs."""
        figure = paper.FIGURES[number]
        rows = self.at_equal_costs(self.rows(figure.metric, [ROCCH], simulated=figure.simulated))
        require(rows["dataset"].nunique() > 2, "three data sets")
        if figure.shows == "traits":
            measured = self._here(self.run, "test_sets")
        else:
            stages = self.run.second_stages()
            measured = self._here(stages[0], "covariate") if stages else pd.DataFrame()
            require(len(measured), "covariate shift to be measured")
        lines = paper.trend_lines(paper.trend_points(figure, rows, 1, measured))
        require(len(lines), "three data sets that differ")
        return lines

    def _here(self, run: Run[SelectionStudy], table: str, **equal_to: str) -> pd.DataFrame:
        return run.table(table, split=self.split, shift=self.shift, **equal_to)

    def _among(
        self, rows: pd.DataFrame, selectors: Sequence[str], *, simulated: bool = False
    ) -> pd.DataFrame:
        missing = [name for name in selectors if name not in self.study.selectors]
        require(not missing, listed([SELECTORS[name].title for name in missing]))
        datasets = paper.datasets_shown(self.study.datasets, simulated=simulated)
        require(datasets, "the simulated sets")
        require(len(rows), "more results")
        rows = rows[rows["selector"].isin(selectors) & rows["dataset"].isin(datasets)]
        require(len(rows), "more results")
        return rows


def dataset_means(rows: pd.DataFrame, value: str, by: str = "selector") -> pd.DataFrame:
    """A row for each data set, and a column for each level of `by`."""
    return rows.groupby(["dataset", by])[value].mean().unstack()


def with_excess(rows: pd.DataFrame) -> pd.DataFrame:
    """`excess` is the cost above the oracle's, by the paper's ties."""
    return rows.assign(excess=rows["cost"] - rows["oracle_cost"])
