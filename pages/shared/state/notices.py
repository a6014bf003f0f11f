"""Messages about a choice that could not be followed. They stay until they are closed or anything else is chosen."""

from collections.abc import Hashable

import streamlit as st

from pages.shared.widgets.text import literal


def add(message: str) -> None:
    _held()[message] = None


def drop_stale(chosen: Hashable) -> None:
    """Drop those that were shown under other choices."""
    st.session_state["notices"] = {message: then for message, then in _held().items() if then in (None, chosen)}


def draw(chosen: Hashable) -> None:
    held = st.session_state["notices"] = dict.fromkeys(_held(), chosen)
    if held:
        with st.container(key="notices", horizontal=True, wrap=False, vertical_alignment="center", gap=None):
            st.info("\n\n".join(map(literal, held)), icon=":material/info:")
            st.button("Close", type="tertiary", on_click=held.clear)


def _held() -> dict[str, Hashable]:
    """Return each message with the choices that it was shown under, or None if it has not been shown."""
    return st.session_state.setdefault("notices", {})
