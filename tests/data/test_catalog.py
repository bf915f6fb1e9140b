import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from rocviz.core.errors import InputError
from rocviz.data import catalog
from rocviz.data.entry import Bundled

REAL = [
    name
    for name in catalog.names_in("uci") + catalog.names_in("sampling")
    if name != "forest-cover"
]
BUNDLED = [name for name, entry in catalog.CATALOG.items() if isinstance(entry.source, Bundled)]
REORDERED = {"habermans-survival", "tic-tac-toe", "pendigits"}


@pytest.mark.parametrize("name", REAL)
def test_every_value_equals_the_reference_copy(name, shared):
    facts = json.loads((shared / "datasets/catalog.json").read_text())["datasets"][name]
    text = dict.fromkeys([*facts["categorical_columns"], "class"], str)
    expected = pd.read_csv(shared / "datasets" / facts["tidy_file"], dtype=text).dropna()
    expected["class"] = expected["class"].isin(facts["positive_class"])

    dataset = catalog.load(name)
    found = dataset.features.assign(label=dataset.labels)
    assert list(found.select_dtypes("category")) == facts["categorical_columns"]
    assert set(map(str, dataset.features.dtypes)) <= {"float64", "category"}
    if name not in ("oil", "mammography"):  # their columns have no published names
        assert list(dataset.features) == list(expected)[:-1]
    arrange = sorted if name in REORDERED else list
    assert arrange(found.to_numpy().tolist()) == arrange(expected.to_numpy().tolist())
    entry = catalog.entry_named(name)
    assert (entry.credit, entry.licence, entry.doi) == (
        facts["credit"],
        facts["licence"],
        facts["doi"],
    )


@pytest.mark.parametrize("name", BUNDLED)
def test_bundles_need_no_mirror_and_carry_their_credit(name, monkeypatch, tmp_path):
    monkeypatch.setenv("ROCVIZ_DATA_MIRROR", str(tmp_path))
    entry, dataset = catalog.entry_named(name), catalog.load(name)
    assert catalog.is_available(name)
    assert (len(dataset), dataset.labels.sum()) == (entry.rows, entry.positives)
    assert pd.read_parquet(catalog.path_of(entry)).attrs["credit"] == entry.credit


def test_simulated_sets_follow_table_3():
    sets = [catalog.load(name) for name in catalog.names_in("simulated")]
    assert [len(dataset) for dataset in sets] == [500] * 2 + [1000] * 10
    assert [4 * dataset.prior for dataset in sets] == [2, 1, 2, 2, 2, 1, 3, 2, 1, 2, 1, 3]
    categorical = [dataset.features.select_dtypes("category").shape[1] for dataset in sets]
    assert categorical == [0, 0, 0, 2, 4, 0, 0, 0, 0, 2, 2, 2]
    assert {dataset.features.shape[1] for dataset in sets} == {4}


def test_simulation_has_unit_coefficients_and_noise_on_a_fifth_of_the_positives():
    from sklearn.linear_model import LogisticRegression

    from rocviz.data.entry import Simulated
    from rocviz.data.simulated import simulate

    clean, noisy = (
        simulate(Simulated(0, 2, noise), 40_000, 10_000).astype(float).to_numpy()
        for noise in (False, True)
    )
    assert LogisticRegression().fit(clean[:, :4], clean[:, 4]).coef_[0] == pytest.approx(
        [1] * 4, abs=0.08
    )
    changed = (clean != noisy).any(axis=1)
    assert changed.sum() == clean[changed, 4].sum() == 2000
    assert (noisy[changed, 2:4] == 1 - clean[changed, 2:4]).all()
    assert np.std(noisy[changed, :2] - clean[changed, :2]) == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize(("name", "message"), [("iris", "spambase"), ("compustat", "not public")])
def test_other_names_are_refused(name, message):
    with pytest.raises(InputError, match=message):
        catalog.load(name)


def test_loading_a_bundle_imports_no_heavy_library():
    code = (
        "import sys; from rocviz.data.catalog import load; load('spambase'); load('simulated-1');"
        "print([name for name in ('sklearn', 'scipy', 'pooch', 'numba') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
