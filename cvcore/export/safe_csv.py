"""CSV files that a spreadsheet can open without running anything."""

import codecs
import io

import pandas as pd
import pyarrow as pa
from pyarrow import csv

GUARD = "'"
"""Put before text that a spreadsheet would take for a formula. Text that starts with it gets a second one, and
empty text gets one too, so removing one from the front always gives the text back."""
_RISKY = r"$|\s*[=+\-@＝＋－＠]|[\t\r\n']"
_NUMBER = r"[+-]?[0-9]+\.?[0-9]*"


def needs_guard(text: pd.Series) -> pd.Series:
    """Return, for each text, whether it must be written with `GUARD` in front."""
    return text.str.match(_RISKY) & ~text.str.fullmatch(_NUMBER)


def _guarded(column: pd.Series) -> pd.Series:
    if column.dtype.kind != "O":
        return column
    codes, labels = column.factorize()
    text = pd.Series(labels).astype("str")
    return pd.Series(text.mask(needs_guard(text), GUARD + text).array.take(codes, allow_fill=True))


def as_csv(frame: pd.DataFrame) -> bytes:
    """Return the frame as UTF-8 with a byte order mark, for Excel. Text is quoted, and numbers keep every digit."""
    columns = [pa.array(_guarded(column), from_pandas=True) for _, column in frame.items()]
    file = io.BytesIO()
    file.write(codecs.BOM_UTF8)
    csv.write_csv(pa.table(columns, names=_guarded(pd.Series(frame.columns)).tolist()), file)
    return file.getvalue()
