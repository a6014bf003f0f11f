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
    """A name for each blank, and a number after each repeat."""
    stems = [
        _tidy(name) or ("Row name" if place == 0 and has_header else f"Column {place + 1}")
        for place, name in enumerate(written)
    ]
    names, taken = [], set(stems)
    copies: Counter[str] = Counter()
    for stem in stems:
        copies[stem] += 1
        while copies[stem] > 1 and f"{stem} ({copies[stem]})" in taken:
            copies[stem] += 1
        names.append(stem if copies[stem] == 1 else f"{stem} ({copies[stem]})")
    if repeats := [name for name, stem in zip(names, stems, strict=True) if name != stem]:
        remarks.append(Remark(f"Numbered the repeated column names: {listed(map(quoted, repeats))}."))
    return names


def _tidy(name: str) -> str:
    lines = re.split(r"[\r\n\t\u00a0]+", unicodedata.normalize("NFC", name))
    return " ".join(filter(None, map(str.strip, lines)))
