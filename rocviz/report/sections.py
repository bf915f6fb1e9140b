"""The whole account of a decision, in reading order, for the terminal and the report."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from rocviz.core.methods.oracle import ORACLE
from rocviz.core.methods.picks import Pick, all_picks
from rocviz.core.methods.selectors import TIE, CornerSelector, selectors_for
from rocviz.core.phrases import listed
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.report import tables, wording
from rocviz.report.tables import Table

if TYPE_CHECKING:
    from rocviz.decision.decision import Decision

EFFECT = "What it will do"
REACH = "How far it holds"
LUCK = "How much is luck"
SELECTORS = "What each selector picks"
DATA = "The data"
QUICK = 500_000
"""Up to this many scores (rows times models), every selector is quick."""


Block = str | Table


def grounds(decision: Decision) -> list[str]:
    """What follows the answer: the conditions, and the reasons."""
    return [wording.conditions_sentence(decision.conditions), *wording.reasons(decision)]


def selector_blocks(decision: Decision, *, quick: bool = False) -> list[Block]:
    """With `quick`, large data is spared the selectors that must first fit something to it."""
    space, request = decision.validation, decision.request
    slow = []
    if quick and isinstance(space, ScoreSpace) and len(space.sample) * len(space.models) > QUICK:
        slow = [s for s in selectors_for(space) if not isinstance(s, CornerSelector)]
        others = [s for s in selectors_for(space) if s not in slow]
        picks = all_picks(
            space, request.conditions, request.metric, test=decision.test, selectors=others
        )
    else:
        picks = decision.picks
    picks = {decision.pick.selector: decision.pick} | picks
    blocks: list[Block] = [tables.selectors_table(picks, request.metric)]
    if left_out := [selector.name for selector in slow if selector.name not in picks]:
        blocks.append(
            f"Left out to keep the answer quick: {listed(left_out)}. Ask for a selector by name, "
            "or for the decision record, which has them all."
        )
    if decision.request.limits or decision.request.ranges:
        blocks.append("Only the first row takes account of the limits and ranges.")
    elif (blend := _cheaper_blend(decision, picks.values())) is not None:
        blocks.append(
            f"The selector {blend.selector} costs less here by combining models, all of which "
            "must then run in use. Choose it by name, and check its lead with the bootstrap."
        )
    if oracle := picks.get(ORACLE):
        note = (
            "The oracle is the hull's best rule with hindsight: a yardstick, not a rule to deploy."
        )
        if any(tables.regret(pick, oracle, request.metric) < 0 for pick in picks.values()):
            note += " A rule off the hull can beat it, which makes its regret negative."
        blocks.append(note)
    return blocks


def _cheaper_blend(decision: Decision, picks: Iterable[Pick]) -> Pick | None:
    metric = decision.request.metric
    to_beat = decision.pick.cost(metric) * (1 - TIE)
    return next((pick for pick in picks if pick.rule.blend and pick.cost(metric) < to_beat), None)


def sections(decision: Decision, *, quick: bool = False) -> dict[str, list[Block]]:
    """Blocks by heading. A section with nothing to say is left out."""
    statistics = decision.statistics
    estimate = statistics.prior_estimate
    error_bars = (statistics.evidence, statistics.comparison, statistics.bootstrap)
    every: dict[str, list[Block | None]] = {
        EFFECT: [
            tables.measures_table(decision),
            tables.confusion_table(decision),
            tables.savings_table(decision),
            wording.optimism(decision),
        ],
        REACH: [
            " ".join(wording.reach_sentences(decision)),
            wording.losers_sentence(decision),
            wording.hybrid_sentence(decision),
        ],
        "The prior, from unlabelled scores": (
            [estimate.sentence, *estimate.warnings] if estimate else []
        ),
        LUCK: [block for part in error_bars if part for block in part.blocks()],
        SELECTORS: [*selector_blocks(decision, quick=quick)],
        DATA: [" ".join(decision.origin.notes), tables.auc_table(decision)],
    }
    return {title: list(filter(None, blocks)) for title, blocks in every.items() if any(blocks)}


def brief_sections(decision: Decision) -> dict[str, list[Block]]:
    """The same account for a terminal: tables of one rule are folded into a few lines."""
    statistics = decision.statistics
    asked_for = (statistics.comparison, statistics.bootstrap)
    data = " ".join(filter(None, (*decision.origin.notes, wording.auc_sentence(decision))))
    brief = sections(decision, quick=True)
    brief[EFFECT] = [
        tables.rates_table(decision),
        f"{wording.outcome_sentence(decision)} {wording.optimism(decision)}",
        tables.savings_table(decision),
    ]
    brief[LUCK] = [block for part in asked_for if part for block in part.blocks()]
    brief[DATA] = [data] if data else []
    return {title: blocks for title, blocks in brief.items() if blocks}
