"""Quick passes over a text's bytes."""

import re
from collections.abc import Iterator

import numpy as np

from cvcore.tables import limits

_CACHED_BYTES = 2**18


def count_of(character: str, text: memoryview) -> int:
    return sum(int(np.count_nonzero(piece == ord(character))) for piece in _pieces(text))


def contains(text: memoryview, character: str) -> bool:
    return any((piece == ord(character)).any() for piece in _pieces(text))


def count_rows(text: memoryview) -> int:
    """Return the number of lines. Past the row limit, only line ends outside quotes count, and counting stops."""
    end = "\n" if re.search(rb"\n", text) else "\r"
    lines = count_of(end, text)
    if lines <= limits.MAX_ROWS:
        return lines
    rows = quotes = 0
    for piece in _pieces(text):
        seen = quotes + np.cumsum(piece == ord('"'), dtype=np.int32)
        rows, quotes = rows + int(np.count_nonzero((piece == ord(end)) & (seen & 1 == 0))), seen[-1]
        if rows > limits.MAX_ROWS + limits.SPARE_ROWS:
            break
    return rows


def has_escaped_quotes(text: memoryview) -> bool:
    return any(((piece[:-1] == ord("\\")) & (piece[1:] == ord('"'))).any() for piece in _pieces(text, overlap=1))


def has_leading_zeros(text: memoryview, separator: str) -> bool:
    """Whether any field may start with a zero and another digit."""
    for piece in _pieces(text, overlap=2):
        # Commas, quotes and white space all come before the minus sign, and letters after the digits.
        edge, digit = piece < ord("-"), piece >= ord("0")
        if separator >= "-":
            edge |= piece == ord(separator)
            digit &= ~edge
        found = piece[1:-1] == ord("0")
        found &= edge[:-2]
        found &= digit[2:]
        if found.any():
            return True
    return False


def _pieces(text: memoryview, overlap: int = 0) -> Iterator[np.ndarray]:
    """Yield the bytes in pieces small enough for the processor's cache."""
    codes = np.frombuffer(text, np.uint8)
    return (codes[start : start + _CACHED_BYTES + overlap] for start in range(0, len(codes), _CACHED_BYTES))
