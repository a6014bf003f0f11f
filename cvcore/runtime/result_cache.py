"""Results that may be wanted again, within a limit in bytes."""

import gc
import sys
import threading
from collections import Counter
from collections.abc import Hashable
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
import pandas as pd

LARGE_BYTES = 4096
"""Objects of this size are counted once, however many entries hold them."""
OBJECT_CELL_BYTES = 64


class ByteCache:
    """Each owner sees only their own entries. When it is full, whoever holds the most loses their oldest."""

    def __init__(self, most_bytes: int) -> None:
        self.most_bytes = most_bytes
        self._by_owner: dict[Hashable, _OwnerEntries] = {}
        self._lock = threading.RLock()  # an owner may be collected, and so forgotten, in the middle of a call

    @property
    def bytes(self) -> int:
        return sum(owned.bytes for owned in list(self._by_owner.values()))

    def put(self, owner: Hashable, key: Hashable, value: Any) -> None:
        sizes = _sizes(value)
        if sum(sizes.values()) > self.most_bytes:
            return
        with self._lock:
            self._by_owner.setdefault(owner, _OwnerEntries()).put(key, value, sizes)
            while self.bytes > self.most_bytes:
                fullest = max(list(self._by_owner.values()), key=lambda owned: owned.bytes)
                fullest.pop(next(iter(fullest.entries)))

    def pop(self, owner: Hashable, key: Hashable) -> Any:
        """Remove and return the value, or None. It is measured again when put back, since results grow with use."""
        with self._lock:
            return self._by_owner[owner].pop(key) if owner in self._by_owner else None

    def forget(self, owner: Hashable) -> None:
        with self._lock:
            self._by_owner.pop(owner, None)


class _OwnerEntries:
    """One owner's values, oldest first. An object that several of them hold is counted once in `bytes`."""

    def __init__(self) -> None:
        self.entries: dict[Hashable, tuple[Any, dict[int, int]]] = {}
        self.bytes = 0
        self._holders: Counter[tuple[int, int]] = Counter()

    def put(self, key: Hashable, value: Any, sizes: dict[int, int]) -> None:
        self.pop(key)
        self.entries[key] = value, sizes
        self.bytes += sum(size for identity, size in sizes.items() if not self._holders[identity, size])
        self._holders.update(sizes.items())

    def pop(self, key: Hashable) -> Any:
        value, sizes = self.entries.pop(key, (None, {}))
        self._holders -= Counter(sizes.items())
        self.bytes -= sum(size for identity, size in sizes.items() if not self._holders[identity, size])
        return value


def _sizes(value: Any) -> dict[int, int]:
    """Return the bytes that a value keeps alive, by object id. Small objects count towards the value itself."""
    sizes = {id(value): 0}
    seen: set[int] = set()
    found = [value]
    while found:
        each = found.pop()
        if id(each) in seen or isinstance(each, type | ModuleType | FunctionType):
            continue
        seen.add(id(each))
        # pandas would count the arrays inside, which are reached anyway.
        size = 0 if isinstance(each, pd.DataFrame | pd.Series | pd.Index | pd.Categorical) else sys.getsizeof(each, 0)
        if isinstance(each, np.ndarray):
            size += each.size * OBJECT_CELL_BYTES * each.dtype.hasobject
            found.append(each.base)
        found += gc.get_referents(each)
        holder = id(each if size >= LARGE_BYTES else value)
        sizes[holder] = sizes.get(holder, 0) + size
    return sizes
