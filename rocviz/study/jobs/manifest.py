"""What a run is: its settings, its data, and the libraries that compute it."""

from __future__ import annotations

import hashlib
import json
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from rocviz.core.errors import InputError
from rocviz.study.jobs.files import Damage, read_json, write_json
from rocviz.study.plan import Study

if TYPE_CHECKING:
    from rocviz.data.dataset import Dataset

FORMAT = 1
LIBRARIES = ("rocviz", "numpy", "scipy", "pandas", "scikit-learn", "imbalanced-learn")


@cache
def library_versions() -> dict[str, str]:
    return {library: version(library) for library in LIBRARIES}


def _bearing_on_results(versions: dict[str, str]) -> dict[str, str]:
    """Every rocviz computes the studies as 0.1.0 did, so an upgrade finds and resumes its runs."""
    return versions | {"rocviz": "0.1.0"}


@dataclass(frozen=True)
class Manifest:
    """The content of `run.json`. `owner` is a hash of the starting browser's key, if any."""

    kind: str
    settings: dict[str, Any]
    units: int
    description: str
    upload_title: str | None = None
    upload_digest: str | None = None
    owner: str | None = None
    versions: dict[str, str] = field(default_factory=library_versions)
    created: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))
    format: int = FORMAT

    @classmethod
    def of(cls, study: Study, upload: Dataset | None, owner: str | None) -> Manifest:
        title, digest = (None, None) if upload is None else (upload.name, digest_of(upload))
        return cls(
            study.kind, study.settings(), len(study.units()), study.describe(), title, digest, owner
        )

    @classmethod
    def read(cls, path: Path) -> Manifest:
        try:
            content = read_json(path, dict[str, Any])
            if content is None:
                raise InputError(f"There is no run in {path.parent}. Start one.")
            if content["format"] != FORMAT:
                raise InputError(
                    f"The run in {path.parent} has format {content['format']}, and this rocviz "
                    f"reads format {FORMAT}. Use the rocviz that made it, or another folder."
                )
            manifest = msgspec.convert(content, cls)
            msgspec.convert(manifest.created, datetime)
            return manifest
        except (Damage, KeyError, msgspec.ValidationError):
            raise InputError(f"{path} does not describe a run. Use another folder.") from None

    def write(self, path: Path) -> None:
        write_json(path, asdict(self))

    @property
    def private(self) -> bool:
        return self.upload_digest is not None

    def identity(self) -> str:
        """The same for the same work, except that runs on uploads never match across owners."""
        upload = (self.upload_digest, self.upload_title, self.owner) if self.private else None
        versions = _bearing_on_results(self.versions)
        content = json.dumps([self.format, self.settings, versions, upload], sort_keys=True)
        return f"{self.kind}-{hashlib.sha256(content.encode()).hexdigest()[:16]}"

    def differences(self, asked: Manifest) -> list[str]:
        """How the work `asked` for is not this run's, each in a few words."""
        if asked.kind != self.kind:
            return [f"it is a run of the {self.kind} study, not of the {asked.kind} study"]
        found = changes(self.settings, asked.settings)
        if not found and asked.upload_digest != self.upload_digest:
            found.append("the table's rows or columns are not the same")
        return found

    def check_versions(self) -> None:
        """Refuse to add to a run with other libraries, which could give other results."""
        then, now = _bearing_on_results(self.versions), _bearing_on_results(library_versions())
        if differences := changes(then, now):
            raise InputError(
                f"The run cannot be resumed with other libraries: {'; '.join(differences)}. "
                "Start a new run."
            )


def changes(
    before: dict[str, Any], now: dict[str, Any], wording: str = "was {} and is now {}"
) -> list[str]:
    return [
        f"{name} {wording.format(_shown(before.get(name)), _shown(now.get(name)))}"
        for name in before | now
        if before.get(name) != now.get(name)
    ]


def _shown(value: object) -> str:
    return f"[{', '.join(map(str, value))}]" if isinstance(value, list) else str(value)


def digest_of(dataset: Dataset) -> str:
    from pandas.util import hash_pandas_object

    digest = hashlib.sha256(repr(list(dataset.features.dtypes.astype(str).items())).encode())
    digest.update(hash_pandas_object(dataset.features, index=False).to_numpy().tobytes())
    digest.update(dataset.labels.tobytes())
    return digest.hexdigest()
