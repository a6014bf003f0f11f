"""The one way for a page to keep what it worked out. Anything that fits a model goes through `work` instead."""

from collections.abc import Callable
from typing import TypeVar

from pages.shared.state import visit

Value = TypeVar("Value")


def latest(name: str, key: object, compute: Callable[[], Value]) -> Value:
    """Return `compute()`, which is called again only when `key` differs from the last one given for `name`."""
    entries = visit.current().cache
    if name not in entries or entries[name][0] != key:
        entries[name] = key, compute()
    return entries[name][1]
