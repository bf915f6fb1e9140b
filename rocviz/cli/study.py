"""`rocviz study`: run the selection study, and print which selector did best."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace

import pandas as pd

from rocviz.cli.running import add_run_arguments, chosen_data, exit_code, finished_run, work_on
from rocviz.core.conditions import METRICS
from rocviz.core.errors import InputError
from rocviz.core.numbers import parse_number, significant
from rocviz.learning.label_shift import SHIFTS
from rocviz.learning.models import MODELS
from rocviz.study.jobs.durations import about
from rocviz.study.jobs.store import Run
from rocviz.study.selection.paper import doubtful_cells
from rocviz.study.selection.presets import DEFAULT_PRESET, PRESETS
from rocviz.study.selection.study import SelectionStudy, study_selectors
from rocviz.study.selection.summary import Summary, summarise


def _number(text: str) -> float:
    try:
        return parse_number(text)
    except InputError as error:
        raise ArgumentTypeError(str(error).removesuffix(".")) from None


_FACTORS = (
    ("--split", "splits", "A/B/C", str, "percentages for training, validation and test"),
    ("--shift", "shifts", "NAME", str, " or ".join(SHIFTS)),
    ("--prior-ratio", "prior_ratios", "X", _number, "the test prior over the training prior"),
    ("--cost-fn", "costs_fn", "X", _number, "the cost of a miss, where a false alarm costs 1"),
    (
        "--mismatch",
        "mismatches",
        "X",
        _number,
        "also tell selectors X times the slope; 1 for none",
    ),
    ("--model", "models", "NAME", str, ", ".join(MODELS)),
    ("--selector", "selectors", "NAME", str, ", ".join(study_selectors())),
)


def add_arguments(parser: ArgumentParser) -> None:
    presets = (
        f"{name} ({about(preset.study.total_seconds())})" for name, preset in PRESETS.items()
    )
    parser.add_argument(
        "--preset",
        metavar="NAME",
        choices=list(PRESETS),
        default=DEFAULT_PRESET,
        help=f"the settings that other flags change, with their times on one core: "
        f"{', '.join(presets)}; default: {DEFAULT_PRESET}",
    )
    parser.add_argument(
        "--covariate-shift",
        action="store_true",
        help="then measure covariate shift, which takes many times as long",
    )
    add_run_arguments(parser)
    group = parser.add_argument_group("factors", "Repeat a flag to give a factor more values.")
    group.add_argument("--repeats", metavar="N", type=int, help="random splits of each data set")
    group.add_argument("--seed", metavar="N", type=int, help="other seeds give other splits")
    for flag, field, metavar, kind, summary in _FACTORS:
        group.add_argument(
            flag, dest=field, metavar=metavar, type=kind, action="append", help=summary
        )


def run(arguments: Namespace) -> int:
    preset = PRESETS[arguments.preset].study
    datasets, upload = chosen_data(arguments, preset.datasets)
    fields = ("repeats", "seed", *(factor[1] for factor in _FACTORS))
    given = {field: value for field in fields if (value := getattr(arguments, field)) is not None}
    study = replace(preset, datasets=datasets, **given)
    finished = finished_run(study, arguments, upload)
    _report(finished)
    if not arguments.covariate_shift:
        return exit_code(finished)
    work_on(covariate := finished.second_stage(study.covariate_stage()), arguments)
    return exit_code(finished, covariate)


def _report(run: Run[SelectionStudy]) -> None:
    """The summary of one split and shift: the paper's, if the run has them."""
    split, shift = run.study.opening_view()
    if (test_sets := run.table("test_sets", split=split, shift=shift)).empty:
        return
    for dataset, ratio, mark, reason in doubtful_cells(test_sets).itertuples(index=False):
        print(f"{run.title_of(dataset)} at ratio {ratio:g}: {mark}. {reason}", file=sys.stderr)
    for metric in METRICS:
        results = run.table("results", split=split, shift=shift, metric=metric)
        if not results.empty and (summary := summarise(results)):
            print(f"\nRegret in {metric} cost, {split}, {SHIFTS[shift].title} shift")
            print(_table(summary), flush=True)


def _table(summary: Summary) -> str:
    against_best = summary.pairs[summary.pairs["better"] == summary.best]
    p_values = dict(zip(against_best["worse"], against_best["holm_p"], strict=True))
    header = f"  {'selector':<15}{'mean':>9}  {'95% interval':<22}{'rank':>5}"
    lines = [header + "  Holm p, against best" * bool(p_values)]
    for row in summary.selectors.to_dict("records"):
        low, high = row["regret_low"], row["regret_high"]
        interval = "" if pd.isna(low) else f"{low:.5f} to {high:.5f}"
        p_value = significant(p_values[row["selector"]], 2) if row["selector"] in p_values else ""
        lines.append(
            f"  {row['selector']:<15}{row['regret']:>9.5f}  {interval:<22}"
            f"{row['rank']:>5.2f}  {p_value}".rstrip()
        )
    if summary.friedman_p is not None:
        p_value = significant(summary.friedman_p, 2)
        lines.append(f"  Friedman's test over {summary.blocks} data sets: p = {p_value}")
    if summary.block == "repeat":
        lines.append("  One data set: the intervals are over its repeats, and there are no tests.")
    return "\n".join(lines)
