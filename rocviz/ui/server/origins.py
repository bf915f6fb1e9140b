"""Refusing WebSockets from foreign origins, before Streamlit sees them.

Streamlit refuses them too, but first asks an outside service whether the origin is this machine.
"""

from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose


def refuse_foreign_sockets(app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        foreign = scope["type"] == "websocket" and _is_foreign(Headers(scope=scope))
        await (WebSocketClose() if foreign else app)(scope, receive, send)

    return guarded


def _is_foreign(headers: Headers) -> bool:
    if (origin := headers.get("origin")) is None or not st.get_option("server.enableCORS"):
        return False
    named = (st.get_option("browser.serverAddress"), *st.get_option("server.corsAllowedOrigins"))
    allowed = {"localhost", "127.0.0.1", *map(_host, named)} - {None}
    try:
        return urlsplit(origin).netloc != headers.get("host") and _host(origin) not in allowed
    except ValueError:
        return True


def _host(address: str) -> str | None:
    return urlsplit(address if "://" in address else f"//{address}").hostname
