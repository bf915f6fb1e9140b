"""The whole account of a decision, in reading order, for the terminal and the report."""

from collections.abc import Iterable

from rocviz.core.methods.oracle import ORACLE
from rocviz.core.methods.picks import Pick
from rocviz.core.rules.blend import BlendRule
from rocviz.core.ties import excess
from rocviz.record.record import Record
from rocviz.report import tables, wording
from rocviz.report.layout import Block
from rocviz.report.luck.bootstrap import bootstrap_blocks
from rocviz.report.luck.comparison import comparison_blocks
from rocviz.report.luck.evidence import evidence_of

EFFECT = "What it will do"
REACH = "How far it holds"
LUCK = "How much is luck"
SELECTORS = "What each selector picks"
DATA = "The data"
QUICK = 500_000
"""Up to this many scores (rows times models), every selector is quick."""


def grounds(record: Record) -> list[str]:
    """What follows the answer: the conditions, and the reasons."""
    return [wording.conditions_sentence(record.conditions), *wording.reasons(record)]


def selector_blocks(record: Record, *, quick: bool = False) -> list[Block]:
    """With `quick`, large data is spared the selectors, some of which must first fit something."""
    request = record.request
    if quick and (record.data.rows_used or 0) * len(record.data.models) > QUICK:
        return ["Left out to keep the answer quick. The decision record has them."]
    picks = {record.pick.selector: record.pick} | record.picks
    blocks: list[Block] = [tables.selectors_table(picks, request.metric)]
    if record.request.limits or record.request.ranges:
        blocks.append("Only the first row takes account of the limits and ranges.")
    elif (blend := _cheaper_blend(record, picks.values())) is not None:
        blocks.append(
            f"The selector {blend.selector} costs less here by combining models, all of which "
            "must then run in use. Choose it by name, and check its lead with the bootstrap."
        )
    if oracle := picks.get(ORACLE):
        note = (
            "The oracle is the hull's best rule with hindsight: a yardstick, not a rule to deploy."
        )
        if any(pick.regret(oracle, request.metric) < 0 for pick in picks.values()):
            note += " A rule off the hull can beat it, which makes its regret negative."
        blocks.append(note)
    return blocks


def _cheaper_blend(record: Record, picks: Iterable[Pick]) -> Pick | None:
    metric = record.request.metric
    blends = (pick for pick in picks if isinstance(pick.rule, BlendRule))
    return next((p for p in blends if excess(p.cost(metric), record.pick.cost(metric)) < 0), None)


def sections(record: Record, *, quick: bool = False) -> dict[str, list[Block]]:
    """Blocks by heading. A section with nothing to say is left out."""
    statistics = record.statistics
    estimate = statistics.prior_estimate
    evidence = evidence_of(record)
    every: dict[str, list[Block | None]] = {
        EFFECT: [
            tables.measures_table(record),
            tables.confusion_table(record),
            tables.savings_table(record),
            wording.optimism(record),
        ],
        REACH: [
            " ".join(wording.reach_sentences(record)),
            wording.losers_sentence(record),
            wording.hybrid_sentence(record),
        ],
        "The prior, from unlabelled scores": (
            [estimate.sentence, *estimate.warnings] if estimate else []
        ),
        LUCK: [*(evidence.blocks() if evidence else ()), *_asked_for(record)],
        SELECTORS: [*selector_blocks(record, quick=quick)],
        DATA: [" ".join(record.origin.notes), tables.auc_table(record)],
    }
    return {title: list(filter(None, blocks)) for title, blocks in every.items() if any(blocks)}


def _asked_for(record: Record) -> list[Block]:
    comparison, resampled = record.statistics.comparison, record.statistics.bootstrap
    blocks = comparison_blocks(comparison, weighted=record.data.weighted) if comparison else []
    return blocks + (bootstrap_blocks(resampled, record.pick) if resampled else [])


def brief_sections(record: Record) -> dict[str, list[Block]]:
    """The same account for a terminal: tables of one rule are folded into a few lines."""
    data = " ".join(filter(None, (*record.origin.notes, wording.auc_sentence(record))))
    brief = sections(record, quick=True)
    brief[EFFECT] = [
        tables.rates_table(record),
        f"{wording.outcome_sentence(record)} {wording.optimism(record)}",
        tables.savings_table(record),
    ]
    brief[LUCK] = _asked_for(record)
    brief[DATA] = [data] if data else []
    return {title: blocks for title, blocks in brief.items() if blocks}
