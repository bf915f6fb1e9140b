"""Starting the dashboard, and the files that it serves beside Streamlit's own."""

import errno
import os
import runpy
import signal
import socket
import sys
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import BaseRoute, Mount
from starlette.staticfiles import StaticFiles

from rocviz.core.errors import InputError
from rocviz.paths import ASSETS, SITE
from rocviz.ui.server.origins import refuse_foreign_sockets
from rocviz.ui.server.sweeper import sweeping
from rocviz.ui.starlette_internals import keep_uploads_in_memory
from rocviz.ui.state.visitor import is_own_machine
from rocviz.ui.streamlit_internals import change_default
from rocviz.ui.widgets.live import FILES

_FIRST_PLOT_SECONDS = 4
_REACHED_AS_LOCALHOST = ("127.0.0.1", "0.0.0.0", "::")
_OWN_MACHINE_SESSION_SECONDS = 3 * 3600
"""How long an upload waits for a tab that is asleep. A shared server keeps Streamlit's 120 s."""


def serve(host: str | None, port: int | None) -> None:
    """Run the dashboard until it is stopped. What is None comes from Streamlit's settings."""
    options = {"server.address": host, "server.port": port}
    flags = [f"--{name}={value}" for name, value in options.items() if value is not None]
    sys.argv = ["streamlit", "run", str(SITE / "app.py"), *flags]
    address = host or os.environ.get("STREAMLIT_SERVER_ADDRESS")
    if address and address not in _REACHED_AS_LOCALHOST:
        printed = f"[{address}]" if ":" in address else address
        os.environ.setdefault("STREAMLIT_BROWSER_SERVER_ADDRESS", printed)
    # Once it has shut down in good order, uvicorn raises the signal again.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    try:
        runpy.run_module("streamlit", run_name="__main__")
    except OSError as error:
        if error.errno != errno.EADDRNOTAVAIL and not isinstance(error, socket.gaierror):
            raise
        raise InputError(
            f"{address} is not an address of this machine. Give one that is, or 0.0.0.0 for all."
        ) from None


def set_session_lifetime() -> None:
    if is_own_machine(st.get_option, {"host": "localhost"}, os.environ):
        change_default("server.disconnectedSessionTTL", _OWN_MACHINE_SESSION_SECONDS)


def middleware() -> list[Middleware]:
    return [Middleware(refuse_foreign_sockets)]


def routes() -> list[BaseRoute]:
    """The live plot's scripts. The version in their address lets browsers keep them."""
    base = "/".join(filter(None, (st.get_option("server.baseUrlPath").strip("/"), FILES)))
    return [
        Mount(f"/{base}/{{version}}", StaticFiles(directory=ASSETS / "live")),
    ]


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    await keep_uploads_in_memory()
    async with sweeping():
        threading.Thread(target=_warm_up, name="rocviz-warm-up", daemon=True).start()
        yield


def load_libraries() -> None:
    """Wait for pandas to be whole: Plotly would use it while another thread is importing it."""
    import_module("pandas")


def _warm_up() -> None:
    """Prepare the opening view while the first browser loads, and later what a change needs."""
    load_libraries()
    from rocviz.learning.fitting import load_models
    from rocviz.learning.models import PAPER_MODELS
    from rocviz.ui.explore.scene import scene_content
    from rocviz.ui.sidebar.opening import EXAMPLE_SEED
    from rocviz.ui.sidebar.trained import opening_source

    scene_content(opening_source(EXAMPLE_SEED))
    time.sleep(_FIRST_PLOT_SECONDS)
    load_models(PAPER_MODELS)
