"""Rows of totals or averages at the foot of a table."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from cvcore.tables.remarks import Remark, row_list
from cvcore.words import counted

TOTAL = re.compile(
    r"((grand|sub|overall)[- ]?)?(totals?|totale|totaal|sum|summe|gesamt"
    r"|average|avg|mean|median|overall|all|合计|合計)"
    r"( ?\(.*\)| all.*| général| general)?[:.]?",
    re.IGNORECASE,
)
_MOST_ROWS = 4


def find_totals(
    cells: Mapping[str, pa.ChunkedArray], values: Mapping[str, Any], rows: np.ndarray, told: str | None
) -> tuple[int, list[Remark]]:
    """How many of the last rows to leave out, and the question about them."""
    if len(rows) < 3:
        return 0, []
    numeric = [v for v in values.values() if isinstance(v, np.ndarray) and v.dtype.kind in "if"][:200]
    labelled = _labelled_rows(list(cells.values()), len(rows))
    count = labelled or 1
    if labelled:
        filled = [column for column in numeric if not np.isnan(column[-count:]).all()]
        matches = sum(_summarises(column[:-count], column[-count:], loosely=True) for column in filled)
        sums_up = matches >= max(1, len(filled) / 3)
        likely = sums_up or any(column[-1].as_py() is None and column.null_count <= count for column in cells.values())
    else:
        sums = sum(_summarises(column[:-1], column[-1:], loosely=False) for column in numeric)
        unlabelled = any(column.null_count == 1 and column[-1].as_py() is None for column in cells.values())
        likely = len(rows) > 4 and sums >= max(1 if unlabelled else 2, len(numeric) / 2)
    if not (labelled or likely or told == "drop"):
        return 0, []
    chosen = told or ("drop" if likely else "keep")
    which = f"{counted(count, 'row')} at the bottom ({row_list(rows[-count:])})"
    text = f"Left out {which} as totals." if chosen == "drop" else f"Kept {which} that may hold totals."
    question = Remark(text, (), "totals_row", (("Totals: leave out", "drop"), ("Data: keep", "keep")), chosen)
    return count * (chosen == "drop"), [question]


def _labelled_rows(columns: list[pa.ChunkedArray], height: int) -> int:
    """How many rows at the bottom are called "Total" or the like, by a word that occurs nowhere above."""
    depth = min(_MOST_ROWS, height - 2)
    most = 0
    for column in [column for column in columns if column.type == pa.string()][:5]:
        words = column[-depth:].to_pylist()[::-1]
        count = next((n for n, word in enumerate(words) if not TOTAL.fullmatch((word or "").strip())), depth)
        if count and all(column.index(word).as_py() >= height - count for word in words[:count]):
            most = max(most, count)
    return most


def _summarises(data: np.ndarray, last: np.ndarray, loosely: bool) -> bool:
    """Whether a last cell is the column's sum or, `loosely`, near its sum, mean or median."""
    if not loosely and not abs(last[0]) > np.fmax.reduce(np.abs(data[:1000])):
        return False
    data = data[~np.isnan(data)]
    if not len(data):
        return False
    total = data.sum(dtype=float)
    summaries = [total, data.mean(), np.median(data)] if loosely else [total]
    return bool(np.isclose(last[:, None], summaries, rtol=0.01 if loosely else 1e-4, atol=0).any())
