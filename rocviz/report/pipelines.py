"""A trained model as a file, and the code that takes new cases through it."""

from collections.abc import Iterable
from typing import Any
from zipfile import ZIP_DEFLATED

from rocviz.inputs.cells import MAYBE_MISSING, SURELY_MISSING
from rocviz.inputs.roles.features import MISSING_LEVEL

_SCORING = '''\
import pandas as pd
from skops.io import load

from rule import flag

PIPELINES = {files!r}
TRUSTED = {trusted!r}  # a file that holds any other type is refused
GAPS = {gaps!r}
NUMBER_GAPS = GAPS + {number_gaps!r}


def flag_cases(cases):
    """Which cases to flag. `cases` is a DataFrame with the training table's columns.

    Read a CSV file with `keep_default_na=False`, or pandas takes a level called None for a gap.
    """
    scores = {costs}
    for model, path in PIPELINES.items():
        pipeline = load(path, trusted=TRUSTED)
        scores[model] = pipeline.predict_proba(prepared(cases, pipeline))[:, 1]
    return flag(scores)


def prepared(cases, pipeline):
    """The pipeline's columns, with categories spelt as they were in training."""
    cases = cases.rename(columns=lambda name: " ".join(str(name).split()))
    features = {{}}
    for name in pipeline.feature_names_in_:
        if name in pipeline.levels_:
            known = dict.fromkeys(GAPS, {missing!r})
            known |= {{plain(level): level for level in pipeline.levels_[name]}}
            features[name] = pd.Categorical([known.get(plain(c), str(c)) for c in cases[name]])
        else:
            gaps = {{*NUMBER_GAPS, *pipeline.gap_words_}}
            features[name] = [float("nan" if plain(c) in gaps else c) for c in cases[name]]
            if not pipeline.imputes_ and pd.isna(features[name]).any():
                raise ValueError(f"A number is missing in {{name!r}}, as none was in training.")
    return pd.DataFrame(features)


def plain(cell):
    return "" if pd.isna(cell) else " ".join(str(cell).split()).casefold().removesuffix(".0")
'''


def scoring_code(files: dict[str, str], pipelines: Iterable[Any], costs: Iterable[str] = ()) -> str:
    """Python that takes a raw table through each model's skops file, and then `rule.py`.

    Reading a table tidies its categories. A pipeline would take an untidied one for a new level,
    and silently give another score, so the code tidies them likewise. It trusts only the types
    that these `pipelines` hold. `costs` are the features that the rule reads too.
    """
    from skops.io import get_untrusted_types

    trusted = {
        name for each in pipelines for name in get_untrusted_types(data=pipeline_bytes(each))
    }
    return _SCORING.format(
        files=files,
        costs="{" + ", ".join(f"{name!r}: cases[{name!r}]" for name in costs) + "}",
        trusted=sorted(trusted),
        gaps=sorted(SURELY_MISSING),
        number_gaps=sorted(MAYBE_MISSING),
        missing=MISSING_LEVEL,
    )


def pipeline_bytes(pipeline: Any) -> bytes:
    """A fitted pipeline in the skops format, with what `describe_inputs` noted on it."""
    from skops.io import dumps

    return bytes(dumps(pipeline, compression=ZIP_DEFLATED))
