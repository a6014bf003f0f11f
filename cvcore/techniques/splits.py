"""The folds of one evaluation, as a compact value."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import overload

import numpy as np

from cvcore.words import counted

Pair = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True, eq=False, repr=False)
class Splits:
    """A sequence of (train, test) positions. Training rows are stored only where they are not "all the rest"."""

    n_rows: int
    test_rows: np.ndarray
    """The test positions of every fold, end to end. Predictions are stored in this order."""
    offsets: np.ndarray
    trains: Sequence[np.ndarray] | None = None
    name: str = ""
    repeats: int = 1
    groups: np.ndarray | None = None
    """Per row, the code of the group that was kept together."""
    forward: bool = False
    """Whether every fold is tested on rows later than those it trains on."""
    notes: tuple[str, ...] = ()
    horizon: int | None = None
    """How many distinct times each fold tests, where the folds roll forward by a fixed number."""

    @classmethod
    def from_tests(
        cls, n_rows: int, tests: Sequence[np.ndarray], trains: Sequence[np.ndarray] | None = None
    ) -> "Splits":
        offsets = np.cumsum([0, *map(len, tests)])
        return cls(n_rows, np.concatenate(tests).astype(np.int32), offsets, trains)

    @classmethod
    def from_pairs(cls, n_rows: int, pairs: Iterable[Pair]) -> "Splits":
        """Return the splits of (train, test) pairs. Training rows are stored only if some fold's are not the rest."""
        tests: list[np.ndarray] = []
        own: dict[int, np.ndarray] = {}
        for fold, (train, test) in enumerate(pairs):
            tests.append(test)
            if len(train) + len(test) != n_rows or not np.array_equal(train, _rest(n_rows, test)):
                own[fold] = train.astype(np.int32, copy=False)
        splits = cls.from_tests(n_rows, tests)
        if not own:
            return splits
        return replace(splits, trains=[own[i] if i in own else splits.train(i) for i in range(len(tests))])

    def __repr__(self) -> str:
        return f"<Splits: {self.name or 'given folds'}, {counted(len(self), 'fold')} of {counted(self.n_rows, 'row')}>"

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @overload
    def __getitem__(self, fold: int) -> Pair: ...
    @overload
    def __getitem__(self, fold: slice) -> "Splits": ...
    def __getitem__(self, fold: int | slice) -> "Pair | Splits":
        if isinstance(fold, slice):
            return self.select(range(len(self))[fold])
        fold = range(len(self))[fold]
        return self.train(fold), self.test(fold)

    def __iter__(self) -> Iterator[Pair]:
        return (self[fold] for fold in range(len(self)))

    def span(self, fold: int) -> slice:
        """Return where a fold lies in `test_rows`, and so in the predictions."""
        return slice(self.offsets[fold], self.offsets[fold + 1])

    def test(self, fold: int) -> np.ndarray:
        return self.test_rows[self.span(fold)]

    def train(self, fold: int) -> np.ndarray:
        return _rest(self.n_rows, self.test(fold)) if self.trains is None else self.trains[fold]

    def like(self, other: "Splits") -> "Splits":
        """Return these folds, marked as respecting the groups or the time that `other` does."""
        return replace(self, groups=other.groups, forward=other.forward, horizon=other.horizon)

    def select(self, folds: Sequence[int] | np.ndarray) -> "Splits":
        """Return some of the folds, renumbered from zero."""
        offsets = np.concatenate([[0], np.cumsum(self.test_sizes[np.asarray(folds, dtype=int)])])
        trains = None if self.trains is None else [self.trains[fold] for fold in folds]
        return replace(self, test_rows=self.test_rows[self.entries(folds)], offsets=offsets, trains=trains, repeats=1)

    def entries(self, folds: Sequence[int] | np.ndarray) -> slice | np.ndarray:
        """Return where some of the folds lie in `test_rows`, and so in the predictions."""
        chosen = np.asarray(folds, dtype=int)
        if len(chosen) and (chosen[1:] - chosen[:-1] == 1).all():
            return slice(self.offsets[chosen[0]], self.offsets[chosen[-1] + 1])
        sizes = self.test_sizes[chosen]
        return np.repeat(self.offsets[chosen + 1] - np.cumsum(sizes), sizes) + np.arange(sizes.sum())

    @cached_property
    def test_sizes(self) -> np.ndarray:
        return np.diff(self.offsets)

    @cached_property
    def train_sizes(self) -> np.ndarray:
        if self.trains is None:
            return self.n_rows - self.test_sizes
        return np.array([len(train) for train in self.trains])

    @cached_property
    def fold_of(self) -> np.ndarray:
        """The fold of each entry of `test_rows`."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.test_sizes)

    def label(self, fold: int) -> str:
        """'Fold 3', or 'Fold 2.3' for the third fold of the second repeat."""
        return f"Fold {self.number(fold)}"

    def number(self, fold: int) -> str:
        """Return the fold's number as `label` writes it: '3', or '2.3'."""
        if self.repeats == 1:
            return f"{fold + 1:,}"
        repeat, place = divmod(fold, len(self) // self.repeats)
        return f"{repeat + 1}.{place + 1}"


def _rest(n_rows: int, test: np.ndarray) -> np.ndarray:
    kept = np.ones(n_rows, dtype=bool)
    kept[test] = False
    return np.flatnonzero(kept)
