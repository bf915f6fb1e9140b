"""Every use of Streamlit's private parts. Those that only free memory sooner never raise."""

import logging
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from streamlit.delta_generator import DeltaGenerator as Container
else:
    Container = Any

__all__ = [
    "Container",
    "change_default",
    "drop_uploaded_file",
    "empty_expired_sessions",
    "went_back",
]


def change_default(option: str, value: object) -> None:
    """Set one of the server's options, unless the user has."""
    from streamlit import config

    if not config.is_manually_set(option):
        config.set_option(option, value)


def went_back() -> bool:
    """Whether Back or Forward began this run."""
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    context = get_script_run_ctx()
    return context is not None and context.is_history_navigation


def drop_uploaded_file(file_id: str) -> None:
    """Free Streamlit's own copy of an upload, which it would keep until the session ends."""
    try:
        from streamlit.runtime.scriptrunner import get_script_run_ctx

        context: Any = get_script_run_ctx()
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)
    except Exception as error:
        _warn_once("A replaced upload stays in memory until its visit ends", repr(error))


def empty_expired_sessions() -> bool:
    """Call on the server's event loop. False if no visitor can have left anything to collect."""
    try:
        from streamlit.runtime import Runtime

        sessions: Any = Runtime.instance()._session_mgr
        expired = [info.session for _, info in sessions._session_storage._cache.expire()]
        # Dropping them is not enough: Streamlit's main loop still refers to the last it served.
        for session in expired:
            session.shutdown()
            session.session_state.clear()
            session._fragment_storage.clear()
        return bool(expired or sessions.num_active_sessions())
    except Exception as error:
        _warn_once("The last visitors' data stays in memory until others leave", repr(error))
        return True


@cache
def _warn_once(cost: str, error: str) -> None:
    logging.getLogger(__name__).warning("%s, since Streamlit has changed: %s", cost, error)
