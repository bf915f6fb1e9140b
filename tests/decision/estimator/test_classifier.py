import inspect
import pickle

import numpy as np
import pandas as pd
import pytest
import sklearn
from joblib import parallel_config
from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    RepeatedStratifiedKFold,
    StratifiedKFold,
    TimeSeriesSplit,
    cross_val_predict,
    cross_val_score,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import ExtraTreeClassifier
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator

import rocviz
from rocviz import InputError, RuleClassifierCV
from rocviz.decision.options import OPTIONS

_X, _y = make_classification(
    6400, n_features=6, n_informative=4, weights=[0.7], flip_y=0.1, random_state=0
)
X, y, NEW, TRUTH = _X[:400], _y[:400], _X[400:], _y[400:]
MODELS = {"lr": LogisticRegression(), "bayes": GaussianNB()}
FOLDS = StratifiedKFold(4, shuffle=True, random_state=0)


def fitted(models=MODELS, **settings):
    return RuleClassifierCV(models, **{"cv": FOLDS} | settings).fit(X, y)


def test_scikit_learns_checks_pass_but_for_those_it_waives_for_its_own():
    waived = dict.fromkeys(
        [
            "check_classifiers_train",
            "check_sample_weight_equivalence_on_dense_data",
            "check_sample_weight_equivalence_on_sparse_data",
        ],
        "as for TunedThresholdClassifierCV",
    )
    model = RuleClassifierCV({"lr": LogisticRegression(), "ridge": RidgeClassifier()}, cv=3)
    check_estimator(model, expected_failed_checks=waived, on_skip=None)
    check_dataframe_column_names_consistency("RuleClassifierCV", model)


def test_it_takes_exactly_the_options_of_select():
    parameters = inspect.signature(RuleClassifierCV).parameters
    own = {"estimators", "cv", "refit", "pos_label", "n_jobs", "random_state"}
    assert parameters.keys() - own == OPTIONS.keys()
    decision = fitted(selector=None).decision_
    assert decision.request == rocviz.select(y, X[:, 0]).request


@pytest.mark.parametrize(
    "options",
    [{"prior": 0.05, "cost_fn": 10}, {"max_fpr": 0.2}, {"selector": "rocch", "cost_fp": 2}],
)
def test_it_selects_on_out_of_fold_scores_and_predicts_with_the_refit(options):
    model, unseen, refitted = fitted(**options), {}, {}
    for name, member in MODELS.items():
        unseen[name] = cross_val_predict(member, X, y, cv=FOLDS, method="predict_proba")[:, 1]
        refitted[name] = clone(member).fit(X, y).predict_proba(NEW)[:, 1]
    flags = model.decision_.predict(unseen)
    assert model.decision_.pick.tpr == pytest.approx(flags[y == 1].mean())
    assert model.decision_.pick.fpr == pytest.approx(flags[y == 0].mean())
    assert np.array_equal(model.predict(NEW), model.decision_.predict(refitted))
    assert 0 < flags.mean() < 1


def test_new_conditions_need_no_fit(monkeypatch):
    model, afresh = fitted(), fitted(prior=0.05, cost_fn=4)
    monkeypatch.setattr(LogisticRegression, "fit", lambda *_: pytest.fail("fitted again"))
    changed = model.under(prior=0.05, cost_fn=4)
    assert changed.decision_.pick == afresh.decision_.pick != model.decision_.pick
    assert changed.decision_.pick == model.decision_.under(prior=0.05, cost_fn=4).pick
    assert np.array_equal(changed.predict_proba(NEW), afresh.predict_proba(NEW))
    assert (changed.prior, model.prior) == (0.05, None)
    assert model.under(prior_range=(0.1, 0.5)).decision_.pick.selector == "minimax"
    assert model.under(rule=("lr", 0.3)).decision_.pick.threshold == 0.3


def test_a_limit_holds_though_the_refit_spreads_a_penalised_models_scores():
    member, given, labels = LogisticRegression(C=0.0002), NEW[:3000], TRUTH[:3000]
    unseen = cross_val_predict(member, given, labels, cv=FOLDS, method="predict_proba")
    model = RuleClassifierCV(member, cv=FOLDS, max_fpr=0.1).fit(given, labels)
    naive = rocviz.select(labels, {"model": unseen}, selector="blend", max_fpr=0.1)
    negatives = model.model_scores(NEW[3000:][TRUTH[3000:] == 0])
    assert model.decision_.predict(negatives).mean() < 0.1 < naive.predict(negatives).mean()
    assert model.decision_.auc == pytest.approx(naive.auc)


