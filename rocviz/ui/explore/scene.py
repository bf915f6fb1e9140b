"""Everything that Explore's script needs to follow a drag without asking Python."""

from collections.abc import Mapping

import numpy as np
from plotly.io.json import to_json_plotly

from rocviz.core.conditions import METRICS
from rocviz.core.methods.oracle import ORACLE, ORACLE_SUMMARY, ORACLE_TITLE, Oracle
from rocviz.core.methods.picks import Pick
from rocviz.core.methods.selectors import (
    DEFAULT_SELECTOR,
    SELECTORS,
    CornerSelector,
    Selector,
    selectors_for,
)
from rocviz.core.numbers import percent
from rocviz.core.roc.hull import hull_of_curves
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.figures.roc import fpr_floor, roc_figure
from rocviz.figures.style import prominent_models, selector_symbol
from rocviz.ui.state.cache import remembered
from rocviz.ui.state.conditions import own_prior
from rocviz.ui.state.source import Source
from rocviz.ui.widgets.glossary import define
from rocviz.ui.widgets.live_content import Json, RuleWriter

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


def scene_content(
    source: Source,
    *,
    log: bool = False,
    test_curves: bool = False,
    every_selector: bool = True,
    uploaded: bool = False,
) -> str:
    """The scene as JSON, worked out once for each source and view."""

    def build() -> str:
        test = source.test if test_curves else None
        view = {
            "figure": roc_figure(source.validation, test=test, log_fpr=log).to_plotly_json(),
            "floor": fpr_floor(source.validation) if log else 0,
            "selectors": remembered(
                source, ("steps", every_selector), lambda: _selectors(source, every_selector)
            ),
            **_provisos(source, uploaded),
        }
        return str(to_json_plotly(remembered(source, "explore", lambda: _facts(source)) | view))

    return remembered(source, ("explore", log, test_curves, every_selector), build)


def shown_selectors(source: Source, every_selector: bool) -> list[Selector]:
    return selectors_for(source.validation) if every_selector else [SELECTORS[DEFAULT_SELECTOR]]


def exact_picks(source: Source, picks: Mapping[str, Pick]) -> Json:
    writer = RuleWriter(source.validation, source.test)
    return {
        name: writer.rule(pick.rule, spoken=name == DEFAULT_SELECTOR)
        for name, pick in picks.items()
    }


def _selectors(source: Source, every_selector: bool) -> list[Json]:
    writer = RuleWriter(source.validation, source.test)
    entries = [
        {"name": s.name, "title": s.title, "summary": s.summary, "follows": s.follows}
        | writer.steps(s.steps(source.validation), spoken=s.name == DEFAULT_SELECTOR)
        for s in shown_selectors(source, every_selector)
    ]
    if source.test is not None:
        entries.append(
            {"name": ORACLE, "title": ORACLE_TITLE, "summary": ORACLE_SUMMARY, "follows": "metric"}
            | writer.steps(Oracle(source.validation, source.test).steps())
        )
    return [entry | {"symbol": selector_symbol(entry["name"])} for entry in entries]


def _facts(source: Source) -> Json:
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
        "prior": own_prior(source),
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


def _remarks(source: Source) -> dict[str, str]:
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


def _provisos(source: Source, uploaded: bool) -> Json:
    """What the answer rests on. The assumption shows only until the visitor gives a prior."""
    share = percent(own_prior(source), 3)
    mark: str | None = f"{'training data' if source.fits else 'your file'} {share}"
    if source.fits and not uploaded:
        assumption = (
            f"{source.title}, at its own share of positives. Drag the sliders to change it."
        )
    elif source.prior is None:
        mark, assumption = None, "This assumes a prior of 50%, since rates do not give one."
    else:
        assumption = (
            "This assumes the file's own prior: wrong for down-sampled or case-control data."
        )
    caveat = "Costs are measured on the rows that chose the rule, so they are optimistic."
    return {
        "priorMark": mark,
        "assumption": assumption,
        "caveat": caveat if source.test is None else None,
    }
