"""Finds the header among the first rows: below titles and group names, above units."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import partial
from itertools import pairwise, takewhile
from statistics import median

import numpy as np

from cvcore.tables.layout.comments import is_comment, long_comment_length, without_mark
from cvcore.tables.types.cells import MISSING_VALUE, looks_like_date, looks_like_value

_MOST_COLUMNS = 120
_RULE = re.compile(r"[-=:+|– ]{3,}")
_UNIT = re.compile(
    r"[(\[].*[)\]]|[%°€$£].?|[-=:+–]+|[kcmµμn]?[gmlLsVAWJ]([²³23]|/\w+)?|years?|days?|min|units?|[kh]?Pa|USD|EUR"
)
_TYPE = re.compile(r"c|continuous|numeric|number|real|double|integer|(u?int|float)\d*|date|(date)?time", re.IGNORECASE)
_ROLES = frozenset({"", "class", "meta", "weight", "ignore"})
"""Orange writes a row of these below its row of types."""
_PLACEHOLDER = re.compile(r"unknown|none|missing|[<>].*", re.IGNORECASE)


@dataclass(frozen=True)
class HeaderRows:
    """The positions of the header and of the first row below it."""

    header: int | None
    first_data: int
    units: tuple[int, ...] = ()
    """Rows below the header that say more about the columns."""


class _Sample:
    """The first rows of a grid, and which columns hold numbers or dates further down."""

    def __init__(self, rows: list[list[str]], widths: np.ndarray | None) -> None:
        self.filled_rows = [number for number, row in enumerate(rows) if any(row)]
        lower = self.filled_rows[len(self.filled_rows) // 2 :]
        used = [place for place, cells in enumerate(zip(*rows, strict=True)) if any(cells[n] for n in lower)]
        if len(used) > _MOST_COLUMNS:
            used = used[: _MOST_COLUMNS - 10] + used[-10:]
        self.rows = [[row[place] for place in used] for row in rows]
        self.width = len(used)
        fields = len(rows[0]) if widths is None else widths[lower[-1]]
        self.overhangs = [any(row[fields:]) for row in rows]
        self.usual_fill = median(self.fill(number) for number in lower)
        self.counts = [Counter(cells) for cells in zip(*self.rows, strict=True)]
        self.copies = Counter(map(tuple, self.rows))
        self.value_columns = [place for place in range(self.width) if self._holds_values(place, lower)]
        self.first_wide = next((n for n in self.filled_rows if self.fill(n) > self.width / 2), None)

    def _holds_values(self, place: int, lower: list[int]) -> bool:
        cells = [cell for number in lower if (cell := self.rows[number][place]) not in MISSING_VALUE][:20]
        return bool(cells) and sum(map(looks_like_value, cells)) >= len(cells) / 2

    def fill(self, number: int) -> int:
        return self.width - self.rows[number].count("")

    def recurs(self, number: int, place: int) -> bool:
        """Whether the cell occurs again in its column, other than in a repeated header."""
        row = self.rows[number]
        return self.counts[place][row[place]] > (1 if self.width == 1 else self.copies[tuple(row)])

    def words(self, number: int) -> list[str]:
        """Return the words that a row has where numbers or dates belong."""
        row = self.rows[number]
        return [
            row[place]
            for place in self.value_columns
            if row[place] not in MISSING_VALUE
            and not (looks_like_value(row[place]) or self.recurs(number, place))
            and not (number != self.first_wide and _PLACEHOLDER.fullmatch(row[place]))
        ]

    def values(self, number: int) -> list[str]:
        return [cell for place in self.value_columns if looks_like_value(cell := self.rows[number][place])]

    def familiar_labels(self, number: int) -> list[bool]:
        """Return, for each of a row's cells in the text columns, whether it occurs again in its column."""
        row = self.rows[number]
        return [
            self.recurs(number, place) for place in range(self.width) if row[place] and place not in self.value_columns
        ]

    def could_be_header(self, number: int) -> bool:
        words, values, familiar = self.words(number), self.values(number), self.familiar_labels(number)
        unnamed_first = not self.rows[number][0]
        if self.fill(number) + unnamed_first <= self.width / 2 or not self.fill(number):
            return len(words) == len(self.value_columns) > 1
        if not self.value_columns:
            return sum(familiar) < len(familiar) / 2 or (number == self.first_wide and self._names_sentences(number))
        if words and number == self.first_wide:
            return len(words) > len(values) or not any(familiar) or self.has_values_for_names(number)
        if any(familiar) and len(words) < 2:
            return False
        return len(words) > len(values) or self.has_values_for_names(number)

    def _names_sentences(self, number: int) -> bool:
        """Return whether a row is all single words, and one of them stands above a column of sentences."""
        if any(" " in cell for cell in self.rows[number]):
            return False
        columns = ([cell for cell in cells if cell] for cells in zip(*self.rows[number + 1 :], strict=True))
        return any(len(set(cells)) > 2 and all(" " in cell for cell in cells[:20]) for cells in columns)

    def has_values_for_names(self, number: int) -> bool:
        """Return whether a row holds dates above numbers, or a series such as years, wavelengths or 0, 1, 2."""
        values, below = self.values(number), [self.values(n) for n in [n for n in self.filled_rows if n > number][:3]]
        dates = [sum(map(looks_like_date, cells)) for cells in (values, *below)]
        if len(dates) > 1 and dates[0] == len(values) > 1:
            return any(below) and not any(dates[1:])
        numbered = number == 0 and not self.rows[0][0] and values in (["0"], ["0", "1"])
        return (numbered or _is_series(values)) and not any(map(_is_series, below))

    def is_comment(self, number: int) -> bool:
        return is_comment(self.rows[number][0])

    def is_caption(self, number: int) -> bool:
        """Return whether a row is a title, a comment or a detail of the export."""
        first = self.rows[number][0]
        if self.is_comment(number) or first.startswith(("sep=", "```")) or first.endswith(":"):
            return True
        return self.fill(number) <= self.width / 2 and not self.values(number)

    def is_data(self, number: int) -> bool:
        complete = self.fill(number) >= self.usual_fill
        labelled = self.width == 2 and len(self.words(number)) == len(self.values(number)) == 1  # Date, 2024-01-02
        return complete and not (labelled or self.could_be_header(number) or self.is_caption(number))

    def merit(self, number: int, above: int | None) -> tuple[int, bool, bool, bool]:
        """Return a key that is higher for a likelier header. Group names, being blank or repeated, count for less.

        A title that the separator cuts into pieces often holds a number or date, or is wider than the table.
        """
        row = self.rows[number]
        named = not any(map(looks_like_value, row)) or self.has_values_for_names(number)
        if above == number - 1:
            row = [cell or upper for cell, upper in zip(row, self.rows[above], strict=True)]
        names = sum(bool(cell) and cell != left for left, cell in pairwise(["", *row]))
        return names, not self.is_caption(number), named and not self.has_only_units(number), not self.overhangs[number]

    def describes(self, header: int, number: int) -> bool:
        """Whether a row holds units, descriptions, the rest of the names, or a rule drawn under the header."""
        row, names = self.rows[number], self.rows[header]
        if _RULE.fullmatch("".join(row)) and "---" in "|".join(row):
            return True
        if self.values(number) or not self.value_columns:
            return False
        if self._names_types(number) or (number > header + 1 and _ROLES.issuperset(row)):
            return True
        if row[0] and self.fill(number) == 1 < self.width - 1:  # below group names, pandas gives its index a row
            return bool(self.words(number)) or (not names[0] and header > 0 and any(self.rows[header - 1][2:]))
        if any(cell and not name for name, cell in zip(names, row, strict=True)) and number == header + 1:
            return len(self.value_columns) > 1 and not any(
                row[place] in MISSING_VALUE - {""} for place in self.value_columns
            )
        echoes = [place for place in range(self.width) if row[place] and row[place] == names[place]]
        if sum(self.familiar_labels(number)) > len(set(echoes) - set(self.value_columns)):
            return False
        words = self.words(number) + [row[place] for place in echoes if place in self.value_columns]
        described = len(set(words)) > 1 and len(words) >= len(self.value_columns) / 2
        return described or self.has_only_units(number)

    def _names_types(self, number: int) -> bool:
        typed = [_TYPE.fullmatch(self.rows[number][place]) for place in self.value_columns]
        return sum(map(bool, typed)) > len(typed) / 2

    def has_only_units(self, number: int) -> bool:
        cells = self.words(number) or [cell for cell in self.rows[number] if cell]
        return bool(cells) and all(_UNIT.fullmatch(without_mark(cell)) for cell in cells)


