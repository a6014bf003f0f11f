"""Columns worked out from the target group by group: a rank, a share of the total, a median or a maximum."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import ndtr

from cvcore.diagnostics import name_hints, thresholds
from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.evidence import Leak
from cvcore.diagnostics.time_columns import is_calendar


def within_group_leaks(columns: Sequence[Column], key: Column, y: np.ndarray, order: np.ndarray) -> list[Leak]:
    """Return the numbers that keep the rows in the order of `y` within each of the key's groups, or summarise it."""
    many = key.distinct >= thresholds.FEWEST_GROUPS
    rows = order[key.codes[order] >= 0]
    if many:  # Whole groups, so that small ones have several rows.
        rows = rows[key.codes[rows] <= np.searchsorted(key.sizes.cumsum(), thresholds.LEAK_ROWS)]
    rows = rows[: thresholds.LEAK_ROWS]
    if len(rows) < thresholds.ORDER_ROWS or not (many or key.kind == "text"):
        return []
    rows = rows[pd.Series(y[rows]).groupby(key.codes[rows]).transform("nunique").to_numpy() > 1]
    rows = rows[np.lexsort((y[rows], key.codes[rows]))]
    pairs = np.array([rows[:-1], rows[1:]])[:, np.diff(key.codes[rows]) == 0]
    steps = {c: np.diff(c.numbers[pairs], axis=0)[0] for c in columns if c.kind != "text" and c is not key}
    rises = np.diff(y[pairs], axis=0)[0]
    made = [column for column in steps if _in_step(steps[column], rises, many)]
    if any(is_calendar(column) or name_hints.named_as_time(column) for column in made):
        made = []  # The target only ever grows, and so does much else.
    made += [c for c in steps if many and len(rows) and not np.nan_to_num(steps[c]).any() and _is_a_summary(c, key, y)]
    return [Leak((column.name,), 1, "group mean", (key.name,)) for column in made]


def extreme_leaks(columns: Sequence[Column], keys: Sequence[Column], y: np.ndarray) -> list[Leak]:
    """Return the numbers whose every value is the largest, or the smallest, `y` of the rows that share it.

    That finds the maximum of any group or window that includes the row, without knowing which.
    """
    return [
        Leak((column.name,), 1, "group mean")
        for column in columns
        if any(_is_a_maximum(sign * column.numbers, sign * y, keys) for sign in (1, -1))
    ]


def _in_step(steps: np.ndarray, rises: np.ndarray, many_groups: bool) -> bool:
    """Return whether a column moves one way from each row to the next higher target, more surely than noise allows."""
    steps, rises = steps[~np.isnan(steps)], rises[~np.isnan(steps)]
    moved = (rises > 0) & (steps != 0)
    if moved.sum() < max(thresholds.FEWEST_GROUPS, np.count_nonzero(rises) / 2):
        return False
    swaps = min((steps[moved] > 0).sum(), (steps[moved] < 0).sum())
    if swaps + np.count_nonzero(steps[rises == 0]) > thresholds.EXCEPTIONS * moved.sum():
        return False
    steps, rises = steps / np.abs(steps).max(), rises / rises.max()
    slope = steps @ rises / (rises @ rises)
    noise = (steps - slope * rises).std()
    if noise**2 < thresholds.CONVERSION_ERROR * steps.var():
        return many_groups  # One slope, with a level for each of a few groups, is a classroom's y = 2a + b.
    # A sensor with this much noise would swap near ties, and break exact ones. Steady growth has neither.
    near_ties = rises[rises < np.median(rises[moved]) / 4]
    expected = ndtr(-abs(slope) * near_ties / max(noise, 1e-300)).sum()
    return bool(len(near_ties) > thresholds.EXCEPTIONS * len(rises) and expected > thresholds.DECISIVE * (swaps + 1))


def _is_a_summary(column: Column, key: Column, y: np.ndarray) -> bool:
    groups = pd.DataFrame({"y": y, "own": column.numbers})[key.codes >= 0].groupby(key.codes[key.codes >= 0])
    own, varied = groups["own"].first(), groups["y"].min() < groups["y"].max()
    # With one case in each group, a column of ones is every group's sum.
    if varied.sum() < thresholds.FEWEST_GROUPS or own[varied].nunique() <= 2:
        return False
    matches = (np.isclose(own, groups["y"].agg(each), rtol=1e-3, atol=0)[varied].mean() for each in ("median", "sum"))
    return max(matches) >= thresholds.NEARLY_ALL


def _is_a_maximum(values: np.ndarray, y: np.ndarray, keys: Sequence[Column]) -> bool:
    top, below = values == y, values > y
    if top.sum() < thresholds.FEWEST_GROUPS or (values < y).any():
        return False
    reached = np.isin(np.unique(values[below]), values[top])
    if len(reached) < thresholds.FEWEST_GROUPS or reached.mean() < thresholds.NEARLY_ALL:
        return False
    # Rows pile up at a limit, such as a hall's seats, far more than at the next value down.
    second = y[below] == pd.Series(y[below]).groupby(values[below]).transform("max")
    piled = np.isin(values[top], values[below]).sum() > 2 * second.sum()
    # Under steady change an honest baseline is an extreme too, but always at the same visit.
    visits = (key.codes[top] + 1 for key in keys if key.sizes.max() <= len(y) / 2)
    return not piled and all(np.bincount(visit).max() < thresholds.NEARLY_ALL * len(visit) for visit in visits)
