"""SPSS, Stata and SAS files -> Grid, with their value labels and declared missing values."""

import io
from collections import Counter
from collections.abc import Mapping
from typing import Any

import pandas as pd
import pyarrow as pa
import pyreadstat

from cvcore.errors import InputError
from cvcore.tables import limits
from cvcore.tables.formats.typed import DeclaredColumn, is_string, typed_grid
from cvcore.tables.grid import Grid
from cvcore.tables.options import ReadingOptions
from cvcore.tables.remarks import Remark
from cvcore.tables.table import Reading

_PROGRAMS = {"spss": "SPSS", "stata": "Stata", "sas": "SAS", "xport": "SAS"}
_READERS: dict[str, Any] = {
    "spss": pyreadstat.read_sav,
    "stata": pyreadstat.read_dta,
    "sas": pyreadstat.read_sas7bdat,
    "xport": pyreadstat.read_xport,
}


def read_statistical(content: bytes, kind: str, options: ReadingOptions, catalog: bytes | None) -> Grid:
    """Return the file's grid. `catalog` holds a SAS file's value labels, which are stored apart from it."""
    try:
        frame, labels, with_missing_codes = _read(content, kind, options.encoding, catalog)
    except InputError:
        raise
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
        raise InputError(
            f"The {_PROGRAMS[kind]} file is cut short or damaged, or its text is in another encoding than it says. "
            "Download it or save it again."
        ) from error
    remarks = [Remark("read the values that the file declares missing as missing.", (n,)) for n in with_missing_codes]
    columns = []
    for name, values in frame.items():
        as_labels = name in labels and options.for_column(name).types in (None, "category")
        columns.append((as_labels and _labelled(name, values, labels[name], remarks)) or _unlabelled(name, values))
    return typed_grid(columns, Reading(kind), remarks)


def _read(
    content: bytes, kind: str, encoding: str | None, catalog: bytes | None
) -> tuple[pd.DataFrame, Mapping[str, Mapping[Any, str]], list[str]]:
    """Return the values, each column's labels for them, and the columns that declare codes for missing values."""
    read = _READERS[kind]
    keep_codes = {"user_missing": True} if kind == "spss" else {}
    _, about = read(io.BytesIO(content), metadataonly=True, encoding=encoding, **keep_codes)
    limits.check_shape(about.number_rows or 0, about.number_columns, spare_rows=0)
    # Some files do not say how many rows they have.
    row_limit = 0 if about.number_rows else limits.most_rows(max(1, about.number_columns)) + 1
    frame, _ = read(io.BytesIO(content), encoding=encoding, row_limit=row_limit)
    limits.check_shape(len(frame), frame.shape[1], spare_rows=0)
    labels = about.variable_value_labels
    if catalog:
        _, formats = pyreadstat.read_sas7bcat(io.BytesIO(catalog), encoding=encoding)
        found = formats.value_labels
        labels = {name: found[used] for name, used in about.variable_to_label.items() if used in found}
    return frame, labels, list(about.missing_ranges)


def _unlabelled(name: str, values: pd.Series) -> DeclaredColumn:
    cells = pa.chunked_array([pa.array(values, from_pandas=True)])
    # These programs have no missing text: they store it as empty.
    if is_string(cells.type):
        cells = pa.chunked_array([pa.array(values.mask(values == ""), pa.string(), from_pandas=True)])
    return DeclaredColumn(name, cells, is_text=True)


def _labelled(name: str, values: pd.Series, labels: Mapping[Any, str], remarks: list[Remark]) -> DeclaredColumn | None:
    """Return the column as its labels, or None for a measurement of which only the ends or a few codes are named."""
    present = [value for value in values.dropna().unique() if value != ""]
    named = {value: labels[value] for value in present if labels.get(value, "").strip()}
    if len(named) <= len(present) / 2:
        if named:
            remarks.append(Remark("read without its value labels, since most of its values have none.", (name,)))
        return None
    codes = {value: str(value).removesuffix(".0") for value in present}
    uses = Counter((codes | named).values())
    shown = codes | {
        value: label if uses[label] == 1 else f"{label} ({codes[value]})" for value, label in named.items()
    }
    return DeclaredColumn(name, pa.chunked_array([pa.array(values.map(shown), pa.string(), from_pandas=True)]), True)
