"""`rocviz select`: a decision from a file."""

import argparse
import sys
from pathlib import Path

from rocviz.cli.inputs import add_data_arguments, answered_by_flags, read_file, read_inputs
from rocviz.cli.streams import prose_width
from rocviz.core.errors import InputError
from rocviz.core.roc.spaces import with_rows
from rocviz.decision.exports import check_destination, export_suffix
from rocviz.decision.making import decide, file_origin, with_error_bars
from rocviz.decision.options import OPTIONS, request_from
from rocviz.inputs.roles.unlabelled import scores_at_hand
from rocviz.report.code.dialects import DIALECTS, dialect_named
from rocviz.report.manager import ReportOptions
from rocviz.report.terminal import decision_text

_GROUPS = {
    "conditions": "conditions (write a share as 0.02 or 2%)",
    "costs": "further costs",
    "limits": "limits: the best rule that meets them all",
    "guarantee": "how limits are met",
    "ranges": "ranges: the rule with the least worst regret",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "rocviz select FILE... [--prior P] [--cost-fn X] [--cost-fp X] [options]"
    add_data_arguments(parser)

    groups = {name: parser.add_argument_group(title) for name, title in _GROUPS.items()}
    for name, option in OPTIONS.items():
        groups[option.group].add_argument(
            "--" + name.replace("_", "-"),
            nargs=len(option.values) if option.values[1:] else None,
            metavar=option.values,
            help=option.help.replace("%", "%%"),
        )

    add = parser.add_argument_group("error bars").add_argument
    add("--unlabelled", metavar="FILE", help="report the prior that these new scores suggest")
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
    add("--details", action="store_true", help="print the whole account, not just the answer")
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
    add("--dialect", metavar="NAME", help=f"the database of the .sql: {', '.join(DIALECTS)}")
    add("--title", metavar="TEXT", help="the report's title")
    add("--currency", metavar="UNIT", help="the costs' unit in the report, such as $ or EUR")
    add("--positive-name", metavar="WORD", help="the report's word for a positive, such as fraud")


def run(arguments: argparse.Namespace) -> None:
    _check_exports(arguments)
    options = {name: given for name in OPTIONS if (given := getattr(arguments, name)) is not None}
    # A slip in the options is reported before a long read.
    costs = request_from(options, 0.5).conditions.per_case
    understood = read_inputs(arguments, costs.columns if costs else ())
    validation = understood.validation
    origin = file_origin(", ".join(Path(path).name for path in arguments.files), understood.account)
    decision = decide(validation, request_from(options, validation.prior), understood.test, origin)

    unlabelled = None
    if arguments.unlabelled is not None:
        models = with_rows(validation, "Estimating the prior").models
        with answered_by_flags():
            new = read_file(arguments.unlabelled, arguments)
            deployed = decision.pick.rule.models
            unlabelled = scores_at_hand(new, models, deployed, origin.conversions)
    decision = with_error_bars(
        decision,
        unlabelled=unlabelled,
        compare=arguments.compare,
        bootstrap=arguments.bootstrap,
        seed=arguments.seed,
        progress=_show_progress if sys.stderr.isatty() else None,
    )
    for path in arguments.export:
        decision.save(path, dialect=arguments.dialect, **_report_options(arguments))

    print(
        decision.to_json()
        if arguments.json
        else decision_text(decision, prose_width(), details=arguments.details)
    )


def _report_options(arguments: argparse.Namespace) -> ReportOptions:
    return ReportOptions(
        title=arguments.title, currency=arguments.currency, positive_name=arguments.positive_name
    )


def _check_exports(arguments: argparse.Namespace) -> None:
    if any(_report_options(arguments).values()) and ".html" not in map(
        export_suffix, arguments.export
    ):
        raise InputError(
            "--title, --currency and --positive-name are for the report. Add --export report.html."
        )
    dialect_named(arguments.dialect)
    for path in arguments.export:
        export_suffix(path)
        check_destination(path, (*arguments.files, *(arguments.test or ()), arguments.unlabelled))


def _show_progress(done: int, total: int) -> None:
    line = f"Resampling: {done:,} of {total:,}"
    print("\r" + (line if done < total else " " * len(line) + "\r"), end="", file=sys.stderr)
