"""Giving back the memory of visitors who have left.

Streamlit drops an expired session only when another visitor leaves, so the last ones' uploads
would stay for ever. Python and the allocators then hold on to what is freed.
"""

import asyncio
import ctypes
import gc
import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from rocviz.ui.streamlit_internals import empty_expired_sessions

SWEEP_SECONDS = 15
"""A sweep holds up every page for about a tenth of a second, so it is rare."""
_M_ARENA_MAX = -8

# Arrow's own allocator keeps most of what an upload took, even when asked to release it.
# Arrow reads this once, when pandas loads it.
os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")


@asynccontextmanager
async def sweeping(seconds: float = SWEEP_SECONDS) -> AsyncIterator[None]:
    """On the server's event loop, which is where Streamlit changes its sessions."""
    # With an arena for each thread, as by default, glibc cannot give back their free ends.
    _call_glibc("mallopt", _M_ARENA_MAX, 1)
    task = asyncio.create_task(_sweep_every(seconds))
    try:
        yield
    finally:
        task.cancel()


async def _sweep_every(seconds: float) -> None:
    while True:
        await asyncio.sleep(seconds)
        if empty_expired_sessions():
            await asyncio.to_thread(_release_memory)


def _release_memory() -> None:
    gc.collect()
    _call_glibc("malloc_trim", 0)


def _call_glibc(name: str, *arguments: int) -> None:
    """Does nothing where the C library lacks the function."""
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
