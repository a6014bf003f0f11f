"""The list of metrics. Each page places it itself, and the frame adds it to a page that ended before it could."""

import streamlit as st

from cvcore.scoring import METRICS
from pages.shared.state import choices, session
from pages.shared.widgets.controls import select

_DRAWN = "metric list drawn"


def draw(in_use: str | None = None) -> str:
    """Return the metric in use: by default, `session.metric()`."""
    st.session_state[_DRAWN] = True
    key = in_use or session.metric()
    titles = {each: METRICS[each].title for each in session.metrics()}
    select("Metric", "metric", titles, key, help=METRICS[key].about, width=180)
    return key


def begin_page() -> None:
    st.session_state[_DRAWN] = False


def draw_if_at_fault() -> None:
    """Draw it on a page that lacks it, if the metric could be why the page ended."""
    if session.problem_or_none() and not st.session_state[_DRAWN] and (session.is_tuned() or choices.get("metric")):
        draw()
