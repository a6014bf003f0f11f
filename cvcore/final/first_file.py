"""The layout of the file that a model learned from, for finding the same table in other files."""

import csv
from dataclasses import replace

import numpy as np

from cvcore.errors import InputError
from cvcore.problem import Problem
from cvcore.tables import Table
from cvcore.tables.cases import as_read
from cvcore.tables.recipe.any_format import cells_of
from cvcore.tables.recipe.layout import FileLayout, joined
from cvcore.tables.recipe.plain_text import split_text

MOST_NON_DATA_ROWS = 1000
MOST_PLAIN_BYTES = 10_000_000
"""For files larger than this, the full reader is worth its libraries: it is many times quicker."""
FILE_OPTIONS = ("sheet", "separator", "encoding")


def layout_of(problem: Problem) -> FileLayout:
    """Return the layout of the problem's file, or that of a plain CSV file if its table came from a DataFrame."""
    table, reading = as_read(problem.table), problem.table.reading
    places = dict(zip(table.frame, table.places or range(table.frame.shape[1]), strict=True))
    if reading is None:
        return FileLayout(places, problem.target)
    options = {name: value for name in FILE_OPTIONS if (value := getattr(reading, name)) is not None}
    cells = cells_of(table.origin, options)
    layout = FileLayout(places, problem.target, cells.names or (), reading.header_row, options=options)
    if cells.names is None:
        below = reading.header_row or 0
        left_out = below + np.flatnonzero(~cells.frame.index[below:].isin(table.row_numbers))
        left_out = left_out[cells.frame.iloc[left_out].notna().any(axis="columns")][:MOST_NON_DATA_ROWS]
        header = cells.written(slice(below - 1, below))[0] if below else ()
        layout = replace(layout, header=header, non_data_rows=sorted(set(map(joined, cells.written(left_out)))))
    return layout


def for_download(layout: FileLayout, table: Table) -> FileLayout:
    """Return `layout`, marked as plain if a download can do without the full reader."""
    return replace(layout, plain=table.reading is None or _splits_plainly(table, layout))


def _splits_plainly(table: Table, layout: FileLayout) -> bool:
    """Return whether the csv module finds the same cells on the same lines as the full reader."""
    content = table.origin
    if len(content) > MOST_PLAIN_BYTES or len(layout.options.get("separator", "")) != 1:
        return False
    try:
        plain = split_text(content, layout).frame.dropna(how="all")
    except (InputError, csv.Error):
        return False
    full = cells_of(content, layout.options).frame.dropna(how="all")
    return plain.shape == full.shape and all(
        plain[place].str.strip().fillna("").equals(full[place].str.strip().fillna("")) for place in full
    )