def find_header_rows(rows: list[list[str]], widths: np.ndarray | None, header_row: int | None) -> HeaderRows:
    """Return where the header is among a grid's first `rows`. `header_row` is the user's choice, counted from 1."""
    skipped = long_comment_length(row[0] for row in rows)
    sample = _Sample([[""] * len(rows[0])] * skipped + rows[skipped:], widths)
    chosen = header_row - 1 if header_row else None
    header = _guess_header(sample) if header_row is None else chosen
    if header is None:
        first_data = next((n for n in sample.filled_rows if not sample.is_caption(n)), sample.filled_rows[0])
        return HeaderRows(None, first_data)
    below = [n for n in sample.filled_rows[:-1] if n > header and rows[n] != rows[header]][:2]
    return HeaderRows(header, header + 1, tuple(takewhile(partial(sample.describes, header), below)))


def _guess_header(sample: _Sample) -> int | None:
    """Return the row with the most names, of those above the data that could be the header."""
    best, most = None, (0, False, False, False)
    for number in sample.filled_rows[_preamble_length(sample) :][:100]:
        if sample.is_data(number) or (best is not None and len(sample.values(number)) == sample.fill(number)):
            break
        if not sample.could_be_header(number) or (sample.is_comment(number) and sample.overhangs[number]):
            continue
        merit = sample.merit(number, above=best)
        if best is None or merit > most or (merit[:2] == most[:2] and _is_below_a_caption(sample, number)):
            best, most = number, merit
        # Where all is text, any row could be a header: take the first that names every column.
        if not sample.value_columns and sample.fill(number) >= sample.width - (not sample.rows[number][0]):
            break
    return best


