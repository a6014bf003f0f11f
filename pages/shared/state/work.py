"""Anything that fits models goes through here, and runs in the background."""

import time
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import SupportsFloat, TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from cvcore import InputError
from cvcore.analysis.wording import duration
from cvcore.engine.finished_folds import FinishedFolds
from cvcore.runtime.jobs import WorkerLost, crowding
from cvcore.runtime.session_jobs import Request, SessionJobs
from cvcore.studies.cost import Cost
from pages.shared.state import choices
from pages.shared.widgets import text

Value = TypeVar("Value")
Preview = Callable[[Sequence[FinishedFolds]], None]

QUICK_SECONDS = 1.0
"""Work that ends within this is waited for, so that the page goes from one result straight to the next."""
MOST_CROWDING = 4
REDRAW_SECONDS = 0.4
SUBSAMPLE = "subsample"
# Streamlit's own sign of work would blink at every redraw.
_HIDE_STATUS = "<style>[data-testid=stStatusWidget] { visibility: hidden; }</style>"


class NotReady(Exception):
    """Ends the page early.

    After `st.stop()`, Streamlit keeps the previous run's fragments. A late tick then draws one into a place that is
    gone, and the whole window goes blank.
    """


def obtain(
    slot: str,
    key: Hashable,
    compute: Callable[[], Value],
    *,
    label: str,
    seconds: Callable[[], SupportsFloat] | None = None,
    preview: Preview | None = None,
) -> Value | None:
    """The value for `key`, or None while its estimate, its progress or its error is on the page.

    `compute` and `seconds` run in other threads, and must not use Streamlit. If `seconds` gives a `Cost`, a
    subsample is offered beside it. `preview` draws the folds that have finished.
    """
    request = session_jobs().request(slot, key, compute, seconds)
    # A busy server waits longer, since showing progress means drawing the page twice.
    request.job.wait(request.job.started + QUICK_SECONDS * min(crowding(), MOST_CROWDING) - time.monotonic())
    if (state := request.state) == "done":
        return request.job.value
    if state == "failed":
        _failure(slot, request)
        return None
    with st.container(border=True):
        if state in ("trying", "running"):
            st.html(_HIDE_STATUS)
            _progress(slot, request, label, preview)
        else:
            _offer(slot, request, label)
    return None


def session_jobs() -> SessionJobs:
    if "jobs" not in st.session_state:
        context = get_script_run_ctx()
        assert context is not None
        st.session_state["jobs"] = SessionJobs(partial(st.runtime.get_instance().is_active_session, context.session_id))
    return st.session_state["jobs"]


@st.fragment(run_every=REDRAW_SECONDS)
def _progress(slot: str, request: Request, label: str, preview: Preview | None) -> None:
    job, state = request.job, request.state
    if state not in ("trying", "running"):
        st.rerun()
    left = job.seconds_left(request.estimate)
    if state == "trying":
        status = "working out how long it will take"
    else:
        status = f"about {duration(left)} left" if left else f"{duration(time.monotonic() - job.started)} so far"
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.progress(float(job.share_done), f"**{text.literal(label)}:** {status}")
        st.button("Cancel", key=f"cancel {slot}", on_click=job.cancel)
    if preview and state == "running":
        preview(job.partial_results[:])


def _offer(slot: str, request: Request, label: str) -> None:
    takes = f"will take about {duration(request.estimate)}" if request.estimate else ""
    if request.state == "offered":
        st.markdown(f"**{text.literal(label)} {takes}.** You can look at other pages while it runs.")
    else:
        st.markdown(f"**{text.literal(label)} was stopped.**" + f" From the start, it {takes}." * bool(takes))
    rows = request.cost.quick_rows if isinstance(request.cost, Cost) else None
    with st.container(horizontal=True):
        st.button("Run", key=f"run {slot}", type="primary", icon=":material/play_arrow:", on_click=request.run)
        if rows and isinstance(cost := request.cost, Cost):
            st.button(
                f"Use {rows:,} of the {cost.rows:,} rows (about {duration(cost.seconds_for(rows))})",
                key=f"subsample {slot}",
                help="A subsample that keeps the mix of classes, the groups and the period. Every page will use it.",
                on_click=choices.put,
                args=[SUBSAMPLE, rows],
            )


def _failure(slot: str, request: Request) -> None:
    error = request.job.error
    if isinstance(error, InputError | WorkerLost):
        text.error(error)
    elif isinstance(error, MemoryError):
        text.error("The computer ran out of memory. Try again, or use fewer rows, columns or folds.")
    else:
        text.error("Something went wrong that is no fault of yours. The server's log has the details.")
    if not isinstance(error, InputError):
        st.button("Try again", key=f"run {slot}", icon=":material/refresh:", on_click=request.run)
