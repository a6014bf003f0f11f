"""One line for a visitor who has so far only looked at the first sample."""

import streamlit as st

from pages.shared.state import choices, visit

PURPOSE = "**Foldwise tells you how well a model will do on rows it has not seen.** Upload a table in the sidebar, or"
TELLING_SAMPLE = "speakers"


def draw() -> None:
    held = visit.current()
    has_chosen = any(not name.startswith(("board", "fold")) for name in choices.named())
    if has_chosen or held.upload or {held.source, *held.specs} != {visit.FIRST_SAMPLE}:
        return
    with st.container(key="welcome", horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(PURPOSE, width="content")
        st.button("see how a score can mislead", type="tertiary", on_click=choices.use_source, args=[TELLING_SAMPLE])
