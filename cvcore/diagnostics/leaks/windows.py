"""Columns made from a run of the target that includes its own row or later ones: a moving mean or peak, or a change."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from cvcore.diagnostics import thresholds
from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.evidence import Leak
from cvcore.diagnostics.leaks.exact_sums import is_rounding, logarithms, rounding_variance
from cvcore.diagnostics.matrices import standardised


def window_leaks(columns: Sequence[Column], y: np.ndarray, order: np.ndarray, series: np.ndarray) -> list[Leak]:
    """Return the columns that nearby rows' targets give exactly, and earlier rows' targets alone do not.

    `order` lists the rows by series and then by time, and `series` holds each row's series.
    """
    order = order[: thresholds.LEAK_ROWS]
    length = np.median(np.unique(series[order], return_counts=True)[1])
    back = int(min(thresholds.LONGEST_WINDOW, length // 3, len(order) // 8))
    ahead = back // 2
    if back < 2 or not columns:
        return []
    windows = sliding_window_view(order, back + 1 + ahead)
    windows = windows[series[windows[:, 0]] == series[windows[:, -1]]]
    now, before = (np.array([column.numbers[windows[:, at]] for column in columns]).T for at in (back, back - 1))
    filled = np.flatnonzero(np.isnan(now + before).mean(axis=0) <= thresholds.EXCEPTIONS)
    complete = ~np.isnan(now + before)[:, filled].any(axis=1)
    if complete.sum() < 3 * windows.shape[1]:
        return []
    run = y[windows[complete]]
    targets, so_far = standardised(run), run[:, back::-1]
    now, before = now[complete][:, filled], before[complete][:, filled]
    errors, past_errors = (
        _left_by(each, standardised(now), standardised(before)) for each in (targets, targets[:, :back])
    )
    leaks = []
    for place, values, error, past_error in zip(filled, now.T, errors, past_errors, strict=True):
        needs_now = past_error > thresholds.WINDOW_GAIN * max(error, 1e-12) and 1e-100 < np.ptp(values) < 1e100
        is_a_sum = needs_now and is_rounding(error, rounding_variance(values) / values.var())
        if is_a_sum or _is_the_highest(values, so_far) or _is_the_highest(-values, -so_far):
            leaks.append(Leak((columns[int(place)].name,), 1, "window"))
    return leaks


def growth_leaks(columns: Sequence[Column], y: np.ndarray, order: np.ndarray, series: np.ndarray) -> list[Leak]:
    """Return `window_leaks` for log(y), which finds growth rates written as shares or percentages."""
    order = order[: thresholds.LEAK_ROWS]
    forms = [
        Column(column.name, pd.Series(form))
        for column in columns
        for values in [column.numbers[order]]
        for form in (values, logarithms(1 + values), logarithms(100 + values))
    ]
    return list(dict.fromkeys(window_leaks(forms, np.log(y[order]), np.arange(len(order)), series[order])))


def _is_the_highest(values: np.ndarray, so_far: np.ndarray) -> bool:
    """Return whether each value is the highest of the last few targets, at times the row's own, which comes first."""
    if (values < so_far[:, 0]).any():
        return False
    matches = (np.maximum.accumulate(so_far, axis=1) == values[:, None]).mean(axis=0)
    records = so_far[:, 0] > so_far[:, 1 : max(matches.argmax(), 1) + 1].max(axis=1)
    return bool(matches[0] < thresholds.CERTAIN <= matches.max() and records.sum() >= thresholds.FEWEST_GROUPS)


def _left_by(targets: np.ndarray, now: np.ndarray, before: np.ndarray) -> np.ndarray:
    """Return each column's share of variance left after regressing on the targets and on its own previous value."""
    both = np.hstack([now, before])
    now, before = np.hsplit(both - targets @ np.linalg.lstsq(targets.T @ targets, targets.T @ both, rcond=1e-13)[0], 2)
    slopes = (now * before).sum(axis=0) / np.maximum((before**2).sum(axis=0), 1e-9)
    return ((now - slopes * before) ** 2).sum(axis=0) / (len(now) - targets.shape[1])
