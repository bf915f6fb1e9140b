"""The dashboard behind a real nginx, with the configuration that docs/deployment.md gives."""

import json
import os
import re
import shutil
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import pytest
import requests
from playwright.sync_api import expect

from tests.browser import driver, explore_page, tour

EXAMPLE = Path(__file__).resolve().parents[2] / "deploy" / "nginx.conf"
ACCOUNT = {"username": "ada", "password": "lovelace"}
SITE = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    {temporary_paths}
    server {{
        listen 127.0.0.1:{port};
        include rocviz.conf;
    }}
}}
"""
TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@pytest.fixture(scope="module")
def proxy(browser, tmp_path_factory):
    nginx = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if nginx is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx is not installed")
    folder, port = tmp_path_factory.mktemp("nginx"), driver.free_port()
    settings = {"STREAMLIT_SERVER_BASE_URL_PATH": "rocviz"}
    with driver.serving(env=settings, base="/rocviz") as server:
        configure(folder, port, upstream=server.removesuffix("/rocviz"))
        with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
            try:
                address = f"http://127.0.0.1:{port}/rocviz"
                wait_for(address)
                for name in TEMPORARY:  # from here on, buffering to disk fails the request
                    (folder / name).rmdir()
                yield address
            finally:
                process.terminate()


def configure(folder, port, upstream):
    """The example as it stands, but for its upstream's port and its password file's place."""
    (folder / "passwords").write_text("{username}:{{PLAIN}}{password}\n".format(**ACCOUNT))
    example = EXAMPLE.read_text().replace("http://127.0.0.1:8501", upstream)
    (folder / "rocviz.conf").write_text(example.replace("/etc/nginx/rocviz.htpasswd", "passwords"))
    paths = " ".join(f"{name}_temp_path {name};" for name in TEMPORARY)
    (folder / "nginx.conf").write_text(SITE.format(port=port, temporary_paths=paths))


def wait_for(address):
    for _ in range(200):
        with suppress(requests.ConnectionError):
            return requests.get(address, timeout=10)
        time.sleep(0.05)
    pytest.fail("nginx did not start")


@pytest.fixture
def signed_in(browser):
    page = driver.new_page(browser, http_credentials=ACCOUNT)
    yield page
    page.context.close()


@pytest.mark.parametrize("path", ["", "decide", "_stcore/stream", "_stcore/upload_file/a/b"])
def test_nothing_is_served_without_the_password(proxy, path):
    for account in (None, (ACCOUNT["username"], "wrong")):
        assert requests.get(f"{proxy}/{path}", auth=account, timeout=10).status_code == 401


def test_live_plot_upload_and_download_work_under_the_sub_path(proxy, signed_in):
    page, asked = signed_in, []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(proxy)
    tour.drag_the_prior(page)
    tour.upload_scores(page, rows=200_000)  # past nginx's default limit of 1 MB

    page.get_by_role("link", name="Decide").first.click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Decision record").click()
    assert json.loads(download.value.path().read_text())["rows_used"] == 200_000
    assert not [url for url in asked if not url.startswith((proxy, "blob:", "data:"))]


def test_direct_link_to_a_page_finds_the_live_plot(proxy, signed_in):
    signed_in.goto(f"{proxy}/decide?prior=0.1")
    driver.settle(signed_in)
    signed_in.get_by_role("link", name="Explore").first.click()
    explore_page.ready(signed_in)
    expect(signed_in.locator('input[name="prior-exact"]')).to_have_value(re.compile("^10"))
