"""Units on a Dask cluster. Data and results travel over its network, so no disk is shared."""

from __future__ import annotations

import logging
import warnings
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from rocviz.core.errors import InputError
from rocviz.study.jobs.manifest import changes, library_versions
from rocviz.study.jobs.pieces import UnitResult, perform
from rocviz.study.jobs.pools import LocalPool, Pool
from rocviz.study.plan import Study, Unit

if TYPE_CHECKING:
    from rocviz.data.dataset import Dataset

_CONNECT_SECONDS = 10


def pool_for(workers: int | None, scheduler: Any) -> Pool:
    """`scheduler` is a Dask scheduler's address, a Dask client, or None for local workers."""
    return DaskPool(scheduler) if scheduler else LocalPool(workers)


class DaskPool(Pool):
    """A client that the caller lends stays open afterwards."""

    def __init__(self, scheduler: Any) -> None:
        self._borrowed = not isinstance(scheduler, str)
        self._client: Any = scheduler if self._borrowed else None
        self._address = scheduler.scheduler.address if self._borrowed else scheduler
        self._datasets: dict[str, Any] = {}
        self._flying: dict[Any, int] = {}
        self._threads = 0

    def open(self, units: int) -> None:
        if not self._borrowed:
            self._connect()
        self._check_workers()

    def _connect(self) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError("A scheduler needs Dask. Install rocviz[dask].") from None
        try:
            self._client = Client(self._address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError):
            raise InputError(
                f"No Dask scheduler answers at {self._address}. "
                "Check the address, which looks like tcp://HOST:8786."
            ) from None

    def close(self) -> None:
        self._flying.clear()  # Dask drops the tasks whose futures nobody holds
        self._datasets.clear()
        if self._client is not None and not self._borrowed:
            self._client.close()

    def has_room(self) -> bool:
        return len(self._flying) < max(2 * self._threads, 1)

    def submit(self, number: int, study: Study, unit: Unit, dataset: Dataset) -> None:
        if unit.dataset not in self._datasets:
            # As a task, unlike scattered data, it outlives the worker that holds it.
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                self._datasets[unit.dataset] = self._client.submit(_keep, dataset, pure=False)
        future = self._client.submit(perform, study, unit, self._datasets[unit.dataset], pure=False)
        self._flying[future] = number

    def collect(self, timeout: float) -> list[tuple[int, UnitResult]]:
        from distributed import wait

        if self._client.status != "running":
            raise self._lost()
        try:
            self._count_threads()
        except OSError:
            raise self._lost() from None
        with self._client.as_current(), suppress(TimeoutError):
            wait(list(self._flying), timeout, return_when="FIRST_COMPLETED")
        ended = [future for future in self._flying if future.done()]
        return [(self._flying.pop(future), self._outcome(future)) for future in ended]

    def _outcome(self, future: Any) -> UnitResult:
        from distributed import KilledWorker

        if future.status not in ("finished", "error"):
            raise self._lost()
        try:
            outcome: UnitResult = future.result()
        except KilledWorker:
            return UnitResult(error="Its workers were killed, perhaps for lack of memory.")
        return outcome

    def _lost(self) -> ConnectionError:
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # no traceback as well
        return ConnectionError(f"the Dask scheduler at {self._address} has gone")

    def _check_workers(self) -> None:
        """Other versions could give other results."""
        remedy = "Install the same rocviz and libraries on every worker."
        try:
            found = self._client.run(library_versions)
        except ImportError:
            raise InputError(f"A Dask worker cannot import rocviz. {remedy}") from None
        for worker, versions in found.items():
            if differences := changes(library_versions(), versions, "is {} here and {} there"):
                raise InputError(f"On the Dask worker {worker}, {'; '.join(differences)}. {remedy}")
        self._count_threads()

    def _count_threads(self) -> None:
        """Workers may come and go during a run."""
        self._threads = sum(self._client.nthreads().values())


def _keep(dataset: Dataset) -> Dataset:
    return dataset
