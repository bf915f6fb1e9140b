"""A run is a folder. Any process can read it, and the one that holds its lock writes it."""

from __future__ import annotations

import json
import shutil
import sqlite3
import threading
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from filelock import FileLock, Timeout

from rocviz.core.errors import InputError
from rocviz.core.lazy import lazy
from rocviz.paths import ASSETS
from rocviz.study.jobs.files import (
    Damage,
    cause_of,
    is_held,
    is_whole,
    patiently,
    read_json,
    remove,
    replacing,
    tidy,
    write_json,
)
from rocviz.study.jobs.keepers import Keepers, Mark
from rocviz.study.jobs.ledger import Ledger
from rocviz.study.jobs.manifest import Manifest
from rocviz.study.jobs.pieces import unpack
from rocviz.study.jobs.status import Activity, Failure, Outcome, State, Status
from rocviz.study.plan import UPLOAD, Study, study_kind

if TYPE_CHECKING:
    import pandas as pd

    from rocviz.data.dataset import Dataset

S = TypeVar("S", bound=Study)

PRECOMPUTED = ASSETS / "precomputed"
MANIFEST = "run.json"
_UPLOAD_FILE = "upload.arrow"
KEEPING = threading.RLock()
"""Held to create, join or leave a run, so that nobody joins one as its last keeper deletes it."""


