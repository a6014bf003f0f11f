"""The one way to keep what was worked out from a frozen value.

It is kept outside the value, so the value pickles without it, and is dropped when the value is.
"""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

Function = TypeVar("Function", bound=Callable[..., Any])

_entries: WeakKeyDictionary[Any, dict[Hashable, Any]] = WeakKeyDictionary()
_MISSING = object()


def cached_for(owner: object) -> dict[Hashable, Any]:
    """Return what is cached for `owner`. No entry may refer to `owner`, or neither would ever be freed."""
    return _entries.get(owner) or _entries.setdefault(owner, {})


def cached(function: Function) -> Function:
    """Cache a function's results for as long as its first argument lives. Other arguments must be hashable."""

    @wraps(function)
    def memoised(owner: object, *arguments: Hashable, **keywords: Hashable) -> Any:
        entries, key = cached_for(owner), (function, arguments, *keywords.items())
        if (value := entries.get(key, _MISSING)) is _MISSING:
            value = entries[key] = function(owner, *arguments, **keywords)
        return value

    return cast(Function, memoised)
