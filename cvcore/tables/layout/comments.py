"""Tells a # comment from a cell that only starts like one: a name (#id), a colour, a rank (#1) or an error (#N/A)."""

import re
from collections.abc import Iterable
from itertools import islice

from cvcore.tables.types.cells import MISSING

MARK = "#"
_MOST_COMMENTS, _KEPT_COMMENTS = 5_000, 10


def is_comment(start: str) -> bool:
    """Return whether a line or first cell is a comment by its own evidence: the mark, then a space."""
    return re.match(rf"{MARK}\s", start) is not None


def may_be_comment(start: str) -> bool:
    """Return whether it is a comment given other evidence, such as a row that stops short."""
    return re.match(rf"\s*{MARK}(?!\d)", start) is not None and start.strip() not in MISSING


def without_mark(start: str) -> str:
    return start[2:] if is_comment(start) else start


def long_comment_length(lines: Iterable[str]) -> int:
    """Return how many lines of a comment on top to look past. Its last few are kept, as one may be the header."""
    numbered = enumerate(islice(lines, _MOST_COMMENTS))
    end = next((number for number, line in numbered if line.strip() and not may_be_comment(line)), 0)
    return max(end - _KEPT_COMMENTS, 0)
