import io
import os
import sys
from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import FunctionTransformer
from skops.io import dumps
from skops.io.exceptions import UntrustedTypesFoundException

import rocviz
from rocviz.data.dataset import Dataset
from rocviz.inputs.roles.features import understand_features
from rocviz.learning.cross_validation import Schedule, Step
from rocviz.learning.fitting import Fitting
from rocviz.learning.models import MODELS
from rocviz.learning.split import Parts
from rocviz.report.pipelines import pipeline_bytes, scoring_code
from tests.inputs.tables import roles_of

RNG = np.random.default_rng(0)
ROWS, TRAINED = 160, 120
PORT = RNG.choice(["Cork", "cork ", "CORK", "Brest", "", "?"], ROWS)
OWNER = RNG.random(ROWS) < 0.5
LABELS = RNG.random(ROWS) < 0.05 + 0.6 * np.isin(PORT, ["", "?", "Brest"]) + 0.3 * OWNER
TABLE = {
    "id": np.arange(ROWS),
    "port": PORT,
    "owner": OWNER,
    "children": RNG.choice(["0", "1", "2", "3+"], ROWS),
    "fare": RNG.gamma(2, 20, ROWS).round(2),
    "label": LABELS.astype(int),
}
RAW = {
    "age": RNG.choice([*map(str, range(20, 40)), "Unknown", "Unknown", "", "-"], ROWS),
    "ward": RNG.choice(["11", "24", "32", ""], ROWS),
}


@pytest.fixture
def exported(tmp_path, monkeypatch):
    """A model's held-out scores, its decision, and the scoring code run beside the downloads."""

    def exported(model, table, as_study=True):
        roles = roles_of(table, label="label", feature_kinds=(("ward", "category"),))
        dataset, _ = understand_features(roles, keep_gaps=True)
        train, rest = np.split(np.arange(ROWS), [TRAINED])
        schedule = Schedule(Parts(train, rest, rest), Step(train, rest))
        fit = Fitting(dataset, model, schedule, 0, as_study, keep=True).fit()
        scores = fit.scores[TRAINED:]
        decision = rocviz.select(LABELS[TRAINED:], {model.title: scores})
        decision.save(tmp_path / "rule.py")
        (tmp_path / "model.skops").write_bytes(pipeline_bytes(fit.pipeline))
        monkeypatch.chdir(tmp_path)
        monkeypatch.syspath_prepend(tmp_path)
        exec(scoring_code({model.title: "model.skops"}, [fit.pipeline]), code := {})
        del sys.modules["rule"]
        return scores, decision, code

    return exported


def as_pandas_reads(table):
    return pd.read_csv(io.StringIO(pd.DataFrame(table).to_csv(index=False)))[TRAINED:]


@pytest.mark.parametrize(
    ("name", "way"),
    [*product(MODELS, ["one-hot"]), *product(["lr", "c45"], ["study"]), ("lr", "large")],
)
def test_the_users_own_file_gets_the_scores_and_flags_that_were_judged(
    name, way, exported, monkeypatch
):
    monkeypatch.setattr(Dataset, "is_one_hot", way != "large")
    table = TABLE if way == "study" else TABLE | RAW
    scores, decision, code = exported(MODELS[name], table, as_study=way == "study")
    cases = as_pandas_reads(table)
    flagged = code["flag_cases"](cases)
    assert 0 < flagged.sum() < len(cases)
    np.testing.assert_array_equal(flagged, decision.predict(scores))
    code["flag"] = dict
    np.testing.assert_allclose(code["flag_cases"](cases)[MODELS[name].title], scores, 1e-12)


def test_a_missing_number_is_refused_since_no_such_row_was_judged(exported):
    table = {"fare": TABLE["fare"] + 30 * LABELS, "label": TABLE["label"]}
    *_, code = exported(MODELS["forest"], table)
    cases = as_pandas_reads(table)
    assert code["flag_cases"](cases).any()
    with pytest.raises(ValueError, match="missing in 'fare'"):
        code["flag_cases"](cases.assign(fare=np.nan))


def test_a_file_that_holds_another_type_is_refused(exported, tmp_path):
    *_, code = exported(MODELS["forest"], TABLE)
    (tmp_path / "model.skops").write_bytes(dumps(FunctionTransformer(os.getcwd)))
    with pytest.raises(UntrustedTypesFoundException, match="getcwd"):
        code["flag_cases"](as_pandas_reads(TABLE))
