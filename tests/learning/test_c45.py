import json
import pickle
from math import log2

import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import check_estimator

from rocviz.core.errors import InputError
from rocviz.learning import C45Classifier

J48_SETS = """adult audit banknote-authentication climate-model-crashes credit-approval
    german-credit habermans-survival heart-disease ionosphere mammography mushroom parkinsons
    pendigits spambase""".split()  # noqa: SIM905


@pytest.mark.parametrize("name", J48_SETS)
def test_matches_j48_row_for_row(name, shared):
    facts = json.loads((shared / "datasets/catalog.json").read_text())["datasets"][name]
    types = dict.fromkeys(facts["categorical_columns"], "category") | {"class": str}
    table = pd.read_csv(shared / "datasets" / facts["tidy_file"], dtype=types).dropna()
    labels = table.pop("class").isin(facts["positive_class"])
    train = np.arange(len(table)) % 3 != 2
    expected = pd.read_csv(shared / f"reference/j48/{name}.csv")
    summary = pd.read_csv(shared / "reference/j48/summary.csv", index_col="dataset").loc[name]

    for leaves in ("frequency", "laplace"):
        tree = C45Classifier(laplace=leaves == "laplace").fit(table[train], labels[train])
        found = tree.predict_proba(table.iloc[expected["row"]])[:, 1]
        np.testing.assert_allclose(found, expected[leaves], rtol=1e-8)
    assert tree.tree_.size() == (summary["leaves"], summary["tree_size"])


def test_passes_scikit_learns_checks():
    results = check_estimator(C45Classifier(), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


def entropy(labels):
    shares = [share for share in (np.mean(labels), 1 - np.mean(labels)) if share]
    return -sum(share * log2(share) for share in shares)


def plain_tree(table, labels, rows, nominal):
    """C4.5 by recursion on lists. Returns the training errors and a function from row to P(+)."""
    share = labels[rows].mean()
    leaf = min(labels[rows].sum(), (~labels[rows]).sum()), lambda _: share
    if len(rows) < 4 or not leaf[0]:
        return leaf

    def gain_of(parts):
        return entropy(labels[rows]) - sum(len(p) * entropy(labels[p]) for p in parts) / len(rows)

    options = []
    for column in range(table.shape[1]):
        values, distinct = table[rows, column], np.unique(table[rows, column])
        if column in nominal:
            parts = {level: rows[values == level] for level in distinct}
            if sum(len(part) >= 2 for part in parts.values()) >= 2:
                options.append((gain_of(parts.values()), parts, lambda row, c=column: row[c]))
            continue
        side = min(max(len(rows) / 20, 2), 25)
        cuts = (distinct[1:] + distinct[:-1]) / 2
        cuts = [cut for cut in cuts if min(sum(values < cut), sum(values > cut)) >= side]
        gain, best = 0, None
        for cut in cuts:
            if (new := gain_of([rows[values < cut], rows[values > cut]])) > gain + 1e-6:
                gain, best = new, cut
        if cuts and (gain := gain - log2(len(cuts)) / len(rows)) > 1e-6:
            threshold = table[table[:, column] <= best, column].max()
            parts = {True: rows[values < best], False: rows[values > best]}
            options.append((gain, parts, lambda row, c=column, t=threshold: row[c] <= t))
    highest, chosen = 0, None
    for gain, parts, route in options:
        ratio = gain / -sum(len(p) / len(rows) * log2(len(p) / len(rows)) for p in parts.values())
        if gain >= np.mean([option[0] for option in options]) - 1e-3 and ratio > highest + 1e-6:
            highest, chosen = ratio, (parts, route)
    if chosen is None:
        return leaf
    children = {key: plain_tree(table, labels, part, nominal) for key, part in chosen[0].items()}
    errors = sum(child[0] for child in children.values())
    if errors >= leaf[0]:
        return leaf
    return errors, lambda row: children.get(chosen[1](row), leaf)[1](row)


@pytest.mark.parametrize("seed", range(25))
def test_equals_a_plain_recursive_tree(seed):
    rng = np.random.default_rng(seed)
    rows = int(rng.integers(1, 120))
    table = rng.integers([2, 30, 5, 4, 9], size=(rows + 50, 5)).astype(float)
    labels = (table[:, 1] / 15 + table[:, 2] % 2 + table[:, 0] + rng.normal(size=len(table))) > 2
    labels[0] = False
    frame = pd.DataFrame(table).astype({2: "category", 4: "category"})
    _, predict = plain_tree(table[:rows], labels[:rows], np.arange(rows), {2, 4})
    found = C45Classifier().fit(frame[:rows], labels[:rows]).predict_proba(frame)[:, 0]
    assert 1 - found == pytest.approx([predict(row) for row in table])


@pytest.mark.parametrize("scale", [1e-7, 1e-300, 5e-324, 1e306])
def test_a_column_on_any_scale_splits(scale):
    values = np.arange(-20, 20.0)[:, None]
    labels = values[:, 0] > 4
    assert (C45Classifier().fit(values * scale, labels).predict(values * scale) == labels).all()


def test_only_tiny_columns_are_rescaled():
    values = np.r_[np.arange(40) * 1e-7, 1e-3][:, None]  # the last row widens the range
    assert C45Classifier().fit(values, np.arange(41) < 20).tree_.size() == (1, 1)


def test_levels_go_by_name_and_a_new_one_gets_the_parents_counts():
    frame = pd.DataFrame({"colour": ["red"] * 4 + ["blue"] * 6})
    tree = C45Classifier(laplace=True).fit(frame, ["yes"] * 4 + ["no"] * 6)
    new = pd.DataFrame(
        {"colour": pd.Categorical(["red", "green", "blue"], ["red", "green", "blue"])}
    )
    restored = pickle.loads(pickle.dumps(tree))
    assert restored.predict_proba(new)[:, 1] == pytest.approx([5 / 6, 5 / 12, 1 / 8])
    assert list(frame["colour"][:1]) == ["red"]


def test_bad_input_is_explained():
    frame = pd.DataFrame({"colour": pd.Categorical(["red", "blue", None])})
    with pytest.raises(InputError, match="'colour' has missing values"):
        C45Classifier().fit(frame, [0, 1, 1])
    with pytest.raises(InputError, match="3 classes"):
        C45Classifier().fit([[0], [1], [2]], [0, 1, 2])
    with pytest.raises(InputError, match="Pass a DataFrame"):
        C45Classifier().fit(frame[:2], [0, 1]).predict([[0]])
