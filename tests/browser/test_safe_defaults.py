"""However it is started, the dashboard stays on this machine and asks for nothing."""

import shutil
import sys
from pathlib import Path

import psutil
import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from tests.browser import driver

APP = Path(__file__).resolve().parents[2] / "app.py"


def settings_sent_to_the_page(server):
    with connect(f"{server.replace('http', 'ws', 1)}/_stcore/stream", proxy=None) as socket:
        socket.send(BackMsg(rerun_script={}).SerializeToString())
        while not (message := ForwardMsg.FromString(socket.recv(60))).HasField("new_session"):
            pass
    return message.new_session.config


@pytest.mark.parametrize("command", [["rocviz"], ["streamlit", "run", APP]], ids=lambda c: c[0])
def test_first_start_in_any_folder_is_private(command, tmp_path):
    program = shutil.which(command[0], path=Path(sys.executable).parent)
    # A newcomer's desktop, where Streamlit would ask for an email. No browser is there to open.
    desktop = {"HOME": tmp_path, "PATH": tmp_path, "STREAMLIT_SERVER_HEADLESS": "false"}
    desktop |= {"BROWSER": shutil.which("true")}

    with driver.serving(program, *command[1:], env=desktop, cwd=tmp_path) as server:
        sockets = psutil.Process(server.process.pid).net_connections()
        listening = {socket.laddr.ip for socket in sockets if socket.status == psutil.CONN_LISTEN}
        assert listening == {"127.0.0.1"}
        assert not settings_sent_to_the_page(server).gather_usage_stats
        assert "email" not in server.log().lower()
