"""What a single cell's text can mean, and the distinct cells of a column."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

PADDING = " \t\r\n\0\x1a\u00a0\u200b\u202f\u3000\ufeff"
_SPREADSHEET_ERRORS = (
    "#N/A",
    "#DIV/0!",
    "#VALUE!",
    "#REF!",
    "#NAME?",
    "#NUM!",
    "#NULL!",
    "#SPILL!",
    "#CALC!",
)
_TRANSLATED_ERRORS = (
    "#NV",
    "#WERT!",
    "#BEZUG!",
    "#ZAHL!",
    "#VALEUR!",
    "#N/D",
    "#¡VALOR!",
    "#¡DIV/0!",
    "#ERROR!",
)
MISSING = frozenset(
    ("", "?", "NA", "N/A", "n/a", "N/a", "n.a.", "N.A.", "<NA>", "NaN", "nan", "NaT", "NULL", "null", "\\N")
).union(_SPREADSHEET_ERRORS, _TRANSLATED_ERRORS)
MISSING_VALUE = MISSING.union(("na", "Na", "NAN", "Null", "-", "--", "---", "–", "—", ".", "..", "...", "$-"))
"""Missing among numbers or dates. Among labels, the extra ones can be labels."""


@dataclass(frozen=True, eq=False)
class Distinct:
    """A text column's different cells, so that each is interpreted once however often it occurs."""

    column: pa.ChunkedArray
    written: pa.Array
    cells: pa.Array
    """`written` without padding, and with accents composed."""
    counts: np.ndarray

    @classmethod
    def of(cls, column: pa.ChunkedArray) -> "Distinct":
        written, counts = pc.value_counts(column).flatten()
        cells = pc.utf8_trim(written, PADDING).fill_null("")
        cells = rewritten(
            cells, pc.invert(pc.string_is_ascii(cells)), lambda c: unicodedata.normalize("NFC", c)
        )
        return cls(column, written, pc.replace_substring(cells, "\r\n", "\n"), counts.to_numpy())

    def positions(self) -> np.ndarray:
        """For each row, where its cell is in `cells`."""
        return pc.index_in(self.column, self.written).to_numpy()


def rewritten(cells: pa.Array, where: pa.Array, change: Callable[[str], str]) -> pa.Array:
    if not where.true_count:
        return cells
    return pc.replace_with_mask(
        cells, where, pa.array(map(change, cells.filter(where).to_pylist()), cells.type)
    )


def as_mask(flags: pa.Array | pa.ChunkedArray) -> np.ndarray:
    return np.array(flags.fill_null(False) if flags.null_count else flags, dtype=bool)


def matching(cells: pa.Array | pa.ChunkedArray, pattern: str) -> np.ndarray:
    return as_mask(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


def among(cells: pa.Array, words: frozenset[str]) -> np.ndarray:
    return as_mask(pc.is_in(cells, pa.array(words, pa.string())))


_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_VALUE = re.compile(
    rf"[-+−(]?(?:[A-Z]{{0,2}}[$€£¥₹]|USD|EUR|GBP|CHF)?\s?[-+−]?[.,]?\d[-\d.,:/'’\s+TZ]*(?:e[-+]?\d+)?"
    rf"(?:[%$€£)]|USD|EUR|GBP|CHF|kr|zł|[ap]m|UTC)*|[-+]?inf(?:inity)?|true|false"
    rf"|(?:\w+,\s)?(?:\d\d?\w?\w?[-\s.]+)?{_MONTH}[-\s.]+\d[\d,:\sapmsthnrd]*",
    re.IGNORECASE,
)


def looks_like_value(cell: str) -> bool:
    """Whether a cell is plainly a number, date or truth value: a quick test, for finding the layout."""
    return len(cell) < 50 and _VALUE.fullmatch(cell) is not None
