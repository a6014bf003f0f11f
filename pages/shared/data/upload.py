"""Asking for a file, and saying why one was refused."""

from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from cvcore import InputError
from cvcore.words import quoted
from pages.shared import internals
from pages.shared.state import choices, projects, uploads, visit
from pages.shared.widgets import text

KEPT = f"It is kept in the server's memory for this tab alone, until {visit.KEPT_MINUTES} minutes after you close it."
FORMATS = "CSV or other delimited text, Excel, OpenDocument, Parquet, JSON, SPSS, Stata, SAS or ARFF"


class Refusal(NamedTuple):
    chosen: object
    """The choices at the time. The refusal is shown until they change."""
    message: str
    unusable: tuple[str, bytes] | None
    """The name and content of a file that could be opened anyway."""


def uploader(label: str, take: Callable[[str, bytes], None] | None = None) -> None:
    """`take` is given the file's name and content. By default the file becomes the table in use."""
    # A fresh key empties the uploader, so that the sidebar's list is the one place that names the data in use.
    attempt = st.session_state.setdefault("uploads", 0)
    about = f"{FORMATS}{'' if take else ', or a saved project'}. {KEPT}"
    if given := st.file_uploader(label, key=f"uploader {attempt} {label}", help=about):
        (take or _take)(given.name, given.getvalue())
        internals.forget_upload(given)
        st.session_state["uploads"] += 1
        st.rerun()


def refusal() -> None:
    refused = st.session_state.get("refusal")
    if not refused or refused.chosen != choices.snapshot():
        st.session_state.pop("refusal", None)
        return
    text.error(refused.message)
    if refused.unusable:
        about = "The Data page can change how it is read, and which column is the target."
        st.button("Open it anyway", help=about, on_click=_take, args=[*refused.unusable, True])


def ask_for_awaited_file() -> None:
    """In place of a page whose choices are for a file that is not here."""
    target = choices.get("target")
    with st.container(key="awaited", width=720):
        if project := projects.awaited():
            text.headline("This project needs its table.")
            text.say(
                f"It was saved without the data. Upload {quoted(project.table_name)} as it was then, and the project "
                "opens where you left it."
            )
        else:
            text.headline("This link needs its file.")
            text.say(
                "A link carries the choices, and never the data. Upload the file that it was made for, or one with the "
                f"same columns{f', to predict {quoted(target)}' if target else ''}. Every choice waits for it."
            )
        uploader("The file")
        refusal()
        text.caption("Or choose a sample under Data, in the sidebar.")


def _take(name: str, content: bytes, even_if_unusable: bool = False) -> None:
    st.session_state.pop("refusal", None)
    try:
        projects.accept_any(name, content, even_if_unusable)
    except InputError as error:
        unusable = (name, content) if isinstance(error, uploads.Unusable) else None
        st.session_state["refusal"] = Refusal(choices.snapshot(), f"{quoted(name)} was not loaded. {error}", unusable)
