"""The runs that rocviz keeps in its home, and who may see and change them."""

from __future__ import annotations

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rocviz.core.errors import InputError
from rocviz.paths import home
from rocviz.study.jobs.manifest import Manifest
from rocviz.study.jobs.store import MANIFEST, PRECOMPUTED, Run, S
from rocviz.study.plan import Study

if TYPE_CHECKING:
    from rocviz.data.dataset import Dataset


@dataclass(frozen=True)
class Visitor:
    """A browser's secret `keys`. On one's own machine, every run is one's own."""

    keys: tuple[str, ...]
    own_machine: bool

    @property
    def marks(self) -> list[str]:
        """What a run stores of its starter, which does not give the key away."""
        return [hashlib.sha256(key.encode()).hexdigest() for key in self.keys]

    def owns(self, run: Run[Any]) -> bool:
        return not run.precomputed and (self.own_machine or run.manifest.owner in self.marks)

    def sees(self, run: Run[Any]) -> bool:
        return self.owns(run) or not run.manifest.private

    @property
    def mark(self) -> str | None:
        """The owner of new runs. On one's own machine, they are as the command line's."""
        return None if self.own_machine else self.marks[0]


def runs_folder() -> Path:
    return home() / "runs"


def folder_for(study: Study, upload: Dataset | None = None, owner: str | None = None) -> Path:
    """Where this work is kept, so that asking for it again finds it."""
    return runs_folder() / Manifest.of(study, upload, owner).identity()


def runs_for(visitor: Visitor, kind: type[S]) -> list[Run[S]]:
    """The precomputed runs, then the others from the newest."""
    kept = sorted(_runs_in(runs_folder(), kind), key=lambda run: run.manifest.created, reverse=True)
    return [run for run in _runs_in(PRECOMPUTED, kind) + kept if visitor.sees(run)]


def _runs_in(folder: Path, kind: type[S]) -> list[Run[S]]:
    runs: list[Run[S]] = []
    for path in sorted(folder.glob(f"*/{MANIFEST}")):
        # It may have been deleted just now, or have a format or settings that this rocviz lacks.
        with suppress(InputError, OSError, TypeError):
            run: Run[S] = Run(path.parent)
            if run.manifest.kind == kind.kind and isinstance(run.study, kind):
                runs.append(run)
    return runs
