"""Splits lines of text into fields, and finds the separator that does it best."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator

from cvcore.tables import limits
from cvcore.tables.layout.comments import is_comment, may_be_comment
from cvcore.tables.types.cells import looks_like_value

csv.field_size_limit(limits.MAX_BYTES)

# Ties go to the separator that is least likely inside a value.
_PREFERENCE = {"\t": 1.0, ";": 0.99, ",": 0.98, "|": 0.97, " ": 0.8, "  ": 0.7999}
_UNSPLIT = re.compile(r'[\t;|"]|[\d%?]\s+[-$\d?]|\s\s|^\d+ .* -?[\d.]+$')
_BARE_COMMA = re.compile(r",(?! \D)")


def split_rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    """Yield the fields of each row. A quote that is never closed is text, and does not swallow the rows below."""
    if separator == " ":
        lines = (line.replace("\t", " ").strip().replace("# ", "#\u00a0", is_comment(line)) + "\n" for line in lines)
    elif separator == "  ":
        lines, separator = (re.sub(r"\s{2,}", "\t", line.strip()) + "\n" for line in lines), "\t"
    unread = iter(lines)
    returned: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := returned.popleft() if returned else next(unread, ""):
            taken.append(line)
            yield line

    while True:
        try:
            for row in csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True):
                if len(taken) > 1 and _are_whole_rows(taken, separator, len(row)):
                    raise csv.Error("Two stray quotes only seem to be a pair.")
                taken.clear()
                yield row
            return
        except csv.Error:
            line, *below = taken
            returned.extendleft(reversed(below))
            taken.clear()
            quote = None if line.replace('\\"', "").count('"') % 2 else '"'
            escape = "\\" if quote and '\\"' in line else None
            yield next(
                csv.reader([line], delimiter=separator, skipinitialspace=True, quotechar=quote, escapechar=escape)
            )


def _are_whole_rows(lines: list[str], separator: str, width: int) -> bool:
    """Return whether each line has a row's separators. Commas and semicolons prove nothing, since prose has them."""
    return (
        separator in "\t|" and width > 1 and all(line.count(separator) == width - 1 for line in lines if line.strip())
    )


def with_gaps_marked(lines: Iterable[str], spaces: str) -> Iterator[str]:
    """Yield lines whose columns are lined up by spaces, with a quoted empty cell where the line above has one more."""
    field = re.compile(r"\S+" if spaces == " " else r"\S+(?: \S+)*", re.ASCII)  # a no-break space is inside a cell
    full, width, full_lines = "", 0, 0
    for line in lines:
        count = len(field.findall(line)) if "  " in line and '"' not in line else 0
        if max(2, width / 2) <= count < width and full_lines > 1:
            cells = list(field.finditer(line))
            placed = [
                next((cell[0] for cell in cells if cell.start() == above.start() or cell.end() == above.end()), '""')
                for above in field.finditer(full)
            ]
            if [cell for cell in placed if cell != '""'] == [cell[0] for cell in cells] and placed[-1] != '""':
                yield "  ".join(placed) + "\n"
                continue
        if count:
            full, width, full_lines = line, count, full_lines * (count == width) + 1
        yield line


def guess_separator(lines: list[str]) -> tuple[str, ...]:
    """Return the likeliest separator, then any other that fits the lines just as well."""
    lines = [line for line in lines if line.strip()]
    uncommented = [line for line in lines if not may_be_comment(line)]
    lines = uncommented if len(uncommented) > 1 else lines
    scores = {separator: weight * _fit(lines, separator) for separator, weight in _PREFERENCE.items()}
    best = max(scores, key=scores.__getitem__)
    if best == "\t" and _is_lined_up_by_tabs(lines):
        return (" ",)
    if best == "," and scores[" "] and all(map(_has_only_decimal_commas, lines)):
        return " ", ","
    return (best if scores[best] else "\t",)  # else a single column, whose commas belong to its values


def _is_lined_up_by_tabs(lines: list[str]) -> bool:
    """Return whether every line has as many words, but some have more tabs between them."""
    words = {len(line.split()) for line in lines}
    tabs = {line.strip().count("\t") for line in lines}
    return len(words) == 1 < len(tabs) and max(tabs) >= max(words)


def _has_only_decimal_commas(line: str) -> bool:
    return all(looks_like_value(word) for word in re.sub('"[^"]*"', "", line).split() if "," in word)


def _fit(lines: list[str], separator: str) -> float:
    """Return a score from 0 to 1 for how evenly the separator splits the lines into what look like single cells."""
    rows = list(split_rows(lines, separator)) if any(separator in line for line in lines) else []
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths or (len(rows[-1]) < 2 and widths.total() < len(rows) / 2):
        return 0
    width, even = widths.most_common(1)[0]
    if even == 1 and len(rows) > 3:
        return 0
    if width == 2 and len(rows[0]) == 1 and all(looks_like_value(line.strip()) for line in lines[1:]):
        return 0
    cells = [cell.strip() for row in [row for row in rows if len(row) == width][-20:] for cell in row[:50]]
    values = list(map(looks_like_value, cells))
    if separator == " " and (even < 0.6 * len(rows) or (width == 2 and not any(values) and even < len(rows))):
        return 0
    texts = [cell for cell, value in zip(cells, values, strict=True) if not value]
    doubt = 1 if separator.startswith(" ") else 0.3  # other separators are chosen because cells hold commas
    unsplit = sum(1 if _UNSPLIT.search(text) else doubt * bool(_BARE_COMMA.search(text)) for text in texts)
    return even / len(rows) * (1 - 0.6 * unsplit / len(cells)) * (0.7 if _misses_the_header(rows, width) else 1)


def _misses_the_header(rows: list[list[str]], width: int) -> bool:
    """Return whether the separator splits the data but not the header, as a comma does with cells like 1,5 kg."""
    first = next(row for row in rows if len(row) >= max(2, width - 1))
    return len(rows[0]) == 1 and any(
        re.search(r"[\t;|,]", cell) and not looks_like_value(cell.strip()) for cell in first
    )
