"""The results that ship with rocviz: current, complete, and right."""

from dataclasses import replace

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
from rocviz.study.selection.picks import PAPER_SELECTORS
from rocviz.study.selection.presets import PRESETS

CELL = ["dataset", "prior_ratio", "cost_fn", "metric", "selector"]
HEADLINE, SIMULATED = PRESETS["headline"].study, PRESETS["simulated"].study
STUDIES = {
    "selection": HEADLINE,
    "selection/covariate": HEADLINE.covariate_stage(),
    "selection-simulated": SIMULATED,
    "selection-simulated/covariate": SIMULATED.covariate_stage(),
    "selection-splits": replace(
        HEADLINE,
        splits=("20/20/60", "40/20/40", "60/20/20"),
        shifts=("random", "smote-nearmiss"),
        mismatches=(),
        selectors=PAPER_SELECTORS,
    ),
}


@pytest.fixture(scope="module")
def run():
    return Run(PRECOMPUTED / "selection")


def test_each_run_is_finished_and_has_the_settings_that_the_manual_gives():
    for folder, study in STUDIES.items():
        shipped = Run(PRECOMPUTED / folder)
        assert shipped.study == study
        assert shipped.status().state == "finished" and not shipped.status().failures
        if "covariate" not in folder:
            test_sets = len(study.datasets) * 30 * len(study.splits) * len(study.shifts) * 4
            assert len(shipped.table("test_sets")) == test_sets


@pytest.mark.parametrize(
    ("folder", "table", "unit", "split"),
    [
        ("selection", "results", Unit("heart-disease", 7, 40), "40/20/40"),
        ("selection-simulated", "results", Unit("simulated-11", 29, 40), "40/20/40"),
        ("selection-simulated/covariate", "covariate", Unit("simulated-2", 3), "40/20/40"),
        ("selection-splits", "results", Unit("ionosphere", 12, 60), "60/20/20"),
    ],
)
def test_todays_code_gives_the_shipped_rows(folder, table, unit, split, request):
    """After a change to a selector or a model, remake them as docs/study.md says."""
    run = Run(PRECOMPUTED / folder)
    if run.manifest.versions | {"rocviz": ""} != library_versions() | {"rocviz": ""}:
        request.applymarker(
            pytest.mark.xfail(reason="other libraries may fit other models", strict=False)
        )
    result = perform(run.study, unit, load(unit.dataset))
    fresh = unpack(piece.rows for piece in result.pieces if piece.table == table).to_pandas()
    shipped = run.table(table, dataset=unit.dataset, repeat=unit.repeat, split=split)
    assert_frame_equal(fresh, shipped, check_categorical=False)


def test_the_splits_run_repeats_the_headline_where_they_overlap(run):
    columns = [*CELL, "repeat", "cost", "regret"]
    again = Run(PRECOMPUTED / "selection-splits").table("results", split="40/20/40", shift="random")
    first = run.table("results")
    first = first[first["selector"].isin([*PAPER_SELECTORS, "oracle"])].reset_index(drop=True)
    assert_frame_equal(again[columns], first[columns], check_categorical=False)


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
