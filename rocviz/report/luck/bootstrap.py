"""What the bootstrap of the whole selection found."""

from functools import partial

from rocviz.core.methods.picks import Pick
from rocviz.core.methods.selectors import SELECTORS
from rocviz.core.numbers import exact, percent, significant
from rocviz.record.statistics import BootstrapReport, Winner
from rocviz.report.layout import NOT_DEFINED, Block, Table, span

ENOUGH_REPLICATES = 200
_MOST_WINNERS_SHOWN = 8
_NO_MODEL = {
    "flag-nobody": "flag nobody",
    "flag-everybody": "flag everybody",
    "blend": "a blend",
    "expected-saving": "a blend",
    None: "no rule meets the limits",
}


def bootstrap_blocks(report: BootstrapReport, pick: Pick) -> list[Block]:
    own = report.selectors[report.deployed]
    same = Winner(pick.kind, pick.model, 0)
    same = next((w for w in own.winners if (w.kind, w.model) == (pick.kind, pick.model)), same)
    sentence = (
        f"Chosen afresh on {report.replicates:,} resamples of the validation rows, the pick is "
        f"again {_label(same)} in {percent(same.share)} of them."
    )
    if own.interval:
        sentence += (
            f" The rule's true {report.metric} cost is likely to be {span(own.interval)}; "
            f"on the rows that chose it, it is {significant(own.in_sample_cost)}."
        )
    return [sentence, _winners(own.winners), report.verdict, _costs(report), _note(report)]


def _label(winner: Winner) -> str:
    return _NO_MODEL[winner.kind] if winner.model is None else winner.model


def _winners(found: list[Winner]) -> Table:
    rows = [
        [
            _label(winner),
            percent(winner.share),
            _short(winner.median_threshold),
            " to ".join(map(_short, winner.threshold_interval or ())),
        ]
        for winner in found[:_MOST_WINNERS_SHOWN]
    ]
    if rest := found[_MOST_WINNERS_SHOWN:]:
        rows.append([f"{len(rest)} more", percent(sum(w.share for w in rest)), "", ""])
    return Table(["Picked", "How often", "Median threshold", "Middle 95%"], rows)


def _costs(report: BootstrapReport) -> Table:
    leader, rows = report.lowest_cost, []
    for name, own in report.selectors.items():
        out_of_bag = (
            NOT_DEFINED if own.out_of_bag_cost is None else significant(own.out_of_bag_cost)
        )
        rows.append([name, significant(own.in_sample_cost), out_of_bag, span(own.interval)])
        if leader:
            above = own.excess_over_lowest if name != leader else None
            rows[-1].append(span(above, partial(significant, digits=2)) if above else "")
    header = ["Selector", "In-sample cost", "Out-of-bag cost", "95% interval"]
    return Table(header + [f"Cost above {leader}"] * bool(leader), rows)


def _note(report: BootstrapReport) -> str:
    note = (
        "The in-sample cost is optimistic. The out-of-bag cost tries each resample's pick on "
        "the rows that it left out, and errs a little the other way."
    )
    if report.lowest_cost:
        note += " Selectors are compared by the middle 95% of their paired differences."
    if report.deployed not in SELECTORS:
        note += " They take no account of the limits and ranges."
    if report.replicates < ENOUGH_REPLICATES:
        note += f" With under {ENOUGH_REPLICATES} resamples, the intervals are rough."
    return note


def _short(threshold: float | None) -> str:
    return "" if threshold is None else exact(float(f"{threshold:.6g}"))
