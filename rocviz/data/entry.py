"""What the catalog records about a data set, and where its rows come from."""

from dataclasses import dataclass
from typing import Literal

Group = Literal["uci", "simulated", "sampling"]

LABEL = "positive"
"""The name of the last column of a stored table."""


@dataclass(frozen=True)
class Bundled:
    """Stored inside rocviz by scripts/bundle_data.py, which takes it from `package`."""

    package: str


@dataclass(frozen=True)
class Simulated:
    """Four features, the last `categorical` of them coin flips, and a logistic label."""

    seed: int
    categorical: int
    noisy: bool


@dataclass(frozen=True)
class Address:
    """A public copy of a file. `members` leads to it through archives, outermost first."""

    url: str
    members: tuple[str, ...] = ()


@dataclass(frozen=True)
class Remote:
    """A file to download, and how to read it. Its last column is the class.

    It comes from the first of `addresses` that has it. With none, the same rows come as NumPy
    `arrays` in a tar archive. A mirror holds the file as `<data set>/<file>`.
    Where `negative` is given, rows of any other class are left out.
    """

    file: str
    sha256: str
    addresses: tuple[Address, ...] = ()
    arrays: Address | None = None
    separator: str = ","
    columns: tuple[str, ...] | None = None  # the features to keep, of a file with no header
    categorical: tuple[str, ...] = ()
    ids: tuple[str, ...] = ()
    positive: int | str = 1
    negative: int | None = None


@dataclass(frozen=True)
class Entry:
    """A built-in data set. `rows` and `positives` count complete rows."""

    name: str
    title: str
    group: Group
    description: str
    positive: str
    rows: int
    positives: int
    credit: str
    source: Bundled | Simulated | Remote
    licence: str = "CC BY 4.0"
    doi: str | None = None

    @property
    def link(self) -> str | None:
        return f"https://doi.org/{self.doi}" if self.doi else None

    @property
    def prior(self) -> float:
        return self.positives / self.rows
