"""The first rows of the table, as they were read and as they stand in the file."""

import pandas as pd
import streamlit as st

from cvcore import Table
from pages.shared.widgets import text

MOST_ROWS = 20
MOST_COLUMNS = 100


def draw(table: Table) -> None:
    if not (table.reading and table.reading.top_rows):
        _show(table.frame.iloc[:MOST_ROWS], "The first rows of the table")
        return
    read, written = st.tabs(["As read", "As it stands in the file"], key="preview", on_change="rerun")
    if written.open:
        cells = pd.DataFrame(table.reading.top_rows).rename(columns=lambda n: n + 1)
        cells.insert(0, "Row", cells.index + 1)
        with written:
            _show(cells, "The first rows of the file, before any were left out")
    else:
        with read:
            _show(table.frame.iloc[:MOST_ROWS], "The first rows of the table")


def _show(rows: pd.DataFrame, about: str) -> None:
    text.grid(rows.iloc[:, :MOST_COLUMNS], about)
    if rows.shape[1] > MOST_COLUMNS:
        text.caption(f"The first {MOST_COLUMNS} columns. All of them are listed below.")
