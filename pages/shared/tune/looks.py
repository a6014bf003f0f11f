"""How often a table's test score has been looked at. It is kept in the Spec, so a link or a project file keeps it."""

import hashlib

from pages.shared.state import choices

COUNT, SHOWN = "tune.looks", "tune.shown"


def count() -> int:
    return choices.get(COUNT, 0, lambda looks: type(looks) is int and looks >= 0)


def count_at_least(looks: int) -> None:
    if looks > count():
        choices.put(COUNT, looks)


def is_shown(score: object) -> bool:
    """Return whether the last look was at this score, which is named by whatever settles it."""
    return choices.get(SHOWN) == _digest(score)


def show(score: object) -> None:
    choices.put(COUNT, count() + 1)
    choices.put(SHOWN, _digest(score))


def forget() -> None:
    """A new file has a new test set."""
    choices.clear(COUNT, SHOWN)


def _digest(score: object) -> str:
    return hashlib.sha256(repr(score).encode()).hexdigest()[:8]
