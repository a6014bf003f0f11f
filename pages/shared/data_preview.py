"""The first rows of the table, as they were read and as they stand in the file."""

from typing import Any

import pandas as pd
import streamlit as st

from cvcore import Table
from pages.shared import text

MOST_ROWS = 200
MOST_COLUMNS = 100
LOOK: dict[str, Any] = {"height": 216, "row_height": 30, "placeholder": ""}


def draw(table: Table) -> None:
    if not (table.reading and table.reading.top_rows):
        _as_read(table.frame)
        return
    read, written = st.tabs(["As read", "As it stands in the file"], key="preview", on_change="rerun")
    if written.open:
        cells = pd.DataFrame(table.reading.top_rows).rename(index=lambda n: n + 1, columns=lambda n: str(n + 1))
        written.dataframe(cells, alt="The first rows of the file, before any were left out.", **LOOK)
    else:
        with read:
            _as_read(table.frame)


def _as_read(frame: pd.DataFrame) -> None:
    corner = frame.iloc[:MOST_ROWS, :MOST_COLUMNS]
    days = [name for name, cells in corner.select_dtypes("datetime").items() if cells.equals(cells.dt.normalize())]
    formats = {name: st.column_config.DateColumn(format="D MMM YYYY") for name in days}
    st.dataframe(corner, hide_index=True, column_config=formats, alt="The first rows of the table.", **LOOK)
    if frame.shape[1] > MOST_COLUMNS:
        text.aside(f"The first {MOST_COLUMNS} columns. All of them are listed below.")
