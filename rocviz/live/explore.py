"""Everything that Explore's script needs to follow a drag without asking Python."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from plotly.io.json import to_json_plotly

from rocviz.core.conditions import METRICS, Conditions, Metric
from rocviz.core.methods.oracle import ORACLE, ORACLE_SUMMARY, ORACLE_TITLE, Oracle
from rocviz.core.methods.picks import Pick
from rocviz.core.methods.selectors import (
    DEFAULT_SELECTOR,
    SELECTORS,
    CornerSelector,
    Selector,
    selectors_for,
)
from rocviz.core.roc.hull import hull_of_curves
from rocviz.core.roc.spaces import RocSpace, ScoreSpace
from rocviz.core.rules.base import Rule
from rocviz.figures.roc import fpr_floor, roc_figure
from rocviz.figures.style import prominent_models, selector_symbol
from rocviz.live.glossary import define
from rocviz.live.rules import Json, RuleWriter

NAMED_MODELS = 8
"""The legend and the cost curve show at most this many models."""

_TERMS = {
    "prior": "prior",
    "fn": "FN cost",
    "fp": "FP cost",
    "roc": "ROC curve",
    "hull": "hull",
    "line": "iso-performance line",
    "costCurve": "cost curve",
    "selector": "selector",
    "regret": "regret",
    "distance": "distance",
}


@dataclass(frozen=True)
class Words:
    """What the view says about its data. `assumption` shows only until a prior is given."""

    prior_mark: str | None = None
    assumption: str | None = None
    notes: tuple[str, ...] = ()
    fpr_axis: str = "False positive rate (negatives flagged)"
    tpr_axis: str = "True positive rate (positives caught)"
    fn_slider: str = "Cost of a miss (FN)"
    fp_slider: str = "Cost of a false alarm (FP)"


def explore_scene(
    validation: RocSpace,
    test: RocSpace | None = None,
    *,
    prior: float | None = None,
    every_selector: bool = True,
    decided: Rule | None = None,
    words: Words | None = None,
) -> str:
    """The scene as JSON. `prior` holds until one is given, and is the rows' own by default."""
    source = _Source(validation, test, prior or validation.prior or 0.5)
    words = words or Words()
    view = {
        "figure": roc_figure(validation).to_plotly_json(),
        "floor": 0,
        "selectors": _selectors(source, every_selector),
        "priorMark": words.prior_mark,
        "assumption": words.assumption,
        "caveat": " ".join(words.notes),
    }
    return str(to_json_plotly(_facts(source) | view))


def explore_values(conditions: Conditions, metric: Metric = "expected") -> Json:
    """The controls' values at these conditions. The rest start at their defaults."""
    costs = {"fn": conditions.cost_fn, "fp": conditions.cost_fp}
    return {"prior": conditions.prior, **costs, "metric": metric}


@dataclass(frozen=True)
class _Source:
    validation: RocSpace
    test: RocSpace | None
    prior: float


def shown_selectors(space: RocSpace, every_selector: bool) -> list[Selector]:
    return selectors_for(space) if every_selector else [SELECTORS[DEFAULT_SELECTOR]]


def exact_picks(validation: RocSpace, test: RocSpace | None, picks: Mapping[str, Pick]) -> Json:
    writer = RuleWriter(validation, test)
    return {
        name: writer.rule(pick.rule, spoken=name == DEFAULT_SELECTOR)
        for name, pick in picks.items()
    }


def _selectors(source: _Source, every_selector: bool) -> list[Json]:
    writer = RuleWriter(source.validation, source.test)
    entries = [
        {"name": s.name, "title": s.title, "summary": s.summary, "follows": s.follows}
        | writer.steps(s.steps(source.validation), spoken=s.name == DEFAULT_SELECTOR)
        for s in shown_selectors(source.validation, every_selector)
    ]
    if source.test is not None:
        entries.append(
            {"name": ORACLE, "title": ORACLE_TITLE, "summary": ORACLE_SUMMARY, "follows": "metric"}
            | writer.steps(Oracle(source.validation, source.test).steps())
        )
    return [entry | {"symbol": selector_symbol(entry["name"])} for entry in entries]


def _facts(source: _Source) -> Json:
    space = source.validation
    colours = RuleWriter(space).colours
    named = prominent_models(space)[:NAMED_MODELS]
    models: list[Json] = [{"name": model, "colour": colours[model]} for model in named]
    envelopes = []
    if isinstance(space, ScoreSpace):
        for model in models:
            model["auc"] = f"{space.curves[model['name']].auc:.3f}"
            envelopes.append(_envelope(space, model["name"]) | {"colour": model["colour"]})
    unnamed = len(space.models) - len(models)
    return {
        "models": models,
        "moreModels": f"and {unnamed} more (point at one for its name)" if unnamed else None,
        "envelopes": envelopes,
        "prior": source.prior,
        "tested": source.test is not None,
        "leastFpr": 5 * fpr_floor(space),
        "metrics": [
            {"value": m, "label": f"{m.capitalize()} cost", "help": define(f"{m} cost")}
            for m in METRICS
        ],
        "help": {key: define(term) for key, term in _TERMS.items()} | _remarks(source),
    }


def _envelope(space: ScoreSpace, model: str) -> Json:
    """One model's own cost curve, through enough of its corners to draw it."""
    fpr, tpr = hull_of_curves([space.curves[model]]).corners
    kept = np.unique(np.linspace(0, len(fpr) - 1, 40).round().astype(int))[::-1]
    fpr, tpr = fpr[kept], tpr[kept]
    with np.errstate(divide="ignore"):
        slopes = np.minimum(abs(np.diff(tpr) / np.diff(fpr)), 1e300)
    picks = [{"fpr": x, "tpr": y} for x, y in zip(fpr.tolist(), tpr.tolist(), strict=True)]
    return {"breaks": slopes.tolist(), "picks": picks}


def _remarks(source: _Source) -> dict[str, str]:
    lacking: dict[str, list[str]] = {}
    for selector in SELECTORS.values():
        if selector.obstacle(source.validation):
            by_counts = isinstance(selector, CornerSelector)
            need = "counts (tp, fp, fn, tn) on the same rows" if by_counts else "each row's scores"
            lacking.setdefault(need, []).append(selector.title)
    obstacles = [
        f"Not offered without {need}: {', '.join(titles)}." for need, titles in lacking.items()
    ]
    same = "ROCCH and Exp-Cost-Min always agree; Norm-Cost-Min is the same at a prior of 50%."
    return {
        "same": " ".join([same, *obstacles]),
        "beaten": "Regret is below 0 where a rule off the hull beats the oracle, which is on it.",
    }
