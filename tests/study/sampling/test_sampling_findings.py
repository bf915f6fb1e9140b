import numpy as np
import pandas as pd
import pytest

from rocviz.data.catalog import load
from rocviz.figures.sampling import levels_figure, path_figure, prior_figure
from rocviz.paths import ASSETS, SITE
from rocviz.study.jobs.store import Run
from rocviz.study.plan import Unit
from rocviz.study.sampling.advice import Advice, advise
from rocviz.study.sampling.claims import judge
from rocviz.study.sampling.design import CORRECTED_LINE, LINES, METHODS, PRIORS, Line
from rocviz.study.sampling.study import SamplingStudy
from rocviz.study.sampling.summary import chosen_levels, crossover, mean_curves


@pytest.fixture(scope="module")
def shipped():
    return Run(ASSETS / "precomputed" / "sampling")


def test_the_shipped_run_is_the_default_study_as_the_code_runs_it(shipped):
    assert shipped.study == SamplingStudy()
    assert len(shipped.table("results")) == 50 * 9 * 13 * 2
    fresh = shipped.study.compute(Unit("pendigits", 2, 1), load("pendigits"))["results"]
    stored = shipped.table("results", dataset="pendigits").query("repeat == 2 and fold == 1")
    np.testing.assert_allclose(fresh[["nce", "brier", "auroc"]], stored[["nce", "brier", "auroc"]])


def test_the_manual_reports_the_shipped_findings(shipped):
    manual = (SITE / "docs" / "sampling.md").read_text(encoding="utf-8")
    rows = shipped.table("results").query("prior == 0.5 and evaluation == 'deletion'")
    means = rows.query("leaves == 'laplace'").pivot_table("nce", "method", "dataset")
    for method, title in METHODS.items():
        cells = (f"{means.loc[method, name]:.3f}" for name in shipped.study.datasets)
        assert f"| {title} | {' | '.join(cells)} |" in manual


@pytest.mark.parametrize(("height", "expected"), [(0.35, 0.35), (2, None), (0, 0.02)])
def test_the_crossover_is_where_an_auroc_wrapper_takes_the_lead(height, expected):
    losses = {"auroc": lambda _: height, "corrected": lambda _: -1}
    rows = [
        (*line, prior, losses.get(line.method, float)(prior)) for line in LINES for prior in PRIORS
    ]
    curves = pd.DataFrame(rows, columns=["method", "leaves", "prior", "mean"])
    assert crossover(curves) == pytest.approx(expected)


@pytest.mark.parametrize("better", [True, False])
def test_a_claim_follows_the_results(better, shipped):
    results, paths = (shipped.table(name, dataset="oil") for name in ("results", "paths"))
    step = np.where(results["method"] == "baseline", 0.1 if better else -0.1, 0)
    found = judge(results.assign(nce=1 + step, auroc=0.7 - step), paths).set_index("claim")
    for claim in ("Wrappers almost always lower the loss", "Wrappers almost always raise AUROC"):
        assert found.loc[claim, ["holds", "measured"]].tolist() == [better, f"{78 * better} of 78"]


def test_advice_at_a_measured_prior_agrees_with_the_results(shipped):
    results, paths, tallies = (
        shipped.table(name, dataset="satimage") for name in ("results", "paths", "tallies")
    )
    advice = advise(tallies, paths, 0.5, "brier")
    expected = mean_curves(results, "brier", "reweighting").query("prior == 0.5")
    assert list(advice.ranking()["mean"]) == pytest.approx(sorted(expected["mean"]))
    assert advice.contest[0] == CORRECTED_LINE
    assert advice.headline().endswith(f"by {(6435 - 626) / 626:.2f}.")


@pytest.mark.parametrize(
    ("losses", "words"), [([1, 1, 1, 3], "keeps 70%"), ([0, 2, 2, 2], "do not resample")]
)
def test_a_wrapper_is_advised_only_if_it_wins_most_folds(losses, words):
    wrapper = Line("nce", "laplace")
    values = {wrapper: np.array(losses), Line("baseline", "laplace"): np.full(4, 2)}
    levels = pd.DataFrame([(70, 50)], pd.MultiIndex.from_tuples([wrapper]))
    advice = Advice(0.3, "nce", 0.1, values, levels)
    assert words in advice.headline()
    assert "may be chance" in advice.evidence()
    assert ("does not win most folds" in advice.evidence()) == (words == "do not resample")


def test_advice_counts_the_folds_that_tie():
    wrapper, plain = Line("nce", "laplace"), Line("baseline", "laplace")
    values = {wrapper: np.array([1] * 4 + [2] * 4 + [3] * 2), plain: np.full(10, 2)}
    evidence = Advice(0.3, "nce", 0.1, values, pd.DataFrame()).evidence()
    assert "Of 10 folds it wins 2, ties 4 and loses 4. The wrapper does not win most" in evidence


def test_figures_show_the_tables(shipped):
    results, paths = (shipped.table(name, dataset="oil") for name in ("results", "paths"))
    figure = prior_figure(
        mean_curves(results, "nce", "deletion"), "nce", natural=0.04, crossover=0.1
    )
    rows = results.query("method == 'auroc' and leaves == 'laplace' and evaluation == 'deletion'")
    (trace,) = figure.select_traces({"name": "AUROC wrapper, Laplace"})
    assert list(trace.y) == pytest.approx(list(rows.groupby("prior")["nce"].mean()))
    assert [mark.text for mark in figure.layout.annotations] == ["natural 4%", "cross-over 10%"]

    assert [len(box.x) for box in levels_figure(chosen_levels(paths), "smote").data] == [10] * 6
    path = paths.query("repeat == 0 and fold == 0 and method == 'nce' and leaves == 'laplace'")
    (trace,) = path_figure(paths.query("repeat == 0 and fold == 0"), "laplace").select_traces(
        {"name": "NCE wrapper"}
    )
    assert (len(trace.x), np.argmax(trace.marker.size)) == (len(path), path["chosen"].argmax())
