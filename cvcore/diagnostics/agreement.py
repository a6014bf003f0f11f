"""How well one column alone tells the target: 0 is chance, and 1 is always."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import gammaln

from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.survey import level_means

CERTAIN = 0.995
_SUSPECT_NUMBERS, _SUSPECT_LABELS = 0.98, 0.9
_LUCK_TO_ASK, _LUCK_OF_LEVELS, _LUCK_OF_A_SPLIT, _LUCK_WITH_ERRORS = 5.5, 8, 10, 22
"""In nats: how unlikely it must be that the classes line up with a column by accident."""
_MOST_BANDS = 30


@dataclass(frozen=True)
class Agreement:
    column: Column
    value: float
    suspect_from: float = _SUSPECT_NUMBERS
    how: Literal["value", "blank", "bands"] = "value"
    by_size: bool = False
    """Whether the classes lie in separate stretches of the column's values, as they can for a good measurement."""
    doubtful: bool = False
    """Whether the rows are so few that it may be luck."""


def class_agreement(column: Column, rows: np.ndarray, y: np.ndarray, most_levels: int, tries: int) -> Agreement:
    """The best that the column does alone, as one of `tries` columns."""
    known = column.codes[rows] >= 0 if column.kind == "text" else ~np.isnan(column.numbers[rows])
    options = [Agreement(column, 0)]
    if not known.all() and _luck(y, tries) > _LUCK_OF_LEVELS:
        options.append(Agreement(column, _by_level(known * 1, y), _SUSPECT_LABELS, "blank"))
    if known.mean() < 0.7:
        options += _by_value(column, rows, y, most_levels, tries)
    if known.mean() >= 0.3:
        options += _by_value(column, rows[known], y[known], most_levels, tries)
    return max(options, key=lambda option: option.value)


def _by_value(column: Column, rows: np.ndarray, y: np.ndarray, most_levels: int, tries: int) -> Iterator[Agreement]:
    luck = _luck(y, tries)
    if luck > _LUCK_OF_LEVELS and not column.continuous and column.distinct <= min(most_levels, 1000):
        relabelled = column.distinct <= 2 * (y.max() + 1)
        suspect_from = _SUSPECT_LABELS if relabelled else _SUSPECT_NUMBERS
        yield Agreement(column, _by_level(column.codes[rows] + 1, y), suspect_from)
    elif luck > _LUCK_TO_ASK and not column.continuous and column.distinct == y.max() + 1:
        yield Agreement(column, _by_level(column.codes[rows] + 1, y), 1)
    if column.kind == "text" or luck <= _LUCK_TO_ASK:
        return
    values = column.numbers[rows]
    distinct, sizes = np.unique(values, return_counts=True)
    if luck > _LUCK_OF_LEVELS and sizes.max() > len(y) / 5:  # A stand-in for "none", such as a refund of 0.
        yield Agreement(column, _by_level((values == distinct[sizes.argmax()]) * 1, y))
    if column.kind == "number":
        suspect_from = _SUSPECT_NUMBERS if luck > _LUCK_WITH_ERRORS else 1
        yield Agreement(column, by_threshold(values, y), suspect_from, by_size=True, doubtful=luck < _LUCK_OF_A_SPLIT)


def class_markers(columns: Sequence[Column], rows: np.ndarray, y: np.ndarray) -> list[Column]:
    """Yes/no columns that spell the target out, one for each class. Feathers alone, for birds, are fair."""
    classes, marked = y.max() + 1, {}
    for column in columns if columns and classes > 2 and _luck(y, len(columns)) > _LUCK_WITH_ERRORS else ():
        if not column.continuous and column.distinct == 2:
            sides = [np.unique(y[column.codes[rows] == code]) for code in (0, 1)]
            if sorted(map(len, sides)) == [1, classes - 1] and not np.isin(sides[0], sides[1]).any():
                marked[column] = min(sides, key=len)[0]
    return list(marked) if len(set(marked.values())) >= classes - 1 else []


