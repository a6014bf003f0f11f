"""Numbers as people write them: 1,234.5 and 1.234,5 and $12 and 8.9% and (300)."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cvcore.tables.types.cells import ACCOUNTING_ZERO, CURRENCY, as_mask, matching, rewritten

EXACT_LIMIT = 2**53
"""Floating point holds every whole number below this."""

_GAP = "[ \t\u00a0\u2009\u202f]"
_DRESSED = (
    rf"^'?(?P<open>\(?)(?P<sign>[-+−–]?)(?P<before>(?:%|{CURRENCY})?){_GAP}*(?P<inner>[-−(]?)"
    rf"(?P<digits>[.,]?\d(?:[\d.,'’ \x{{a0}}\x{{2009}}\x{{202f}}]*[\d.])?(?:[eE][-+]?\d+)?"
    r"|(?i:inf(?:inity)?)|∞)"
    rf"(?P<minus>-?){_GAP}*(?P<after>(?:%|{CURRENCY})?)(?P<close>\)?)$"
)
_UNIT = r"\d(?P<unit>(?: [\pL°][\pL/²³]{0,7})|[kcm]m|[km]g|ml|°[CF]?)$"
_RESPELLINGS = {
    rf"^(?:{ACCOUNTING_ZERO})$": "0",
    r"(\d)[.,][-–]( |$)": r"\1\2",  # 12,- €
    r"\)%$": "%)",
    r"(\.\d+)[dD]([-+]\d+)$": r"\1e\2",  # Fortran's exponent
}
_UNUSUAL = "|".join(["[！-～]", *_RESPELLINGS])
_TWO_READINGS = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"


def _spelling(mark: str) -> str:
    group = rf"(?:[{other_mark(mark)}'’]|{_GAP})"
    whole = rf"\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}"
    return rf"[-+]?(?:(?:{whole})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?|(?i:inf(?:inity)?)"


def other_mark(mark: str) -> str:
    return "," if mark == "." else "."


@dataclass(frozen=True, eq=False)
class Numerals:
    """Cells stripped of signs, currency and percent, and which decimal marks each could be using."""

    digits: pa.Array
    negative: np.ndarray
    symbols: tuple[str, ...]
    fits: dict[str, np.ndarray]
    unit: str

    @classmethod
    def of(cls, cells: pa.Array, unit: str | None = None) -> "Numerals":
        """Parse the cells. `unit` is what may follow each number; by default it is found from the cells."""
        digits, negative, symbols = cells, np.zeros(len(cells), bool), set()
        if not matching(cells, r"[-+]?[\d.,]*|[-+]?[\d.,]*\d[eE][-+]?\d+").all():
            cells = rewritten(cells, pc.match_substring_regex(cells, _UNUSUAL), _usual)
            if unit := _common_unit(cells) if unit is None else unit:
                cells = pc.if_else(pc.ends_with(cells, unit), pc.utf8_slice_codeunits(cells, 0, -len(unit)), cells)
                symbols.add(unit.strip())
            opening, sign, before, inner, digits, minus, after, closing = pc.extract_regex(cells, _DRESSED).flatten()
            signs = pc.binary_join_element_wise(opening, sign, inner, minus, closing, "")
            negative = matching(signs, r"[-−–]|\(\)")
            digits = pc.if_else(negative | matching(signs, r"\+?"), pc.replace_substring(digits, "∞", "inf"), None)
            symbols |= {symbol for part in (before, after) for symbol in part.unique().to_pylist() if symbol}
        fits = {mark: matching(digits, _spelling(mark)) for mark in ".,"}
        return cls(digits, negative, tuple(sorted(symbols)), fits, unit or "")

    @property
    def valid(self) -> np.ndarray:
        return self.fits["."] | self.fits[","]

    def evident_mark(self, majority: float = 0.5) -> str | None:
        """Return the decimal mark used by a `majority` of the cells that can be read in only one way, if any."""
        counts = {mark: int((self.fits[mark] & ~self.fits[other_mark(mark)]).sum()) for mark in ".,"}
        return next((mark for mark in ".," if counts[mark] >= max(1, majority * sum(counts.values()))), None)

    def two_readings(self) -> np.ndarray:
        return matching(self.digits, _TWO_READINGS)

    def are_codes(self) -> bool:
        """Return whether these are whole numbers that parsing would change: with leading zeros, or too many digits."""
        whole = matching(self.digits, r"\d+")
        if self.symbols or (self.valid & ~whole).any() or self.negative.any():
            return False
        return bool(matching(self.digits, r"0\d+|\d{17,}|9\d{15}").any())

    def values(self, mark: str, strict: bool = False) -> np.ndarray:
        """Return the numbers, with NaN for other cells. Unless `strict`, a cell may use the other decimal mark."""
        values = np.full(len(self.digits), np.nan)
        for used in [mark] if strict else [other_mark(mark), mark]:
            where = self.fits[used] & (True if used == mark else ~self.fits[mark])
            plain = self.digits.filter(where)
            if as_mask(pc.match_substring_regex(plain, rf"[^-+\da-zA-Z{used}]")).any():
                plain = pc.replace_substring_regex(plain, rf"[^-+\da-zA-Z{used}]", "")
            values[where] = pc.replace_substring(plain, ",", ".").cast(pa.float64())
        return np.where(self.negative, -values, values)


def _usual(cell: str) -> str:
    cell = unicodedata.normalize("NFKC", cell)
    for pattern, replacement in _RESPELLINGS.items():
        cell = re.sub(pattern, replacement, cell)
    return cell


def _common_unit(cells: pa.Array) -> str:
    """Return the unit that over ten cells share (12.5 kg), or "". A few, such as 36 or 60 months, are categories."""
    units = pc.extract_regex(cells, _UNIT).flatten()[0].drop_null()
    return units[0].as_py() if len(units) > 10 and len(units.unique()) == 1 else ""


def downcast(values: np.ndarray) -> np.ndarray:
    """Return the values as integers if all are whole, so that 12 and 12.0 give the same column."""
    for part in (values[:50], values):
        if not ((part == np.rint(part)) & (np.abs(part) < EXACT_LIMIT)).all():
            return values
    return values.astype(np.int64)
