"""What surrounds every page."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from cvcore import InputError
from pages.shared import sidebar
from pages.shared.state import choices, results, work
from pages.shared.widgets import text, viewport

STATIC = Path(__file__).parent / "static"


@contextmanager
def framed(page: StreamlitPage) -> Iterator[None]:
    st.set_page_config(f"{page.title} · Foldwise", str(STATIC / "icon.svg"), layout="wide")
    st.logo(str(STATIC / "logo.svg"), icon_image=str(STATIC / "icon.svg"))
    st.html(STATIC / "style.css")
    viewport.watch()
    with st.sidebar:
        sidebar.draw(with_model=page.title != "Learn")  # each lesson has its own
    choices.write_link()
    results.label_subsample()
    try:
        yield
    except InputError as error:
        text.error(error)
    except work.NotReady:
        pass
