"""What a single cell's text can mean, and the distinct cells of a column."""

import datetime
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

PADDING = " \t\r\n\0\x1a\u00a0\u200b\u202f\u3000\ufeff"
_SPREADSHEET_ERRORS = (
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#FIELD!", "#ERROR!"),
    *("#NV", "#WERT!", "#BEZUG!", "#ZAHL!", "#VALEUR!", "#N/D", "#¡VALOR!", "#¡DIV/0!", "#N/A N/A", "#n/a"),
    *("#NOM?", "#NOMBRE!", "#¡REF!", "#¿NOMBRE?", "#¡NUM!", "#VALOR!", "#NOME?", "#NÚM!", "#VALORE!", "#RIF!"),
    *("#N/B", "#DEEL/0!", "#WAARDE!", "#VERW!", "#NAAM?", "#GETAL!", "#N/D!", "#DZIEL/0!", "#ARG!", "#ADR!"),
    *("#SAKNAS!", "#I/T", "#DIVISION/0!", "#Н/Д", "#ДЕЛ/0!", "#ЗНАЧ!", "#ССЫЛКА!", "#ИМЯ?", "#ЧИСЛО!"),
    *(f"Err:{code}" for code in range(501, 541)),
)
_DATABASE_NULLS = ("NULL", "null", "(null)", "<null>", "[NULL]", "\\N", "0000-00-00", "0000-00-00 00:00:00")
MISSING = frozenset(("", "?", "NA", "N/A", "n/a", "N/a", "n/A", "n.a.", "N.A.", "<NA>", "NaN", "nan", "NaT")).union(
    _SPREADSHEET_ERRORS, _DATABASE_NULLS
)
MISSING_VALUE = MISSING.union(("na", "Na", "NAN", "Null", "-", "--", "---", "–", "—", ".", "..", "...", ":"))
"""Missing among numbers or dates. Among labels, the extra ones can be labels."""


@dataclass(frozen=True, eq=False)
class Distinct:
    """A text column's different cells, so that each is interpreted once however often it occurs."""

    column: pa.ChunkedArray
    written: pa.Array
    cells: pa.Array
    """`written` without padding, and with accents composed and plain spaces."""

    @classmethod
    def of(cls, column: pa.ChunkedArray, repeats: bool = False) -> "Distinct":
        """Return the column's distinct cells. With `repeats`, all its cells, which is quicker where few are alike."""
        written = column.combine_chunks() if repeats else column.unique()
        cells = pc.utf8_trim(written, PADDING).fill_null("")
        cells = rewritten(cells, pc.invert(pc.string_is_ascii(cells)), _composed)
        # ="007" is how exports stop a spreadsheet from dropping the zeros.
        cells = rewritten(cells, pc.starts_with(cells, '="'), lambda cell: re.sub(r'^="([^"]*)"$', r"\1", cell))
        return cls(column, written, pc.replace_substring(cells, "\r\n", "\n"))

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.positions, minlength=len(self.cells))

    @cached_property
    def positions(self) -> np.ndarray:
        """For each row, where its cell is in `cells`."""
        if len(self.written) == len(self.column):
            return np.arange(len(self.column))
        return pc.index_in(self.column, self.written).to_numpy()


def _composed(cell: str) -> str:
    return unicodedata.normalize("NFC", cell).replace("\u00a0", " ")


def folded(label: str) -> str:
    """Return what the spellings of one label have in common: no case, spare spaces or final stop."""
    if re.search("[！-～]", label):
        label = unicodedata.normalize("NFKC", label)
    return " ".join(label.casefold().split()).removesuffix(".")


def cell_text(cell: object) -> str:
    """Return a typed cell, such as a workbook's, as text that can be read in only one way."""
    if isinstance(cell, float):
        text = repr(float(cell)).removesuffix(".0")
        return text + "0" if text[-4:-3] == "." and 1 <= abs(cell) < 1000 else text  # 1.2340 is never a thousand
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ")
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(cell)


def rewritten(cells: pa.Array, where: pa.Array, change: Callable[[str], str]) -> pa.Array:
    if not where.true_count:
        return cells
    return pc.replace_with_mask(cells, where, pa.array(map(change, cells.filter(where).to_pylist()), cells.type))


def as_mask(flags: pa.Array | pa.ChunkedArray) -> np.ndarray:
    return np.array(flags.fill_null(False) if flags.null_count else flags, dtype=bool)


def matching(cells: pa.Array | pa.ChunkedArray, pattern: str) -> np.ndarray:
    return as_mask(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


def among(cells: pa.Array, words: frozenset[str]) -> np.ndarray:
    if len(cells) < 200:  # quicker than handing the words to Arrow
        return np.array([cell in words for cell in cells.to_pylist()], bool)
    return as_mask(pc.is_in(cells, pa.array(words, pa.string())))


CURRENCY = (
    r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪₫฿₱₦₴円元]|kr\.?|zł|Kč|Ft|R[sp]\.?|руб\.?"
    r"|USD|EUR|GBP|CHF|JPY|INR|CAD|AUD|NZD|SGD|HKD|CNY|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|AED)"
)
ACCOUNTING_ZERO = rf"{CURRENCY} *-|- *{CURRENCY}"
_MONTH_NAMES = (
    "january januar janvier janv enero janeiro gennaio januari",
    "february februar février févr febrero fevereiro febbraio februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maio maggio mei",
    "june juni juin junio junho giugno",
    "july juli juillet juil julio julho luglio",
    "august août agosto augustus",
    "september sept septembre septiembre setembro settembre",
    "october oktober octobre octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dezembro dicembre",
)
MONTHS = {
    spelling: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for spelling in (name, name[:3])
    if spelling != "jui"  # juin or juillet
}
MONTH_NAME = "|".join(sorted(MONTHS, key=len, reverse=True))
_NUMBER = r"(?:\d+|\d{1,3}(?:[.,'’ \u00a0\u202f]\d\d\d?)*[.,'’ \u00a0\u202f]\d{3})(?:[.,]\d*)?|[.,]\d+"
_CLOCK = r"\d\d?[:.]\d\d[\d:.]*\s?(?:[ap]m|z|utc|gmt)?(?:[-+][\d:]+)?"
_ANY_DAY = (
    rf"\d+[-/.]\d+[-/.]\d+|\d{{4}}[-/]\d\d"
    rf"|(?:\w+,\s)?(?:\d+\w?\w?[-/\s.]*)?(?:{MONTH_NAME})[-/\s.,]*\d+(?:\w?\w?[-/,\s]+\d+)?"
)
_DATE = re.compile(rf"(?!(?:{_NUMBER})$)(?:{_ANY_DAY})(?:[T,\s]+{_CLOCK})?|\d{{8}}T\d{{6}}Z?", re.IGNORECASE)
_VALUE = re.compile(
    rf"'?[-+−–(]?(?:{CURRENCY}\s?|%)?[-−(]?(?:{_NUMBER})(?:(?:e[-+]?|d[-+])\d+)?[-)]?\s?(?:%|{CURRENCY})?\)?"
    rf"|{_DATE.pattern}|(?:-?\d+ days?,? \+?)?{_CLOCK}|[-+]?inf(?:inity)?|true|false|{ACCOUNTING_ZERO}",
    re.IGNORECASE,
)


def looks_like_value(cell: str) -> bool:
    """Whether a cell is plainly a number, date, time or truth value: a quick test, for finding the layout."""
    return len(cell) < 50 and _VALUE.fullmatch(cell) is not None


def looks_like_date(cell: str) -> bool:
    return _DATE.fullmatch(cell) is not None