class Run(Generic[S]):
    """Units go into a ledger as they finish. At the end, each table becomes a Parquet file."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.manifest = Manifest.read(self.folder / MANIFEST)
        self.ledger = Ledger(self.folder / "units.sqlite")
        self.keepers = Keepers(self.folder / "keepers.json", self.manifest.owner)
        self._outcome = self.folder / "outcome.json"
        self._activity = self.folder / "activity.json"
        self._cancel = self.folder / "cancel"
        self._lock = self.folder / "lock"
        self._claimed = False

    @classmethod
    def create(
        cls, folder: Path, study: S, upload: Dataset | None = None, owner: Mark = None
    ) -> Run[S]:
        """The run in `folder`: a new one, or the one already there if it has these settings.

        Either way, `owner` is among its keepers from now on.
        """
        if (UPLOAD in study.datasets) != (upload is not None):
            raise InputError("The run is on your own table, but there is none. Upload it again.")
        asked = Manifest.of(study, upload, owner)
        with KEEPING, _storing(folder):
            if not (folder / MANIFEST).exists():
                _lay_out(folder, asked, upload)
            run = cls(folder)
            if differences := run.manifest.differences(asked):
                raise InputError(
                    f"The run in {folder} has other settings: {'; '.join(differences)}. "
                    "Repeat its settings to resume it, or use another folder."
                )
            if upload is not None and not is_whole(folder / _UPLOAD_FILE):
                _store_upload(folder, upload)
            run.keepers.add(owner)
        run.study = study
        return run

    @lazy
    def study(self) -> S:
        return cast(S, study_kind(self.manifest.kind).of_settings(self.manifest.settings))

    @property
    def id(self) -> str:
        return f"precomputed-{self.folder.name}" if self.precomputed else self.folder.name

    @property
    def precomputed(self) -> bool:
        return self.folder.is_relative_to(PRECOMPUTED)

    def title_of(self, dataset: str) -> str:
        """What to call a data set. For an upload, this is the user's text."""
        return self.manifest.upload_title or dataset if dataset == UPLOAD else dataset

    def upload(self) -> Dataset | None:
        import pandas as pd

        from rocviz.data.dataset import Dataset

        if not self.manifest.private:
            return None
        try:
            stored = pd.read_feather(self.folder / _UPLOAD_FILE)
        except (OSError, ValueError):
            raise InputError(
                "The run's copy of your table cannot be read. Start the run again with that table."
            ) from None
        return Dataset(self.title_of(UPLOAD), stored.iloc[:, :-1], stored.iloc[:, -1].to_numpy())

    def second_stages(self) -> list[Run[Any]]:
        """Runs kept inside this one's folder. They are cancelled and deleted with it."""
        return runs_in(self.folder)

    def second_stage(self, study: Study, owner: Mark = None) -> Run[Any]:
        clear_if_unreadable(folder := self.folder / study.kind)
        return Run[Any].create(folder, study, self.upload(), owner)

    def revision(self) -> tuple[object, ...]:
        """A value that changes whenever the tables do."""
        try:
            return self.folder, "finished", self._outcome.stat().st_mtime_ns
        except FileNotFoundError:
            status = self.status()
            return self.folder, self.manifest.created, status.done, status.failed

    def is_active(self) -> bool:
        return self._claimed or is_held(self._lock)

    def status(self) -> Status:
        """This never raises: a run that cannot be read says so."""
        total = self.manifest.units
        try:
            return self._status()
        except Damage as damage:
            return Status("damaged", 0, total, reason=damage.cause)
        except (OSError, sqlite3.Error) as error:
            reason = f"The run's files cannot be read: {cause_of(error)}."
            return Status("interrupted", 0, total, reason=reason)

    def _status(self) -> Status:
        # In this order, a run that finishes meanwhile is never taken for an interrupted one.
        active, activity, total = self.is_active(), self._read_activity(), self.manifest.units
        if activity.damaged and not active:
            raise Damage(self.folder / activity.damaged)
        if finished := self._finished():
            return finished
        done, failures = self.ledger.count(), self._failures()
        if active:
            state: State = "queued" if activity.ahead else "running"
            status = Status(state, done, total, failures, activity.seconds_left, activity.ahead)
        else:
            self.ledger.check()
            state = "cancelled" if self._cancel.exists() else "interrupted"
            status = Status(state, done, total, failures, reason=activity.reason)
        return self._finished() or status

    def _finished(self) -> Status | None:
        if (outcome := read_json(self._outcome, Outcome)) is None:
            return None
        total = self.manifest.units
        status = Status("finished", total, total, outcome.failures, cpu_seconds=outcome.cpu_seconds)
        tables = outcome.tables
        if tables is None:
            tables = self.study.sure_tables() if status.failed < total else ()
        for name in tables:
            if not is_whole(self._table_file(name)):
                raise Damage(self._table_file(name))
        return status

    def _read_activity(self) -> Activity:
        with suppress(Damage):  # it holds nothing that a run needs
            return read_json(self._activity, Activity) or Activity()
        return Activity()

    def table(self, name: str, **equal_to: object) -> pd.DataFrame:
        """The rows so far with these values, in unit order. With none, it has no columns."""
        import pandas as pd
        import pyarrow as pa
        import pyarrow.parquet as pq

        def wanted(group: dict[str, object]) -> bool:
            return all(equal_to.get(column, value) == value for column, value in group.items())

        filters = [(column, "==", value) for column, value in equal_to.items()]
        pieces: list[bytes] = []
        if not self._outcome.exists():
            with self._reading(self.ledger.path):
                groups = [group for group in self.ledger.groups(name) if wanted(json.loads(group))]
                pieces = [piece for group in groups for piece in self.ledger.pieces(name, group)]
        table = pa.table({})
        if self._outcome.exists():
            if (path := self._table_file(name)).exists():
                with self._reading(path):
                    columns = pq.read_schema(path).names
                if unknown := set(equal_to).difference(columns):  # the caller's fault, not damage
                    raise KeyError(min(unknown))
                with self._reading(path):
                    table = pq.read_table(path, filters=filters or None)
        elif pieces:
            with self._reading(self.ledger.path):
                table = unpack(pieces)
            table = table.filter(pq.filters_to_expression(filters)) if filters else table
        frame: pd.DataFrame = table.to_pandas() if len(table) else pd.DataFrame()
        return frame

    def _table_file(self, name: str) -> Path:
        return self.folder / f"{name}.parquet"

    @contextmanager
    def _reading(self, path: Path) -> Iterator[None]:
        """Damage in the middle of a file shows only when it is read. `status` then knows of it."""
        try:
            yield
        except (OSError, ValueError) as error:
            if getattr(error, "errno", None):  # the system's fault, where Arrow's have no number
                raise InputError(f"{path.name} cannot be read: {cause_of(error)}.") from None
            self.announce(damaged=path.name)
            raise Damage(path) from None

    def cancel(self) -> None:
        """Ask the run's process to stop. What it has finished is kept."""
        for run in (*self.second_stages(), self):
            if run.is_active():
                run._cancel.touch()

    def delete(self, *, patience: float = 20) -> None:
        self.cancel()
        deadline = time.monotonic() + patience
        while any(run.is_active() for run in (*self.second_stages(), self)):
            if time.monotonic() > deadline:
                raise InputError("The run has not stopped yet. Delete it again in a moment.")
            time.sleep(0.05)
        patiently(lambda: shutil.rmtree(self.folder))

    @contextmanager
    def claim(self) -> Iterator[None]:
        """Become the run's one writer. The claim ends with the process, however that ends."""
        if self._claimed:
            yield
            return
        try:
            held = FileLock(self._lock, timeout=1).acquire()
        except Timeout:
            raise InputError(
                f"Another process is working on the run in {self.folder}. Wait for it, or stop it."
            ) from None
        with held:
            self._claimed = True
            try:
                self._clear_the_way()
                yield
            finally:
                self._claimed = False
        if self._outcome.exists() and not self.ledger.path.exists():
            tidy(self._lock)

    def _clear_the_way(self) -> None:
        """Drop what marks the run as stopped, and whatever is damaged, to be computed again."""
        damaged = self._read_activity().damaged
        try:
            self.ledger.check()
        except Damage:
            remove(self.ledger.path)
        if damaged == self.ledger.path.name:
            remove(self.ledger.path)
        try:
            unfinished = (finished := self._finished()) is None or finished.failures
        except Damage:
            unfinished = True
        if damaged or unfinished:
            remove(self._outcome)
        for stale in (self._cancel, self._activity):
            remove(stale)

    @contextmanager
    def afresh(self) -> Iterator[None]:
        """Claim the run with its results set aside. They come back if no new unit succeeds."""
        aside = self.folder / ".earlier"
        with _storing(self.folder), self.claim():
            shutil.rmtree(aside, ignore_errors=True)
            aside.mkdir()
            outcome = read_json(self._outcome, Outcome)
            tables = map(self._table_file, (outcome and outcome.tables) or ())
            results = [self._outcome, self.ledger.path, *tables]
            _move(results, aside)
            try:
                yield
            finally:
                if not self.status().succeeded:
                    for path in results:
                        remove(path)
                    _move([aside / path.name for path in reversed(results)], self.folder)
                shutil.rmtree(aside, ignore_errors=True)

    def check_can_go_on(self) -> None:
        if obstacle := self.study.obstacle():
            raise InputError(obstacle)
        self.manifest.check_versions()

    def should_stop(self) -> bool:
        return self._cancel.exists() or not (self.folder / MANIFEST).exists()

    def announce(self, **activity: object) -> None:
        """Tell readers some fields of `Activity`, if the disk has room for it."""
        with suppress(OSError):
            write_json(self._activity, activity)

    def finish(self) -> None:
        """Write the tables. The ledger stays only if there are failed units to try again."""
        import pyarrow.parquet as pq

        for name in (tables := tuple(self.ledger.tables())):
            groups = (self._stored_rows(name, group) for group in self.ledger.groups(name))
            first = next(groups)
            with (
                replacing(self._table_file(name)) as draft,
                pq.ParquetWriter(
                    draft, first.schema, compression="zstd", compression_level=9
                ) as writer,
            ):
                writer.write_table(first)
                for rows in groups:
                    writer.write_table(rows.cast(first.schema))
        outcome = Outcome(self._failures(), round(self.ledger.cpu_seconds(), 1), tables)
        write_json(self._outcome, asdict(outcome))
        tidy(self._activity)
        if not outcome.failures:
            tidy(self.ledger.path)

    def _stored_rows(self, name: str, group: str) -> Any:
        with self._reading(self.ledger.path):
            return unpack(self.ledger.pieces(name, group))

    def _failures(self) -> tuple[Failure, ...]:
        errors = self.ledger.errors()
        units = self.study.units() if errors else []
        counts = Counter((units[position].dataset, error) for position, error in errors.items())
        return tuple(Failure(*cause, count) for cause, count in counts.items())


