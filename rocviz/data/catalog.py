"""Finding, fetching and loading the built-in data sets."""

import os
from collections import defaultdict
from functools import cache
from pathlib import Path
from threading import Lock

import pandas as pd
from platformdirs import site_data_path

from rocviz.core.errors import InputError
from rocviz.data.dataset import Dataset
from rocviz.data.download import download, mirrored
from rocviz.data.entries import ENTRIES
from rocviz.data.entry import LABEL, Entry, Group, Remote, Simulated
from rocviz.data.simulated import simulate
from rocviz.paths import home

CATALOG: dict[str, Entry] = {entry.name: entry for entry in ENTRIES}
NOT_PUBLIC = {"e-state": "E-State", "compustat": "Compustat"}
"""The sampling paper's data sets that nobody can download."""

FORMAT = 1
"""Of the stored downloads. Raising it makes rocviz fetch them again."""
_LOADING: defaultdict[str, Lock] = defaultdict(Lock)


def entry_named(name: str) -> Entry:
    if name in CATALOG:
        return CATALOG[name]
    if name in NOT_PUBLIC:
        raise InputError(
            f"{NOT_PUBLIC[name]} is not public, so rocviz cannot get it. "
            "`rocviz data list` shows the data sets that it has."
        )
    raise InputError(f"There is no data set {name!r}. Use one of: {', '.join(CATALOG)}.")


def names_in(group: Group) -> list[str]:
    return [name for name, entry in CATALOG.items() if entry.group == group]


def path_of(entry: Entry) -> Path:
    """Where a data set is stored: inside rocviz, with the user's downloads, or machine-wide."""
    if not isinstance(entry.source, Remote):
        return Path(__file__).with_name("bundled") / f"{entry.name}.parquet"
    own, common = _downloaded(entry, home()), _downloaded(entry, site_data_path("rocviz"))
    return common if os.access(common, os.R_OK) and not own.is_file() else own


def _downloaded(entry: Entry, folder: Path) -> Path:
    return folder / "data" / f"{entry.name}.v{FORMAT}.parquet"


def is_stored(name: str) -> bool:
    """Whether the data set is part of rocviz, or has been fetched."""
    entry = entry_named(name)
    return not isinstance(entry.source, Remote) or path_of(entry).is_file()


def is_available(name: str) -> bool:
    """Whether the data set loads without a network: it is stored, or in a mirror folder."""
    source = entry_named(name).source
    mirror = mirrored(name, source) if isinstance(source, Remote) else None
    return is_stored(name) or (isinstance(mirror, Path) and mirror.is_file())


def load(name: str) -> Dataset:
    """The complete rows of a data set, downloaded on first use.

    Callers share the result, and must not change it. Raises InputError, saying how to get the
    data set, if it is not here and cannot be downloaded.
    """
    entry = entry_named(name)
    with _LOADING[name]:  # callers who ask at once get one download, and one object
        path = path_of(entry)
        if isinstance(entry.source, Remote):
            try:
                return _dataset(entry, path)
            except (OSError, ValueError):  # not fetched yet, or damaged since
                path = _downloaded(entry, home())
                download(entry, entry.source, path)
        return _dataset(entry, path)


@cache
def _dataset(entry: Entry, path: Path) -> Dataset:
    if isinstance(entry.source, Simulated):
        table = simulate(entry.source, entry.rows, entry.positives)
    else:
        table = pd.read_parquet(path)
        table.attrs = {}  # pandas would copy the credit at every operation
    return Dataset(entry.name, table.drop(columns=LABEL), table[LABEL].to_numpy(dtype=bool))
