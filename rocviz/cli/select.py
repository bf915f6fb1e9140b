"""`rocviz select`: a decision from a file."""

import argparse
import io
import shutil
import sys
from pathlib import Path

from rocviz.cli.inputs import add_data_arguments, answered_by_flags, read_file, read_inputs
from rocviz.core.conditions import METRICS
from rocviz.core.errors import InputError
from rocviz.core.methods.selectors import DEFAULT_SELECTOR, SELECTORS
from rocviz.decision.decision import Decision, Origin
from rocviz.decision.request import DEFAULT_VOLUME, Options, Request
from rocviz.decision.statistics import prior_estimate, scored
from rocviz.report.exports import export_for
from rocviz.report.terminal import decision_text

_RANGE = ("LOW", "HIGH")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "rocviz select FILE [--prior P] [--cost-fn X] [--cost-fp X] [options]"
    add_data_arguments(parser)

    add = parser.add_argument_group("conditions (write a share as 0.02 or 2%)").add_argument
    add("--prior", metavar="P", help="share of positives in use (default: the file's own)")
    add("--cost-fn", metavar="X", help="cost of a miss (default: 1)")
    add("--cost-fp", metavar="X", help="cost of a false alarm (default: 1)")
    add("--selector", metavar="NAME", help=f"{', '.join(SELECTORS)} (default: {DEFAULT_SELECTOR})")
    add("--metric", metavar="NAME", help=f"{' or '.join(METRICS)} cost, for oracle and regret")
    add("--volume", metavar="N", help=f"cases that counts refer to (default: {DEFAULT_VOLUME})")
    add(
        "--current",
        nargs=2,
        metavar=("MODEL", "THRESHOLD"),
        help="the rule in use today (default: 0.5 on probabilities); a classifier takes -",
    )

    add = parser.add_argument_group("limits: the cheapest rule that meets them all").add_argument
    add("--min-sensitivity", metavar="X", help="least share of positives caught")
    add("--max-fpr", metavar="X", help="greatest share of negatives flagged")
    add("--min-ppv", metavar="X", help="least share of flags that are right")
    add("--max-flag-rate", metavar="X", help="greatest share of cases flagged")
    add("--max-flags", metavar="N", help="greatest number of flags among --volume cases")

    add = parser.add_argument_group("ranges: the rule with the least worst regret").add_argument
    add("--prior-range", nargs=2, metavar=_RANGE, help="the prior lies between these")
    add("--cost-ratio-range", nargs=2, metavar=_RANGE, help="and so does cost-fn / cost-fp")
    add("--unlabelled", metavar="FILE", help="report the prior that these new scores suggest")

    add = parser.add_argument_group("error bars").add_argument
    add("--compare", action="store_true", help="AUC intervals and paired tests (DeLong)")
    add(
        "--bootstrap",
        type=int,
        metavar="N",
        help="repeat the selection on N resamples, comparing all selectors; "
        "with --selector naming one of the hull's, that one alone, which is far quicker",
    )
    add("--seed", type=int, default=0, metavar="N", help="seed of the resamples (default: 0)")

    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", help="print the decision record, for `rocviz apply`")
    add(
        "--export",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="also write the record (.json), code (.py, .sql), report (.html) or every "
        "threshold's rates (.csv); may be repeated",
    )


def run(arguments: argparse.Namespace) -> None:
    _check_exports(arguments)
    options: Options = {name: getattr(arguments, name) for name in Options.__annotations__}  # type: ignore[assignment]
    Request.of(0.5, **options)  # a slip in the options is reported before a long read
    understood = read_inputs(arguments)
    validation = understood.validation
    origin = Origin.of(Path(arguments.file).name, understood.account)
    decision = Decision(
        validation, Request.of(validation.prior, **options), understood.test, origin
    )

    if arguments.unlabelled is not None:
        from rocviz.inputs.roles.unlabelled import named_scores

        models = scored(validation).models
        with answered_by_flags():
            unlabelled = named_scores(read_file(arguments.unlabelled, arguments), models)
        decision.attach(prior_estimate=prior_estimate(validation, unlabelled))
    decision.add_error_bars(
        compare=arguments.compare,
        bootstrap=arguments.bootstrap,
        seed=arguments.seed,
        progress=_show_progress if sys.stderr.isatty() else None,
    )
    for path in arguments.export:
        decision.save(path)

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    width = min(shutil.get_terminal_size().columns, 100) if sys.stdout.isatty() else None
    print(decision.to_json() if arguments.json else decision_text(decision, width))


def _check_exports(arguments: argparse.Namespace) -> None:
    inputs = [Path(name) for name in (arguments.file, arguments.test, arguments.unlabelled) if name]
    for path in arguments.export:
        export_for(path)
        if path.exists() and any(given.exists() and path.samefile(given) for given in inputs):
            raise InputError(
                f"{str(path)!r} is an input, and would be lost. Export to another name."
            )


def _show_progress(done: int, total: int) -> None:
    line = f"Resampling: {done:,} of {total:,}"
    print("\r" + (line if done < total else " " * len(line) + "\r"), end="", file=sys.stderr)
