"""Finds the header among the first rows: below titles and group names, above units."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from cvcore.tables.cells import MISSING_VALUE, looks_like_value

_MOST_COLUMNS = 120
_UNIT = re.compile(
    r"[(\[].*[)\]]|[%°€$£].?|[kcmµμn]?[gmlLsVAWJ]([²³23]|/\w+)?|years?|days?|min|units?|[kh]?Pa|USD|EUR"
)


@dataclass(frozen=True)
class Top:
    header: int | None
    first_data: int
    units: tuple[int, ...] = ()


class _Sample:
    """The first rows of a grid, and which columns hold numbers or dates further down."""

    def __init__(self, rows: list[list[str]]) -> None:
        self.filled_rows = [number for number, row in enumerate(rows) if any(row)]
        lower = self.filled_rows[len(self.filled_rows) // 2 :]
        used = [place for place, cells in enumerate(zip(*rows, strict=True)) if any(cells[n] for n in lower)]
        if len(used) > _MOST_COLUMNS:
            used = used[: _MOST_COLUMNS - 10] + used[-10:]
        self.rows = [[row[place] for place in used] for row in rows]
        self.width = len(used)
        self.usual_fill = median(self.fill(number) for number in lower)
        self.counts = [Counter(cells) for cells in zip(*self.rows, strict=True)]
        self.value_columns = [place for place in range(self.width) if self._holds_values(place, lower)]

    def _holds_values(self, place: int, lower: list[int]) -> bool:
        cells = [cell for number in lower if (cell := self.rows[number][place]) not in MISSING_VALUE][:40]
        return bool(cells) and sum(map(looks_like_value, cells)) >= 0.5 * len(cells)

    def fill(self, number: int) -> int:
        return self.width - self.rows[number].count("")

    def is_wide(self, number: int) -> bool:
        row = self.rows[number]
        return self.fill(number) > self.width / 2 or (self.fill(number) == 1 == self.width - 1 and not row[0])

    def recurs(self, number: int, place: int) -> bool:
        """Whether the cell occurs again in its column, other than in copies of its whole row."""
        count = self.counts[place][self.rows[number][place]]
        return count > 1 and (self.width == 1 or count > self.rows.count(self.rows[number]))

    def words_and_values(self, number: int) -> tuple[list[str], list[str]]:
        """What a row has in the columns of numbers and dates."""
        row = self.rows[number]
        cells = [(place, row[place]) for place in self.value_columns if row[place] not in MISSING_VALUE]
        words = [
            cell for place, cell in cells if not looks_like_value(cell) and not self.recurs(number, place)
        ]
        return words, [cell for _, cell in cells if looks_like_value(cell)]

    def could_be_header(self, number: int) -> bool:
        if not self.is_wide(number):
            return False
        words, values = self.words_and_values(number)
        if len(words) > len(values):
            return True
        row = self.rows[number]
        recurring = [
            self.recurs(number, p) for p, cell in enumerate(row) if cell and p not in self.value_columns
        ]
        if not self.value_columns:
            return sum(recurring) < len(recurring) / 2
        # Names can be numbers or dates: years, wavelengths, or 0, 1, 2.
        if any(recurring) or not values or len(set(values)) < len(values):
            return False
        below = [n for n in self.filled_rows if n > number][:3]
        if _is_series(values) and not any(_is_series(self.words_and_values(n)[1]) for n in below):
            return True
        return len(words) == len(values) > 1 or (bool(words) and _rises(values) and len(values) > 1)

    def is_data(self, number: int) -> bool:
        complete = self.fill(number) >= self.usual_fill
        return complete and not self.could_be_header(number) and not self.is_caption(number)

    def is_caption(self, number: int) -> bool:
        """A title, a comment or a detail of the export."""
        first = self.rows[number][0]
        if self.fill(number) == 0 or first.startswith(("# ", "sep=", "```")) or first.endswith(":"):
            return True
        return self.fill(number) <= self.width / 2 and not self.words_and_values(number)[1]

    def name_count(self, number: int) -> int:
        """Group names are blank or repeated across their group, so they count for less than column names."""
        return sum(bool(cell) and cell != left for left, cell in pairwise(["", *self.rows[number]]))

    def holds_units(self, number: int) -> bool:
        words, values = self.words_and_values(number)
        if values or not words:
            return False
        return all(map(_UNIT.fullmatch, words)) or (
            len(set(words)) > 1 and len(words) > len(self.value_columns) / 2
        )


def find_top(rows: list[list[str]], header_row: int | None) -> Top:
    """Positions in `rows`, which are a grid's first. `header_row` is the user's choice, counted from 1."""
    sample = _Sample(rows)
    header = _guess_header(sample) if header_row is None else header_row - 1 if header_row else None
    if header is None:
        return Top(
            None, next((n for n in sample.filled_rows if not sample.is_caption(n)), sample.filled_rows[0])
        )
    units: list[int] = []
    for number in [n for n in sample.filled_rows[:-1] if n > header][:2]:
        if not sample.holds_units(number) or rows[number] == rows[header]:
            break
        units.append(number)
    return Top(header, header + 1, tuple(units))


def _guess_header(sample: _Sample) -> int | None:
    numbers = sample.filled_rows[_skip_preamble(sample) :]
    candidates: list[int] = []
    for number in numbers:
        if sample.is_data(number) or len(candidates) == 30:
            break
        if sample.could_be_header(number):
            candidates.append(number)
            if not sample.value_columns and sample.name_count(number) >= sample.width - (
                not sample.rows[number][0]
            ):
                break
    if not sample.value_columns:
        candidates = [n for n in candidates if sample.fill(n) >= sample.width - 1 or n == candidates[0]][:2]
    named = [n for n in candidates if n == candidates[0] or not _only_units(sample.rows[n])]
    return max(named, key=lambda n: (sample.name_count(n), not sample.is_caption(n)), default=None)


def _only_units(row: list[str]) -> bool:
    return sum(bool(_UNIT.fullmatch(cell)) and len(cell) > 1 for cell in row) > len(row) / 2


def _skip_preamble(sample: _Sample) -> int:
    """How many filled rows lie above a gap that is followed by a header: they can be as wide as the table."""
    numbers = sample.filled_rows
    skipped = 0
    for count, (above, number) in enumerate(pairwise(numbers[:30]), 1):
        if number - above == 1 or not sample.could_be_header(number) or count == len(numbers) - 1:
            continue
        earlier = numbers[:count]
        if sample.rows[number] in (sample.rows[n] for n in earlier) or _only_units(sample.rows[number]):
            continue
        if sample.value_columns:
            is_table = sample.could_be_header(earlier[0]) and sample.width > 2 and sample.is_data(above)
            if not is_table and not any(sample.recurs(number, place) for place in range(sample.width)):
                skipped = count
        elif any(sample.fill(n) < sample.fill(number) for n in earlier[:1]) and not skipped:
            skipped = count if sample.fill(earlier[0]) == 1 and sample.fill(above) <= 2 else 0
    return skipped


def _as_numbers(cells: list[str]) -> list[float]:
    try:
        return [float(cell.replace("-", "") if re.match(r"\d{4}-\d\d", cell) else cell) for cell in cells]
    except ValueError:
        return []


def _rises(cells: list[str]) -> bool:
    numbers = _as_numbers(cells)
    return bool(numbers) and all(left < right for left, right in pairwise(numbers))


def _is_series(cells: list[str]) -> bool:
    numbers = _as_numbers(cells[:100])
    steps = {round(right - left, 6) for left, right in pairwise(numbers)}
    if not steps or min(steps) <= 0:
        return False
    if all(re.fullmatch(r"(19|20)\d\d(-\d\d){0,2}", cell) for cell in cells):
        return len(steps) == 1 or len(cells) > 2
    return len(numbers) >= 12 or (
        len(steps) == 1 and (len(numbers) >= 5 or numbers == [0, 1, 2, 3][: len(numbers)] != [0, 1])
    )


def unique_names(written: Sequence[str], has_header: bool = True) -> list[str]:
    """Tidy names, with a number after each repeat and a name for each blank."""
    names = [
        re.sub(r"\s*[\r\n\t\u00a0]\s*", " ", unicodedata.normalize("NFC", name)).strip() for name in written
    ]
    taken = set(names)
    seen: Counter[str] = Counter()
    for place, name in enumerate(names):
        stem = name or ("Row name" if place == 0 and has_header else f"Column {place + 1}")
        if seen[stem] or (not name and stem in taken):
            seen[stem] = max(seen[stem], 1)
            while (renamed := f"{stem} ({seen[stem] + 1})") in taken:
                seen[stem] += 1
            names[place] = renamed
        else:
            names[place] = stem
        seen[stem] += 1
        taken.add(names[place])
    return names
