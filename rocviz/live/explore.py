"""Everything that Explore's script needs to follow a drag without asking Python."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace

import msgspec

from rocviz.core.conditions import METRICS, Conditions, Metric
from rocviz.core.methods.selectors import (
    DEFAULT_SELECTOR,
    SELECTORS,
    CornerSelector,
    Selector,
    selectors_for,
)
from rocviz.core.roc.spaces import RocSpace
from rocviz.core.rules.base import Rule
from rocviz.core.rules.threshold import ThresholdRule
from rocviz.figures.roc import fpr_floor
from rocviz.live.answers import PHRASES, answers
from rocviz.live.curves import model_curves
from rocviz.live.glossary import define
from rocviz.live.rules import Json, RuleWriter
from rocviz.live.steps import StepTables

MOST_BYTES = 560_000
"""A larger scene is built again in less detail, so that a saved page stays under 1 MB."""
_MOST_CORNERS = 500
_TERMS = {
    "prior": "prior",
    "fn": "FN cost",
    "fp": "FP cost",
    "roc": "ROC curve",
    "hull": "hull",
    "line": "iso-performance line",
    "cost": "cost curve",
    "threshold": "threshold",
    "precision": "average precision",
    "benefit": "net benefit",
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
    fn_help: str | None = None
    fp_help: str | None = None
    rates: tuple[str, str] = ("FPR", "TPR")
    table: str = "Selectors"

    def net(self) -> "Words":
        """For conditions in which right answers cost something too."""
        return replace(
            self,
            notes=("The pictures show costs above a perfect classifier's.", *self.notes),
            fn_slider="A miss, less a catch",
            fp_slider="A false alarm, net",
            fn_help="The cost of a miss, less that of a catch.",
            fp_help="The cost of a false alarm, less that of a negative left alone.",
        )


def explore_scene(
    validation: RocSpace,
    test: RocSpace | None = None,
    *,
    prior: float | None = None,
    every_selector: bool = True,
    decided: Rule | None = None,
    words: Words | None = None,
    page: Json | None = None,
) -> str:
    """The scene as JSON.

    Parameters
    ----------
    prior : float
        Holds until one is given. The default is the rows' own.
    decided : Rule
        Keeps a row and a marker, whatever the sliders say.
    page : dict
        What the dashboard offers around the view, such as its examples.
    """
    facts = scene_facts(validation, test, prior, words or Words(), page or {})
    facts["everySelector"] = every_selector
    for detail in (1, 0.6, 0.3, 0.1, 0.02):
        drawn = _drawn(
            validation, test, shown_selectors(validation, every_selector), decided, detail
        )
        if len(scene := msgspec.json.encode(facts | drawn)) <= MOST_BYTES:
            break
    return scene.decode()


def scene_facts(
    validation: RocSpace, test: RocSpace | None, prior: float | None, words: Words, page: Json
) -> Json:
    """All of a scene but its curves and rules."""
    return {
        "prior": prior or validation.prior or 0.5,
        "tested": test is not None,
        "floor": fpr_floor(validation),
        "modelCount": len(validation.models),
        "cornerCount": len(validation.hull.leaders),
        "metrics": [
            {"value": m, "label": f"{m.capitalize()} cost", "help": define(f"{m} cost")}
            for m in METRICS
        ],
        "help": {key: define(term) for key, term in _TERMS.items()} | _remarks(validation),
        "phrases": PHRASES,
        "words": asdict(words),
        "page": page,
    }


def explore_values(conditions: Conditions, metric: Metric = "expected") -> Json:
    """The controls' values at these conditions. The rest start at their defaults."""
    return {"prior": conditions.prior, **cost_values(conditions), "metric": metric}


def cost_values(conditions: Conditions) -> Json:
    right = {"tp": conditions.cost_tp, "tn": conditions.cost_tn}
    return {"fn": conditions.gain, "fp": conditions.loss, "right": right}


def shown_selectors(space: RocSpace, every_selector: bool) -> list[Selector]:
    return selectors_for(space) if every_selector else [SELECTORS[DEFAULT_SELECTOR]]


def exact_picks(validation: RocSpace, test: RocSpace | None, rules: Mapping[str, Rule]) -> Json:
    """Python's own picks by name, which the script prefers to its look-ups."""
    writer = RuleWriter(validation, test)
    picks = {name: _written(writer, rule) for name, rule in rules.items()}
    [picks[DEFAULT_SELECTOR]["answer"]] = answers([rules[DEFAULT_SELECTOR]], validation, test)
    return picks


def _drawn(
    validation: RocSpace,
    test: RocSpace | None,
    selectors: list[Selector],
    decided: Rule | None,
    detail: float,
) -> Json:
    tables = StepTables(validation, test, math.ceil(_MOST_CORNERS * detail))
    places = {
        "corners": tables.corners(),
        "selectors": tables.selectors(selectors),
        "measures": tables.measures(),
        "decided": decided and tables.place(decided),
    }
    writer = RuleWriter(validation, test)
    rules = [_written(writer, rule) for rule in tables.rules]
    leads = tables.lead.rules
    for rule, answer in zip(leads, answers(leads, validation, test), strict=True):
        rules[tables.place(rule)]["answer"] = answer
    models = model_curves(validation, test, leads, detail)
    return places | {"rules": rules, "models": models}


def _written(writer: RuleWriter, rule: Rule) -> Json:
    entry = writer.rule(rule)
    if isinstance(rule, ThresholdRule):
        entry |= {"model": rule.model, "threshold": rule.threshold}
    return entry


def _remarks(space: RocSpace) -> dict[str, str]:
    lacking: dict[str, list[str]] = {}
    for selector in SELECTORS.values():
        if selector.obstacle(space):
            by_counts = isinstance(selector, CornerSelector)
            need = "counts (tp, fp, fn, tn) on the same rows" if by_counts else "each row's scores"
            lacking.setdefault(need, []).append(selector.title)
    obstacles = (
        f"Not offered without {need}: {', '.join(titles)}." for need, titles in lacking.items()
    )
    return {
        "lacking": " ".join(obstacles),
        "beaten": "Regret is below 0 where a rule off the hull beats the oracle, which is on it.",
    }