def _luck(y: np.ndarray, tries: int) -> float:
    return float(gammaln(len(y) + 1) - gammaln(np.bincount(y) + 1).sum() - np.log(tries))


def chance_agreement(y: np.ndarray) -> np.floating:
    """The share of rows that a shuffle of the classes would get right."""
    return ((np.bincount(y) / len(y)) ** 2).sum()


def _kappa(right: float, y: np.ndarray) -> float:
    chance = chance_agreement(y)
    return float((right / len(y) - chance) / (1 - chance)) if chance < 1 else 0


def _by_level(codes: np.ndarray, y: np.ndarray) -> float:
    """Agreement when each row is given the commonest class among the other rows with its value."""
    classes = y.max() + 1
    counts = np.bincount(codes * classes + y, minlength=(codes.max() + 1) * classes).reshape(-1, classes)
    ordered = np.sort(np.pad(counts, ((0, 0), (1, 0))))
    return _kappa(ordered[ordered[:, -1] - 1 > ordered[:, -2], -1].sum(), y)


def by_threshold(values: np.ndarray, y: np.ndarray) -> float:
    """Agreement when the sorted values are cut into one stretch for each class."""
    lined_up, sizes = y[np.argsort(values)], np.bincount(y)
    classes = np.argsort(np.bincount(lined_up, np.arange(len(y))) / np.maximum(sizes, 1))
    return _kappa((lined_up == np.repeat(classes, sizes[classes])).sum(), y)


def ranks_of(values: np.ndarray) -> np.ndarray:
    _, codes, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (sizes.cumsum() - sizes / 2)[codes]


def amount_agreement(column: Column, rows: np.ndarray, ranks: np.ndarray, most_levels: int) -> Agreement:
    """The share of variation in the target's ranks that the column accounts for."""
    share = 0.0
    if column.kind == "number":
        known = ~np.isnan(column.numbers[rows])
        if known.sum() >= max(20, len(rows) / 2):
            own, target = ranks_of(column.numbers[rows][known]), ranks[known]
            own, target = own - own.mean(), target - target.mean()
            share = (own @ target) ** 2 / max((own @ own) * (target @ target), 1e-9)
    elif column.kind == "text" and column.distinct <= most_levels and len(rows) >= 20 and ranks.var():
        codes = column.codes[rows] + 1
        errors = ranks - level_means(codes, ranks[:, None])[1][codes, 0]
        share = 1 - errors @ errors / (len(rows) - column.distinct - 1) / ranks.var()
    # A noisy copy has about as many values as the target. A few doses, or ages at weighing, were set beforehand.
    coarse = share >= _SUSPECT_NUMBERS and column.distinct <= min(_MOST_BANDS, len(np.unique(ranks)) / 4)
    return Agreement(column, float(share), CERTAIN if coarse or column.kind == "text" else _SUSPECT_NUMBERS)


def is_banded(column: Column, rows: np.ndarray, y: np.ndarray) -> bool:
    """Whether the column was made by cutting the target into bands. Kinds that really differ leave gaps."""
    if column.continuous or not 2 <= column.distinct <= _MOST_BANDS:
        return False
    codes = column.codes[rows]
    ranges = pd.Series(y).groupby(codes).agg(["min", "max", "size"]).sort_values("min").to_numpy()
    gaps, steps = ranges[1:, 0] - ranges[:-1, 1], np.diff(np.unique(y))
    if len(y) - ranges[:, 2].max() < 15 or len(steps) < 2 * len(ranges):
        return False
    # Rounding the target afterwards can leave a border's value on both sides.
    on_borders = np.isin(y, ranges[1:, 0][gaps == 0]).mean()
    return bool(gaps.min() >= 0 and on_borders < 0.05 and np.quantile(gaps, 0.25) <= 10 * np.median(steps))