def _move(paths: Iterable[Path], folder: Path) -> None:
    for path in filter(Path.exists, paths):
        patiently(partial(path.replace, folder / path.name))


def runs_in(folder: Path) -> list[Run[Any]]:
    """A run may have been deleted just now, or have a format or settings that this rocviz lacks."""
    runs: list[Run[Any]] = []
    for path in _folders_in(folder):
        with suppress(OSError, TypeError, ValueError):
            if (run := Run[Any](path)).study:
                runs.append(run)
    return runs


def _folders_in(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if path.is_dir())
    except OSError:
        return []


def clear_if_unreadable(folder: Path) -> None:
    """For folders that rocviz names itself, where nobody could otherwise ask for the run again."""
    with KEEPING, _storing(folder):
        try:
            Manifest.read(folder / MANIFEST)
        except InputError:
            if folder.exists():
                patiently(lambda: shutil.rmtree(folder))


@contextmanager
def _storing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"The run cannot be stored in {folder}: {cause_of(error)}. "
            "Free some space, or name a folder that you can write to, in ROCVIZ_HOME or as --out."
        ) from None


def _lay_out(folder: Path, manifest: Manifest, upload: Dataset | None) -> None:
    if taken := next(folder.glob("*.parquet"), None):
        raise InputError(
            f"{folder} holds {taken.name} but no run, and a run could overwrite it. "
            "Use another folder."
        )
    folder.mkdir(0o700 if manifest.private else 0o777, parents=True, exist_ok=True)
    if upload is not None:
        _store_upload(folder, upload)
    manifest.write(folder / MANIFEST)


def _store_upload(folder: Path, upload: Dataset) -> None:
    label = "_" + max(map(str, upload.features.columns), key=len)  # no column has this name
    with replacing(folder / _UPLOAD_FILE) as draft:
        upload.features.assign(**{label: upload.labels}).reset_index(drop=True).to_feather(draft)
