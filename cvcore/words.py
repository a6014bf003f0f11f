"""Small pieces of plain English, so that every sentence is spelled the same way."""

import math
from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from itertools import takewhile


def counted(number: float, noun: str, plural: str | None = None) -> str:
    """'1 row', '1,200 rows'."""
    return f"{number:,.0f} {noun if round(number) == 1 else plural or noun + 's'}"


def listed(items: Iterable[object], most: int = 5, joiner: str = "and") -> str:
    """'a, b and c', or 'a, b and 7 more' past `most` items."""
    names = [str(item) for item in items]
    if len(names) > most:
        names = [*names[:most], f"{len(names) - most:,} more"]
    return f" {joiner} ".join([", ".join(names[:-1]), names[-1]]) if len(names) > 1 else "".join(names)


def upper_first(text: str) -> str:
    """Return the text as the start of a sentence. Unlike `str.capitalize`, it leaves the other letters alone."""
    return text[:1].upper() + text[1:]


def lower_first(text: str) -> str:
    """Return the text for the middle of a sentence: 'naive Bayes', but 'LightGBM'."""
    return text[0].lower() + text[1:] if text.partition(" ")[0].istitle() else text


def one_line(value: object) -> str:
    """Return a user's value as a line of text. A date goes without its midnight."""
    line = " ".join(str(value).split())
    return line.partition(" 00:00:00")[0] if isinstance(value, datetime) else line


def shortened(text: object, most: int = 40) -> str:
    """Return the start of a text, on one line."""
    line = one_line(text)
    return line if len(line) <= most else line[: most - 1] + "…"


def abridged(name: object, most: int) -> str:
    """Return a name cut to fit. It keeps both ends, as names often start alike."""
    line, tail = one_line(name), most // 3
    return line if len(line) <= most else shortened(line, most - tail) + line[len(line) - tail :]


def told_apart(names: Iterable[object], most: int) -> list[str]:
    """Return names that are shown together, each cut to fit around the words in which it differs from the others."""
    lines = [one_line(name) for name in names]
    ordered = sorted(set(lines))
    short = {}
    for place, line in enumerate(ordered):
        # In sorted order, the name that shares the longest start with this one is beside it.
        beside = {*ordered[max(place - 1, 0) : place + 2]} - {line}
        short[line] = _cut_around(line, max((_shared_start(line, each) for each in beside), default=0), most)
    uses = Counter(short.values())
    for place, line in enumerate(ordered, 1):
        if uses[short[line]] > 1:  # They differ in more places than there is room for.
            short[line] = f"{shortened(short[line], max(most - len(f' {place}'), 2))} {place}"
    return [short[line] for line in lines]


def _shared_start(one: str, other: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, one, other)))


def _cut_around(line: str, shared: int, most: int) -> str:
    """Return the line cut to fit, with the word that follows its first `shared` characters in view."""
    if len(line) <= most or shared < most // 3:
        return abridged(line, most)
    word = max(line.rfind(each, 0, shared) for each in " _-/") + 1
    start = word if shared - word < most // 2 else max(shared - most // 4, 0)
    rest = line[start:]
    if start <= most // 3:
        return shortened(line, most) if shared < most - 2 else "…" + shortened(rest, most - 1)
    room = most - 1 - len(rest)
    return (line[:room].rstrip() if room >= 4 else "") + "…" + shortened(rest, most - 1)


def quoted(text: object) -> str:
    """A user's name or label inside a sentence."""
    return f"“{abridged(text, 60)}”"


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
