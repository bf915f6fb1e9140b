"""The finished units of a run in progress. SQLite stores each one whole or not at all."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

from rocviz.study.jobs.files import Damage
from rocviz.study.jobs.pieces import UnitResult

_SCHEMA = """
BEGIN;
CREATE TABLE IF NOT EXISTS units (position INTEGER PRIMARY KEY, cpu_seconds REAL, error TEXT);
CREATE TABLE IF NOT EXISTS pieces (name TEXT, grouped TEXT, position INTEGER, rows BLOB);
CREATE UNIQUE INDEX IF NOT EXISTS in_order ON pieces (name, grouped, position);
DELETE FROM units WHERE error IS NOT NULL;
COMMIT;
"""


class Ledger:
    """Units are known by their position in `Study.units()`."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @contextmanager
    def writing(self) -> Iterator["LedgerWriter"]:
        """Open for recording. Units that failed earlier are forgotten, to be tried again."""
        with closing(sqlite3.connect(self.path, timeout=60)) as connection:
            connection.executescript(_SCHEMA)
            yield LedgerWriter(connection)

    def check(self) -> None:
        """Raise Damage for a cut file. SQLite itself reads a cut last page as zeros."""
        for (page_bytes,) in self._read("PRAGMA page_size") if self.count() else ():
            with suppress(FileNotFoundError):
                if self.path.stat().st_size % page_bytes:
                    raise Damage(self.path)

    def positions(self) -> set[int]:
        return {position for (position,) in self._read("SELECT position FROM units")}

    def count(self) -> int:
        return sum(count for (count,) in self._read("SELECT count(*) FROM units"))

    def errors(self) -> dict[int, str]:
        return dict(self._read("SELECT position, error FROM units WHERE error IS NOT NULL"))

    def cpu_seconds(self) -> float:
        return float(sum(total for (total,) in self._read("SELECT total(cpu_seconds) FROM units")))

    def tables(self) -> list[str]:
        return [name for (name,) in self._read("SELECT DISTINCT name FROM pieces")]

    def groups(self, table: str) -> list[str]:
        query = "SELECT DISTINCT grouped FROM pieces WHERE name = ? ORDER BY grouped"
        return [group for (group,) in self._read(query, (table,))]

    def pieces(self, table: str, group: str) -> list[bytes]:
        query = "SELECT rows FROM pieces WHERE name = ? AND grouped = ? ORDER BY position"
        return [rows for (rows,) in self._read(query, (table, group))]

    def _read(self, query: str, values: Sequence[str] = ()) -> list[Any]:
        """No rows where the ledger is yet to be made, or has been cleared away."""
        try:
            with closing(
                sqlite3.connect(address_of(self.path), uri=True, timeout=60)
            ) as connection:
                return connection.execute(query, values).fetchall()
        except sqlite3.DatabaseError as error:
            if "no such table" in str(error) or not self.path.exists():
                return []
            if error.sqlite_errorname.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                raise Damage(self.path) from None
            raise


def address_of(path: PurePath) -> str:
    """A URI that opens the file, and never creates it.

    `Path.as_uri` makes a network path's server the URI's host, which SQLite refuses. With its
    slashes escaped, any path reaches the system as it was written.
    """
    return f"file:{quote(bytes(path), safe='')}?mode=rw"


class LedgerWriter:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def record(self, outcomes: Sequence[tuple[int, UnitResult]]) -> None:
        with self._connection as connection:
            for position, outcome in outcomes:
                connection.execute(
                    "INSERT INTO units VALUES (?, ?, ?)",
                    (position, outcome.cpu_seconds, outcome.error),
                )
                connection.executemany(
                    "INSERT INTO pieces VALUES (?, ?, ?, ?)",
                    [(piece.table, piece.group, position, piece.rows) for piece in outcome.pieces],
                )
