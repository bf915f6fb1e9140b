"""Starting a study's run from the sidebar, and choosing which run the page shows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import streamlit as st

from rocviz.core.errors import InputError
from rocviz.data.dataset import Dataset
from rocviz.study.jobs import background
from rocviz.study.jobs.durations import about
from rocviz.study.jobs.pools import default_workers
from rocviz.study.jobs.quotas import check_fit_to_share, check_room_to_store, server_workers
from rocviz.study.jobs.runs import Visitor, folder_for, run_for, runs_for
from rocviz.study.jobs.store import KEEPING, Run, S
from rocviz.study.jobs.titles import titles_of
from rocviz.study.plan import Study
from rocviz.ui.state.settings import Setting
from rocviz.ui.state.visitor import current_visitor
from rocviz.ui.streamlit_internals import Container
from rocviz.ui.studies.run_status import run_details, run_status
from rocviz.ui.widgets.text import show_error

_START_SECONDS = 4
_JOINED = "note on joining a run"


@dataclass(frozen=True)
class Request:
    """What a form asks for. A `second_stage` is queued behind the run, and kept with it."""

    study: Study
    upload: Dataset | None = None
    second_stage: Study | None = None

    @property
    def cpu_seconds(self) -> float:
        stages = filter(None, (self.study, self.second_stage))
        return sum(stage.total_seconds(self.upload) for stage in stages)

    @property
    def upload_bytes(self) -> int:
        if self.upload is None:
            return 0
        return int(self.upload.features.memory_usage(deep=True).sum())


def chosen_run(kind: type[Study]) -> Setting[str]:
    """The id of the run that a study's page shows."""
    return Setting(f"{kind.kind}-run", "", str)


def run_panel(
    kind: type[S], form: Callable[[], Request | None], results_view: Callable[[Run[S]], None]
) -> None:
    """Draw the form, the list of runs, and the chosen run's status and results."""
    chosen = chosen_run(kind)
    with st.sidebar:
        form_place = st.container()
        visitor = current_visitor()
    with form_place:
        _new_run(form, visitor, chosen)

    runs = {run.id: run for run in runs_for(visitor, kind)}
    if chosen.get() and chosen.get() not in runs:
        st.warning("That run has been deleted, or is private to the browser that started it.")
        chosen.set("")
    if not runs:
        st.info("There are no runs yet. Start one under **New run**, in the sidebar.")
        return
    run = runs.get(chosen.get()) or next(iter(runs.values()))
    picker, buttons = st.columns([5, 2])
    with picker:
        st.session_state["run shown"] = run.id
        st.selectbox(
            "Run",
            list(runs),
            format_func=_labels(list(runs.values())).__getitem__,
            key="run shown",
            on_change=lambda: chosen.set(st.session_state["run shown"]),
            label_visibility="collapsed",
        )
    with buttons, st.container(horizontal=True):
        run_details(run, visitor, on_leaving=lambda: _leave(chosen))
    if note := st.session_state.get(_JOINED, {}).get(run.id):
        st.info(note, icon=":material/group:")
    run_status(run, visitor)
    if run in (damaged := _damaged_stages(run)):
        return
    try:
        results_view(run)
    except InputError as error:  # some damage shows only when a table is read
        if len(_damaged_stages(run)) > len(damaged):
            st.rerun()
        show_error(error)


def _damaged_stages(run: Run[Any]) -> list[Run[Any]]:
    return [stage for stage in (run, *run.second_stages()) if stage.status().state == "damaged"]


def _leave(chosen: Setting[str]) -> None:
    chosen.set("")
    st.session_state.pop(_JOINED, None)


def on_demand(label: str, *, expanded: bool = False) -> Container | None:
    """An expander, or None until it is first opened: a browser loads even what a shut one holds.

    From then on it is always filled, so that shutting it does not reset its widgets.
    """
    if expanded and (
        f"opened:{label}" not in st.session_state or f"open:{label}" not in st.session_state
    ):
        st.session_state[f"open:{label}"] = True
    box = st.expander(label, key=f"open:{label}", on_change="rerun")
    if box.open:
        st.session_state[f"opened:{label}"] = True
    return box if f"opened:{label}" in st.session_state else None


def time_needed(cpu_seconds: float) -> str:
    """About how long this much work takes on this server."""
    return about(_START_SECONDS + cpu_seconds / (server_workers() or default_workers()))


def launch(request: Request, visitor: Visitor) -> Run[Any]:
    """The run that does what is asked: one that exists, or a new one, queued."""
    with KEEPING:
        existing = _existing(request, visitor)
        if existing is None:
            check_room_to_store(visitor, request.upload_bytes)
        # Opening a run that is finished or under way costs nothing, so no limit applies.
        if existing is None or _needs_work(existing, request):
            check_fit_to_share(visitor, request.cpu_seconds)
        run = run_for(request.study, request.upload, visitor.mark)
        if request.second_stage is not None:
            run.second_stage(request.second_stage, visitor.mark)
    try:
        background.start(run)
    except InputError:
        if existing is None and not run.is_active():
            visitor.let_go(run)
        raise
    return run


def _existing(request: Request, visitor: Visitor) -> Run[Any] | None:
    try:
        return Run(folder_for(request.study, request.upload, visitor.mark))
    except (InputError, OSError):
        return None


def _needs_work(run: Run[Any], request: Request) -> bool:
    lacks_stage = request.second_stage is not None and not run.second_stages()
    return lacks_stage or bool(background.stages_to_start(run))


@st.fragment
def _new_run(form: Callable[[], Request | None], visitor: Visitor, chosen: Setting[str]) -> None:
    st.subheader("New run", anchor=False)
    try:
        request = form()
        if request is None:
            return
        if request.upload is not None:
            st.caption(
                ":material/lock: This run stores your table on the server until you delete the "
                "run. It is never shown to other visitors."
            )
        if st.button("Start", type="primary", icon=":material/play_arrow:", width="stretch"):
            note = _joining(_existing(request, visitor), visitor)
            chosen.set(run_id := launch(request, visitor).id)
            st.session_state[_JOINED] = {run_id: note}
            st.rerun()
        st.caption(f"Takes {time_needed(request.cpu_seconds)}. You can close the tab meanwhile.")
    except InputError as error:
        show_error(error)


def _joining(run: Run[Any] | None, visitor: Visitor) -> str | None:
    """What to tell a visitor who asks for a run that is there already."""
    if run is None:
        return None
    if visitor.keeps(run):
        return "You had already asked for these settings, so this is that run."
    return "Someone had already asked for these settings, so you have joined their run."


def _labels(runs: Sequence[Run[Any]]) -> dict[str, str]:
    behind_utc = timedelta(minutes=st.context.timezone_offset or 0)
    labels: dict[str, str] = {}
    for run, title in zip(runs, titles_of(runs), strict=True):
        label = f"Precomputed: {title}"
        if not run.precomputed:
            began = datetime.fromisoformat(run.manifest.created) - behind_utc
            state = run.status().state.capitalize()
            label = f"{state}: {title} · {began.day} {began:%b %Y, %H:%M}"
        while label in labels.values():
            label += " "
        labels[run.id] = label
    return labels
