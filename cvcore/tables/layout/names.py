"""Column names that are tidy and unique."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from cvcore.tables.remarks import Remark
from cvcore.words import listed, quoted


def label_as_name(label: object) -> str:
    """Return a DataFrame's column label as text. The levels of a tuple are joined by spaces."""
    return " ".join(map(str, label)) if isinstance(label, tuple) else str(label)


def unique_names(written: Sequence[str], remarks: list[Remark], has_header: bool = True) -> list[str]:
    """Return the names tidied, with a name for each blank and a number after each repeat."""
    bases = [
        _tidy(name) or ("Row name" if place == 0 and has_header else f"Column {place + 1}")
        for place, name in enumerate(written)
    ]
    names, taken = [], set(bases)
    copies: Counter[str] = Counter()
    for base in bases:
        copies[base] += 1
        while copies[base] > 1 and f"{base} ({copies[base]})" in taken:
            copies[base] += 1
        names.append(base if copies[base] == 1 else f"{base} ({copies[base]})")
    if repeats := [name for name, base in zip(names, bases, strict=True) if name != base]:
        remarks.append(Remark(f"Numbered the repeated column names: {listed(map(quoted, repeats))}."))
    return names


def _tidy(name: str) -> str:
    lines = re.split(r"[\r\n\t\u00a0]+", unicodedata.normalize("NFC", name))
    return " ".join(filter(None, map(str.strip, lines)))
