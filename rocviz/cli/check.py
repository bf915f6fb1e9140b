"""`rocviz check`: whether a decision's rule still works on new rows. It exits with 1 if not."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields
from importlib import import_module
from pathlib import Path
from threading import Thread

from rocviz.cli.inputs import add_format_arguments, answered_by_flags, read_bytes, read_file
from rocviz.cli.streams import prose_width
from rocviz.decision.exports import CHECK_EXPORTS, check_destination, export_suffix


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "rocviz check DECISION.json FILE [--label COL] [--by COL] [options]"
    parser.epilog = "Exits with 0 if the check passes, 1 if it fails, and 2 on bad input."
    add = parser.add_argument
    add("decision", metavar="DECISION.json", help="from `rocviz select --json`")
    add(
        "file",
        metavar="FILE",
        help="new cases' scores, with or without labels; - reads standard input",
    )
    add("--by", metavar="COL", help="split by this column: dates by period, numbers by quantile")
    add("--prior", metavar="P", help="the share of positives in use, if it is not the rows' own")
    add(
        "--tolerance",
        metavar="X",
        help="the share of a forecast that it may be off by (default: 0.1)",
    )
    add("--json", action="store_true", help="print every figure as JSON")
    add(
        "--export",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="also write the report (.html) or the figures (.json); may be repeated",
    )
    add = parser.add_argument_group(
        "what the file holds", "As in the decision, where not given. '' means no such column."
    ).add_argument
    add("--label", metavar="COL", help="the column of true classes")
    add("--positive", metavar="VALUE", help="the label of the class to flag")
    add("--weights", metavar="COL", help="the rows' sampling weights")
    add("--cluster", metavar="COL", help="rows that share a value here are not independent")
    add("--dates", metavar="ORDER", help="day-first or month-first, if 01/02/2026 could be either")
    add_format_arguments(parser)


def run(arguments: Namespace) -> int:
    for path in arguments.export:
        export_suffix(path, CHECK_EXPORTS)
        check_destination(path, (arguments.decision, arguments.file))
    record = read_bytes(arguments.decision)
    # These load while the file is read, which leaves a core idle.
    Thread(target=import_module, args=["rocviz.decision.checking"]).start()
    table = read_file(arguments.file, arguments, sheet=arguments.sheet)
    from rocviz.decision.checking import run_check
    from rocviz.decision.new_rows import Names, rows_in
    from rocviz.record.reading import parse_record, record_from_dict

    decision = record_from_dict(parse_record(record))
    names = Names(**{field.name: getattr(arguments, field.name) for field in fields(Names)})
    with answered_by_flags():
        new, notes = rows_in(decision, table, names)
    options = {"prior": arguments.prior, "tolerance": arguments.tolerance}
    check = run_check(decision, new, source=table.name, notes=notes, **options)
    for path in arguments.export:
        check.save(path)
    print(check.to_json() if arguments.json else check.to_text(prose_width()))
    return 0 if check.passed else 1
