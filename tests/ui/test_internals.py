"""What happens when Streamlit or Starlette changes a private part."""

import asyncio
import sys
from functools import partial
from tempfile import SpooledTemporaryFile
from types import SimpleNamespace

import pytest
from starlette import formparsers
from streamlit.runtime import Runtime, scriptrunner
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.uploaded_file_manager import UploadedFileRec
from streamlit.testing.v1 import AppTest

from rocviz.ui import streamlit_internals
from rocviz.ui.starlette_internals import UPLOADS_IN_MEMORY, keep_uploads_in_memory


@pytest.fixture(autouse=True)
def fresh_server(monkeypatch):
    monkeypatch.setattr(formparsers.MultiPartParser, "spool_max_size", 2**20)
    streamlit_internals._warn_once.cache_clear()
    yield
    UPLOADS_IN_MEMORY.clear()


def promise_to_visitors():
    def page():
        import streamlit as st

        from rocviz.ui.upload.panel import upload_input

        upload_input(st.container())

    app = AppTest.from_function(page, default_timeout=60).run()
    assert not app.exception
    return " ".join(caption.value for caption in app.caption)


def test_uploads_stay_in_memory(caplog):
    asyncio.run(keep_uploads_in_memory())
    assert not caplog.records
    assert "stays in memory" in promise_to_visitors()


@pytest.mark.parametrize("change", ["moved", "renamed", "ignored"])
def test_uploads_never_reach_the_disk_in_silence(change, monkeypatch, caplog):
    with monkeypatch.context() as patch:
        if change == "moved":
            patch.setitem(sys.modules, "starlette.formparsers", None)
        elif change == "renamed":
            patch.delattr(formparsers.MultiPartParser, "spool_max_size")
        else:
            spool = partial(SpooledTemporaryFile, 2**20)
            patch.setattr(formparsers, "SpooledTemporaryFile", lambda max_size: spool())
        asyncio.run(keep_uploads_in_memory())
    assert "may pass through temporary files" in caplog.text
    said = promise_to_visitors()
    assert "temporary file" in said and "stays in memory" not in said


def test_streamlits_copy_of_an_upload_is_dropped(monkeypatch):
    files = MemoryUploadedFileManager("/upload")
    files.add_file("visit", UploadedFileRec("id", "a.csv", "text/csv", b"1"))
    context = SimpleNamespace(uploaded_file_mgr=files, session_id="visit")
    monkeypatch.setattr(scriptrunner, "get_script_run_ctx", lambda: context)
    streamlit_internals.drop_uploaded_file("id")
    assert files.get_files("visit", ["id"]) == []


def test_a_changed_streamlit_is_logged_once_and_memory_is_still_collected(monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "streamlit.runtime.scriptrunner", None)
    monkeypatch.setattr(Runtime, "instance", object)
    for _ in range(2):
        streamlit_internals.drop_uploaded_file("id")
        assert streamlit_internals.empty_expired_sessions()
    upload, sessions = caplog.messages
    assert "replaced upload" in upload and "_session_mgr" in sessions