def test_the_forecast_allows_for_the_rows_that_the_refit_gains():
    member = KNeighborsClassifier(15)
    unseen = cross_val_predict(member, X, y, cv=FOLDS, method="predict_proba")
    plain = rocviz.select(y, {"model": unseen}, selector="blend")
    decision = fitted(member).decision_
    assert decision.pick == plain.pick and decision.data.refitted
    assert 0.9 < decision.forecast.expected_cost / plain.forecast.expected_cost < 0.99
    assert sum(decision.forecast.class_sizes) == pytest.approx(0.75 * len(y))


@pytest.mark.parametrize("prior", [0.05, 0.6])
def test_probabilities_are_those_at_the_stated_prior(prior):
    model = fitted(prior=prior, cost_fn=3)
    chances = model.predict_proba(NEW)[:, 1]
    mean = prior * chances[TRUTH == 1].mean() + (1 - prior) * chances[TRUTH == 0].mean()
    assert mean == pytest.approx(prior, rel=0.12)
    clear = abs(chances - 1 / 4) > 0.005
    assert np.array_equal(model.predict(NEW)[clear], chances[clear] > 1 / 4)


@pytest.mark.parametrize("member", [RidgeClassifier(), LogisticRegression()])
def test_either_class_can_be_positive_with_either_kind_of_score(member):
    names = np.array(["well", "ill"])
    model = RuleClassifierCV(member, pos_label="ill", cost_fn=5, cv=FOLDS).fit(X, names[y])
    assert model.classes_.tolist() == ["ill", "well"]
    assert roc_auc_score(TRUTH, model.predict_proba(NEW)[:, 0]) > 0.7
    agreement = (model.predict(NEW) == "ill") == fitted(member, cost_fn=5).predict(NEW)
    assert agreement.mean() > 0.97


def test_a_cost_for_each_case_is_a_column_of_the_table():
    amounts = np.random.default_rng(0).lognormal(2, 1.5, len(_y))
    table = pd.DataFrame(_X).add_prefix("x").assign(amount=amounts)
    model = RuleClassifierCV(MODELS, cost_fn="amount", cost_fp=4, cv=FOLDS).fit(table[:400], y)
    assert model.decision_.pick.kind == "expected-saving"
    new = table[400:]
    chances = model.predict_proba(new)[:, 1]
    assert np.array_equal(model.predict(new), chances * new.amount > (1 - chances) * 4)
    assert np.array_equal(model.decision_.predict(model.model_scores(new)), model.predict(new))
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict(new), model.predict(new))


def test_a_group_is_never_scored_by_a_model_that_saw_it():
    groups = np.arange(400) // 4
    noise = np.random.default_rng(0).normal(size=(100, 5))[groups]
    model = RuleClassifierCV({"knn": KNeighborsClassifier(1)}, random_state=0)
    assert model.fit(noise, y[groups]).decision_.auc["knn"] > 0.95
    assert model.fit(noise, y[groups], groups=groups).decision_.auc["knn"] < 0.65
    assert model.decision_.data.clusters == 100


def test_splitters_may_skip_rows_or_repeat_them():
    assert fitted(cv=TimeSeriesSplit(3)).decision_.data.rows_used == 300
    assert fitted(cv=0.25, refit=False).estimators_["bayes"].class_count_.sum() == 300
    repeated = fitted(cv=RepeatedStratifiedKFold(n_splits=3, n_repeats=4, random_state=0))
    assert sum(repeated.decision_.forecast.class_sizes) < 1.4 * len(y)


def test_prefitted_estimators_are_used_as_they_are():
    member = LogisticRegression().fit(NEW, TRUTH)
    model = fitted({"lr": member}, cv="prefit", max_fpr=0.2)
    direct = rocviz.select(y, {"lr": member.predict_proba(X)}, selector="blend", max_fpr=0.2)
    assert model.estimators_["lr"] is member and model.decision_.pick == direct.pick
    with pytest.raises(NotFittedError):
        fitted(cv="prefit")


