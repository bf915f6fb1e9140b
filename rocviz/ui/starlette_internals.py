"""Keeping uploads off the disk, for which Starlette and Streamlit have no setting."""

import logging
from threading import Event

from starlette.datastructures import UploadFile
from starlette.requests import Request
from starlette.types import Message

UPLOADS_IN_MEMORY = Event()
"""Set once a trial has shown it. Only then may a page promise it."""


async def keep_uploads_in_memory() -> None:
    try:
        from starlette.formparsers import MultiPartParser

        # Starlette moves an upload to a temporary file once it passes this size. 0 means never.
        usual_size, MultiPartParser.spool_max_size = MultiPartParser.spool_max_size, 0
        if await _reaches_disk(max(usual_size, 2**20) + 1):
            raise RuntimeError("a trial upload was written to a file")
        UPLOADS_IN_MEMORY.set()
    except Exception as error:
        logging.getLogger(__name__).warning(
            "Large uploads may pass through temporary files, since Starlette has changed: %r", error
        )


async def _reaches_disk(size: int) -> bool:
    async def receive() -> Message:
        head = b'--x\r\nContent-Disposition: form-data; name="file"; filename="trial"\r\n\r\n'
        return {"type": "http.request", "body": head + bytes(size) + b"\r\n--x--\r\n"}

    headers = [(b"content-type", b"multipart/form-data; boundary=x")]
    async with Request({"type": "http", "headers": headers}, receive).form() as form:
        upload = form["file"]
        # A spooled file has no name while it is in memory.
        return not isinstance(upload, UploadFile) or upload.file.name is not None
