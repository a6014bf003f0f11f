"""Plain text on the page. Streamlit reads nearly every string as Markdown, and fetches its images."""

import re
from collections.abc import Iterable
from html import escape

import pandas as pd
import streamlit as st

from cvcore.words import told_apart

LONGEST_CELL = 60
_PUNCTUATION = re.compile(r"[!#$&*+\-<=>\[\\\]_`|~]|(?<=\d)[.)](?= )")
# Links, emoji and arrows are found after backslashes are read, so only an invisible joiner stops them.
_LIVE = re.compile(r":(?=\S)|www(?=\.)|@|-(?=[->])|<(?=[-=])|[>~](?==)", re.IGNORECASE)


def literal(text: object) -> str:
    """Return Markdown that shows exactly this text, on one line."""
    line = _LIVE.sub("\\g<0>\u2060", " ".join(str(text).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", line)


def headline(text: str) -> None:
    st.header(literal(text), anchor=False)


def say(text: str) -> None:
    st.markdown(literal(text))


def caption(text: str) -> None:
    st.caption(literal(text))


def table(cells: pd.DataFrame) -> None:
    """Draw a small table as escaped HTML: st.table reads every cell as Markdown, which is also slow to draw."""
    st.html(cells.to_html(index=False, border=0, classes="plain", justify="left"))


def grid(cells: pd.DataFrame, about: str) -> None:
    """Draw a few of the user's rows, in a frame that scrolls. `about` names it for a screen reader."""
    looks = [' class="number"' if dtype.kind in "iuf" else "" for dtype in cells.dtypes]

    def row(tag: str, values: Iterable[str]) -> str:
        return "<tr>" + "".join(
            f"<{tag}{look}>{escape(each)}</{tag}>" for look, each in zip(looks, values, strict=True)
        )

    body = "".join(row("td", values) for values in zip(*(_written(each) for _, each in cells.items()), strict=True))
    content = f"<table><thead>{row('th', told_apart(cells.columns, LONGEST_CELL))}</thead><tbody>{body}</tbody></table>"
    st.html(f'<div class="grid" tabindex="0" role="region" aria-label="{escape(about)}">{content}</div>')


def _written(column: pd.Series) -> list[str]:
    """Return the cells as text. Months are named, so that the order of day and month can be checked."""
    form = {"f": "{:.12g}", "M": "{0.day} {0:%b %Y}"}.get(column.dtype.kind, "{}")
    if column.dtype.kind == "M" and not column.equals(column.dt.normalize()):
        form += " {0:%H:%M:%S}"
    return told_apart(["" if pd.isna(value) else form.format(value) for value in column], LONGEST_CELL)


def error(cause: object) -> None:
    st.error(literal(cause), icon=":material/error:")
