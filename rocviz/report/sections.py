"""The whole account of a decision, in reading order, for the terminal and the report."""

from collections.abc import Iterable, Sequence

from rocviz.core.methods.oracle import ORACLE
from rocviz.core.methods.picks import Pick
from rocviz.core.rules.blend import BlendRule
from rocviz.core.rules.saving import SavingRule
from rocviz.core.ties import excess
from rocviz.record.record import Record
from rocviz.report import holding, tables, wording
from rocviz.report.layout import Block
from rocviz.report.luck.bootstrap import bootstrap_blocks
from rocviz.report.luck.comparison import comparison_blocks

EFFECT = "What it will do"
REACH = "How far it holds"
LUCK = "How much is luck"
SELECTORS = "What each selector picks"
MODELS = "What do we lose by keeping each other model?"
DATA = "The data"
QUICK = 500_000
"""Up to this many scores (rows times models), every selector is quick."""


def grounds(record: Record) -> list[str]:
    """What follows the answer: the conditions, and the reasons."""
    return [wording.conditions_sentence(record), *wording.reasons(record)]


def selector_blocks(record: Record, *, quick: bool = False) -> list[Block]:
    """With `quick`, large data is spared the selectors, some of which must first fit something."""
    request = record.request
    if quick and (record.data.rows_used or 0) * len(record.data.models) > QUICK:
        return ["Left out to keep the answer quick. The decision record has them."]
    own = record.pick.selector not in record.picks or record.request.limits
    picks = (
        {"this rule": record.pick} if own else {record.pick.selector: record.pick}
    ) | record.picks
    blocks: list[Block] = [tables.selectors_table(picks, request.metric)]
    if record.conditions.per_case:
        blocks.append("The selectors choose by the mean costs, and are judged by each case's own.")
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
    costed = record.request.aim == "cost"
    every: dict[str, Sequence[Block | None]] = {
        EFFECT: [
            tables.measures_table(record),
            tables.confusion_table(record),
            tables.savings_table(record),
            wording.basis_sentence(record),
        ],
        REACH: [" ".join(holding.holding_sentences(record)), holding.hybrid_sentence(record)],
        MODELS: models_blocks(record),
        **asked_for(record),
        SELECTORS: selector_blocks(record, quick=quick) if costed else [],
        DATA: [" ".join(record.origin.notes), tables.auc_table(record)],
    }
    return {title: list(filter(None, blocks)) for title, blocks in every.items() if any(blocks)}


def models_blocks(record: Record) -> list[Block]:
    within = ", within the same limits" if record.request.limits else ""
    note = f"Each model with its own best rule{within}, as measured on the validation data."
    costs = (pick.expected_cost for pick in record.by_model.values() if pick)
    if record.conditions.per_case and any(cost < record.pick.expected_cost for cost in costs):
        note += (
            " A few large costs can flatter a model, so the lowest measured cost does not decide."
        )
    if isinstance(record.pick.rule, SavingRule):
        note = (
            f"Each model by expected saving{within}, as measured on the validation data. The best "
            "calibrated model is used unless another is cheaper by more than luck."
        )
    return [table, note] if (table := tables.models_table(record)) else []


def asked_for(record: Record) -> dict[str, list[Block]]:
    """The sections that are there only on request."""
    statistics, luck = record.statistics, []
    if statistics.comparison:
        luck += comparison_blocks(statistics.comparison, record.data)
    if statistics.bootstrap:
        luck += bootstrap_blocks(statistics.bootstrap, record.pick)
    found = {LUCK: luck} if luck else {}
    if estimate := statistics.prior_estimate:
        found["The prior, from unlabelled scores"] = [estimate.sentence, *estimate.warnings]
    return found


def summary(record: Record) -> list[Block]:
    """The short answer that follows the sentence: forecast, saving, band, and what was read."""
    money = " ".join(
        filter(None, (wording.outcome_sentence(record), wording.saving_sentence(record)))
    )
    read = (
        "Read " + " ".join(record.origin.notes)
        if record.origin.source
        else " ".join(record.origin.notes)
    )
    blocks = tables.forecast_table(record), money, holding.band_sentence(record), read
    return list(filter(None, blocks))
