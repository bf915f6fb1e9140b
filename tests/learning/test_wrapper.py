import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.metrics import brier_score_loss, roc_auc_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils.estimator_checks import check_estimator

from rocviz.core.errors import InputError
from rocviz.learning import C45Classifier, SamplingWrapper
from rocviz.learning.c45.columns import Columns
from rocviz.learning.resampling.grid import Level, walk
from rocviz.learning.resampling.search import Search


def mixed_table(rows=400, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, 2)), columns=["a", "b"])
    frame["kind"] = pd.Categorical(rng.integers(4, size=rows))
    return frame, (frame["a"] + (frame["kind"] == 2) + rng.normal(size=rows) > 1.5).to_numpy()


def search_of(frame, labels):
    return Search(
        Columns.of_frame(frame), labels, folds=5, neighbours=5, rng=np.random.default_rng(1)
    )


def as_frame(values):
    return pd.DataFrame(values.T).astype({2: "category"})


def test_passes_scikit_learns_checks():
    results = check_estimator(SamplingWrapper(), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


def test_each_phase_stops_after_three_steps_without_improvement():
    losses = {(100, 0): 5, (70, 0): 4, (70, 100): 3, (70, 150): 3, (30, 0): 0, (70, 300): 0}
    best, visited = walk(lambda level: losses.get(level, 9))
    assert best == (70, 100)
    undersampled = [(negatives, 0) for negatives in (100, 90, 80, 70, 60, 50, 40)]
    assert visited == undersampled + [(70, smote) for smote in (50, 100, 150, 200, 250)]


def test_steady_improvement_reaches_the_end_of_the_grid():
    best, visited = walk(lambda level: level.negatives - level.smote)
    assert (best, len(visited)) == ((10, 1000), 30)


def test_a_level_has_the_rows_that_it_names():
    frame, _ = mixed_table(240)
    pool = search_of(frame, np.arange(240) < 40).whole
    for level, counts in (
        (Level(), [200, 40]),
        (Level(30, 150), [60, 100]),
        (Level(10, 1000), [20, 440]),
    ):
        assert list(np.bincount(pool.rows.labels[slice(*pool.span(level))])) == counts


def test_folds_are_scored_on_real_rows_that_their_training_never_saw():
    frame, labels = mixed_table()
    search = search_of(frame, labels)
    scored = np.concatenate([held.values[0] for _, held, _ in search.folds])
    assert sorted(scored) == sorted(frame["a"])  # each real row once, and no synthetic one
    for fold, (pool, held, held_labels) in enumerate(search.folds):
        is_held = frame["a"].isin(held.values[0]).to_numpy()
        assert (held_labels == labels[is_held]).all()
        moved = frame.assign(a=frame["a"] + 0.37 * is_held, b=frame["b"] - 0.2 * is_held)
        assert (search_of(moved, labels).folds[fold][0].rows.values == pool.rows.values).all()


@pytest.mark.parametrize(("guide", "laplace"), [("brier", False), ("auroc", True)])
def test_shared_work_gives_the_scores_of_separate_fits(guide, laplace):
    search = search_of(*mixed_table())
    metric = {"brier": brier_score_loss, "auroc": roc_auc_score}[guide]
    choice = search.choose(guide, laplace=laplace)
    for level, score in choice.path.items():
        scores = []
        for pool, held, labels in search.folds:
            rows = slice(*pool.span(level))
            tree = C45Classifier(laplace).fit(
                as_frame(pool.rows.values[:, rows]), pool.rows.labels[rows]
            )
            scores.append(metric(labels, tree.predict_proba(as_frame(held.values))[:, 1]))
        assert score == pytest.approx(np.mean(scores))
    assert choice.level == (max if guide == "auroc" else min)(choice.path, key=choice.path.get)


def test_the_final_tree_is_grown_at_the_chosen_level():
    frame, labels = mixed_table()
    wrapper = SamplingWrapper("auroc", random_state=0).fit(frame, labels)
    negatives, smote = wrapper.level_
    assert wrapper.level_ != Level()
    positives = labels.sum() * (1 + smote / 100)
    share = positives / (positives + (~labels).sum() * negatives / 100)
    assert wrapper.tree_.probabilities(laplace=False)[0] == pytest.approx(share, abs=0.005)


@pytest.mark.parametrize(
    "settings", [{"guide": "f1"}, {"folds": 1}, {"neighbours": 0.5}, {"laplace": "no"}]
)
def test_bad_settings_are_named(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        SamplingWrapper(**settings).fit(*mixed_table(50))


def test_two_positives_are_enough_and_one_is_not():
    frame, _ = mixed_table(30)
    assert len(SamplingWrapper().fit(frame, np.arange(30) < 2).path_) >= 7
    with pytest.raises(InputError, match="one class has 1"):
        SamplingWrapper().fit(frame, np.arange(30) < 1)


def test_the_tree_given_as_any_classifier_takes_the_same_path():
    frame, labels = mixed_table(150)
    own = SamplingWrapper("auroc", random_state=0).fit(frame, labels)
    given = SamplingWrapper("auroc", estimator=C45Classifier(), random_state=0).fit(frame, labels)
    assert given.level_ == own.level_ and given.path_ == pytest.approx(own.path_)
    assert np.array_equal(given.predict_proba(frame), own.predict_proba(frame))


def test_a_pipeline_gets_the_tables_own_names_levels_and_labels():
    frame, labels = mixed_table(100)
    frame["kind"] = frame["kind"].map(dict(enumerate("wxyz"))).astype(str)
    encode = make_column_transformer((OneHotEncoder(), ["kind"]), remainder="passthrough")
    wrapper = SamplingWrapper(estimator=make_pipeline(encode, GaussianNB()), folds=2)
    wrapper.fit(frame, np.where(labels, "yes", "no"))
    assert list(wrapper.estimator_[0].transformers_[0][1].categories_[0]) == list("wxyz")
    assert set(wrapper.predict(frame)) == set(wrapper.estimator_.classes_) == {"yes", "no"}


def test_with_a_classifier_it_passes_scikit_learns_checks():
    check_estimator(SamplingWrapper(estimator=GaussianNB(), folds=2), on_skip=None)
