"""Addresses that open a view."""

from collections.abc import Sequence

from rocviz.core.conditions import Conditions, Metric
from rocviz.core.numbers import exact
from rocviz.learning.models import PAPER_MODELS, model_named
from rocviz.learning.split import Split
from rocviz.study.plan import UPLOAD
from rocviz.ui.state.conditions import COST_FN, COST_FP, METRIC, PRIOR
from rocviz.ui.state.settings import switch

AS_STUDY = switch("as-study")
"""Train on an upload as the studies do: on its complete rows, with their encoding and models."""


def explore_query(
    dataset: str,
    split: Split,
    seed: int,
    conditions: Conditions,
    metric: Metric = "expected",
    models: Sequence[str] = PAPER_MODELS,
) -> dict[str, str]:
    """A study's result in Explore, for `st.page_link`, which keeps the visitor's upload.

    `dataset` is a catalog name, or `UPLOAD`.
    """
    return {
        "data": dataset,
        "split": str(split),
        **({AS_STUDY.name: "1"} if dataset == UPLOAD else {}),
        "seed": str(seed),
        "models": ",".join(model_named(name).name for name in models),
        PRIOR.name: exact(conditions.prior),
        COST_FN.name: exact(conditions.cost_fn),
        COST_FP.name: exact(conditions.cost_fp),
        METRIC.name: metric,
    }
