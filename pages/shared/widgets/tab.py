"""The browser's tab: it remembers its visit over a reload, and its Back goes one action back."""

from pathlib import Path

import streamlit as st

from pages.shared.state import visit

SCRIPT = Path(__file__).with_suffix(".js").read_text()


def watch() -> None:
    data = {"token": visit.current().token, "answered": _earlier()}
    component = st.components.v2.component("tab", js=SCRIPT)
    component(key="tab", data=data, on_earlier_change=lambda: visit.resume(_earlier()))


def _earlier() -> str:
    """Return the token that the tab held when it was loaded."""
    return str(st.session_state.get("tab", {}).get("earlier"))
