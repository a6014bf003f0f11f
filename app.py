"""Foldwise. Start it with `streamlit run app.py`."""

import streamlit as st

from pages.shared import internals
from pages.shared.server import lifespan, load_module

PAGES = ("Validate", "Data", "Compare", "Tune", "Predict", "Learn", "Report")


def navigate() -> None:
    frame = load_module("pages.shared.frame")
    hidden = frame.pages_without_use()
    pages = [
        st.Page(f"pages/{title.lower()}.py", title=title, visibility="hidden" if title in hidden else "visible")
        for title in PAGES
    ]
    page = st.navigation(pages, position="top")
    frame.show(page.title, page.run)


# Through st.App, a link straight to a page comes here too, instead of to Streamlit's own listing of pages/.
app = st.App(navigate, lifespan=lifespan)

if __name__ == "__main__" and internals.is_running():  # AppTest runs this file as a script
    navigate()
