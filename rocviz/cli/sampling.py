"""`rocviz sampling`: run the sampling study, and say what it found."""

import argparse
import textwrap

import pandas as pd

from rocviz.cli.running import add_run_arguments, chosen_data, exit_code, finished_run
from rocviz.core.numbers import parse_share, percent
from rocviz.learning.losses import MEASURES
from rocviz.study.sampling.advice import Advice, advise, check_prior
from rocviz.study.sampling.claims import judge
from rocviz.study.sampling.study import DEFAULT_DATASETS, SamplingStudy, check_table
from rocviz.study.sampling.summary import natural_prior


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = f"Without --dataset or --file, it runs on {', '.join(DEFAULT_DATASETS)}."
    add_run_arguments(parser)
    add = parser.add_argument_group("the study").add_argument
    add(
        "--repeats",
        metavar="N",
        type=int,
        default=SamplingStudy.repeats,
        help="of two-fold cross-validation (default: %(default)s)",
    )
    add("--seed", metavar="N", type=int, default=SamplingStudy.seed, help="(default: %(default)s)")
    add = parser.add_argument_group("the report (a finished run is not repeated)").add_argument
    add(
        "--prior",
        metavar="P",
        help="say what to use at this share of positives (default: each data set's own)",
    )
    add(
        "--measure",
        choices=list(MEASURES),
        default="nce",
        help="what to rank by (default: %(default)s)",
    )
    add("--claims", action="store_true", help="show the test and the figures behind each claim")


def run(arguments: argparse.Namespace) -> int:
    prior = None if arguments.prior is None else parse_share(arguments.prior)
    if prior is not None:
        check_prior(prior)
    names, upload = chosen_data(arguments, DEFAULT_DATASETS)
    if upload is not None:
        check_table(upload)
    study = SamplingStudy(names, arguments.repeats, arguments.seed)
    finished = finished_run(study, arguments, upload)
    findings = []
    for name in names:
        results, paths, tallies = (
            finished.table(table, dataset=name) for table in ("results", "paths", "tallies")
        )
        if not results.empty:
            title, natural = finished.title_of(name), natural_prior(results)
            _print_advice(title, advise(tallies, paths, prior or natural, arguments.measure))
            findings.append(judge(results, paths).assign(dataset=title))
    if findings:
        print("\nThe paper's claims, judged on means over the folds")
        (_print_figures if arguments.claims else _print_verdicts)(pd.concat(findings))
    return exit_code(finished)


def _print_advice(title: str, advice: Advice) -> None:
    print(f"\n{title} ({percent(advice.natural_prior, 3)} positive)")
    print(_wrapped(f"{advice.headline()} {advice.evidence()}"))


def _print_verdicts(findings: pd.DataFrame) -> None:
    """One line for each claim, however many data sets there are."""
    for claim, found in findings.groupby("claim", sort=False):
        held = found["holds"].sum()
        verdict = {0: "fails", len(found): "holds"}.get(held, f"holds on {held} of {len(found)}")
        print(f"  {claim!s:<55}{verdict}")
    print("\nAdd --claims for the figures behind each verdict.")


def _print_figures(findings: pd.DataFrame) -> None:
    for claim, found in findings.groupby("claim", sort=False):
        print("\n" + _wrapped(f"{claim}. {found['test'].iloc[0]}"))
        for row in found.itertuples():
            print(f"    {'holds' if row.holds else 'fails'}  {row.measured!s:<18}{row.dataset}")


def _wrapped(text: str) -> str:
    return textwrap.fill(text, 88, initial_indent="  ", subsequent_indent="  ")
