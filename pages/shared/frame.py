"""What surrounds every page."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from cvcore import InputError
from pages.shared import sidebar
from pages.shared.data import upload
from pages.shared.state import address, choices, imported, notices, results, work
from pages.shared.widgets import metric_list, tab, text, viewport

STATIC = Path(__file__).parent / "static"


def pages_without_use() -> list[str]:
    """Return the titles of the pages that have nothing to offer for the table in use."""
    return ["Tune"] if imported.in_use() else []


def show(title: str, page: Callable[[], None]) -> None:
    st.set_page_config(f"{title} · Foldwise", str(STATIC / "icon.svg"), layout="wide")
    st.logo(str(STATIC / "logo.svg"), icon_image=str(STATIC / "icon.svg"))
    st.html(STATIC / "style.css")
    address.follow()
    notices.drop_stale(choices.snapshot())
    viewport.watch()
    tab.watch()
    is_lesson = title == "Learn"  # each lesson has its own table and model
    asks_for_file = choices.is_awaiting_file() and not is_lesson
    if title == "Tune" and imported.in_use():  # A link, or an upload on this page, can still lead here.
        page = _nothing_to_tune
    with st.sidebar:
        sidebar.draw(with_model=not is_lesson, with_refusal=not asks_for_file)
    address.write()
    results.label_subsample()
    with work.for_page(title):
        _run(upload.ask_for_awaited_file if asks_for_file else page)
    address.write()  # the page may have dropped a choice that does not fit
    notices.draw(choices.snapshot())


def _nothing_to_tune() -> None:
    text.headline("This file holds predictions, so there is no model to tune.")
    text.caption("To tune one, upload the table that it learned from.")


def _run(page: Callable[[], None]) -> None:
    """Run a page. If it ends early, add the list of metrics: the one remedy that is not in the sidebar."""
    metric_list.begin_page()
    try:
        page()
    except InputError as error:
        text.error(error)
        metric_list.draw_if_at_fault()
    except work.NotReady:
        metric_list.draw_if_at_fault()
