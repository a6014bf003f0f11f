"""The list of metrics. Each page places it itself, and the frame adds it to a page that ended before it could."""

import streamlit as st

from cvcore import Problem
from cvcore.scoring import METRICS, metrics_for
from pages.shared.state import choices, session
from pages.shared.widgets.controls import pick

_DRAWN = "metric list drawn"


def draw() -> str:
    """Return the metric in use."""
    st.session_state[_DRAWN] = True
    titles = {key: METRICS[key].title for key in metrics_for(session.problem().task)}
    return pick("Metric", "metric", titles, session.metric(), help=METRICS[session.metric()].about, width=180)


def begin_page() -> None:
    st.session_state[_DRAWN] = False


def draw_if_at_fault() -> None:
    """Draw it on a page that lacks it, if the metric could be why the page ended."""
    has_problem = isinstance(session.problem_or_error(), Problem)
    if has_problem and not st.session_state[_DRAWN] and (session.is_tuned() or choices.get("metric")):
        draw()