def test_weights_reach_the_choice_and_each_estimator_that_takes_them():
    weights = np.where(y, 1.0, 9.0)
    models = {"bayes": make_pipeline(StandardScaler(), GaussianNB()), "knn": KNeighborsClassifier()}
    with pytest.warns(UserWarning, match=r"without: \['knn'\]"):
        model = RuleClassifierCV(models).fit(X, y, sample_weight=weights)
    share = np.average(y, weights=weights)
    assert model.decision_.conditions.prior == pytest.approx(share)
    assert model.estimators_["bayes"][-1].class_prior_[1] == pytest.approx(share)


def test_it_runs_inside_pipelines_searches_and_cross_validation():
    frame = pd.DataFrame(X).add_prefix("x")
    pipeline = make_pipeline(StandardScaler(), RuleClassifierCV(MODELS, cv=2, random_state=0))
    grid = {"ruleclassifiercv__lr__C": [0.5], "ruleclassifiercv__cost_fn": [1, 50]}
    best = GridSearchCV(pipeline, grid, scoring="recall", cv=2).fit(frame, y).best_estimator_[-1]
    assert (best.cost_fn, best.estimators_["lr"].C, MODELS["lr"].C) == (50, 0.5, 1)
    with sklearn.config_context(enable_metadata_routing=True):
        model = RuleClassifierCV(MODELS, cv=GroupKFold(2)).set_fit_request(groups=True)
        params = {"groups": np.arange(400) // 4}
        assert cross_val_score(model, frame, y, cv=GroupKFold(2), params=params).min() > 0.6


def test_a_seed_fixes_the_result_on_any_number_of_jobs():
    models = {"tree": ExtraTreeClassifier(min_samples_leaf=9)} | MODELS
    expected = fitted(models, cv=3, random_state=1).predict_proba(NEW)
    with parallel_config("threading"):
        again = fitted(models, cv=3, random_state=1, n_jobs=2).predict_proba(NEW)
    assert np.array_equal(again, expected)
    assert not np.array_equal(fitted(models, cv=3, random_state=2).predict_proba(NEW), expected)


def test_it_runs_on_dask():
    distributed = pytest.importorskip("distributed")
    local = {"protocol": "tcp://", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.Client(processes=False, n_workers=1, **local), parallel_config("dask"):
        model = fitted(n_jobs=2)
    assert model.decision_.pick == fitted().decision_.pick


@pytest.mark.parametrize("options", [{}, {"min_sensitivity": 0.7}, {"selector": "f1-max"}])
def test_a_pickle_keeps_the_decision_and_can_take_new_conditions(options):
    model = fitted(**options)
    record = model.decision_.to_dict()
    restored = pickle.loads(pickle.dumps(model))
    assert restored.decision_.to_dict() == record
    assert np.array_equal(restored.under(prior=0.1).predict(X), model.under(prior=0.1).predict(X))


@pytest.mark.parametrize(
    ("models", "settings", "message"),
    [
        ({}, {}, "mapping of names"),
        ({"prior": GaussianNB()}, {}, "named 'prior'"),
        ([("a", GaussianNB())] * 2, {}, "same name"),
        ({"scale": StandardScaler()}, {}, "no scores"),
        (MODELS, {"prior": 2}, "prior"),
        (MODELS, {"pos_label": "ill"}, "one of the classes"),
        (MODELS, {"cost_fn": np.ones(400)}, "column of X"),
        (MODELS, {"cost_fn": "amount"}, "column that X has"),
        (MODELS, {"refit": False}, "several folds"),
        (MODELS, {"cv": [(np.arange(400), np.arange(50))]}, "trains on"),
        (MODELS, {"cv": [(np.flatnonzero(y), np.flatnonzero(1 - y))]}, "only one class"),
    ],
)
def test_bad_settings_are_named(models, settings, message):
    with pytest.raises(InputError, match=message):
        fitted(models, **settings)


def test_the_answer_names_the_class_that_was_taken_as_positive():
    X, y = make_classification(60, random_state=0)
    model = rocviz.RuleClassifierCV(GaussianNB(), cv=2).fit(X, np.array(["well", "sick"])[y])
    assert "The positive class is 'well'." in model.decision_.to_text()
