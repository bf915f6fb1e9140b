"""A unit against a plain recount: refit, score the whole shifted test set, count mistakes."""

from dataclasses import replace

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

from rocviz.core.conditions import Conditions
from rocviz.core.methods.picks import all_picks
from rocviz.core.methods.selectors import SELECTORS
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.data.catalog import load
from rocviz.learning.models import MODELS
from rocviz.learning.split import Split, split_rows
from rocviz.learning.training import Training, sample_of
from rocviz.study.plan import Unit
from rocviz.study.selection.covariate import covariate_shift
from rocviz.study.selection.picks import RATIO_AS_PRIOR, RESULT_COLUMNS, Picker
from rocviz.study.selection.study import SelectionStudy
from rocviz.ui.sidebar.trained import built_in_source

STUDY = SelectionStudy(
    ("heart-disease",),
    splits=("40/20/40", "40/40/20"),
    shifts=("random", "smote-nearmiss"),
    prior_ratios=(0.5, 1, 1.25, 3),
    costs_fn=(1, 3),
    mismatches=(4,),
    models=("lr", "knn", "bayes"),
    seed=2,
)
UNIT = Unit("heart-disease", 3, 40)


@pytest.fixture(scope="module")
def tables():
    return STUDY.compute(UNIT, load(UNIT.dataset))


@pytest.mark.parametrize("split", STUDY.splits)
def test_costs_are_those_of_counting_mistakes_on_the_shifted_test_set(tables, split):
    dataset, seed = load(UNIT.dataset), 2003
    parts = split_rows(dataset.labels, Split.parse(split), seed)
    training = Training(dataset, parts.train, seed)
    fits = [training.fit(MODELS[name]) for name in STUDY.models]
    validation = ScoreSpace(sample_of(dataset, fits, parts.validation))
    index = ["split", "shift", "prior_ratio", "cost_fn", "metric", "selector"]
    results, mismatch = (
        tables[t].set_index(index).to_dict("index") for t in ("results", "mismatch")
    )

    for environment in STUDY.environments(dataset, training.encoded, split, parts, seed):
        if environment.prior_ratio == 3:
            continue
        labels, rows = (
            environment.test.labels,
            environment.test.features(training.encoded[parts.test]),
        )
        scores = {fit.model.title: fit.pipeline[-1].predict_proba(rows)[:, 1] for fit in fits}
        prior = environment.prior_ratio * dataset.labels[parts.train].mean()
        for metric, weights in (("expected", (3 * prior, 1 - prior)), ("normalized", (3, 1))):

            def cost(rule, labels=labels, scores=scores, weights=weights):
                flags = rule.flags(scores, len(labels))
                return np.dot(weights, (np.mean(~flags[labels]), np.mean(flags[~labels])))

            least = min(map(cost, validation.hull.rules))
            cell = (split, environment.shift, environment.prior_ratio, 3, metric)
            assert results[*cell, "oracle"]["cost"] == pytest.approx(least)
            for name, selector in SELECTORS.items():
                for table, told in (
                    (results, Conditions(prior, 3)),
                    (mismatch, Conditions(prior, 3, 4)),
                ):
                    regret = cost(selector.fit(validation, told, metric)) - least
                    assert table[*cell, name]["regret"] == pytest.approx(regret, abs=1e-12)


def test_explore_makes_the_same_picks(tables):
    test_set = tables["test_sets"].query("split == '40/20/40' and prior_ratio == 0.5").iloc[0]
    source = built_in_source(
        UNIT.dataset, Split(40, 20, 40), int(test_set["seed"]), STUDY.models, lambda *_: None
    )
    rows = tables["results"].query(
        "split == '40/20/40' and shift == 'random' and prior_ratio == 0.5 and cost_fn == 3"
    )
    for metric in ("expected", "normalized"):
        ours = rows[rows["metric"] == metric].set_index("selector")
        for name, pick in all_picks(
            source.validation, Conditions(test_set["prior"], 3), metric
        ).items():
            assert (pick.kind, pick.model or "") == tuple(ours.loc[name, ["kind", "model"]])
            assert pick.threshold is None or pick.threshold == ours.loc[name, "threshold"]


def test_a_cell_that_cannot_exist_has_a_reason_and_no_picks(tables):
    impossible = tables["test_sets"].query("impossible != ''")
    assert list(impossible["prior_ratio"]) == [3] * 4
    assert impossible["impossible"].str.contains("prior of 1.39").all()
    assert set(tables["results"]["prior_ratio"]) == {0.5, 1, 1.25}


def test_a_cell_does_not_depend_on_the_others(tables):
    alone = replace(
        STUDY,
        splits=("40/40/20",),
        shifts=("smote-nearmiss",),
        prior_ratios=(1.25,),
        costs_fn=(3,),
        selectors=("f1-max",),
    ).compute(UNIT, load(UNIT.dataset))["results"]
    among = tables["results"].query(
        "split == '40/40/20' and shift == 'smote-nearmiss' and prior_ratio == 1.25 "
        "and cost_fn == 3 and selector in ('f1-max', 'oracle')"
    )
    assert_frame_equal(alone, among.reset_index(drop=True))


def test_each_model_is_fitted_once_and_scores_each_row_once(monkeypatch):
    from sklearn.naive_bayes import GaussianNB

    calls = []
    for method in ("fit", "predict_proba"):

        def noting(self, rows, *labels, method=method, real=getattr(GaussianNB, method)):  # noqa: B008
            calls.append((method, len(rows)))
            return real(self, rows, *labels)

        monkeypatch.setattr(GaussianNB, method, noting)
    replace(STUDY, models=("bayes",), shifts=("random",)).compute(UNIT, load(UNIT.dataset))
    assert calls == [("fit", 119), ("predict_proba", 297 - 119)]


def test_the_papers_ties_let_rocch_see_the_test_set_and_make_the_others_draw():
    labels, right = np.array([True, True, False, False]), np.array([0.9, 0.8, 0.2, 0.1])
    validation = ScoreSpace(Sample(labels, {"a": right, "b": right}))
    test = ScoreSpace(Sample(labels, {"a": 1 - right, "b": right}))

    def picks(seed, ratio=1.0):
        picker = Picker(validation, ["rocch", "exp-cost-min", RATIO_AS_PRIOR], [], seed)
        rows = [
            dict(zip(RESULT_COLUMNS, row, strict=True))
            for row in picker.rows(test, ratio, 0.5, [1])[0]
        ]
        return {row["selector"]: row for row in rows if row["metric"] == "normalized"}

    draws = [picks(seed) for seed in range(20)]
    assert {(draw["rocch"]["cost"], draw["rocch"]["regret"]) for draw in draws} == {(0, 2)}
    assert {draw["exp-cost-min"]["cost"] for draw in draws} == {0, 2}
    slip = picks(0, ratio=1.25)[RATIO_AS_PRIOR]
    assert (slip["kind"], slip["cost"], slip["distance"]) == ("flag-everybody", 1, 1)


def test_covariate_measures_of_a_sample_moved_by_a_known_amount():
    train = np.tile(np.linspace(0, 1, 40)[:, None], 2)
    measures = covariate_shift(train, train + np.array([3, 4]), seed=0)
    within = np.abs(train[:, :1] - train[:, 0]).mean()
    assert measures == pytest.approx(
        {
            "wasserstein": 3.5,
            "energy": np.mean(np.sqrt(2 * np.array([3, 4]) - 2 * within)),
            "mmd": 5,
            "auc": 1,
            "mcc": 1,
            "cramer_von_mises": (2 * 40**2 + 1) / (12 * 40),  # for samples that do not overlap
        }
    )
