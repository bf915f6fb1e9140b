"""A run is a folder. Any process can read it, and the one that holds its lock writes it."""

from __future__ import annotations

import json
import shutil
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar, cast

from filelock import FileLock, Timeout

from rocviz.core.errors import InputError
from rocviz.core.lazy import lazy
from rocviz.paths import ASSETS
from rocviz.study.jobs.files import is_held, read_json, replacing, write_json
from rocviz.study.jobs.ledger import Ledger
from rocviz.study.jobs.manifest import Manifest
from rocviz.study.jobs.pieces import unpack
from rocviz.study.plan import UPLOAD, Study, study_kind

if TYPE_CHECKING:
    import pandas as pd

    from rocviz.data.dataset import Dataset

S = TypeVar("S", bound=Study)
State = Literal["queued", "running", "finished", "cancelled", "interrupted"]

PRECOMPUTED = ASSETS / "precomputed"
MANIFEST = "run.json"
_CREATING = threading.Lock()


@dataclass(frozen=True)
class Failure:
    """Units of one data set that failed for one reason."""

    dataset: str
    reason: str
    units: int


@dataclass(frozen=True)
class Status:
    """`done` counts failed units too. `ahead` is the number of runs before a queued one."""

    state: State
    done: int
    total: int
    failures: tuple[Failure, ...] = ()
    seconds_left: float | None = None
    ahead: int = 0
    reason: str | None = None
    cpu_seconds: float | None = None

    @property
    def active(self) -> bool:
        return self.state in ("queued", "running")

    @property
    def failed(self) -> int:
        return sum(failure.units for failure in self.failures)

    @property
    def resumable(self) -> bool:
        return not self.active and (self.state != "finished" or bool(self.failures))


