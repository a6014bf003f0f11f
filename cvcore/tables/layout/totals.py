"""Rows of totals or averages at the foot of a table, and subtotals within it."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from cvcore.tables.remarks import Remark, row_list
from cvcore.tables.types.cells import MISSING_VALUE, looks_like_value, matching
from cvcore.words import counted

TOTAL = re.compile(
    r"((grand|sub|overall)[- ]?)?(totals?|totale|totaal|totalt|sum|summe|summa|suma|somme|razem|итого|всего"
    r"|(ins)?gesamt(ergebnis|summe)?"
    r"|average|avg|mean|median|overall|all|合计|合計)"
    r"( ?\(.*\)| all.*| général| general)?[:.]?",
    re.IGNORECASE,
)
_STATISTIC = re.compile(
    rf"{TOTAL.pattern}|(summary( statistics)?|statistics|min(imum)?|max(imum)?|range|count|n|mode|var(iance)?"
    r"|[rs]\.?s?\.?[de]\.?m?|st(an)?d(ard)?\.? ?(dev(iation)?|err(or)?)?|stdev|cv|mittelwert|moyenne)( ?\(.*\))?[:.]?",
    re.IGNORECASE,
)
_SUBTOTAL = r"(?i)(.*[ -])?((sub|zwischen|sous-)?(totals?|summe)|ergebnis|totale|totaal)([ :].*)?"
_MOST_ROWS, _MOST_COLUMNS = 12, 20
_NO_ROWS = np.array([], int)


def find_totals(
    cells: Mapping[str, pa.ChunkedArray], values: Mapping[str, Any], rows: np.ndarray, told: str | None
) -> tuple[np.ndarray, list[Remark]]:
    """Return the positions of the rows to leave out, and the question about them."""
    if len(rows) < 3:
        return _NO_ROWS, []
    numeric = [v for v in values.values() if isinstance(v, np.ndarray) and v.dtype.kind in "if"][:200]
    texts = [column for column in list(cells.values())[:_MOST_COLUMNS] if column.type == pa.string()]
    if len(subtotals := _subtotals(texts, numeric)):
        return _asked(subtotals, rows, "", told or "drop")
    if block := _summary_block(texts, rows):
        return _asked(np.arange(len(rows))[-block:], rows, " at the bottom", told or "drop")
    labelled = _labelled_rows(texts, len(rows))
    count = labelled or 1
    if labelled:
        filled = [column for column in numeric if not np.isnan(column[-count:]).all()]
        matches = sum(_summarises(column[:-count], column[-count:], loosely=True) for column in filled)
        sums_up = matches >= max(1, len(filled) / 3)
        only_gaps = (column[-1].as_py() is None and column.null_count <= count for column in cells.values())
        likely = sums_up or count > 2 or any(only_gaps)
    else:
        sums = sum(_summarises(column[:-1], column[-1:], loosely=False) for column in numeric)
        unlabelled = any(column.null_count == 1 and column[-1].as_py() is None for column in cells.values())
        hinted = unlabelled or any(matching(column[-1:], _SUBTOTAL)[0] for column in texts)  # Total sales
        likely = len(rows) > 4 and sums >= max(1 if hinted else 2, len(numeric) / 2)
    if not (labelled or likely or told == "drop"):
        return _NO_ROWS, []
    return _asked(np.arange(len(rows))[-count:], rows, " at the bottom", told or ("drop" if likely else "keep"))


def _asked(positions: np.ndarray, rows: np.ndarray, where: str, chosen: str) -> tuple[np.ndarray, list[Remark]]:
    which = f"{counted(len(positions), 'row')}{where} ({row_list(rows[positions])})"
    text = f"Left out {which} as totals." if chosen == "drop" else f"Kept {which} that may hold totals."
    question = Remark(text, (), "totals_row", (("Totals: leave out", "drop"), ("Data: keep", "keep")), chosen)
    return positions if chosen == "drop" else _NO_ROWS, [question]


def _subtotals(texts: list[pa.ChunkedArray], numeric: list[np.ndarray]) -> np.ndarray:
    """Return rows such as "North Total", if in some column each adds up the rows since the one before."""
    ending = [matching(column, _SUBTOTAL) for column in texts if matching(column[-4:], _SUBTOTAL).any()]
    marked = np.any(ending, axis=0) if ending else np.zeros(0, bool)
    closing = np.flatnonzero(marked[1:] & ~marked[:-1]) + 1
    if len(closing) > 1:
        for column in numeric:
            sums = np.diff(np.nancumsum(np.where(marked, 0.0, column))[closing], prepend=0)
            if (np.isclose(column[closing], sums, rtol=0.01) & (sums != 0)).mean() >= 0.8:
                return np.flatnonzero(marked)
    return _NO_ROWS


def _summary_block(columns: list[pa.ChunkedArray], rows: np.ndarray) -> int:
    """Return how many rows at the bottom follow the table's only gap, and are labelled unlike the rows above."""
    gaps = np.flatnonzero(np.diff(rows) > 1) if rows[-1] - rows[0] >= len(rows) else _NO_ROWS
    count = len(rows) - 1 - int(gaps[0]) if len(gaps) == 1 else 0
    if not 0 < count <= min(_MOST_ROWS, len(rows) / 2):
        return 0
    for column in columns[:2]:
        above, labels = (
            [cell.strip() for cell in part.to_pylist() if cell] for part in (column[:-count][-200:], column[-count:])
        )
        if labels and set(labels).isdisjoint({*above, *MISSING_VALUE}) and not any(map(looks_like_value, labels)):
            named = sum(bool(_STATISTIC.fullmatch(label)) or label.endswith(":") for label in labels)
            if named >= len(labels) / 2 or (column is columns[0] and all(map(looks_like_value, above))):
                return count
    return 0


def _labelled_rows(columns: list[pa.ChunkedArray], height: int) -> int:
    """Return how many rows at the bottom are called "Total" or the like, by a word that occurs nowhere above."""
    depth = min(_MOST_ROWS, height - 2)
    most = 0
    for column in columns:
        words = column[-depth:].to_pylist()[::-1]
        count = next((n for n, word in enumerate(words) if not _STATISTIC.fullmatch((word or "").strip())), depth)
        totalled = any(TOTAL.fullmatch(word.strip()) for word in words[:count])  # Max can be a name
        if totalled and all(column.index(word).as_py() >= height - count for word in words[:count]):
            most = max(most, count)
    return most


def _summarises(data: np.ndarray, last: np.ndarray, loosely: bool) -> bool:
    """Whether a last cell is the column's sum or, `loosely`, near its sum, mean or median."""
    if not loosely:
        exceeds = abs(last[0]) > np.fmax.reduce(np.abs(data[:1000]))
        return bool(exceeds and np.isclose(last[0], np.nansum(data, dtype=float), rtol=1e-4, atol=0))
    data = data[~np.isnan(data)]
    summaries = [data.sum(dtype=float), data.mean(), np.median(data)] if len(data) else []
    return bool(np.isclose(last[:, None], summaries, rtol=0.01, atol=0).any())
