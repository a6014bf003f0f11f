"""Holds a click on a download until the server has what was just typed, so that the file has it too."""

from pathlib import Path

import streamlit as st

_SCRIPT = Path(__file__).with_suffix(".js").read_text()
_HIDE = "<style>.st-key-held_click { display: none; }</style>"


def watch(container: str, values: list[str]) -> None:
    """Watch the text fields in the container with this key. `values` are theirs, as the server has them.

    Call it after the buttons, so that a held click is let go only once they make the new file.
    """
    st.html(_HIDE)
    st.components.v2.component("held_click", js=_SCRIPT)(
        key="held_click", data={"container": container, "values": values}
    )
