"""The two ways in: a file, or a DataFrame."""

import csv
import hashlib
import io
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from cvcore.tables.table import Table


def read_table(source: str | Path | BinaryIO, *, name: str | None = None, **overrides: Any) -> Table:
    content = Path(source).read_bytes() if isinstance(source, str | Path) else source.read()
    name = name or Path(getattr(source, "name", None) or str(source)).name
    if content.startswith(b"PAR1"):
        frame = pd.read_parquet(io.BytesIO(content))
    elif content.startswith((b"PK", b"\xd0\xcf")):
        frame = max(pd.read_excel(io.BytesIO(content), None, engine="calamine").values(), key=len)
    else:
        separator = csv.Sniffer().sniff(content.decode().splitlines()[0], ",;\t| ").delimiter
        frame = pd.read_csv(io.BytesIO(content), sep=separator, na_values=["?", " "], skipinitialspace=True)
    frame = table_from_frame(frame.dropna(how="all").dropna(how="all", axis=1)).frame
    digest = hashlib.sha256(content).hexdigest()
    return Table(frame, name, digest, digest + repr(overrides))


def table_from_frame(frame: pd.DataFrame, name: str = "table") -> Table:
    frame = frame.rename(columns=str).replace([np.inf, -np.inf], np.nan)
    frame = frame.astype(dict.fromkeys(frame.select_dtypes(["object", "category", "string"]), "str"))
    digest = hashlib.sha256(
        pd.util.hash_pandas_object(frame).to_numpy().tobytes() + repr(list(frame)).encode()
    )
    return Table(frame, name, digest.hexdigest(), digest.hexdigest())
