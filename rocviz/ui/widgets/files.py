"""Uploads that stay: `st.file_uploader` forgets its file on another page, and on a reload."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.typing import UploadedFile

from rocviz.core.lazy import lazy
from rocviz.inputs.reading import Table, read_table
from rocviz.inputs.size_limits import SIZE
from rocviz.ui.state import tab
from rocviz.ui.streamlit_internals import drop_uploaded_file
from rocviz.ui.widgets.text import literal


@dataclass(frozen=True, eq=False)
class KeptFile:
    name: str
    content: bytes = field(repr=False)

    @lazy
    def table(self) -> Table:
        return read_table(self.content, self.name)


def kept_file_input(label: str, slot: str, types: Sequence[str], **options: Any) -> KeptFile | None:
    """An uploader, or else the name of its file. That is the same object until it is removed."""

    def keep(name: str, content: bytes) -> None:
        tab.keep(slot, KeptFile(name, content), name)

    file: KeptFile | None = tab.kept(slot)
    if file is None:
        say_if_lost(slot)
        uploader(label, slot, types, keep, **options)
    else:
        st.caption(label)
        file_name(file.name, slot, lambda: tab.discard(slot))
    return file


def uploader(
    label: str,
    slot: str,
    types: Sequence[str],
    receive: Callable[[str, bytes], None],
    **options: Any,
) -> None:
    """An uploader that hands over its file's name and bytes, and is then empty again."""
    turn = st.session_state.setdefault(f"uploads:{slot}", 0)
    key = f"upload-{slot}-{turn}"

    def hand_over() -> None:
        # If the run that took the file was cut short, this is called again, for the deleted file.
        if not isinstance(file := st.session_state.get(key), UploadedFile):
            return
        receive(file.name, file.getvalue())
        st.session_state[f"uploads:{slot}"] = turn + 1
        drop_uploaded_file(file.file_id)

    most = min(SIZE.value, st.get_option("server.maxUploadSize"))
    st.file_uploader(label, types, key=key, on_change=hand_over, max_upload_size=most, **options)


def file_name(name: str, slot: str, remove: Callable[[], None]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        st.markdown(f":material/description: **{literal(name)}**", width="stretch")
        st.button("Remove", key=f"remove-{slot}", type="tertiary", on_click=remove)


def say_if_lost(slot: str) -> None:
    if name := tab.lost(slot):
        st.warning(
            f"Your upload, **{literal(name)}**, has gone: the server restarted, or this tab was "
            "out of touch for too long. Your settings are kept. Upload it again to carry on.",
            icon=":material/history:",
        )
