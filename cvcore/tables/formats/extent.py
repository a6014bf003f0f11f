"""Where a sheet's table ends, and which cells lie stray beyond it."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from cvcore.errors import InputError
from cvcore.tables import limits

_ROW_GAP, _COLUMN_GAP, _MOST_STRAYS = 100, 50, 100


@dataclass(frozen=True)
class Extent:
    height: int
    width: int
    cells: int
    stray_rows: tuple[int, ...]
    stray_columns: tuple[int, ...]

    @classmethod
    def of(cls, rows: Counter[int], columns: Counter[int]) -> "Extent":
        """Return the extent, given the number of filled cells in each row and column, which are numbered from 1."""
        height, width = _end(rows, _ROW_GAP), _end(columns, _COLUMN_GAP)
        stray_rows, stray_columns = (n for n in rows if n > height), (n for n in columns if n > width)
        return cls(height, width, rows.total(), tuple(sorted(stray_rows)), tuple(sorted(stray_columns)))


def _end(counts: Counter[int], gap: int) -> int:
    """Return the last place that is filled, but for a few cells beyond a wide gap."""
    places, most = sorted(counts, reverse=True), min(_MOST_STRAYS, counts.total() / 5)
    end, beyond = max(places, default=0), 0
    for place, before in pairwise(places):
        beyond += counts[place]
        if beyond > most:
            break
        if place - before > gap:
            end = before
    return end


def check_span(height: int, width: int, filled: int = 0) -> None:
    if filled > limits.MAX_SHEET_CELLS:
        raise InputError(f"The workbook is past the limit of {limits.MAX_SHEET_CELLS:,} cells. Save one sheet as CSV.")
    if height * width > limits.MAX_SHEET_CELLS:
        raise InputError(
            f"A sheet spans at least {height:,} rows and {width:,} columns, past the limit of "
            f"{limits.MAX_SHEET_CELLS:,} cells. Delete stray cells far from the table, or save it as CSV."
        )


def column_number(letters: str) -> int:
    """Return 1 for A and 27 for AA."""
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def column_letters(number: int) -> str:
    """Return A for 1 and AA for 27."""
    return column_letters((number - 1) // 26) + chr(65 + (number - 1) % 26) if number else ""
