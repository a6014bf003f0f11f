"""Stepping and playing through a lesson's scenes."""

import time
from typing import Any

import streamlit as st

from cvcore.settings import Setting
from pages.shared.state import choices
from pages.shared.widgets.controls import value_of

STEP = "lesson.step"
PLAYING = "lesson playing since"
SECONDS_PER_STEP = 1.5


def change(name: str, value: Any) -> None:
    """Store a choice and stop playing. Any choice but the step itself goes back to the first step."""
    choices.clear(STEP)
    choices.put(name, value)
    st.session_state.pop(PLAYING, None)


def play(step: int, last: int) -> None:
    choices.put(STEP, step)
    st.session_state[PLAYING] = time.monotonic()
    if step == last:
        del st.session_state[PLAYING]


@st.fragment(run_every=SECONDS_PER_STEP)
def keep_playing(step: int, last: int) -> None:
    # A fragment also runs with the page, when the step has only just appeared.
    if time.monotonic() - st.session_state.get(PLAYING, time.monotonic()) > SECONDS_PER_STEP:
        play(min(step + 1, last), last)
        st.rerun()


def player(last: int) -> int:
    """Back, Play and Next. Returns the step to show."""
    step = value_of(STEP, Setting("Step", 0, high=last))
    st.button("Back", disabled=step == 0, on_click=change, args=[STEP, step - 1])
    if PLAYING in st.session_state:
        st.button("Pause", key="play", type="primary", on_click=change, args=[STEP, step])
    else:
        st.button("Play", key="play", type="primary", on_click=play, args=[(step + 1) % (last + 1), last])
    st.button("Next", disabled=step == last, on_click=change, args=[STEP, step + 1])
    return step
