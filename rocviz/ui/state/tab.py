"""What belongs to a browser's tab, and so outlasts a session: its files and its settings.

A reload, a restart or a long sleep starts a new session. The tab then hands back the notes that
the last one left with it. Files stay on the server, for as long as a session holds them.
"""

import secrets
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st

from rocviz.ui.state.address import current_address


@dataclass(eq=False)
class Tab:
    token: str = field(default_factory=secrets.token_urlsafe)
    files: dict[str, Any] = field(default_factory=dict)
    file_names: dict[str, str] = field(default_factory=dict)


_TABS: WeakValueDictionary[str, Tab] = WeakValueDictionary()


def _tab() -> Tab:
    tab: Tab = st.session_state.setdefault("tab", Tab())
    return _TABS.setdefault(tab.token, tab)


def kept(slot: str) -> Any:
    return _tab().files.get(slot)


def keep(slot: str, value: object, file_name: str) -> None:
    """Hold a file, or what was made of it. Replace `value` to change it: tabs may share it."""
    tab = _tab()
    tab.files[slot], tab.file_names[slot] = value, file_name


def discard(slot: str) -> None:
    tab = _tab()
    tab.files.pop(slot, None)
    tab.file_names.pop(slot, None)


def lost(slot: str) -> str | None:
    """The name of a file that this tab had, and that the server no longer holds."""
    tab = _tab()
    return None if slot in tab.files else tab.file_names.get(slot)


def notes() -> dict[str, Any]:
    tab, address = _tab(), current_address()
    return {
        "token": tab.token,
        "files": tab.file_names,
        "settings": address.carried,
        "page": address.page,
    }


def resume(left: dict[str, Any]) -> None:
    """Carry on from the `notes` that an earlier session left."""
    tab, address = _tab(), current_address()
    if left["token"] == tab.token:
        return
    names = tab.file_names
    if earlier := _TABS.get(left["token"]):
        tab.files = earlier.files | tab.files
        if left.get("unloaded"):  # otherwise this tab is a duplicate of one that is still open
            earlier.files = {}
    tab.file_names = left["files"] | {slot: names[slot] for slot in tab.files if slot in names}
    address.carried, address.page = left["settings"], left["page"]
