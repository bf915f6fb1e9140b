"""The verdicts follow the results, and a run that cannot test a claim says what it lacks."""

from dataclasses import replace

import pandas as pd
import pytest
from scipy.stats import spearmanr

from rocviz.study.jobs.store import PRECOMPUTED, Run
from rocviz.study.selection.claims import CLAIMS, judge
from rocviz.study.selection.evidence import Evidence

FOLDERS = ("selection", "selection-simulated", "selection-splits")


class Altered(Run):
    """A shipped run, with `change` made to its picks."""

    def __init__(self, folder, change):
        super().__init__(PRECOMPUTED / folder)
        self.change = change

    def table(self, name, **equal_to):
        rows = super().table(name, **equal_to)
        return self.change(rows) if name == "results" else rows


def swapped(column, first, second):
    names = {first: second, second: first}
    return lambda rows: rows.assign(**{column: rows[column].map(lambda v: names.get(v, v))})


def claim_about(words):
    (claim,) = (claim for claim in CLAIMS if words in claim.statement)
    return claim


@pytest.fixture(scope="module")
def shipped():
    findings = judge([Run(PRECOMPUTED / folder) for folder in FOLDERS])
    return {finding.claim: finding for finding in findings}


def test_the_shipped_runs_test_every_claim_between_them(shipped):
    assert "not tested" not in {finding.verdict for finding in shipped.values()}
    elsewhere = {
        claim: f.run.folder.name for claim, f in shipped.items() if f.run.folder.name != "selection"
    }
    assert elsewhere == {
        claim_about("simulated"): "selection-simulated",
        claim_about("kind of label shift"): "selection-splits",
        claim_about("Smaller training"): "selection-splits",
    }


def test_the_figures_quoted_are_those_in_the_files(shipped):
    rows = pd.read_parquet(PRECOMPUTED / "selection" / "results.parquet")
    rows = rows.query("metric == 'normalized'").astype({"selector": str})
    rows = rows[~rows["selector"].isin(["oracle", "blend", "calibrated", "rocch-ratio-as-prior"])]
    costs = rows.query("cost_fn == 1").pivot_table("cost", "dataset", "selector").round(12)
    wins = sum(row["norm-cost-min"] == row.min() for _, row in costs.iterrows())
    assert f"on {wins} of 15" in shipped[claim_about("almost all")].measured
    correlation = spearmanr(rows["distance"], rows["cost"] - rows["oracle_cost"]).statistic
    assert f"{correlation:.2f}" in shipped[claim_about("lie far")].measured

    rows = pd.read_parquet(PRECOMPUTED / "selection-splits" / "results.parquet")
    rows = rows.query("metric == 'expected' and selector == 'rocch' and shift == 'random'")
    for split in ("20/20/60", "40/20/40", "60/20/20"):
        cost = rows[rows["split"] == split].groupby("dataset")["cost"].mean().mean()
        assert f"{cost:.3f}" in shipped[claim_about("Smaller training")].measured


AUTHORS_READING = swapped("selector", "rocch", "rocch-ratio-as-prior")
MISNAMED = swapped("selector", "norm-cost-min", "accuracy-max")


def by_name(rows):
    """An excess that has nothing to do with a data set's contents."""
    return rows.assign(cost=rows["oracle_cost"] + rows["dataset"].astype(str).str.len() % 2)


def by_size(rows):
    """An excess that grows with a data set's rows from ratio 1 on, and shrinks below it."""
    sizes = Run(PRECOMPUTED / "selection").table("test_sets").groupby("dataset")
    size = (sizes["rows"].first() / 5000 + sizes["features"].first() / 50)[rows["dataset"]]
    return rows.assign(cost=rows["oracle_cost"] + size.to_numpy() * (rows["prior_ratio"] - 0.9))


@pytest.mark.parametrize(
    ("words", "folder", "change", "before", "after"),
    [
        ("does badly", 0, AUTHORS_READING, "fails", "holds"),
        ("more common", 0, AUTHORS_READING, "fails", "holds"),
        ("line touches", 0, AUTHORS_READING, "fails", "holds"),
        ("will judge you", 0, MISNAMED, "holds", "in part"),
        ("almost all", 0, MISNAMED, "in part", "fails"),
        ("skewed costs", 0, MISNAMED, "holds", "fails"),
        ("lie far", 0, lambda r: r.assign(distance=-r["distance"]), "holds", "fails"),
        ("Covariate", 0, by_name, "in part", "holds"),
        ("rows and features", 0, by_size, "fails", "holds"),
        ("simulated", 1, by_name, "in part", "holds"),
        ("kind of label", 2, lambda r: r.assign(regret=r["shift"] == "random"), "holds", "fails"),
        ("Smaller", 2, swapped("split", "20/20/60", "60/20/20"), "holds", "fails"),
        ("guessed wrongly", 0, lambda r: r.assign(regret=1.0), "in part", "holds"),
    ],
)
def test_a_verdict_follows_the_results(shipped, words, folder, change, before, after):
    claim = claim_about(words)
    assert shipped[claim].verdict == before
    assert claim.judge(Evidence(Altered(FOLDERS[folder], change)))[0] == after


@pytest.mark.parametrize(
    ("settings", "words", "need"),
    [
        ({}, "simulated", "the simulated sets"),
        ({}, "kind of label", "both kinds of label shift"),
        ({"selectors": ("rocch",)}, "does badly", "Exp-Cost-Min"),
        ({"costs_fn": (3.0,)}, "almost all", "an FN cost of 1"),
        ({"datasets": ("spambase",)}, "Covariate", "three data sets"),
    ],
)
def test_a_claim_that_cannot_be_tested_says_what_it_needs(settings, words, need):
    run = Run(PRECOMPUTED / "selection")
    run.study = replace(run.study, **settings)
    (finding,) = (found for found in judge([run]) if found.claim == claim_about(words))
    assert (finding.verdict, finding.measured) == ("not tested", f"This needs {need}.")
