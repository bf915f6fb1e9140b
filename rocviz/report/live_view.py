"""A decision's live view: Explore at its conditions, with the decided rule always in sight."""

import json
from dataclasses import replace

import numpy as np

from rocviz.core.phrases import rule_label
from rocviz.core.roc.spaces import ClassifierSpace, RocSpace
from rocviz.core.rules.base import Rule
from rocviz.core.rules.classifier import ClassifierRule
from rocviz.core.rules.constant import ConstantRule
from rocviz.live.explore import Words, explore_scene, explore_values
from rocviz.live.rules import Json
from rocviz.record.record import Record
from rocviz.report.pages import what_explore_holds

_MOST_CORNERS = 300
_HULL_ONLY = (
    "A saved decision holds only the corners of the hull, and not every corner's threshold."
)


def live_view(record: Record, validation: RocSpace | None, test: RocSpace | None) -> Json | None:
    """What `assets/live/offline/explore.js` reads. A loaded decision has no `validation`.

    There is none with a cost for each case, which no slope stands for.
    """
    if record.conditions.per_case:
        return None
    words, decided, at = Words(prior_mark="as decided"), record.pick.rule, record.conditions
    if at.cost_tp or at.cost_tn:
        words = words.net()
    loaded = validation is None
    if validation is None:
        validation, decided = _stored_corners(record)
        words = replace(words, notes=(*words.notes, _HULL_ONLY))
    scene = explore_scene(
        validation,
        test,
        prior=at.prior,
        every_selector=False,
        decided=decided,
        words=words,
    )
    values = explore_values(at, record.request.metric)
    content, holds = json.loads(scene), what_explore_holds(validation)
    content["help"]["lacking"] = ""  # about selectors that this view does not offer
    return {"content": content, "values": values, "holds": holds, "loaded": loaded}


def _stored_corners(record: Record) -> tuple[ClassifierSpace, Rule]:
    """The hull's corners and the pick as classifiers, named by their rules where known."""
    known = [*record.baselines.values(), *record.robustness.stretch, *record.picks.values()]
    names = {(pick.fpr, pick.tpr): rule_label(pick.rule) for pick in known}
    corners = record.hull[1:-1]
    step = len(corners) // _MOST_CORNERS + 1
    points = {
        names.get(corner, f"the rule at corner {number}"): corner
        for number, corner in list(enumerate(corners, start=2))[::step]
    }
    pick, label = record.pick, rule_label(record.pick.rule)
    points = {label: (pick.fpr, pick.tpr)} | points
    space = ClassifierSpace(list(points), *np.array(list(points.values())).T)
    return space, pick.rule if isinstance(pick.rule, ConstantRule) else ClassifierRule(label)
