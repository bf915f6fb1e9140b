"""The form in which built-in data sets are kept, inside rocviz and after a download."""

import tempfile
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from rocviz.core.errors import InputError
from rocviz.data.entry import LABEL, Entry


def store(entry: Entry, table: pd.DataFrame, categorical: Collection[str], path: Path) -> None:
    """Write the complete rows of `table`, with the credit, as compressed Parquet.

    The last column of `table` says whether a row is positive. The file appears whole or not at all.
    """
    table = table.dropna().reset_index(drop=True)
    typed = pd.DataFrame(
        {
            name: column.astype(str).astype("category")
            if name in categorical
            else column.astype(float)
            for name, column in table.iloc[:, :-1].items()
        }
    )
    typed[LABEL] = table.iloc[:, -1].astype(bool)
    rows, positives = len(typed), int(typed[LABEL].sum())
    if (rows, positives) != (entry.rows, entry.positives):
        raise InputError(
            f"The copy of {entry.name} has {rows:,} rows and {positives:,} positives, where "
            f"{entry.rows:,} and {entry.positives:,} are expected. Use another copy."
        )
    typed.attrs = {"credit": entry.credit, "licence": entry.licence, "link": entry.link}
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder) / path.name
        typed.to_parquet(draft, compression="brotli", compression_level=9, index=False)
        draft.replace(path)
