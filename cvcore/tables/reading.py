"""File -> Table: format, then layout, then column types."""

import os
from dataclasses import replace
from typing import Any

import pandas as pd

from cvcore.errors import InputError
from cvcore.tables.cases import as_read
from cvcore.tables.formats import read_grid
from cvcore.tables.formats.source import Source, fetch
from cvcore.tables.frames import table_from_frame
from cvcore.tables.layout.body import lay_out
from cvcore.tables.layout.totals import find_totals
from cvcore.tables.options import check_column_names, checked_options
from cvcore.tables.remarks import Remark, gathered
from cvcore.tables.table import Table
from cvcore.tables.types.columns import type_columns
from cvcore.tables.types.conventions import Conventions

_MOST_LOOSE_COLUMNS = 100
"""Past this, pandas works faster on columns that have been copied into one block."""


def read_table(source: Source, *, name: str | None = None, **overrides: Any) -> Table:
    """Read delimited text, a workbook, Parquet, ARFF, JSON, SPSS, Stata or SAS.

    Parameters
    ----------
    source : path or binary file
    name : str, optional
        What to call the table. By default, the file's name.
    **overrides
        Whatever is not given here is guessed.

        - `sheet`: a sheet of a workbook, or a file in a zip
        - `separator`, `encoding`
        - `header_row`: counted from 1, or 0 for none
        - `totals_row`: 'drop' or 'keep'

        The rest take one value for all columns, or a dict from column names to values.

        - `decimal`: '.' or ','
        - `date_order`: 'day', 'month' or 'year', whichever comes first
        - `missing`: a list of further numbers or words that mean missing
        - `na_is_label`, `merge_labels`: True or False
        - `types`: 'number', 'category', 'text' or 'date'

    Returns
    -------
    Table
        Its `frame` holds the typed columns, and its `notes` say what was assumed.
    """
    options = checked_options(overrides)
    overrides = {option: value for option, value in overrides.items() if value is not None}
    content = fetch(source)
    grid = read_grid(content, options)
    body = lay_out(grid, options.header_row)
    check_column_names(options, list(body.columns))
    conventions = grid.conventions or Conventions.of(body.columns.values(), grid.reading.separator)
    categories = frozenset(n for n, place in zip(body.columns, body.places, strict=True) if place in grid.categories)
    typed = type_columns(body.columns, body.rows, options, conventions, categories)
    totals, about_totals = find_totals(body.columns, typed.values, body.rows, options.totals_row)
    if len(totals):
        body = body.without(totals)
        typed = type_columns(body.columns, body.rows, options, conventions, categories)

    comma = [Remark("Read numbers with a decimal comma.")] if conventions.decimal == "," and not options.decimal else []
    remarks = gathered([*body.remarks, *comma, *about_totals, *typed.remarks])
    reading = replace(
        grid.reading,
        header_row=body.header_row,
        top_rows=body.top_rows,
        decimal=options.decimal if isinstance(options.decimal, str) else conventions.decimal or ".",
        date_order=next((str(remark.chosen) for remark in remarks if remark.option == "date_order"), None),
    )
    return Table(
        frame=pd.DataFrame(typed.values, copy=len(typed.values) > _MOST_LOOSE_COLUMNS),
        name=name or _name_of(source),
        origin=content,
        notes=tuple(remark.message for remark in remarks),
        questions=tuple(remark for remark in remarks if remark.choices),
        reading=reading,
        overrides=overrides,
        places=tuple(body.places),
        rules=typed.rules,
        utc_offsets=typed.utc_offsets,
        file_rows=body.rows,
    )


def as_table(source: Table | pd.DataFrame | Source) -> Table:
    """Return the Table for whatever a user may give for one: a Table, a DataFrame, a path or a binary file."""
    if isinstance(source, pd.DataFrame):
        return table_from_frame(source)
    if not isinstance(source, Table | str | os.PathLike) and not hasattr(source, "read"):
        raise InputError(f"A pandas DataFrame, a Table or a path is needed here, not {type(source).__name__}.")
    return as_read(source) if isinstance(source, Table) else read_table(source)


def _name_of(source: Source) -> str:
    path = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    return os.path.basename(path) if isinstance(path, str | os.PathLike) else "table"
