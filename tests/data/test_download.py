"""Downloads, against folders and a loopback server with made-up files."""

import gzip
import hashlib
import io
import socket
import tarfile
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from types import SimpleNamespace

import numpy as np
import pytest

from rocviz.cli.main import main
from rocviz.core.errors import InputError
from rocviz.data import catalog, download
from rocviz.data.entry import Address, Entry, Remote

TABLE = b"size,kind,class\n1.5,a,1\n2,b,0\n,b,0\n3,a,0\n"


class Faulty(SimpleHTTPRequestHandler):
    """Serves files, and under /fault/ misbehaves as hosts and proxies do."""

    def do_GET(self):
        start, _, fault = self.path.rpartition("/")
        if start != "/fault":
            super().do_GET()
        elif fault == "stall":
            self.rfile.read()  # until the client gives up
        elif fault != "hang-up":
            body = b"\n<!DOCTYPE html><p>Sign in" if fault == "page" else gzip.compress(TABLE)[:-9]
            self.send_response(200)
            self.send_header("Content-Length", len(body) + 1000 * (fault == "cut"))
            self.end_headers()
            self.wfile.write(body)


@pytest.fixture(autouse=True)
def fresh_home(tmp_path, monkeypatch):
    monkeypatch.setenv("ROCVIZ_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(catalog, "site_data_path", lambda _: tmp_path / "common")
    monkeypatch.setenv("ROCVIZ_DATA_MIRROR", str(tmp_path / "site"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def site(tmp_path):
    folder = tmp_path / "site"
    (folder / "toy").mkdir(parents=True)
    (folder / "toy/toy.csv").write_bytes(TABLE)
    with HTTPServer(("127.0.0.1", 0), partial(Faulty, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield SimpleNamespace(folder=folder, url=f"http://127.0.0.1:{server.server_port}")
        server.shutdown()


@pytest.fixture
def dead_url():
    with socket.socket() as held:  # bound, but not listening
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture
def add_toy(monkeypatch):
    def add(*addresses):
        source = Remote(
            "toy.csv", hashlib.sha256(TABLE).hexdigest(), addresses, categorical=("kind",)
        )
        entry = Entry("toy", "Toy", "uci", "A toy.", "class 1", 3, 1, "Made up", source)
        monkeypatch.setitem(catalog.CATALOG, "toy", entry)

    return add


def zipped(name, content):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(name, content)
    return packed.getvalue()


@pytest.mark.parametrize("kind", ["folder", "url", "file url"])
def test_a_mirror_is_read_once(kind, site, add_toy, monkeypatch):
    add_toy()
    mirrors = {"folder": str(site.folder), "url": site.url + "/", "file url": site.folder.as_uri()}
    monkeypatch.setenv("ROCVIZ_DATA_MIRROR", mirrors[kind])
    assert catalog.is_available("toy") == (kind != "url")
    catalog.load("toy")
    (site.folder / "toy/toy.csv").unlink()
    assert catalog.is_available("toy")
    assert list(catalog.load("toy").features["size"]) == [1.5, 2, 3]


def test_a_zip_inside_a_zip(site, add_toy, monkeypatch):
    monkeypatch.delenv("ROCVIZ_DATA_MIRROR")
    (site.folder / "a.zip").write_bytes(zipped("b.zip", zipped("b/toy.csv", TABLE)))
    add_toy(Address(f"{site.url}/a.zip", ("b.zip", "b/toy.csv")))
    assert list(catalog.load("toy").labels) == [True, False, False]


@pytest.mark.parametrize("first", ["gone.zip", "toy/toy.csv"])
def test_the_legacy_address_stands_in(first, site, add_toy, monkeypatch):
    monkeypatch.delenv("ROCVIZ_DATA_MIRROR")
    add_toy(Address(f"{site.url}/{first}", ("toy.csv",)), Address(f"{site.url}/toy/toy.csv"))
    assert len(catalog.load("toy")) == 3


def test_a_changed_file_is_refused_and_not_kept(site, add_toy, tmp_path):
    add_toy()
    (site.folder / "toy/toy.csv").write_bytes(TABLE.replace(b"1.5", b"1.6"))
    with pytest.raises(InputError, match="checksum"):
        catalog.load("toy")
    assert not list((tmp_path / "home/data").iterdir())


def test_a_damaged_download_is_fetched_again(site, add_toy):
    add_toy()
    path = catalog.path_of(catalog.entry_named("toy"))
    path.parent.mkdir(parents=True)
    path.write_bytes(b"PAR1")
    assert len(catalog.load("toy")) == 3


def test_a_machine_wide_copy_serves_a_new_home(site, add_toy, tmp_path):
    add_toy()
    catalog.load("toy")
    (tmp_path / "home").rename(tmp_path / "common")
    (site.folder / "toy/toy.csv").unlink()
    assert len(catalog.load("toy")) == 3
    assert not (tmp_path / "home").exists()


@pytest.fixture
def moved(monkeypatch):
    """Give a built-in data set's public copy another address."""

    def move(name, url, **changes):
        entry, source = catalog.entry_named(name), catalog.entry_named(name).source
        if source.arrays:
            source = replace(source, arrays=replace(source.arrays, url=url))
        else:
            addresses = tuple(replace(address, url=url) for address in source.addresses)
            source = replace(
                source, addresses=addresses, sha256=changes.pop("sha256", source.sha256)
            )
        monkeypatch.setitem(catalog.CATALOG, name, replace(entry, source=source, **changes))
        monkeypatch.delenv("ROCVIZ_DATA_MIRROR")

    return move


@pytest.mark.parametrize(("name", "file"), [("audit", "trial.csv"), ("oil", "oil-spill.csv")])
def test_offline_it_says_what_is_missing_and_how_to_get_it(name, file, moved, dead_url):
    moved(name, f"{dead_url}/file")
    assert not catalog.is_available(name)
    with pytest.raises(
        InputError, match=f"not be reached.*data fetch {name}.*MIRROR.*{name}/{file}"
    ):
        catalog.load(name)


@pytest.mark.parametrize("name", ["audit", "oil", "forest-cover"])
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("page", "sent a web page"),
        ("cut", "dropped the connection"),
        ("hang-up", "dropped the connection"),
        ("stall", "did not answer in time"),
        ("noise", "is damaged"),
    ],
)
def test_a_bad_reply_gets_one_message(name, fault, cause, site, moved, capsys, monkeypatch):
    if fault == "stall":
        monkeypatch.setattr(download, "READ_SECONDS", 0.02)
    moved(name, f"{site.url}/fault/{fault}")
    assert main(["data", "fetch", name]) == 2
    (line,) = [line for line in capsys.readouterr().err.splitlines() if "rocviz:" in line]
    assert cause in line and not catalog.is_stored(name)


def test_a_slow_host_gets_its_time(site, moved, monkeypatch):
    waits, settimeout = [], socket.socket.settimeout
    monkeypatch.setattr(
        socket.socket, "settimeout", lambda self, wait: (waits.append(wait), settimeout(self, wait))
    )
    moved("oil", f"{site.url}/gone")
    with pytest.raises(InputError, match="does not have it"):
        catalog.load("oil")
    assert min(filter(None, waits)) >= 10


def test_arrays_are_those_that_imbalanced_learn_reads_and_are_checked_by_their_counts(
    site, moved, tmp_path
):
    from imblearn.datasets import fetch_datasets

    member = catalog.entry_named("mammography").source.arrays.members[0]
    (folder := tmp_path / "zenodo").mkdir()
    features = np.random.default_rng(0).integers(9, size=(11183, 6)).astype(float)

    def publish(positives):
        np.savez(
            folder / member, data=features, label=np.where(np.arange(11183) < positives, 1, -1)
        )
        with tarfile.open(site.folder / "all.tar.gz", "w:gz", compresslevel=1) as archive:
            archive.add(folder, ".")

    moved("mammography", f"{site.url}/all.tar.gz")
    publish(259)
    with pytest.raises(InputError, match="260 are expected"):
        catalog.load("mammography")
    publish(260)
    (theirs,) = fetch_datasets(
        data_home=str(tmp_path), filter_data=("mammography",), download_if_missing=False
    ).values()
    ours = catalog.load("mammography")
    assert np.array_equal(ours.features, theirs.data)
    assert np.array_equal(ours.labels, theirs.target == 1)


def test_forest_cover_is_ten_columns_of_two_cover_types(site, moved, monkeypatch):
    monkeypatch.setattr(download, "_ROWS_AT_ONCE", 3)
    rows = np.c_[np.arange(7 * 54).reshape(7, 54), np.arange(1, 8)]
    packed = gzip.compress("\n".join(",".join(map(str, row)) for row in rows).encode())
    (site.folder / "cover").write_bytes(packed)
    sha256 = hashlib.sha256(packed).hexdigest()
    moved("forest-cover", f"{site.url}/cover", sha256=sha256, rows=2, positives=1)
    dataset = catalog.load("forest-cover")
    assert dataset.features.to_numpy().tolist() == rows[2:4, :10].tolist()
    assert list(dataset.labels) == [False, True]


def test_the_command_fetches_what_it_can_and_lists_it(site, add_toy, capsys):
    add_toy()
    assert main(["data", "fetch", "raisin", "toy"]) == 2
    out, err = capsys.readouterr()
    assert out == "raisin: failed\ntoy: fetched\n"
    assert "raisin/Raisin_Dataset.xlsx" in err

    assert main(["data", "list"]) == 0
    lines = {line.split()[0]: line for line in capsys.readouterr().out.splitlines() if line}
    assert set(catalog.CATALOG) <= set(lines)
    assert "not fetched" in lines["raisin"]
    assert "  fetched" in lines["toy"]

    assert main(["data", "list", "spambase"]) == 0
    assert "Mark Hopkins" in capsys.readouterr().out


def test_callers_who_ask_at_once_get_one_object(site, add_toy):
    add_toy()
    with ThreadPoolExecutor(8) as callers:
        assert len(set(callers.map(catalog.load, ["toy"] * 8))) == 1
