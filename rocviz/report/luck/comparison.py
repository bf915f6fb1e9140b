"""The models' AUCs with their intervals, and paired tests between them."""

import math

from rocviz.core.numbers import significant
from rocviz.core.phrases import listed
from rocviz.record.record import DataSummary
from rocviz.record.statistics import ModelComparison, PairedTest
from rocviz.report.layout import NOT_DEFINED, Block, Table, span

LEVEL = 0.05
_MOST_PAIRS_SHOWN = 15
_MOST_NAMED = 4


def comparison_blocks(comparison: ModelComparison, data: DataSummary) -> list[Block]:
    aucs, tests = comparison.auc_intervals, comparison.comparisons
    best = max(aucs, key=lambda model: aucs[model].auc)
    of_best = [test for test in tests if best in test.models]
    rows = [
        [model, _fixed(own.auc), span(own.cautious_interval, _fixed), span(own.interval, _fixed)]
        for model, own in aucs.items()
    ]
    blocks: list[Block] = [
        _finding(best, of_best) if tests else f"{best} has an AUC of {_fixed(aucs[best].auc)}.",
        Table(["Model", "AUC", "95% interval", "DeLong's interval"], rows),
    ]
    note = (
        "DeLong's interval is too short with few cases or an AUC near 1; the first one "
        "holds there too. AUC ignores your prior and costs, so its best model may not be yours."
    )
    if tests:
        many = len(tests) > _MOST_PAIRS_SHOWN
        header = ["Paired DeLong test", "AUC difference", "p", "p (Holm)"]
        blocks.append(Table(header, list(map(_test_row, of_best if many else tests))))
        if len(tests) > 1:
            note += f" Holm's p-values allow for making {len(tests):,} tests."
        note += " The record holds them all." * many
    note += " The variances allow for the row weights." * data.weighted
    return [*blocks, note + " They take each cluster as one case." * bool(data.clusters)]


def _finding(best: str, tests: list[PairedTest]) -> str:
    beaten: list[str] = []
    close: list[str] = []
    for test in tests:
        clear = test.p_holm is not None and test.p_holm < LEVEL
        (beaten if clear else close).append(test.models[test.models[0] == best])
    findings = [f"It is clearly above {_named(beaten)}."] * bool(beaten)
    findings += [f"The data cannot tell it from {_named(close)}."] * bool(close)
    return " ".join([f"The highest AUC belongs to {best}.", *findings])


def _fixed(auc: float) -> str:
    """Three decimals, or as many as keep a value under 1 from printing as 1."""
    places = 3 if abs(auc) >= 1 else max(3, math.ceil(-math.log10(1 - abs(auc))))
    return f"{auc:.{min(places, 8)}f}"


def _named(models: list[str]) -> str:
    return listed(models) if len(models) <= _MOST_NAMED else f"{len(models)} of the others"


def _test_row(test: PairedTest) -> list[str]:
    p_values = (
        NOT_DEFINED if p is None else "< 0.0001" if p < 1e-4 else significant(p, 2)
        for p in (test.p_value, test.p_holm)
    )
    return [" against ".join(test.models), significant(test.difference, 2), *p_values]
