"""The runs that rocviz keeps in its home, and who may see and change them."""

from __future__ import annotations

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rocviz.core.errors import InputError
from rocviz.paths import home
from rocviz.study.jobs.files import cause_of
from rocviz.study.jobs.keepers import Mark
from rocviz.study.jobs.manifest import Manifest
from rocviz.study.jobs.store import KEEPING, PRECOMPUTED, Run, S, clear_if_unreadable, runs_in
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
        """What a run stores of its keepers, which does not give the key away."""
        return [hashlib.sha256(key.encode()).hexdigest() for key in self.keys]

    def keeps(self, run: Run[Any]) -> bool:
        """Whether this visitor has asked for the run, and not let go of it since."""
        if run.precomputed:
            return False
        return self.own_machine or not run.keepers.marks().isdisjoint(self.marks)

    def others_keep(self, run: Run[Any]) -> bool:
        return not self.own_machine and not run.keepers.marks().issubset(self.marks)

    def owns(self, run: Run[Any]) -> bool:
        """Only the one keeper that a run has left may cancel it."""
        return self.keeps(run) and not self.others_keep(run)

    def sees(self, run: Run[Any]) -> bool:
        return not run.manifest.private or self.own_machine or run.manifest.owner in self.marks

    def join(self, run: Run[Any]) -> None:
        with KEEPING:
            run.keepers.add(self.mark)

    def let_go(self, run: Run[Any]) -> None:
        """Stop keeping the run. It is deleted if nobody else keeps it."""
        try:
            with KEEPING, suppress(FileNotFoundError):  # another tab was first
                if self.owns(run):
                    run.delete()
                elif self.keeps(run):
                    run.keepers.remove(self.marks)
        except OSError as error:
            raise InputError(
                f"The run cannot be removed: {cause_of(error)}. Put that right, and try again."
            ) from None

    @property
    def mark(self) -> Mark:
        """The owner of new runs. On one's own machine, they are as the command line's."""
        return None if self.own_machine else self.marks[0]


def runs_folder() -> Path:
    return home() / "runs"


def folder_for(study: Study, upload: Dataset | None = None, owner: Mark = None) -> Path:
    """Where this work is kept, so that asking for it again finds it."""
    return runs_folder() / Manifest.of(study, upload, owner).identity()


def run_for(
    study: S, upload: Dataset | None = None, owner: Mark = None, folder: Path | None = None
) -> Run[S]:
    """The run that does this work, in `folder` or in rocviz's home. It is created if need be."""
    with KEEPING:
        if folder is None:
            clear_if_unreadable(folder := folder_for(study, upload, owner))
        return Run.create(folder, study, upload, owner)


def runs_for(visitor: Visitor, kind: type[S]) -> list[Run[S]]:
    """The precomputed runs, then the others from the newest."""
    kept = sorted(runs_in(runs_folder()), key=lambda run: run.manifest.created, reverse=True)
    runs = runs_in(PRECOMPUTED) + kept
    return [run for run in runs if isinstance(run.study, kind) and visitor.sees(run)]
