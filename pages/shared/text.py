"""Plain text on the page. Streamlit reads nearly every string as Markdown, and fetches its images."""

import re

import pandas as pd
import streamlit as st

_PUNCTUATION = re.compile(r"[!#$&*+\-<=>\[\\\]_`|~]|(?<=\d)[.)](?= )")
# Links, emoji and arrows are found after backslashes are read, so only an invisible joiner stops them.
_LIVE = re.compile(r":(?=\S)|www(?=\.)|@|-(?=[->])|<(?=[-=])|[>~](?==)", re.IGNORECASE)


def literal(text: object) -> str:
    """Markdown that shows exactly this text, on one line."""
    line = _LIVE.sub("\\g<0>\u2060", " ".join(str(text).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", line)


def headline(text: str) -> None:
    st.header(literal(text), anchor=False)


def say(text: str) -> None:
    st.markdown(literal(text))


def aside(text: str, help: str | None = None) -> None:
    st.caption(literal(text), help=help and literal(help))


def table(cells: pd.DataFrame) -> None:
    """One escaped element: st.table reads every cell as Markdown, which is also slow to draw."""
    st.html(cells.to_html(index=False, border=0, classes="plain", justify="left"))


def error(cause: object) -> None:
    st.error(literal(cause), icon=":material/error:")


def notice(text: str) -> None:
    """A passing message that stays until it is closed."""
    st.toast(literal(text), icon=":material/info:", duration="infinite")
