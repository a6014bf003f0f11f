"""Signs that a column's values are labels of cases: their form, their group sizes, and the columns they cross."""

import math
import re
from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy.special import chdtr, pdtr

from cvcore.diagnostics import thresholds
from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.matrices import pairs_among


def effective_count(sizes: np.ndarray) -> float:
    """Return how many equally common values would give two rows the same chance of sharing one."""
    return float(sizes.sum() ** 2 / (sizes @ sizes))


def is_coded(column: Column) -> bool:
    """Return whether the values are codes such as P017, or whole numbers that were handed out in turn."""
    if is_serial(column):
        return True
    if column.kind == "text":
        levels = np.sort(column.levels)[:200]
        bands = all(re.fullmatch(r"\d+-\d+", level) for level in levels)
        return not bands and all(re.fullmatch(r"[^\d<>]*\d[\w/-]*", level) for level in levels)
    if column.distinct < thresholds.NUMBERS_IN_USE * (np.ptp(column.levels.astype(float)) + 1):
        return False
    return end_share(column) >= thresholds.CODE_END_SHARE


def is_serial(column: Column) -> bool:
    """Return whether the values have the one form that a system gives its keys: U17, 9f3a07c2 or 583920."""
    if column.distinct < thresholds.FEWEST_ENTITIES:
        return False
    if column.kind == "number":
        shortest, longest = (len(f"{each:.0f}") for each in (max(column.levels.min(), 0), column.levels.max()))
        return shortest == longest > thresholds.ID_DIGITS and np.mean(column.levels % 5 == 0) < 0.5
    levels = pd.Series(np.sort(column.levels)[:: column.distinct // 200 + 1])
    stems = levels.str.extract(r"^([^\W\d]+[-_#]?)\d+$")[0]
    return bool((stems == stems[0]).all() or levels.str.fullmatch(r"[\da-fA-F]{8}[\da-fA-F-]*").all())


def end_share(column: Column) -> float:
    """Return the share of rows in the first or last quarter of the values' span, whichever is less.

    Labels and times are used from start to end, whereas measurements, ages and durations thin out into tails.
    """
    quarters = np.histogram(column.levels.astype(float), 4, weights=column.sizes)[0]
    return float(quarters[[0, -1]].min() / column.present)


def has_equal_sizes(sizes: np.ndarray) -> bool:
    """Return whether the numbers of rows are more equal than a random draw leaves them, as a study's design does."""
    beyond_first = sizes.mean() - 1
    if beyond_first < 0.5:
        return False
    return bool(chdtr(len(sizes) - 1, len(sizes) * sizes.var() / beyond_first) < thresholds.WEAK_EVIDENCE)


def crossed_with(column: Column, others: Iterable[Column]) -> list[Column]:
    """Return the columns whose every value meets each of this one's once or twice, as visits do each patient."""
    largest = column.sizes.max()
    return [
        other
        for other in others
        if other.name != column.name
        and not (other.continuous and other.distinct > other.present / 2)
        and 2 * other.distinct >= largest
        and _meet_evenly(column, other)
    ]


def _meet_evenly(first: Column, second: Column) -> bool:
    """Return whether each pair of values occurs once, or each twice, more evenly than chance allows."""
    known = (first.codes >= 0) & (second.codes >= 0)
    one, other = first.codes[known], second.codes[known]
    by_chance = pairs_among(np.bincount(one)) * pairs_among(np.bincount(other)) / max(math.comb(len(one), 2), 1)
    if pdtr(0, by_chance) > thresholds.WEAK_EVIDENCE:
        return False
    cells = np.unique(one * second.distinct + other, return_counts=True)[1]
    in_twos = (cells == 2).mean() >= thresholds.NEARLY_ALL and len(one) / 2 < by_chance
    return bool(in_twos or pairs_among(cells) <= (1 - thresholds.NEARLY_ALL) * by_chance)
