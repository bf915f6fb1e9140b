"""Where a run stands, and the buttons that cancel, resume and delete it."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import streamlit as st

from rocviz.core.errors import InputError
from rocviz.inputs.cells import counted
from rocviz.study.jobs import background
from rocviz.study.jobs.durations import about
from rocviz.study.jobs.quotas import check_fit_to_share
from rocviz.study.jobs.runs import Visitor
from rocviz.study.jobs.status import Status
from rocviz.study.jobs.store import Run
from rocviz.ui.studies.run_figures import REFRESH_SECONDS
from rocviz.ui.widgets.text import literal, show_error

_POLL_SECONDS = 1.5
_ICONS = {"Leave": "logout", "Delete": "delete"}


def run_status(run: Run[Any], visitor: Visitor) -> None:
    """While any stage is active, this polls, and redraws the page as results come in."""
    if run.precomputed:
        st.caption(
            ":material/inventory_2: These results were **precomputed**, and came with rocviz. "
            "Start a run of your own in the sidebar."
        )
        return
    stages = [run, *run.second_stages()]
    drawn, drawn_at = [stage.status() for stage in stages], time.monotonic()
    keepers = run.keepers.marks()

    @st.fragment(run_every=_POLL_SECONDS if any(status.active for status in drawn) else None)
    def draw() -> None:
        statuses = [stage.status() for stage in stages]
        if run.keepers.marks() != keepers:  # the buttons depend on them
            st.rerun()
        due = time.monotonic() - drawn_at > REFRESH_SECONDS
        for then, now in zip(drawn, statuses, strict=True):
            if now.state != then.state or (now.done > then.done and (due or not then.done)):
                st.rerun()
        for stage, status in zip(stages, statuses, strict=True):
            _stage(run, stage, status, visitor)

    draw()
    if run.manifest.private:
        st.caption(":material/lock: This run stores your table. Deleting the run removes it.")
    elif visitor.keeps(run) and visitor.others_keep(run):
        st.caption(":material/group: You share this run. It stays until all of you have left it.")


def run_details(run: Run[Any], visitor: Visitor, on_leaving: Callable[[], None]) -> None:
    manifest = run.manifest
    with st.popover("Details", icon=":material/info:"):
        lines = [
            f"{name}: {', '.join(map(str, value)) if isinstance(value, list) else value}"
            for name, value in manifest.settings.items()
        ]
        if manifest.private:
            lines.append(f"stored table: {manifest.upload_title}")
        versions = ", ".join(f"{name} {version}" for name, version in manifest.versions.items())
        lines += [f"computed with: {versions}", f"format: {manifest.format}"]
        if visitor.own_machine:
            lines.append(f"folder: {run.folder}")
        st.text("\n".join(lines))
    if not visitor.keeps(run):
        return
    if visitor.others_keep(run):
        label, confirmation = "Leave", "Leave this run"
        question = "Others keep this run too, so it stays for them. Stop keeping it yourself?"
    else:
        label, confirmation = "Delete", "Delete for good"
        question = "Delete this run and its results" + " and your table" * manifest.private + "?"
    with st.popover(label, icon=f":material/{_ICONS[label]}:", key=f"{label}:{run.id}"):
        st.write(question)
        # Keyed by what it says: a click on "Leave" must not delete a run that others have left.
        if st.button(confirmation, type="primary", key=confirmation):
            try:
                visitor.let_go(run)
            except InputError as error:
                show_error(error)
            else:
                on_leaving()
                st.rerun()


def _stage(run: Run[Any], stage: Run[Any], status: Status, visitor: Visitor) -> None:
    name = "" if stage is run else f"{literal(stage.manifest.description.capitalize())}. "
    obstacle = stage.study.obstacle()
    if status.state != "finished" or status.failures:
        with st.container(horizontal=True, vertical_alignment="center"):
            bar = st.progress(status.done / status.total, name + _standing(status))
            if status.active:
                _cancel_button(run, stage, visitor)
            problem = status.resumable and not obstacle and _resume(run, stage, status, visitor)
        if status.active and stage.should_stop():
            bar.progress(status.done / status.total, f"{name}Cancelling…")
        if problem:
            show_error(problem)
    if status.state == "damaged":
        cause = f"{name}This run is damaged: {literal(status.reason or '')}."
        st.warning(f"{cause} Its results cannot be shown.", icon=":material/warning:")
    elif status.state == "interrupted" and status.reason:
        st.warning(literal(status.reason), icon=":material/warning:")
    if status.resumable and obstacle:
        st.caption(literal(obstacle))
    if status.failures:
        lines = (
            f"- **{literal(run.title_of(failure.dataset))}**, {counted(failure.units, 'unit')}: "
            f"{literal(failure.reason)}"
            for failure in status.failures
        )
        st.warning("These units failed, and are missing from the results:\n" + "\n".join(lines))


def _standing(status: Status) -> str:
    units = f"{status.done:,} of {status.total:,} units"
    if status.state == "queued":
        return f"Queued behind {counted(status.ahead, 'run')}"
    if status.state == "running":
        left = f", {about(status.seconds_left)} left" if status.seconds_left else ""
        return f"Running: {units}{left}"
    if status.state == "damaged":
        return "Damaged"
    if status.state == "finished":
        return f"Finished, but {status.failed:,} of {status.total:,} units failed"
    return f"{status.state.capitalize()} after {units}" + ", which are kept" * (status.done > 0)


def _cancel_button(run: Run[Any], stage: Run[Any], visitor: Visitor) -> None:
    def cancel() -> None:
        with suppress(OSError):
            if visitor.owns(run):  # someone may have joined since the button was drawn
                stage.cancel()

    # A callback, since a redraw for new results can end the script before it gets here.
    options: dict[str, Any] = {"on_click": cancel}
    if not visitor.owns(run):
        options = {"disabled": True, "help": "Someone else is waiting for this run."}
    st.button("Cancel", key=f"cancel:{stage.folder.name}", icon=":material/stop:", **options)


def _resume(run: Run[Any], stage: Run[Any], status: Status, visitor: Visitor) -> InputError | None:
    """Anyone may resume a run, as anyone may ask for the same one. They then keep it too."""
    label = {"finished": "Try again", "damaged": "Compute again"}.get(status.state, "Resume")
    if st.button(label, key=f"resume:{stage.folder.name}", icon=":material/play_arrow:"):
        try:
            share_left = 1 - status.succeeded / status.total
            check_fit_to_share(visitor, share_left * stage.study.total_seconds(stage.upload()))
            background.start(stage)
        except InputError as error:
            return error
        visitor.join(run)
        st.rerun()
    return None
