"""Which folds can share a `Design`, and making it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from cvcore.engine.batches import FitCost, Size
from cvcore.engine.prepare import Encoded, median_of, one_hot_places, spread_out
from cvcore.engine.shortcuts.design import LEAST_SHARE, Design
from cvcore.engine.shortcuts.folds import CACHED_CELLS, stretches
from cvcore.engine.shortcuts.shortcut import Solved
from cvcore.models.columns import MOST_LEVELS
from cvcore.runtime.jobs import checkpoint
from cvcore.techniques import Splits

Solution = tuple[np.ndarray, np.ndarray] | tuple[np.ndarray, np.ndarray, bool]
"""The `values`, `exact` and perhaps `exact_ties` of a `Solved`."""
Solver = Callable[[Design, Sequence[Any]], Iterable[Solution]]
Recipe = tuple[Iterable[float], Sequence[np.ndarray]]
"""What fills each imputed column, and each category's one-hot places."""


def on_designs(solver: Solver, data: Encoded, splits: Splits, estimators: Sequence[Any]) -> Iterator[Solved]:
    """`solver` gives a solution for each estimator in turn, or for none."""
    for folds, recipe in _alike(data, splits):
        checkpoint()
        chosen = splits if len(folds) == len(splits) else splits.select(folds)
        for estimator, answer in enumerate(solver(_design(data, chosen, recipe), estimators)):
            yield Solved(estimator, folds, *answer)


def design_cost(size: Size, per_design: float, per_fold: float) -> FitCost:
    per_design += 2e-4 + 5e-9 * size.cells
    per_fold += 0 if size.complements else 5e-9 * size.rows
    if size.same_encoding:
        return FitCost(per_design, per_fold)
    # Leaving out one row seldom moves a median far, so many such folds still share a design.
    return FitCost(0, per_fold + per_design * (0.1 if size.leave_one_out else 1))


def _alike(data: Encoded, splits: Splits) -> list[tuple[np.ndarray, Recipe]]:
    """Sets of folds, each with the recipe that they have in common."""
    # A value that a fold never sees keeps its column here: `Design.varying` knows.
    places = [np.arange(min(count, MOST_LEVELS), dtype=np.int8) for count in data.levels]
    if not len(data.imputed) and not data.crowded:
        return [(np.arange(len(splits)), ([], places))]
    fills = np.array([_medians(data.numbers[column], splits) for column in data.imputed]).reshape(-1, len(splits)).T
    crowded = [_places(data.codes[column], data.levels[column], splits) for column in data.crowded]
    folds: dict[tuple[bytes, ...], list[int]] = defaultdict(list)
    for fold, recipe in enumerate(zip(fills, *crowded, strict=True)):
        folds[tuple(part.tobytes() for part in recipe)].append(fold)
    found: list[tuple[np.ndarray, Recipe]] = []
    for (_, *pooled), members in folds.items():
        own = {column: np.frombuffer(each, dtype=np.int8) for column, each in zip(data.crowded, pooled, strict=True)}
        found.append((np.array(members), (fills[members[0]], [own.get(i, each) for i, each in enumerate(places)])))
    return found


def _medians(column: np.ndarray, splits: Splits) -> np.ndarray:
    checkpoint()
    ordered = np.sort(column[~np.isnan(column)]) if len(splits) == len(splits.test_rows) else column[:0]
    if splits.trains is not None or len(ordered) < 2:
        return np.array([median_of(column[splits.train(fold)]) for fold in range(len(splits))])
    # Without one value, those above it move down a place. A missing one sorts last, and moves none.
    gone = np.searchsorted(ordered, column[splits.test_rows])
    left = len(ordered) - (gone < len(ordered))
    low, high = (ordered[place + (place >= gone)] for place in ((left - 1) // 2, left // 2))
    return (low + high) / 2


def _places(codes: np.ndarray, n_levels: int, splits: Splits) -> Iterator[np.ndarray]:
    whole = np.bincount(codes, minlength=n_levels)
    for fold in range(len(splits)):
        if splits.trains is None:
            yield one_hot_places(whole - np.bincount(codes[splits.test(fold)], minlength=n_levels))
        else:
            yield one_hot_places(np.bincount(codes[splits.trains[fold]], minlength=n_levels))


def _design(data: Encoded, splits: Splits, recipe: Recipe) -> Design:
    rows, in_order = np.arange(splits.n_rows), False
    if splits.trains is None:
        # With each fold's test rows side by side, they are read without copying.
        times_tested = np.bincount(splits.test_rows, minlength=splits.n_rows)
        if in_order := bool(times_tested.max() == 1):
            rows = np.concatenate([splits.test_rows, np.flatnonzero(times_tested == 0)])
            splits = replace(splits, test_rows=np.arange(len(splits.test_rows)))
    table, outcomes = spread_out(data, rows, *recipe, spare=2), data.outcomes[rows]
    table[-2], table[-1] = 1, outcomes - outcomes.mean()
    n_numbers = len(data.numbers)
    floors = np.empty(n_numbers)
    for part in stretches(n_numbers, CACHED_CELLS / len(rows)):
        floors[part] = _standardise(table[part])
    return Design(table, n_numbers, floors, outcomes, data.n_classes, splits, in_order)


def _standardise(numbers: np.ndarray) -> np.ndarray:
    """In place. Returns `Design.floors`."""
    n_rows = numbers.shape[1]
    constant = (numbers == numbers[:, :1]).all(axis=1)
    means = numbers.sum(axis=1) / n_rows
    numbers -= means[:, None]
    variances = np.vecdot(numbers, numbers) / n_rows
    usable = ~constant & (variances > 1e-200) & (variances < 1e200)
    numbers *= np.where(usable, variances**-0.5, 0)[:, None]
    # StandardScaler takes a column for constant when its spread is within the rounding of its mean.
    floors = np.maximum(LEAST_SHARE, (10 * n_rows * np.finfo(float).eps * means) ** 2 / variances)
    return np.where(constant, -np.inf, np.where(usable, floors, np.inf))