def _is_below_a_caption(sample: _Sample, number: int) -> bool:
    """Return whether this row is the header, although the row above has as many names.

    The row above may be a comment, group names with an empty corner, or a detail of a two-column export.
    """
    if sample.is_comment(number):
        return not sample.has_only_units(number)
    if not sample.rows[number][0] and not sample.rows[number - 1][0] and not sample.has_only_units(number):
        return bool(sample.value_columns)
    if sample.width != 2 or sample.fill(number) != 2 or sample.has_only_units(number):
        return False
    labels = [sample.counts[place] for place in range(2) if place not in sample.value_columns]
    return all(len(counts) < counts.total() / 2 for counts in labels)


def _preamble_length(sample: _Sample) -> int:
    """Return how many filled rows lie above a gap that is followed by a header."""
    numbers, length = sample.filled_rows, 0
    for count, (above, number) in enumerate(pairwise(numbers[:-1][:30]), 1):
        if number - above == 1 or not sample.could_be_header(number) or sample.has_only_units(number):
            continue
        if sample.rows[number] in (sample.rows[n] for n in numbers[:count]) or any(sample.familiar_labels(number)):
            continue
        valued = sum(any(map(looks_like_value, sample.rows[n])) for n in numbers[:count])
        if valued >= max(2, count - 1, len(numbers) - count):  # the table is above, and this is an appendix
            break
        if sample.value_columns:
            inside_table = sample.could_be_header(numbers[0]) and sample.width > 2 and sample.is_data(above)
            needed = max(2, len(sample.value_columns)) if inside_table else 1
            length = count if len(set(sample.words(number))) >= needed else length
        elif all(sample.fill(n) < sample.fill(number) for n in numbers[:count]):
            length = count
    return length


def _is_series(cells: list[str]) -> bool:
    try:
        numbers = [float(cell.replace(",", ".")) for cell in cells[:100]]
    except ValueError:
        return False
    steps = {round(right - left, 6) for left, right in pairwise(numbers)}
    if not steps or min(steps) <= 0 <= max(steps):
        return False
    if all(re.fullmatch(r"(19|20)\d\d", cell) for cell in cells):
        return True
    return len(numbers) >= 12 or (len(steps) == 1 and len(numbers) >= 5) or numbers in ([0, 1, 2], [0, 1, 2, 3])
