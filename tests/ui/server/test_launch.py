import errno
import os
import runpy
import signal
import sys
from unittest.mock import Mock

import pytest
from streamlit import config
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from rocviz.cli.main import main
from rocviz.ui.server import launch
from tests.browser import driver

WITH_LOOK_UPS_MOCKED = """
import sys
from streamlit import net_util
from rocviz.cli.main import main

net_util.get_internal_ip = net_util.get_external_ip = lambda: print("looked up", flush=True)
sys.exit(main(["--host", "127.0.0.2"]))
"""


def handshake(server, origin):
    with connect(f"{server.replace('http', 'ws', 1)}/_stcore/stream", origin=origin, proxy=None):
        pass


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a second loopback address")
def test_a_server_says_where_it_listens_asks_nobody_and_stops_with_0():
    allowed = {"STREAMLIT_SERVER_CORS_ALLOWED_ORIGINS": "https://friend.test"}
    command = (sys.executable, "-c", WITH_LOOK_UPS_MOCKED)
    with driver.serving(*command, host="127.0.0.2", env=allowed) as server:
        for origin in (str(server), "https://friend.test"):
            handshake(server, origin)
        for origin in ("https://stranger.test", "null", "http://["):
            with pytest.raises(InvalidStatus, match="403"):
                handshake(server, origin)
        server.process.terminate()
        assert server.process.wait(60) == 0
        assert f"URL: {server}" in server.log()
        assert "looked up" not in server.log() and "Traceback" not in server.log()


def test_an_address_that_the_machine_lacks_is_bad_input(monkeypatch, capsys):
    monkeypatch.setattr(runpy, "run_module", Mock(side_effect=OSError(errno.EADDRNOTAVAIL, "")))
    monkeypatch.setattr(signal, "signal", Mock())
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(sys, "argv", [])
    assert main(["--host", "mistyped"]) == 2
    assert "mistyped is not an address of this machine" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("shared", "set_by_user", "lasts"),
    [("0", False, True), ("1", False, False), ("0", True, False)],
)
def test_a_session_outlasts_lunch_on_ones_own_machine(shared, set_by_user, lasts, monkeypatch):
    changed = {}
    monkeypatch.setenv("ROCVIZ_SHARED", shared)
    monkeypatch.setattr(config, "set_option", changed.__setitem__)
    monkeypatch.setattr(config, "is_manually_set", lambda _: set_by_user)
    launch.set_session_lifetime()
    assert (changed.get("server.disconnectedSessionTTL", 0) >= 2 * 3600) == lasts