class Run(Generic[S]):
    """Units go into a ledger as they finish. At the end, each table becomes a Parquet file."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.manifest = Manifest.read(self.folder / MANIFEST)
        self.ledger = Ledger(self.folder / "units.sqlite")
        self._outcome = self.folder / "outcome.json"
        self._activity = self.folder / "activity.json"
        self._cancel = self.folder / "cancel"
        self._lock = self.folder / "lock"
        self._claimed = False

    @classmethod
    def create(
        cls, folder: Path, study: S, upload: Dataset | None = None, owner: str | None = None
    ) -> Run[S]:
        """The run in `folder`: a new one, or the one already there if it has these settings."""
        if (UPLOAD in study.datasets) != (upload is not None):
            raise InputError("The run is on your own table, but there is none. Upload it again.")
        asked = Manifest.of(study, upload, owner)
        with _CREATING:
            if not (folder / MANIFEST).exists():
                _lay_out(folder, asked, upload)
        run = cls(folder)
        if differences := run.manifest.differences(asked):
            raise InputError(
                f"The run in {folder} has other settings: {'; '.join(differences)}. "
                "Repeat its settings to resume it, or use another folder."
            )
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
        stored = pd.read_feather(self.folder / "upload.arrow")
        return Dataset(self.title_of(UPLOAD), stored.iloc[:, :-1], stored.iloc[:, -1].to_numpy())

    def second_stages(self) -> list[Run[Any]]:
        """Runs kept inside this one's folder. They are cancelled and deleted with it."""
        return [Run(path.parent) for path in sorted(self.folder.glob(f"*/{MANIFEST}"))]

    def second_stage(self, study: Study, owner: str | None = None) -> Run[Any]:
        return Run[Any].create(self.folder / study.kind, study, self.upload(), owner)

    def revision(self) -> tuple[object, ...]:
        """A value that changes whenever the tables do."""
        try:
            return self.folder, "finished", self._outcome.stat().st_mtime_ns
        except FileNotFoundError:
            done = self.ledger.count(), len(self.ledger.errors())
            return self.folder, self.manifest.created, *done

    def is_active(self) -> bool:
        return self._claimed or is_held(self._lock)

    def status(self) -> Status:
        # In this order, a run that finishes meanwhile is never taken for an interrupted one.
        active, total = self.is_active(), self.manifest.units
        done, failures = self.ledger.count(), self._failures()
        activity = read_json(self._activity) or {}
        if outcome := read_json(self._outcome):
            failures = tuple(Failure(**failure) for failure in outcome["failures"])
            return Status("finished", total, total, failures, cpu_seconds=outcome["cpu_seconds"])
        if active:
            ahead, left = activity.get("ahead", 0), activity.get("seconds_left")
            return Status("queued" if ahead else "running", done, total, failures, left, ahead)
        state: State = "cancelled" if self._cancel.exists() else "interrupted"
        return Status(state, done, total, failures, reason=activity.get("reason"))

    def table(self, name: str, **equal_to: object) -> pd.DataFrame:
        """The rows so far with these values, in unit order. With none, it has no columns."""
        import pandas as pd
        import pyarrow as pa
        import pyarrow.parquet as pq

        def wanted(group: dict[str, object]) -> bool:
            return all(equal_to.get(column, value) == value for column, value in group.items())

        filters = [(column, "==", value) for column, value in equal_to.items()]
        groups = [] if self._outcome.exists() else self.ledger.groups(name)
        pieces = [
            piece
            for group in groups
            if wanted(json.loads(group))
            for piece in self.ledger.pieces(name, group)
        ]
        table = pa.table({})
        if self._outcome.exists():
            if (path := self.folder / f"{name}.parquet").exists():
                table = pq.read_table(path, filters=filters or None)
        elif pieces:
            table = unpack(pieces)
            table = table.filter(pq.filters_to_expression(filters)) if filters else table
        frame: pd.DataFrame = table.to_pandas() if len(table) else pd.DataFrame()
        return frame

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
        shutil.rmtree(self.folder)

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
                for stale in (self._cancel, self._activity):
                    stale.unlink(missing_ok=True)
                if self.status().failures:
                    self._outcome.unlink(missing_ok=True)
                yield
            finally:
                self._claimed = False
        if self._outcome.exists() and not self.ledger.path.exists():
            self._lock.unlink(missing_ok=True)

    def should_stop(self) -> bool:
        return self._cancel.exists() or not (self.folder / MANIFEST).exists()

    def announce(self, **activity: object) -> None:
        """Tell readers `ahead`, `seconds_left` or `reason`, if the disk has room for it."""
        with suppress(OSError):
            write_json(self._activity, activity)

    def finish(self) -> None:
        """Write the tables. The ledger stays only if there are failed units to try again."""
        import pyarrow.parquet as pq

        for name in self.ledger.tables():
            groups = (unpack(self.ledger.pieces(name, group)) for group in self.ledger.groups(name))
            first = next(groups)
            with (
                replacing(self.folder / f"{name}.parquet") as draft,
                pq.ParquetWriter(
                    draft, first.schema, compression="zstd", compression_level=9
                ) as writer,
            ):
                writer.write_table(first)
                for rows in groups:
                    writer.write_table(rows.cast(first.schema))
        failures = [asdict(failure) for failure in self._failures()]
        cpu_seconds = round(self.ledger.cpu_seconds(), 1)
        write_json(self._outcome, {"failures": failures, "cpu_seconds": cpu_seconds})
        self._activity.unlink(missing_ok=True)
        if not failures:
            self.ledger.path.unlink()

    def _failures(self) -> tuple[Failure, ...]:
        errors = self.ledger.errors()
        units = self.study.units() if errors else []
        counts = Counter((units[position].dataset, error) for position, error in errors.items())
        return tuple(Failure(*cause, count) for cause, count in counts.items())


def _lay_out(folder: Path, manifest: Manifest, upload: Dataset | None) -> None:
    if taken := next(folder.glob("*.parquet"), None):
        raise InputError(
            f"{folder} holds {taken.name} but no run, and a run could overwrite it. "
            "Use another folder."
        )
    try:
        folder.mkdir(0o700 if manifest.private else 0o777, parents=True, exist_ok=True)
        if upload is not None:
            label = "_" + max(map(str, upload.features.columns), key=len)  # no column has this name
            with replacing(folder / "upload.arrow") as draft:
                stored = upload.features.assign(**{label: upload.labels})
                stored.reset_index(drop=True).to_feather(draft)
        manifest.write(folder / MANIFEST)
    except OSError as error:
        raise InputError(
            f"The run cannot be stored in {folder}: {error.strerror or error}. "
            "Free some space, or use another folder."
        ) from None
