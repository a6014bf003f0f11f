"""Small pieces of plain English, so that every sentence is spelled the same way."""

import math
from collections.abc import Iterable


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """'1 row', '1,200 rows'."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Iterable[object], most: int = 5, joiner: str = "and") -> str:
    """'a, b and c', or 'a, b and 7 more' past `most` items."""
    names = [str(item) for item in items]
    if len(names) > most:
        names = [*names[:most], f"{len(names) - most:,} more"]
    return f" {joiner} ".join([", ".join(names[:-1]), names[-1]]) if len(names) > 1 else "".join(names)


def shortened(text: object, most: int = 40) -> str:
    """A user's name or label on one line, cut to fit."""
    line = " ".join(str(text).split())
    return line if len(line) <= most else line[: most - 1] + "…"


def quoted(text: object) -> str:
    """A user's name or label inside a sentence."""
    return f"“{shortened(text, 60)}”"


def number(value: float) -> str:
    """A score or a measurement: '0.973', '54.8', '29,312'."""
    size = abs(value)
    if size >= 1e12 or 0 < size < 1e-6:
        text = f"{value:.2e}"
    elif 0 < size < 0.01:
        text = f"{value:.{1 - math.floor(math.log10(size))}f}"
    else:
        text = f"{value + 0.0:,.{3 if size <= 1 else 2 if size < 10 else 1 if size < 100 else 0}f}"
    return text.replace("-", "−")
