"""Anything that fits models goes through here. It runs in the background, for as long as some page wants it."""

import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, SupportsFloat, TypeVar

import streamlit as st

from cvcore import InputError
from cvcore.analysis import duration
from cvcore.engine import FinishedFolds
from cvcore.runtime import Request, WorkerLost, checkpoint, crowding
from cvcore.studies import Cost
from pages.shared.state import cache, choices, session, visit
from pages.shared.state.visit import Need
from pages.shared.widgets import text

Value = TypeVar("Value")
Preview = Callable[[Sequence[FinishedFolds]], None]

QUICK_SECONDS = 1.0
"""Work that ends within this is waited for, so that the page goes from one result straight to the next."""
MOST_CROWDING = 4
REDRAW_SECONDS = 0.4
DRAWING_SECONDS = 0.7
"""Background work leaves the cores to the browser for this long, and a quick next click spares it altogether."""
_ASKED, _WAITING = "work asked for in this run", "work is waiting"
# Streamlit's own sign of work would blink at every redraw.
_HIDE_STATUS = "<style>[data-testid=stStatusWidget] { visibility: hidden; }</style>"


class NotReady(Exception):
    """Ends the page early.

    After `st.stop()`, Streamlit keeps the previous run's fragments. A late tick then draws one into a place that is
    gone, and the whole window goes blank.
    """


def _shared_choices() -> Hashable:
    return session.part("technique", "models", "metric")


def obtain(
    kind: str,
    key: Hashable,
    compute: Callable[[], Value],
    *,
    label: str,
    seconds: Callable[[], SupportsFloat] | None = None,
    preview: Preview | None = None,
    needs: Callable[[], Hashable] = _shared_choices,
) -> Value | None:
    """Return the value of `compute()`, or None while its estimate, its progress or its error is on the page.

    Work is identified by `kind` and `key`, which is its part of the Spec (`session.part`) and any further choices. It
    stops when its page no longer asks for it or, on any page, when `needs()` changes.

    `compute` and `seconds` run in other threads, and must not use Streamlit. If `seconds` gives a `Cost`, a
    subsample is offered beside it. `preview` draws the folds that have finished. `label` is unique on the page.
    """
    request = visit.current().jobs.request((kind, key), compute, seconds)
    st.session_state[_ASKED][kind, key] = Need(needs, _read(needs))
    # A busy server waits longer, since showing progress means drawing the page twice.
    request.job.wait(request.job.started + QUICK_SECONDS * min(crowding(), MOST_CROWDING) - time.monotonic())
    if (state := request.state) == "done":
        return request.job.value
    if state == "failed":
        _failure(request, label)
        return None
    st.session_state[_WAITING] = True
    with st.container(border=True):
        if state in ("trying", "running"):
            st.html(_HIDE_STATUS)
            _progress(request, label, preview)
        else:
            _offer(request, label)
    return None


def in_background(kind: str, key: Hashable, compute: Callable[[], object], *, needs: Callable[[], Hashable]) -> None:
    """Start work that nobody waits for. It shows nothing, and the page is drawn again when it has ended."""

    def after_drawing() -> object:
        time.sleep(DRAWING_SECONDS)
        checkpoint()
        return compute()

    request = visit.current().jobs.request((kind, key), after_drawing)
    st.session_state[_ASKED][kind, key] = Need(needs, _read(needs))
    if request.state == "running":
        st.html(_HIDE_STATUS)
        _redraw_after(request)


@st.fragment(run_every=REDRAW_SECONDS)
def _redraw_after(request: Request) -> None:
    if request.state != "running":
        st.rerun()


def finished(kind: str, key: Hashable) -> Any:
    """Return the value of work that is done and still wanted, or None. Nothing is started."""
    return visit.current().jobs.value((kind, key))


def is_waiting() -> bool:
    """Return whether any work that the page has asked for so far has neither succeeded nor failed."""
    return st.session_state[_WAITING]


@contextmanager
def for_page(page: str) -> Iterator[None]:
    """Note what a page asks for, and stop the work that no page wants."""
    needs = visit.current().needs
    asked: dict[Hashable, Need] = {}
    st.session_state[_ASKED], st.session_state[_WAITING] = asked, False
    _stop_unwanted()  # before new work has to share the cores with it
    try:
        yield
        needs[page] = {}
    finally:  # a run that was cut short has not said all that it wants
        needs.setdefault(page, {}).update(asked)
    _stop_unwanted()


def _stop_unwanted() -> None:
    held = visit.current()

    def drop_changed() -> None:
        for page, asked in held.needs.items():
            held.needs[page] = {key: need for key, need in asked.items() if _read(need.read) == need.value}

    cache.latest("needs checked", choices.snapshot(), drop_changed)  # only a choice can change them
    held.jobs.keep_only({key for asked in held.needs.values() for key in asked})


def _read(needs: Callable[[], Hashable]) -> Hashable:
    try:
        return needs()
    except InputError:  # the choices allow no problem
        return None


@st.fragment(run_every=REDRAW_SECONDS)
def _progress(request: Request, label: str, preview: Preview | None) -> None:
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
        st.button("Cancel", key=f"cancel {label}", on_click=job.cancel)
    if preview and state == "running":
        preview(job.partial_results[:])


def _offer(request: Request, label: str) -> None:
    takes = f"will take about {duration(request.estimate)}" if request.estimate else ""
    if request.state == "offered":
        st.markdown(f"**{text.literal(label)} {takes}.** You can look at other pages while it runs.")
    else:
        st.markdown(f"**{text.literal(label)} was stopped.**" + (f" From the start, it {takes}." if takes else ""))
    with st.container(horizontal=True):
        st.button("Run", key=f"run {label}", type="primary", icon=":material/play_arrow:", on_click=request.run)
        if isinstance(cost := request.cost, Cost) and (rows := cost.quick_rows):
            st.button(
                f"Use {rows:,} of the {cost.rows:,} rows (about {duration(cost.seconds_for(rows))})",
                key=f"subsample {label}",
                help="A subsample that keeps the mix of classes, the groups and the period. Every page will use it.",
                on_click=choices.put,
                args=[choices.SUBSAMPLE, rows],
            )


def _failure(request: Request, label: str) -> None:
    error = request.job.error
    if isinstance(error, InputError | WorkerLost):
        text.error(error)
    elif isinstance(error, MemoryError):
        text.error("The computer ran out of memory. Try again, or use fewer rows, columns or folds.")
    else:
        text.error("Something went wrong that is no fault of yours. The server's log has the details.")
    if not isinstance(error, InputError):
        st.button("Try again", key=f"run {label}", icon=":material/refresh:", on_click=request.run)
