"""Explore where a cost is a column. Its cost sliders are factors on each case's gain and loss."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from rocviz.core.case_costs import CaseCosts
from rocviz.core.errors import InputError
from rocviz.core.roc.spaces import ScoreSpace, with_rows
from rocviz.decision.decision import Decision
from rocviz.decision.making import decide
from rocviz.decision.options import request_from
from rocviz.live.explore import Words
from rocviz.live.money import BEST, MoneySpace
from rocviz.live.rules import Json
from rocviz.report.money import gain_and_loss, sentence_at_any_scale
from rocviz.report.pages import what_explore_holds
from rocviz.ui.explore.scene import page_around, provisos
from rocviz.ui.state.cache import remembered
from rocviz.ui.state.conditions import PRIOR, own_prior
from rocviz.ui.state.costs import cost_options
from rocviz.ui.state.source import Source

_AMOUNTS = " It also reveals the costs' means, and each threshold's share of the money."


def money_scene(source: Source) -> tuple[str, Json]:
    """The scene, and Decide's own answer at the visitor's conditions."""
    options = cost_options(source)
    decision = _decision(source, options | {"prior": PRIOR.get()})
    if decision.conditions.per_case is None:
        raise InputError("The costs are the same in all validation rows. Give them as numbers.")
    costs = replace(decision.conditions.per_case, gain_scale=1.0, loss_scale=1.0)
    with st.sidebar, st.spinner("Deciding at every prior and cost…"):
        space, content = remembered(source, ("money", costs), partial(_built, source, costs))
    exact = space.picks(decision, [decision.sentence])
    exact[BEST]["answer"]["range"] = decision.forecast.intervals["expected_cost"]
    return content, exact


def what_money_holds(source: Source) -> str:
    return what_explore_holds(source.validation) + _AMOUNTS


def _decision(source: Source, options: Mapping[str, Any]) -> Decision:
    return decide(source.validation, request_from(options, own_prior(source)), source.test)


def _built(source: Source, costs: CaseCosts) -> tuple[MoneySpace, str]:
    def at_prior(prior: float) -> tuple[Decision, list[str]]:
        decision = _decision(source, vars(costs) | {"prior": prior})
        return decision, sentence_at_any_scale(decision)

    test = source.test if isinstance(source.test, ScoreSpace) else None
    space = MoneySpace(with_rows(source.validation, "A cost for each case"), test, costs)
    page = page_around(source, uploaded=True) | {"holds": what_money_holds(source)}
    words = _words(provisos(source, uploaded=True), costs, space.weightless)
    # The legend has curves that are no models, and so cannot be dropped.
    page |= {"undroppable": list(space.by_saving)}
    return space, space.scene(at_prior, prior=own_prior(source), words=words, page=page)


def _words(plain: Words, costs: CaseCosts, weightless: int) -> Words:
    gain, loss = gain_and_loss(costs)
    notes = [f"In the plots a positive weighs its gain ({gain}), and a negative its loss ({loss})."]
    if weightless:
        notes.append(f"Rows where that is 0 or less weigh 0 there: {weightless:,} of them.")
    if costs.cost_tp or costs.cost_tn:
        notes.append("The cost curve shows costs above a perfect rule's.")
    return replace(
        plain,
        notes=(*notes, *plain.notes),
        fpr_axis="Share of all losses incurred (FPR by cost)",
        tpr_axis="Share of the money caught (TPR by cost)",
        rates=("losses incurred", "money caught"),
        fn_slider="Factor on each gain",
        fp_slider="Factor on each loss",
        fn_help=f"Multiplies what a flag saves on a positive: {gain}.",
        fp_help=f"Multiplies what a flag adds on a negative: {loss}.",
        table="Rules",
    )
