"""The plain pandas call that gives the same frame as the reader did, where there is one."""

import io
import warnings
from collections.abc import Iterator
from typing import Any

import pandas as pd

from cvcore.tables.table import Reading, Table
from cvcore.tables.types.cells import MISSING

PandasCall = tuple[str, dict[str, object]]


def pandas_call(table: Table) -> PandasCall | None:
    """Return the name of a pandas reader and the keywords that make it give exactly `table.frame`, if there are any.

    It is checked by reading the file again.
    """
    content = table.origin
    for reader, keywords in _candidates(content, table):
        try:
            with warnings.catch_warnings(action="ignore"):
                frame = getattr(pd, reader)(io.BytesIO(content), **keywords)
        except Exception:  # whatever pandas objects to, this is not the call
            continue
        if frame.equals(table.frame) and list(frame.columns) == list(table.frame.columns):
            return reader, keywords
    return None


def _candidates(content: bytes, table: Table) -> Iterator[PandasCall]:
    """Yield the calls worth trying, shortest first."""
    reading, frame = table.reading, table.frame
    if reading is None or reading.format not in ("text", "workbook", "parquet"):
        return
    if reading.format == "parquet":
        yield "read_parquet", {}
        return
    reader, basics = _basics(content, reading)
    dates = list(frame.select_dtypes("datetime").columns)
    if dates and reader == "read_csv":
        basics |= {"parse_dates": dates} | ({"dayfirst": True} if reading.date_order == "day" else {})
    codes = table.chosen_missing_codes
    if reading.header_row == 1:
        yield reader, basics | ({"na_values": codes} if codes else {})
    layout = {
        "header": None,
        "skiprows": int(table.row_numbers.iloc[0]) - 1,
        "nrows": len(frame),
        "usecols": list(table.places),
        "names": list(frame),
    }
    missing = sorted(word for word in MISSING if word in ("", "NA") or word.encode() in content)
    cells = {"na_values": [*missing, " ", *codes], "keep_default_na": False}
    if reading.header_row == 1:
        yield reader, basics | cells
    types = {"dtype": {name: str(kind) for name, kind in frame.dtypes.items() if name not in dates}}
    spaces = {"skipinitialspace": True} if reader == "read_csv" else {}
    yield reader, basics | layout | cells | spaces
    yield reader, basics | layout | cells | spaces | types


def _basics(content: bytes, reading: Reading) -> tuple[str, dict[str, Any]]:
    if reading.format == "workbook":
        return "read_excel", {"sheet_name": reading.sheet, "engine": "calamine"}
    keywords = {
        "sep": r"\s+" if reading.separator == " " else reading.separator,
        "decimal": reading.decimal,
        "encoding": reading.encoding,
        "compression": {b"\x1f\x8b": "gzip", b"PK": "zip"}.get(content[:2]),
    }
    defaults = {"sep": ",", "decimal": ".", "encoding": "utf-8"}
    return "read_csv", {key: value for key, value in keywords.items() if value not in (None, defaults.get(key))}
