import asyncio
import sys
import time

from benchmarks.visitor import arriving
from tests.browser import driver

# As in rocviz, the upload is part of a cycle, and Streamlit's own collection is off.
APP = """
import weakref
import streamlit as st
from rocviz.ui.server.sweeper import sweeping

class Upload:
    pass

def main():
    st.session_state["upload"] = upload = Upload()
    upload.memo = upload
    st.fragment(lambda: upload)()
    weakref.finalize(upload, print, "freed", flush=True)

app = st.App(main, lifespan=lambda app: sweeping(0.05))
"""
SETTINGS = {
    "STREAMLIT_BROWSER_GATHER_USAGE_STATS": "false",
    "STREAMLIT_RUNNER_POST_SCRIPT_GC": "false",
    "STREAMLIT_SERVER_ADDRESS": "127.0.0.1",
    "STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "1",
}


def test_last_visitors_upload_is_freed_only_after_they_leave(tmp_path):
    async def stay_a_while(server):
        async with arriving(server) as visitor:
            await visitor.open()
            await asyncio.sleep(1.5)
            assert not visitor.errors
            assert "freed" not in server.log()

    (app := tmp_path / "small_app.py").write_text(APP)
    with driver.serving(sys.executable, "-m", "streamlit", "run", app, env=SETTINGS) as server:
        asyncio.run(stay_a_while(server))
        deadline = time.monotonic() + 30
        while "freed" not in server.log() and time.monotonic() < deadline:
            time.sleep(0.1)
        assert "freed" in server.log()
