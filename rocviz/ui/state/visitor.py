"""Who is looking: the owner of this machine, or one browser among many."""

import ipaddress
import os
import secrets
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import urlsplit

import streamlit as st

from rocviz.study.jobs.runs import Visitor

_COOKIE = "rocviz-key-"
_COOKIE_SECONDS = 400 * 24 * 3600
_PROXY_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip", "via")


def current_visitor() -> Visitor:
    """The visitor. A browser without a key gets one, which outlasts reloads and restarts.

    Cookies reach the server only when a tab connects, so two tabs may each make a key. Each key
    is a cookie of its own, and the browser then has both.
    """
    sent = sorted(key for name, key in st.context.cookies.items() if name.startswith(_COOKIE))
    own = is_own_machine(st.get_option, st.context.headers.to_dict(), os.environ)
    if sent or own:
        return Visitor(tuple(sent), own)
    key = st.session_state.setdefault("browser key", secrets.token_hex(24))
    cookie = f"{_COOKIE}{key[:6]}={key}; Max-Age={_COOKIE_SECONDS}; Path=/; SameSite=Lax"
    secure = "(location.protocol === 'https:' ? '; Secure' : '')"
    st.html(
        f"<script>document.cookie = '{cookie}' + {secure}</script>", unsafe_allow_javascript=True
    )
    return Visitor((key,), own)


def is_own_machine(
    option: Callable[[str], Any], headers: Mapping[str, str], environment: Mapping[str, str]
) -> bool:
    """Whether only this machine's user can reach the server.

    The server's own settings must say so. A request can then show a proxy in front, but nothing
    in a request can make a shared server count as one's own.
    """
    if stated := environment.get("ROCVIZ_SHARED", "").strip().lower():
        return stated in ("0", "false", "no")
    set_up_for_others = (
        not _is_loopback(option("server.address"))
        or not _is_loopback(option("browser.serverAddress"))
        or option("server.baseUrlPath").strip("/")
        or option("server.corsAllowedOrigins")
        or not option("server.enableCORS")
    )
    sent = {name.lower(): value for name, value in headers.items()}
    addresses = (f"//{sent.get('host', '')}", sent.get("origin", "//localhost"))
    try:
        direct = all(_is_loopback(urlsplit(address).hostname) for address in addresses)
    except ValueError:
        return False
    forwarded = any(name.startswith(_PROXY_HEADERS) for name in sent)
    return direct and not forwarded and not set_up_for_others


def _is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address((host or "").strip("[]")).is_loopback
    except ValueError:
        return False
