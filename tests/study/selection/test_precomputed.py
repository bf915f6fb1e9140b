"""The headline results that ship with rocviz: current, complete, and right."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from rocviz.data.catalog import load
from rocviz.study.jobs.manifest import library_versions
from rocviz.study.jobs.pieces import perform, unpack
from rocviz.study.jobs.store import PRECOMPUTED, Run
from rocviz.study.plan import Unit
from rocviz.study.selection import paper
from rocviz.study.selection.presets import PRESETS

CELL = ["dataset", "prior_ratio", "cost_fn", "metric", "selector"]


@pytest.fixture(scope="module")
def run():
    return Run(PRECOMPUTED / "selection")


def test_both_stages_are_the_finished_headline_preset(run):
    (stage,) = run.second_stages()
    headline = PRESETS["headline"].study
    assert (run.study, stage.study) == (headline, headline.covariate_stage())
    assert not run.status().resumable and not stage.status().resumable


def test_todays_code_gives_the_shipped_rows(run, request):
    """After a change to a selector or a model, remake them as docs/study.md says."""
    if run.manifest.versions | {"rocviz": ""} != library_versions() | {"rocviz": ""}:
        request.applymarker(
            pytest.mark.xfail(reason="other libraries may fit other models", strict=False)
        )
    result = perform(run.study, Unit("heart-disease", 7, 40), load("heart-disease"))
    fresh = unpack(piece.rows for piece in result.pieces if piece.table == "results").to_pandas()
    shipped = run.table("results", dataset="heart-disease", repeat=7)
    assert_frame_equal(fresh, shipped, check_categorical=False)


def test_the_headline_agrees_with_an_independent_implementation(run, shared):
    reference = pd.read_csv(shared / "reference" / "study.csv").set_index(CELL)
    ours = run.table("results").groupby(CELL)["cost"].agg(["mean", "sem"]).reindex(reference.index)
    allowed = np.maximum(4 * np.hypot(ours["sem"], reference["sem"]), 0.01)
    assert ((ours["mean"] - reference["mean"]).abs() <= allowed).all()

    def regrets(cells):
        means = cells["mean"].groupby(["metric", "selector"]).mean().unstack()
        return means.drop(columns="oracle").sub(means["oracle"], axis="index").to_numpy()

    assert regrets(ours) == pytest.approx(regrets(reference), rel=0.25)


def test_a_trend_is_the_least_squares_line_through_the_data_sets_means(run):
    results = run.table("results")
    points = paper.trend_points(paper.FIGURES[15], results, 1.0, run.table("test_sets"))
    lines = paper.trend_lines(points).set_index(["measure", "prior_ratio"])

    cell = results.query("prior_ratio == 1 and cost_fn == 1 and metric == 'normalized'")
    costs = cell.pivot_table("cost", "dataset", "selector")
    x = run.table("test_sets").groupby("dataset")["balance"].first()[costs.index]
    y = costs["rocch"] - costs["oracle"]
    expected = (*np.polyfit(x, y, 1), np.corrcoef(x, y)[0, 1] ** 2)
    assert tuple(lines.loc[("Class balance", 1)])[:3] == pytest.approx(expected)
