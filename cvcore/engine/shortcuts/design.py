"""One matrix that stands for the prepared rows of many folds.

Folds that fill gaps and encode categories alike differ only in which rows they train on and in how they scale the
numbers. Both follow from sums over this matrix, so no fold needs a copy of its own.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cvcore.engine.shortcuts.folds import CACHED_CELLS, class_counts, stretches, times_trained
from cvcore.techniques import Splits

LEAST_SHARE = 1e-4
"""A sum of squares that is a smaller share of the whole table's has lost too many digits to subtraction."""


@dataclass(frozen=True, eq=False)
class Design:
    table: np.ndarray
    """One row per feature, the numbers first; then a row of ones; then the target, centred, if it is a number."""
    n_numbers: int
    """These are standardised over all rows. That only keeps digits: each fold's own scaling cancels it."""
    floors: np.ndarray
    """Per number, the least training variance that can be trusted; minus infinity for a constant, stored as zeros."""
    outcomes: np.ndarray
    n_classes: int
    splits: Splits
    in_order: bool = False
    """Whether the test rows come first, as `splits.test_rows` lists them."""

    @property
    def width(self) -> int:
        return len(self.table) - 2

    @property
    def features(self) -> np.ndarray:
        return self.table[:-2]

    def tested(self, values: np.ndarray, entries: slice = slice(None)) -> np.ndarray:
        """The test rows of anything whose last axis runs over the rows."""
        if self.in_order:
            return values[..., : len(self.splits.test_rows)][..., entries]
        return values.take(self.splits.test_rows[entries], axis=-1)

    def blocks(self) -> Iterator[tuple[slice, slice]]:
        """Folds and their entries, such that values per fold broadcast against values per test row."""
        splits, most = self.splits, max(CACHED_CELLS // len(self.table), 64)
        if len(splits) == len(splits.test_rows):
            yield from ((part, part) for part in stretches(len(splits), most))
            return
        for fold, (start, size) in enumerate(zip(splits.offsets.tolist(), splits.test_sizes.tolist(), strict=False)):
            for part in stretches(size, most):
                yield slice(fold, fold + 1), slice(start + part.start, start + part.stop)

    @cached_property
    def _times_trained(self) -> np.ndarray:
        return times_trained(self.splits).T

    def sums(self, values: np.ndarray) -> np.ndarray:
        """Per row of `values` and fold, the sum over the training rows."""
        if self.splits.trains is not None:
            return values @ self._times_trained
        tested = self.tested(values)
        if len(self.splits) < tested.shape[-1]:
            tested = np.add.reduceat(tested, self.splits.offsets[:-1], axis=-1)
        return values.sum(axis=-1, keepdims=True) - tested

    def grams(self) -> Iterator[np.ndarray]:
        """For each fold, the products of all rows of `table`, summed over its training rows."""
        splits, table = self.splits, self.table
        if splits.trains is not None:
            yield from (_gram(table, train) for train in splits.trains)
            return
        held_out = (self.tested(table, splits.span(fold)) for fold in range(len(splits)))
        parts: Iterable[np.ndarray] = (rows @ rows.T for rows in held_out)
        if self.in_order and len(splits) * len(table) < splits.n_rows:
            parts, rest = list(parts), table[:, len(splits.test_rows) :]
            whole = sum(parts) + rest @ rest.T
        else:
            whole = table @ table.T
        yield from (whole - part for part in parts)

    @cached_property
    def class_counts(self) -> np.ndarray:
        return class_counts(self.splits, self.outcomes, self.n_classes)

    @cached_property
    def _variances(self) -> np.ndarray:
        variances = np.empty((self.n_numbers, len(self.splits)))
        for part in stretches(self.n_numbers, CACHED_CELLS / self.splits.n_rows):
            variances[part] = self.variance_of(self.table[part])
        return variances

    def variance_of(self, values: np.ndarray) -> np.ndarray:
        sizes = self.splits.train_sizes
        return self.sums(values * values) / sizes - (self.sums(values) / sizes) ** 2

    @cached_property
    def scales(self) -> np.ndarray:
        """Per feature and fold, the square of what the pipeline divides it by."""
        scales = np.ones((self.width, len(self.splits)))
        scales[: self.n_numbers] = np.where(self._variances > 0, self._variances, 1)
        return scales

    @cached_property
    def varying(self) -> np.ndarray:
        """Per feature and fold, false for a constant number and for a category value that no training row has."""
        numbers = np.broadcast_to(self.floors[:, None] > 0, self._variances.shape)
        return np.concatenate([numbers, self.sums(self.features[self.n_numbers :]) > 0.5])

    @cached_property
    def sound(self) -> np.ndarray:
        """Per fold, whether its scaling is known to full precision."""
        return np.all(self._variances > self.floors[:, None], axis=0)

    @cached_property
    def complete(self) -> np.ndarray:
        """Per fold, whether it is `sound` and its training rows show every class, or the target's spread."""
        if self.n_classes:
            return self.sound & self.class_counts.all(axis=0)
        target = self.table[-1:]
        return self.sound & (self.variance_of(target)[0] >= LEAST_SHARE * np.mean(target * target))


def _gram(table: np.ndarray, rows: np.ndarray) -> np.ndarray:
    gram = np.zeros((len(table), len(table)))
    for part in stretches(len(rows), 20_000):
        chosen = table.take(rows[part], axis=1)
        gram += chosen @ chosen.T
    return gram
