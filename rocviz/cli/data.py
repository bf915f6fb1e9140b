"""`rocviz data list | fetch`."""

import argparse

from rocviz.core.errors import InputError
from rocviz.data import catalog
from rocviz.data.entry import Bundled, Entry, Remote


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="list | fetch")
    for action, summary, without_names in (
        (
            "list",
            "show the data sets, or the description and credit of those named",
            "a table of all",
        ),
        ("fetch", "download data sets for use offline", "all that are missing"),
    ):
        actions.add_parser(
            action, help=summary, description=f"{summary.capitalize()}."
        ).add_argument(
            "names", nargs="*", metavar="NAME", help=f"a data set (default: {without_names})"
        )


def run(arguments: argparse.Namespace) -> None:
    entries = [catalog.entry_named(name) for name in arguments.names]
    if arguments.action == "fetch":
        _fetch(entries or [e for e in catalog.CATALOG.values() if isinstance(e.source, Remote)])
    elif entries:
        print("\n\n".join(map(_details, entries)))
    else:
        _list()


def _status(entry: Entry) -> str:
    if not isinstance(entry.source, Remote):
        return "bundled" if isinstance(entry.source, Bundled) else "simulated"
    if catalog.is_stored(entry.name):
        return "fetched"
    return "in mirror" if catalog.is_available(entry.name) else "not fetched"


def _list() -> None:
    print(f"{'name':<24}{'rows':>7}{'positive':>10}  {'status':<13}positive means")
    for entry in catalog.CATALOG.values():
        print(
            f"{entry.name:<24}{entry.rows:>7,}{entry.prior:>10.1%}  "
            f"{_status(entry):<13}{entry.positive}"
        )
    print(f"\n{' and '.join(catalog.NOT_PUBLIC.values())}, of the sampling paper, are not public.")
    print("`rocviz data list NAME` gives a data set's description, credit and licence.")


def _details(entry: Entry) -> str:
    return (
        f"{entry.title} ({entry.name}, {_status(entry)})\n{entry.description}\n"
        f"Rows: {entry.rows:,}, of which {entry.positives:,} are positive.\n"
        f"Positive means: {entry.positive}.\n"
        f"Credit: {entry.credit}. {entry.link or ''}".rstrip()
        + f"\nLicence: {entry.licence}."
    )


def _fetch(entries: list[Entry]) -> None:
    """Try every data set, so that one failure does not hold back the rest."""
    failures: dict[str, InputError] = {}
    for entry in entries:
        state = "already here" if catalog.is_stored(entry.name) else "fetched"
        try:
            catalog.load(entry.name)
        except InputError as error:
            failures[entry.name], state = error, "failed"
        print(f"{entry.name}: {state}", flush=True)
    if failures:
        first, *others = failures
        also = f" These failed too: {', '.join(others)}." if others else ""
        raise InputError(f"{failures[first]}{also}")
