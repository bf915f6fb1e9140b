"""Getting a data set that is not bundled, from its public address or from a mirror."""

import io
import os
import shutil
import tarfile
import tempfile
import urllib.request
import zipfile
import zlib
from pathlib import Path, PurePosixPath

import numpy as np
import pandas as pd

from rocviz.core.errors import InputError
from rocviz.data.entry import Address, Entry, Remote
from rocviz.data.stored import store

CONNECT_SECONDS, READ_SECONDS = 10, 30
_ROWS_AT_ONCE = 20_000
_UNREACHED, _SILENT = "could not be reached", "did not answer in time"
_FAULTS = (
    OSError,
    ValueError,
    KeyError,
    EOFError,
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
)


class _WebPage(ValueError):
    """What a proxy, a sign-in page or a moved site sends in place of a file."""


def mirrored(name: str, remote: Remote) -> Path | Address | None:
    """Where ROCVIZ_DATA_MIRROR keeps the file, if a mirror is set."""
    mirror = os.environ.get("ROCVIZ_DATA_MIRROR", "").strip()
    if not mirror:
        return None
    if mirror.lower().startswith(("http://", "https://")):
        return Address(f"{mirror.rstrip('/')}/{name}/{remote.file}")
    if mirror.lower().startswith("file://"):
        mirror = urllib.request.url2pathname(mirror[len("file://") :])
    return Path(mirror).expanduser() / name / remote.file


def download(entry: Entry, remote: Remote, path: Path) -> None:
    """Fetch, check and prepare a data set, and store it at `path`."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            table = _table(entry, remote, folder)
        store(entry, table, remote.categorical, path)
    except OSError as error:
        raise InputError(
            f"{entry.name} cannot be saved in {path.parent}: {error.strerror or error}. "
            "Set ROCVIZ_HOME to a folder that you can write to."
        ) from error


def _table(entry: Entry, remote: Remote, folder: str) -> pd.DataFrame:
    mirror = mirrored(entry.name, remote)
    try:
        if mirror is None and remote.arrays:
            return _read_arrays(remote.arrays, remote)
        origins = [mirror] if mirror else remote.addresses
        return _read(_first_copy(list(origins), remote, folder), remote)
    except _FAULTS as error:
        raise InputError(_missing(entry, remote, error, mirror is not None)) from error


def _first_copy(origins: list[Path | Address], remote: Remote, folder: str) -> Path:
    """The file, checked against its checksum, from the first origin that has it."""
    import pooch

    origin, *others = origins

    def copy(url: str, target: str, _: object) -> None:
        if isinstance(origin, Path):
            shutil.copyfile(origin, target)
            return
        content = _fetched(url)
        for member in origin.members:
            content = io.BytesIO(zipfile.ZipFile(content).read(member))
        Path(target).write_bytes(content.getvalue())

    pooch.get_logger().setLevel("WARNING")
    url = origin.url if isinstance(origin, Address) else str(origin)
    try:
        return Path(pooch.retrieve(url, remote.sha256, remote.file, folder, downloader=copy))
    except _FAULTS as error:
        # The addresses share a host: if it does not answer, asking again only doubles the wait.
        if not others or _cause(error) in (_UNREACHED, _SILENT):
            raise
    return _first_copy(others, remote, folder)


def _fetched(url: str) -> io.BytesIO:
    import pooch

    content = io.BytesIO()
    pooch.HTTPDownloader(timeout=(CONNECT_SECONDS, READ_SECONDS))(url, content, None)
    content.seek(0)
    if content.read(200).lstrip().lower().startswith((b"<!doctype html", b"<html")):
        raise _WebPage
    content.seek(0)
    return content


def _read(file: Path, remote: Remote) -> pd.DataFrame:
    def labelled(table: pd.DataFrame) -> pd.DataFrame:
        return _labelled(table.iloc[:, :-1], table.iloc[:, -1], remote, remote.positive)

    if file.suffix == ".xlsx":
        return labelled(pd.read_excel(file, engine="calamine"))
    # In parts, since Forest Cover keeps one cell in eighty of its file.
    header = None if remote.columns else 0
    with pd.read_csv(file, sep=remote.separator, header=header, chunksize=_ROWS_AT_ONCE) as parts:
        return pd.concat([labelled(part).copy() for part in parts])


def _read_arrays(address: Address, remote: Remote) -> pd.DataFrame:
    with tarfile.open(fileobj=_fetched(address.url)) as archive:
        files = {PurePosixPath(member.name).name: member for member in archive if member.isfile()}
        packed = archive.extractfile(files[address.members[0]])
        assert packed is not None
        with np.load(io.BytesIO(packed.read())) as arrays:
            features, classes = pd.DataFrame(arrays["data"]), pd.Series(arrays["label"].ravel())
    return _labelled(features, classes, remote, 1)


def _labelled(
    features: pd.DataFrame, classes: pd.Series, remote: Remote, positive: int | str
) -> pd.DataFrame:
    if remote.columns:
        features = features.iloc[:, : len(remote.columns)].set_axis(list(remote.columns), axis=1)
    table = features.drop(columns=list(remote.ids)).assign(label=classes == positive)
    return table if remote.negative is None else table[classes.isin([positive, remote.negative])]


def _cause(error: BaseException) -> str:
    """What the host did, as the end of a sentence."""
    response = getattr(error, "response", None)
    status = None if response is None else response.status_code
    if isinstance(error, FileNotFoundError) or status == 404:
        return "does not have it"
    if status:
        return f"answered with status {status}"
    if isinstance(error, _WebPage):
        return "sent a web page in its place, as a proxy or a network's sign-in page may"
    if not isinstance(error, OSError):
        return "gave a file that is damaged or fails its checksum"
    # requests wraps what happened in errors of its own, several deep.
    inner: BaseException | None = error
    while inner is not None:
        if isinstance(inner, TimeoutError):
            return _SILENT
        if isinstance(inner, ConnectionResetError) or "IncompleteRead" in repr(inner):
            return "dropped the connection"
        inner = inner.__context__
    return _UNREACHED


def _missing(entry: Entry, remote: Remote, error: Exception, has_mirror: bool) -> str:
    file, command = f"{entry.name}/{remote.file}", f"`rocviz data fetch {entry.name}`"
    start, cause = f"The data set {entry.name} is not on this machine, and", _cause(error)
    if has_mirror:  # its address may hold a password, so it is not shown
        return (
            f"{start} the mirror {cause}. Check that ROCVIZ_DATA_MIRROR names a folder or URL "
            f"that holds {file}, or unset it and run {command} with an internet connection."
        )
    url = (remote.arrays or remote.addresses[0]).url
    return (
        f"{start} {url.split('/')[2]} {cause}. Run {command} with an internet connection, or set "
        f"ROCVIZ_DATA_MIRROR to a folder or URL that holds {file}."
    )
