"""Getting a data set that is not bundled, from its public address or from a mirror."""

import io
import os
import shutil
import tempfile
import urllib.error
import urllib.request
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd

from rocviz.core.errors import InputError
from rocviz.data.entry import Address, Entry, Remote
from rocviz.data.stored import store

CONNECT_SECONDS, READ_SECONDS = 3, 30
LIBRARY_HOSTS = {
    "imbalanced-learn": "https://zenodo.org",
    "scikit-learn": "https://ndownloader.figshare.com",
}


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
    mirror = mirrored(entry.name, remote)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(dir=path.parent)
    except OSError as error:
        raise InputError(
            f"{entry.name} cannot be saved in {path.parent}: {error.strerror}. "
            "Set ROCVIZ_HOME to a folder that you can write to."
        ) from error
    with scratch as folder:
        try:
            if mirror is None and remote.library:
                table = _through_library(entry.name, remote, folder)
            else:
                origins = [mirror] if mirror else remote.addresses
                table = _read(_first_copy(list(origins), remote, folder), remote)
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
            raise InputError(_missing(entry, remote, error, mirror is not None)) from error
    store(entry, table, remote.categorical, path)


def _first_copy(origins: list[Path | Address], remote: Remote, folder: str) -> Path:
    """The file, checked against its checksum, from the first origin that has it."""
    import pooch

    origin, *others = origins

    def copy(url: str, target: str, _: object) -> None:
        if isinstance(origin, Path):
            shutil.copyfile(origin, target)
            return
        content = io.BytesIO()
        pooch.HTTPDownloader(timeout=(CONNECT_SECONDS, READ_SECONDS))(url, content, None)
        for member in origin.members:
            content = io.BytesIO(zipfile.ZipFile(content).read(member))
        Path(target).write_bytes(content.getvalue())

    pooch.get_logger().setLevel("WARNING")
    url = origin.url if isinstance(origin, Address) else str(origin)
    try:
        return Path(pooch.retrieve(url, remote.sha256, remote.file, folder, downloader=copy))
    except (OSError, ValueError, KeyError, zipfile.BadZipFile) as error:
        # The addresses share a host: if it does not answer, asking again only doubles the wait.
        if not others or (isinstance(error, OSError) and _status(error) is None):
            raise
    return _first_copy(others, remote, folder)


def _read(file: Path, remote: Remote) -> pd.DataFrame:
    if file.suffix == ".xlsx":
        table = pd.read_excel(file, engine="calamine")
    else:
        table = pd.read_csv(file, sep=remote.separator, header=None if remote.columns else 0)
    return _labelled(table.iloc[:, :-1], table.iloc[:, -1], remote, remote.positive)


def _through_library(name: str, remote: Remote, folder: str) -> pd.DataFrame:
    assert remote.library
    _knock(LIBRARY_HOSTS[remote.library])
    if remote.library == "imbalanced-learn":
        from imblearn.datasets import fetch_datasets

        found, positive = fetch_datasets(data_home=folder, filter_data=(name,))[name], 1
    else:
        from sklearn.datasets import fetch_covtype

        found, positive = fetch_covtype(data_home=folder), int(remote.positive)
    return _labelled(pd.DataFrame(found.data), pd.Series(np.ravel(found.target)), remote, positive)


def _knock(url: str) -> None:
    """Fail at once if the host is out of reach: the libraries would wait with no time limit."""
    request = urllib.request.Request(url, method="HEAD")
    try:
        urllib.request.urlopen(request, timeout=CONNECT_SECONDS).close()
    except urllib.error.HTTPError as answer:  # a refusal still shows that the host is there
        answer.close()


def _labelled(
    features: pd.DataFrame, classes: pd.Series, remote: Remote, positive: int | str
) -> pd.DataFrame:
    if remote.columns:
        features = features.iloc[:, : len(remote.columns)].set_axis(list(remote.columns), axis=1)
    table = features.drop(columns=list(remote.ids)).assign(label=classes == positive)
    return table if remote.negative is None else table[classes.isin([positive, remote.negative])]


def _status(error: Exception) -> int | None:
    """The HTTP status behind an error, if a server answered."""
    response = getattr(error, "response", None)
    return getattr(error, "code", None) if response is None else int(response.status_code)


def _missing(entry: Entry, remote: Remote, error: Exception, has_mirror: bool) -> str:
    if isinstance(error, FileNotFoundError) or _status(error) == 404:
        cause = "does not have it"
    elif status := _status(error):
        cause = f"answered with status {status}"
    elif isinstance(error, OSError):
        cause = "could not be reached"
    else:
        cause = "gave a file that is damaged or fails its checksum"
    file, command = f"{entry.name}/{remote.file}", f"`rocviz data fetch {entry.name}`"
    start = f"The data set {entry.name} is not on this machine, and"
    if has_mirror:  # its address may hold a password, so it is not shown
        return (
            f"{start} the mirror {cause}. Check that ROCVIZ_DATA_MIRROR names a folder or URL "
            f"that holds {file}, or unset it and run {command} with an internet connection."
        )
    url = LIBRARY_HOSTS[remote.library] if remote.library else remote.addresses[0].url
    return (
        f"{start} {url.split('/')[2]} {cause}. Run {command} with an internet connection, or set "
        f"ROCVIZ_DATA_MIRROR to a folder or URL that holds {file}."
    )
