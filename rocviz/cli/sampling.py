"""`rocviz sampling`: run the sampling study, and say what it found."""

import argparse
import textwrap

from rocviz.cli.running import add_run_arguments, chosen_data, exit_code, run_study
from rocviz.core.numbers import parse_share, percent
from rocviz.learning.losses import MEASURES
from rocviz.study.sampling.advice import advise, check_prior
from rocviz.study.sampling.claims import judge
from rocviz.study.sampling.study import DEFAULT_DATASETS, SamplingStudy, check_table
from rocviz.study.sampling.summary import natural_prior
from rocviz.study.store import Run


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


def run(arguments: argparse.Namespace) -> int:
    prior = None if arguments.prior is None else parse_share(arguments.prior)
    if prior is not None:
        check_prior(prior)
    names, upload = chosen_data(arguments, DEFAULT_DATASETS)
    if upload is not None:
        check_table(upload)
    finished = run_study(SamplingStudy(names, arguments.repeats, arguments.seed), arguments, upload)
    for name in names:
        _report(finished, name, prior, arguments.measure)
    return exit_code(finished)


def _report(run: Run[SamplingStudy], name: str, prior: float | None, measure: str) -> None:
    results, paths, tallies = (
        run.table(table, dataset=name) for table in ("results", "paths", "tallies")
    )
    if results.empty:
        return
    natural = natural_prior(results)
    advice = advise(tallies, paths, prior or natural, measure)
    print(f"\n{run.title_of(name)} ({percent(natural, 3)} positive)")
    print(
        textwrap.fill(
            f"{advice.headline()} {advice.evidence()}",
            88,
            initial_indent="  ",
            subsequent_indent="  ",
        )
    )
    print()
    for row in judge(results, paths).itertuples():
        print(f"  {'holds' if row.holds else 'fails'}  {row.claim!s:<55}{row.measured}")
