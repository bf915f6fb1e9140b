"""Explore's live view, and the settings that it keeps in the address."""

from functools import partial
from typing import Any

import streamlit as st

from rocviz.core.conditions import Metric
from rocviz.core.errors import InputError
from rocviz.core.methods.isometrics import MEASURES
from rocviz.core.methods.oracle import ORACLE, Oracle
from rocviz.core.rules.base import Rule
from rocviz.live.explore import cost_values, exact_picks, shown_selectors
from rocviz.report.pages import explore_page, what_explore_holds
from rocviz.study.plan import UPLOAD
from rocviz.ui.explore.actions import act, turn_page
from rocviz.ui.explore.examples import shown_example
from rocviz.ui.explore.scene import scene_content
from rocviz.ui.sidebar.source_panel import DATA
from rocviz.ui.state.cache import remembered
from rocviz.ui.state.conditions import COST_FN, COST_FP, METRIC, PRIOR, current_conditions
from rocviz.ui.state.costs import SCALES, cost_columns
from rocviz.ui.state.settings import Setting, one_of, switch
from rocviz.ui.state.source import Source
from rocviz.ui.state.yours import YOURS
from rocviz.ui.widgets.live import live
from rocviz.ui.widgets.saving import offer_page
from rocviz.ui.widgets.text import show_error

_VIEWS: list[Setting[Any]] = [
    *map(switch, ("zoom", "test", "distance")),
    Setting("log", None, switch("log").parse),  # without it, the prior decides
    Setting("present", False, switch("present").parse, scope="explore"),
    one_of("panel", ("cost", "threshold", "precision", "benefit"), "cost"),
    one_of("iso", ("", *MEASURES), ""),
]
_BY_CASE = ("zoom", "test", "log", "present")
"""The views that keep their meaning where each case has its own costs."""


def explore_view(source: Source) -> None:
    turn_page()
    try:
        (_by_case if cost_columns(source) else _by_class)(source)
    except InputError as error:  # the sliders cannot make such costs, but Decide's boxes can
        show_error(error)
        st.page_link("pages/decide.py", label="Change the costs on Decide")


def _by_class(source: Source) -> None:
    uploaded, at = DATA.get() == UPLOAD, current_conditions(source)
    # Someone who brings scores wants one answer; someone who trains wants the comparison.
    every_selector = switch("selectors", True) if source.fits else switch("compare")
    controls: list[Setting[Any]] = [PRIOR, METRIC, *_VIEWS]
    settings = {setting.name: setting for setting in controls} | {"all": every_selector}
    values: dict[str, Any] = {name: setting.get() for name, setting in settings.items()}
    values |= cost_values(at) | {"example": shown_example()}
    rules = _rules(source, values["all"], values["metric"])
    if yours := YOURS.get(source.validation, private=uploaded):
        rules["yours"] = yours
        values["yours"] = {"model": yours.model, "threshold": yours.threshold}

    def receive(changed: dict[str, Any]) -> None:
        for name, setting in settings.items():
            setting.receive(changed.get(name))
        for cost, right in ((COST_FN, at.cost_tp), (COST_FP, at.cost_tn)):
            if isinstance(net := changed.get(cost.name), int | float):
                cost.receive(float(f"{net + right:.14g}") if right else net)
        match changed.get("yours"):
            case {"model": str(model), "threshold": threshold}:
                YOURS.set(model, threshold, private=uploaded)
            case None if yours:
                YOURS.clear()
        act(changed.get("action") or {}, source, uploaded=uploaded)

    net = bool(at.cost_tp or at.cost_tn)
    content = scene_content(source, every_selector=values["all"], uploaded=uploaded, net=net)
    exact = exact_picks(source.validation, source.test, rules)
    live("explore", content, values, key="explore", on_change=receive, exact=exact)
    _offer_page(source, content, values, what_explore_holds(source.validation))


def _by_case(source: Source) -> None:
    from rocviz.ui.explore.money import money_scene, what_money_holds

    controls: list[Setting[Any]] = [PRIOR, *(view for view in _VIEWS if view.name in _BY_CASE)]
    settings = {setting.name: setting for setting in controls}
    settings |= {"fn": SCALES["gain_scale"], "fp": SCALES["loss_scale"]}
    values = {name: setting.get() for name, setting in settings.items()}

    def receive(changed: dict[str, Any]) -> None:
        for name, setting in settings.items():
            setting.receive(changed.get(name))
        act(changed.get("action") or {}, source, uploaded=True)

    content, exact = money_scene(source)
    live("explore", content, values, key="explore", on_change=receive, exact=exact)
    saved = {"saved": values | {"exact": exact}}
    _offer_page(source, content, values | saved, what_money_holds(source))


def _offer_page(source: Source, content: str, values: dict[str, Any], holds: str) -> None:
    about = {"title": f"rocviz: {source.title}", "holds": holds}
    offer_page(partial(explore_page, content, values | {"present": False}, **about), "explore.html")


def _rules(source: Source, every_selector: bool, metric: Metric) -> dict[str, Rule]:
    validation, test, conditions = source.validation, source.test, current_conditions(source)
    rules = {
        selector.name: selector.fit(validation, conditions, metric)
        for selector in shown_selectors(validation, every_selector)
    }
    if test is not None:
        oracle = remembered(source, ORACLE, lambda: Oracle(validation, test))
        rules[ORACLE] = oracle.choose(conditions, metric)
    return rules
