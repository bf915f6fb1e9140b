"""`rocviz apply`: a file's rows as CSV, with a column that says which ones a decision flags."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from dataclasses import replace

from rocviz.cli.inputs import add_format_arguments, answered_by_flags, read_bytes, read_file
from rocviz.core.checking.rows import NewRows, Tally
from rocviz.core.errors import InputError
from rocviz.core.numbers import percent
from rocviz.core.rules.base import Data
from rocviz.core.rules.kinds import rule_from_dict
from rocviz.decision.checking import standard_for
from rocviz.decision.new_rows import Names, lacking, roles_in
from rocviz.inputs.cells import counted
from rocviz.inputs.reading import Table
from rocviz.inputs.reading.rewriting import rows_with_flags
from rocviz.inputs.roles.account import reading_notes
from rocviz.record.reading import origin_from_dict, parse_record, record_from_dict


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
        new = NewRows(len(table), origin_from_dict(record).scores_in(table, rule.columns))
    flagged = rule.flags(new.columns, new.size)

    notes = reading_notes(table)
    if new.gaps.any():
        rows = counted(int(new.gaps.sum()), "row")
        notes.append(f"No {lacking(rule)}, and so no flag, in {rows}.")
    with suppress(InputError):  # flags need no more than the record's pick, and the scores
        notes += _drift_warning(record, table, new)
    for note in notes:
        print(f"rocviz: {note}", file=sys.stderr)
    sys.stdout.buffer.writelines(rows_with_flags(table, flagged, new.gaps))
    sys.stdout.buffer.flush()


def _drift_warning(record: Data, table: Table, new: NewRows) -> list[str]:
    decision = record_from_dict(record)
    beside = replace(roles_in(decision, table, Names()), label=None)
    tally = Tally.of(decision.pick.rule, beside.with_scores(new.columns, new.size))
    if (rate := standard_for(decision).flag_rate_if_off(tally)) is None:
        return []
    return [
        f"Warning: the rule flags {percent(rate)} of these rows, against a forecast of "
        f"{percent(decision.forecast.flag_rate)}. Run `rocviz check` on them to see why."
    ]
