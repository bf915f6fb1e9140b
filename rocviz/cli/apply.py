"""`rocviz apply`: a file's rows as CSV, with a column that says which ones a decision flags."""

import sys
from argparse import ArgumentParser, Namespace

import numpy as np

from rocviz.cli.inputs import add_format_arguments, answered_by_flags, read_bytes, read_file
from rocviz.core.rules.kinds import rule_from_dict
from rocviz.inputs.cells import counted
from rocviz.inputs.reading.rewriting import rows_with_flags
from rocviz.inputs.roles.account import reading_notes
from rocviz.record.reading import origin_from_dict, parse_record


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("decision", metavar="DECISION.json", help="from `rocviz select --json`")
    parser.add_argument(
        "file", metavar="FILE", help="new cases, with the model's scores; - reads standard input"
    )
    add_format_arguments(parser)


def run(arguments: Namespace) -> None:
    record = parse_record(read_bytes(arguments.decision))
    rule = rule_from_dict(record["pick"])
    table = read_file(arguments.file, arguments, sheet=arguments.sheet, verbatim=True)
    with answered_by_flags():
        scores = origin_from_dict(record).scores_in(table, rule.models)
    flagged = rule.flags(scores, len(table))
    unknown = np.zeros(len(table), bool)
    for values in scores.values():
        unknown |= np.isnan(values)

    notes = reading_notes(table)
    if unknown.any():
        notes.append(f"No score, and so no flag, in {counted(int(unknown.sum()), 'row')}.")
    for note in notes:
        print(f"rocviz: {note}", file=sys.stderr)
    sys.stdout.buffer.writelines(rows_with_flags(table, flagged, unknown))
    sys.stdout.buffer.flush()
