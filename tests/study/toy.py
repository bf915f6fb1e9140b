"""A study that costs nothing, for testing what runs it."""

import os
import signal
import time
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rocviz.data.dataset import Dataset
from rocviz.study.jobs.pieces import perform
from rocviz.study.jobs.pools import Pool
from rocviz.study.jobs.runner import Stop, execute
from rocviz.study.plan import Study, Unit


@dataclass(frozen=True)
class Toy(Study):
    kind = "toy"
    grouped_by = ("half",)

    datasets: tuple[str, ...] = ("simulated-1",)
    repeats: int = 6
    raises_at: int = -1
    dies_at: int = -1
    rows: int = 2

    def units(self):
        return [Unit(name, repeat) for repeat in range(self.repeats) for name in self.datasets]

    def compute(self, unit, dataset):
        if unit.repeat == self.dies_at:
            os.kill(os.getpid(), signal.SIGKILL)
        if unit.repeat == self.raises_at and not os.environ.get("TOY_MENDED"):
            raise ZeroDivisionError("no good")
        columns = {
            "dataset": unit.dataset,
            "repeat": unit.repeat,
            "half": np.resize(["a", "b"], self.rows),
            "value": np.random.default_rng(unit.repeat).random(self.rows) + len(dataset),
        }
        return {"results": pd.DataFrame(columns)}

    def seconds(self, unit, upload):
        return 1.0

    def describe(self):
        return "a toy"


class InProcess(Pool):
    """No workers to wait for."""

    def open(self, units):
        self._ended = []

    def close(self):
        pass

    def has_room(self):
        return not self._ended

    def submit(self, number, study, unit, dataset):
        self._ended.append((number, perform(study, unit, dataset)))

    def collect(self, timeout):
        ended, self._ended = self._ended, []
        return ended


def own_table(seed=0, rows=90):
    rng = np.random.default_rng(seed)
    labels = np.arange(rows) % 3 == 0
    features = {"x": rng.normal(labels), "kind": pd.Categorical(rng.choice(["u", "v"], rows))}
    return Dataset("mine.csv", pd.DataFrame(features), labels)


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def stopped_early(run):
    """The run, interrupted after its second unit."""
    stop = Stop()

    class Stopping(InProcess):
        def submit(self, number, *work):
            super().submit(number, *work)
            stop.signal = signal.SIGTERM if number == 1 else None

    execute(run, Stopping(), stop=stop)
    return run


DAMAGES = {
    "missing": lambda path: path.unlink(),
    "empty": lambda path: path.write_bytes(b""),
    "halved": lambda path: os.truncate(path, path.stat().st_size // 2),
    "short": lambda path: os.truncate(path, path.stat().st_size - 9),
    "other": lambda path: path.write_text('{"format": 1, "failures": 3}' + " " * 200),
}
