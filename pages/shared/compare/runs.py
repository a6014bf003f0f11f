"""Pinned runs against the sidebar's, and the project file that keeps them."""

import pandas as pd
import streamlit as st

import cvcore
from cvcore import InputError, Result
from cvcore.export import file_stem
from cvcore.project import SUFFIX
from cvcore.words import counted, shortened
from pages.shared.state import cache, notices, pins, projects, results, session, source, uploads, visit, work
from pages.shared.widgets import failed_download, held_click, text
from pages.shared.widgets.controls import bound, select, undo

WITHOUT_DATA = "Without the data it holds column names, class labels, folds and predictions, and asks for your file."
WITH_DATA = "With the data, whoever has the project file has every cell of your table."


def draw() -> None:
    current = _current()
    runs = {name: pin.result for name, pin in pins.pinned().items()} | ({pins.CURRENT: current} if current else {})
    if pins.pinned() and len(runs) > 1:
        _comparison(runs)
    elif not pins.pinned():
        text.headline("Did a change help? Pin this run, then change something.")
        text.caption("Change a column, the model or the folds. This page then says what differs, and by how much.")
    left, right = st.columns([3, 2], gap="large")
    with left:
        _pinned(current)
    with right:
        _project(current)


def _current() -> Result | None:
    """Return the sidebar's result, or None while it is being fitted: pinned runs can be used meanwhile."""
    try:
        return results.current()
    except work.NotReady:
        return None


def _comparison(runs: dict[str, Result]) -> None:
    # Pins belong to the tab and not to its link, so the pair on show is no choice of the Spec.
    shown = st.session_state.setdefault("compared runs", {})
    second = shown["second"] if shown.get("second") in runs else list(runs)[-1]
    others = [name for name in runs if name != second]
    first = shown["first"] if shown.get("first") in others else others[-1]
    names, metric = (first, second), session.metric()
    pair, said = (runs[first], runs[second]), (_in_sentence(first), _in_sentence(second))
    usable = metric if metric in pair[1].metrics else None
    found = cache.latest("runs", (pair, names, usable), lambda: cvcore.compare_runs(*pair, usable, names=said))
    if found.changes.empty and second == pins.CURRENT:
        text.headline(f"This run is pinned as “{first}”. Now change something.")
        text.caption("Use the sidebar, or the Data page for the columns. This page then compares the two.")
    else:
        text.headline(found.conclusion)
        text.caption(found.details)
    if len(runs) > 2:
        with st.container(horizontal=True):
            select("Before", "runs.first", {n: n for n in others}, first, lambda n: shown.update(first=n), width=240)
            select("After", "runs.second", {n: n for n in runs}, second, lambda n: shown.update(second=n), width=240)
    if not found.changes.empty:
        titles = dict.fromkeys(score.metric.title for score in found.scores)
        lines = [*found.changes.to_numpy().tolist(), [" / ".join(titles), *map(str, found.scores)]]
        text.table(pd.DataFrame(lines, columns=["What differs", *names]))


def _in_sentence(name: str) -> str:
    return name.lower() if name == pins.CURRENT else name


def _pinned(current: Result | None) -> None:
    st.subheader("Pinned runs", anchor=False)
    for name, pin in pins.pinned().items():
        result, is_here = pin.result, pin.source == visit.current().source
        score = result.score(metric=session.metric() if session.metric() in result.metrics else None)
        about = f"{result.title()}, {result.splits.name}" + ("" if is_here else f", on {result.problem.table.name}")
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            figure = text.literal(f"{score.metric.title} {score}")
            st.markdown(
                f"**{text.literal(shortened(name))}:** {figure}  \n:gray[{text.literal(about)}]", width="stretch"
            )
            if is_here:
                again = "Make this run's choices again."
                undo("Go back to it", projects.go_back_to, result, key=f"back {name}", help=again)
            st.button("Unpin", f"unpin {name}", type="tertiary", on_click=pins.remove, args=[name])
    if len(pins.pinned()) >= pins.MOST_PINS:
        text.caption(f"Up to {pins.MOST_PINS} runs can be pinned. Unpin one to make room.")
    elif current:
        with (
            st.form("pin", clear_on_submit=True, border=False),
            st.container(horizontal=True, vertical_alignment="bottom"),
        ):
            st.text_input("Name", placeholder=pins.free_name(), max_chars=40, key="pin name", width=240)
            st.form_submit_button("Pin this run", icon=":material/keep:", type="primary", on_click=_pin, args=[current])


def _pin(current: Result) -> None:
    try:
        uploads.check_room(visit.current().total_bytes())
    except InputError as error:
        notices.add(str(error))
        return
    pins.add(current, st.session_state["pin name"])
    st.session_state.pop("compared runs", None)


def _project(current: Result | None) -> None:
    held, n_pins = visit.current(), len(pins.of_this_table())
    st.subheader("Come back to it later", anchor=False)
    runs = ["this run"] if current else []
    runs += [counted(n_pins, "pinned run")] if n_pins else []
    of_table = " of this table" if 0 < n_pins < len(pins.pinned()) else ""
    text.caption(
        f"A project file keeps {', '.join(runs) or 'your runs'}{of_table}, your choices and your notes. "
        "Open it where you upload a table."
    )
    in_use, notes = held.source, held.notes.get(held.source, "")
    keep = bound("project notes", notes, lambda written: held.notes.update({in_use: written}))
    st.container(key="project_fields").text_area(
        "Notes", notes, placeholder="What you tried, and what comes next", height="content", **keep
    )
    with_data = st.checkbox("Include the data", key=f"with data {in_use}")
    text.caption(WITH_DATA if with_data else WITHOUT_DATA)
    st.download_button(
        "Save project",
        projects.saver(current and results.with_finished_rivals(current), with_data),
        file_stem(source.table()) + SUFFIX,
        "application/zip",
        on_click="ignore",
        icon=":material/download:",
        disabled=not runs,
    )
    failed_download.watch(projects.say_why_unsaved)
    held_click.watch("project_fields", [notes])
