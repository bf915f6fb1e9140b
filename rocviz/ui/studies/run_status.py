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
from rocviz.study.jobs.store import Run, Status
from rocviz.ui.studies.run_figures import REFRESH_SECONDS
from rocviz.ui.widgets.text import literal, show_error

_POLL_SECONDS = 1.5
_NOT_YOURS = "Only the browser that started this run can do that."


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

    @st.fragment(run_every=_POLL_SECONDS if any(status.active for status in drawn) else None)
    def draw() -> None:
        statuses = [stage.status() for stage in stages]
        due = time.monotonic() - drawn_at > REFRESH_SECONDS
        for then, now in zip(drawn, statuses, strict=True):
            if now.state != then.state or (now.done > then.done and (due or not then.done)):
                st.rerun()
        for stage, status in zip(stages, statuses, strict=True):
            name = "" if stage is run else f"{stage.manifest.description.capitalize()}. "
            _stage(stage, status, visitor, name)

    draw()


def run_details(run: Run[Any], visitor: Visitor, on_delete: Callable[[], None]) -> None:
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
    if not visitor.owns(run):
        return
    with st.popover("Delete", icon=":material/delete:", key=f"delete:{run.id}"):
        st.write("Delete this run and its results" + " and your table" * manifest.private + "?")
        if st.button("Delete for good", type="primary"):
            try:
                with suppress(FileNotFoundError):  # another tab was first
                    run.delete()
            except InputError as error:
                show_error(error)
            else:
                on_delete()
                st.rerun()


def _stage(run: Run[Any], status: Status, visitor: Visitor, name: str) -> None:
    if status.state != "finished" or status.failures:
        with st.container(horizontal=True, vertical_alignment="center"):
            bar = st.progress(status.done / status.total, name + _standing(status))
            problem = _button(run, status, visitor)
        if status.active and run.should_stop():
            bar.progress(status.done / status.total, f"{name}Cancelling…")
        if problem:
            show_error(problem)
    if status.state == "interrupted" and status.reason:
        st.warning(literal(status.reason), icon=":material/warning:")
    if status.failures:
        lines = (
            f"- **{literal(run.title_of(failure.dataset))}**, {counted(failure.units, 'unit')}: "
            f"{literal(failure.reason)}"
            for failure in status.failures
        )
        st.warning("These units failed, and are missing from the results:\n" + "\n".join(lines))
    if run.manifest.private and not name:
        st.caption(":material/lock: This run stores your table. Deleting the run removes it.")


def _standing(status: Status) -> str:
    units = f"{status.done:,} of {status.total:,} units"
    if status.state == "queued":
        return f"Queued behind {counted(status.ahead, 'run')}"
    if status.state == "running":
        left = f", {about(status.seconds_left)} left" if status.seconds_left else ""
        return f"Running: {units}{left}"
    if status.state == "finished":
        return f"Finished, but {status.failed:,} of {status.total:,} units failed"
    return f"{status.state.capitalize()} after {units}" + ", which are kept" * (status.done > 0)


def _button(run: Run[Any], status: Status, visitor: Visitor) -> InputError | None:
    """Anyone may resume a run, as anyone may ask for the same one."""
    key = f"{run.folder.name}:{status.active}"
    if status.active:
        # A callback, since a redraw for new results can end the script before it gets here.
        options: dict[str, Any] = (
            {"on_click": run.cancel}
            if visitor.owns(run)
            else {"disabled": True, "help": _NOT_YOURS}
        )
        st.button("Cancel", key=key, icon=":material/stop:", **options)
        return None
    label = "Try again" if status.state == "finished" else "Resume"
    if st.button(label, key=key, icon=":material/play_arrow:"):
        try:
            share_left = 1 - (status.done - status.failed) / status.total
            check_fit_to_share(visitor, share_left * run.study.total_seconds(run.upload()))
            background.start(run)
        except InputError as error:
            return error
        st.rerun()
    return None
