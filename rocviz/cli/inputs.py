"""The flags that say what a file holds, and reading it by them."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from rocviz.core.errors import InputError
from rocviz.inputs.joining import joined
from rocviz.inputs.questions import Question, in_file, in_test_file
from rocviz.inputs.reading import Table, read_table
from rocviz.inputs.roles.account import Understood
from rocviz.inputs.roles.roles import Choices, Roles
from rocviz.inputs.roles.understanding import understand_models
from rocviz.inputs.size_limits import MEGABYTE, SIZE, check_size


def add_data_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files",
        metavar="FILE",
        nargs="+",
        help="labels and scores, or a table of classifiers, as CSV, xlsx, Parquet, JSON, SPSS or "
        "Stata; several files are joined on their id; - reads standard input",
    )
    add = parser.add_argument_group(
        "what the file holds", "Guessed where not given. An empty name, '', means no such column."
    ).add_argument
    add("--label", metavar="COL", help="the column of true classes")
    add("--positive", metavar="VALUE", help="the label of the class to flag")
    add("--scores", metavar="COL", action="append", help="a model's scores; repeat for each model")
    add(
        "--lower-is-positive",
        metavar="COL",
        action="append",
        default=[],
        help="scores where lower means positive, such as p-values; can be repeated",
    )
    add("--weights", metavar="COL", help="the rows' sampling weights")
    add("--cluster", metavar="COL", help="the patient, say, that several rows belong to")
    for kind, code in (("label", "-100"), ("score", "999")):
        add(
            f"--missing-{kind}s",
            metavar="CODE",
            action="append",
            help=f"a code for a missing {kind}, such as {code}; can be repeated",
        )
    add("--model-column", metavar="COL", help="in a long table, the column that names the model")
    add("--id-column", metavar="COL", help="in a long table or several files, the cases' ids")
    add("--split-column", metavar="COL", help="the column that says train, validation or test")
    add(
        "--test",
        metavar="FILE",
        action="append",
        help="test scores with the same columns, which add the oracle; one for each FILE",
    )
    add_format_arguments(parser)


def add_format_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("how the file is written").add_argument
    add("--sheet", metavar="NAME", help="a workbook's sheet (default: the first with a table)")
    add(
        "--decimal",
        metavar="MARK",
        choices=[".", ","],
        help="the decimal mark, if 1,234 is unclear",
    )


def read_inputs(arguments: Namespace, costs: Sequence[str] = ()) -> Understood:
    """The validation and test spaces, with an account of what was understood.

    `costs` names the columns that hold a cost for each case.
    """
    files = _read_files(arguments.files, arguments, arguments.sheet)
    table, test = joined(files, arguments.id_column), None
    if arguments.test is not None:
        names = [file.name for file in files if len(files) == len(arguments.test)]
        with in_test_file():
            test = joined(_read_files(arguments.test, arguments), arguments.id_column, names)
    choices = Choices(
        label=arguments.label,
        positive=arguments.positive,
        scores=arguments.scores and tuple(arguments.scores),
        lower_is_positive=tuple(arguments.lower_is_positive),
        weights=arguments.weights,
        model_column=arguments.model_column,
        id_column=arguments.id_column,
        split_column=arguments.split_column,
        cluster=arguments.cluster,
        costs=tuple(costs),
        missing_labels=_codes(arguments.missing_labels),
        missing_scores=_codes(arguments.missing_scores),
    )
    roles = Roles(table, choices)
    if roles.lists_classifiers and choices != Choices():
        raise InputError(
            "The file is a table of classifiers, which has no labels, scores or weights. "
            "Leave out the flags that name its columns or classes."
        )
    with answered_by_flags():
        return understand_models(roles, test)


def _codes(given: list[str] | None) -> tuple[str, ...] | None:
    return None if given is None else tuple(filter(None, given))


def _read_files(
    paths: Sequence[str], arguments: Namespace, sheet: str | None = None
) -> list[Table]:
    if len(paths) == 1:
        return [read_file(paths[0], arguments, sheet=sheet)]
    tables = []
    for path in map(Path, paths):
        with in_file(path.name):
            table = read_file(path, arguments, sheet=sheet)
        if [Path(other).name for other in paths].count(path.name) > 1:
            table = replace(table, name=f"{path.parent.name}/{path.name}")
        tables.append(table)
    return tables


def read_file(
    path: str | Path,
    arguments: Namespace | None = None,
    *,
    sheet: str | None = None,
    verbatim: bool = False,
) -> Table:
    name = "standard input" if path == "-" else Path(path).name
    decimal = getattr(arguments, "decimal", None)
    return read_table(read_bytes(path), name, sheet=sheet, decimal=decimal, verbatim=verbatim)


def read_bytes(path: str | Path) -> bytes:
    """A file's content, or standard input's for "-", and never much more than the limit."""
    most = SIZE.value * MEGABYTE + 1
    try:
        if path == "-":
            return sys.stdin.buffer.read(most)
        size = Path(path).stat().st_size
        check_size(size)
        with Path(path).open("rb") as file:
            return file.read(-1 if size else most)  # a pipe has no size
    except OSError as error:
        raise InputError(
            f"Cannot read {str(path)!r}: {error.strerror}. Check the path of the file."
        ) from None


@contextmanager
def answered_by_flags() -> Iterator[None]:
    """Add to a question the flag that answers it."""
    try:
        yield
    except Question as question:
        flag = "--" + question.field.replace("_", "-")
        remedy = f"Say so with {flag}."
        if "" in question.options:
            yes, no = (question.answers.get(option, [option]) for option in question.options)
            so, if_not = (" ".join(f"{flag} {v!r}" for v in values or [""]) for values in (yes, no))
            remedy = f"Add {so} if so, or {if_not} if not."
            if not no and question.field == "scores":
                remedy = f"Add {so} if so."
        raise InputError(f"{question} {remedy}") from None
