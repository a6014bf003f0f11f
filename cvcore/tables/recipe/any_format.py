"""A file in any format to cells, by Foldwise's own reader."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from cvcore.errors import InputError
from cvcore.tables.formats import read_grid
from cvcore.tables.options import ReadingOptions
from cvcore.tables.recipe.layout import Cells, FileLayout

MOST_SHEETS_TRIED = 10


def split_file(content: bytes, layout: FileLayout, **chosen: str) -> Cells:
    """Return the cells of a file, split as the first file was unless a guess or another sheet has more of its columns.

    The `chosen` sheet, separator and encoding always stand.
    """
    readings: list[Cells] = []

    def attempts() -> Iterator[Mapping[str, Any]]:
        yield {key: value for key, value in layout.options.items() if key != "encoding"}
        yield {}
        for sheet in readings[0].sheets[:MOST_SHEETS_TRIED] if readings and "sheet" not in chosen else ():
            yield {"sheet": sheet}

    code_page = None if "encoding" in chosen else layout.options.get("encoding")
    for options in attempts():
        with suppress(InputError):
            readings.append(cells_of(content, {**options, **chosen}, code_page))
            if layout.matched(readings[-1]) >= max(len(layout.places) / 2, 2):
                return readings[-1]
    readings = readings or [cells_of(content, chosen)]  # to raise the reader's own error
    return max(readings, key=layout.matched)


def cells_of(content: bytes, options: Mapping[str, Any], code_page: str | None = None) -> Cells:
    """Return the cells of a file. Text that is not Unicode is taken to be in `code_page`, if that is one."""
    # Told a decimal mark, the reader leaves all of a text file's cells as text.
    grid = read_grid(content, ReadingOptions(**{**options, "decimal": "."}))
    guessed = grid.reading.encoding
    if guessed and code_page and guessed != code_page and "utf" not in guessed + code_page:
        return cells_of(content, {**options, "encoding": code_page})
    if not grid.height:
        raise InputError("The file has no rows. Choose one with a row for each case.")
    lines = np.arange(grid.height) if grid.lines is None else grid.lines
    columns = {place: column.to_pandas().array for place, column in enumerate(grid.columns)}
    return Cells(pd.DataFrame(columns, index=lines + 1), grid.names, grid.reading.sheet, grid.reading.sheets)
