"""Columns made from a run of the target that includes its own row or later ones: a moving mean or peak, or a change."""

from collections.abc import Sequence
from itertools import product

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
    targets = standardised(run)
    now, before = now[complete][:, filled], before[complete][:, filled]
    errors, past_errors = (
        _left_by(each, standardised(now), standardised(before)) for each in (targets, targets[:, :back])
    )
    leaks = []
    for place, values, error, past_error in zip(filled, now.T, errors, past_errors, strict=True):
        needs_now = past_error > thresholds.WINDOW_GAIN * max(error, 1e-12) and 1e-100 < np.ptp(values) < 1e100
        is_a_sum = needs_now and is_rounding(error, rounding_variance(values) / values.var())
        if is_a_sum or _is_picked_from(values, run, back):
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


def running_mean_leaks(columns: Sequence[Column], y: np.ndarray, order: np.ndarray, series: np.ndarray) -> list[Leak]:
    """Return the columns that always move part of the way to their own row's target, as a mean so far does.

    So too those that grow by it, as a total for the month so far does.
    """
    order = order[: thresholds.LEAK_ROWS]
    before, now = np.array([order[:-1], order[1:]])[:, np.diff(series[order]) == 0]
    leaks = []
    for column in columns:
        last, values = column.numbers[before], column.numbers[now]
        wanted, step = y[now] - last, values - last
        # A mean of earlier rows moves towards the earlier target, so only rows where that lay the other way can tell.
        telling = (np.sign(wanted) * np.sign(y[before] - last) < 0) & (np.abs(step) > 0)
        follows = (np.sign(step) == np.sign(wanted)) & (np.abs(step) < np.abs(wanted))
        fresh = (y[now] != y[before]) & ~np.isnan(step)
        adds = np.isclose(step, y[now], rtol=1e-3, atol=0) | (values == y[now])
        is_a_total = _holds(adds[fresh]) and (values == y[now])[fresh & (y[now] != 0)].mean() < 0.5
        if is_a_total or _holds(follows[telling]):
            leaks.append(Leak((column.name,), 1, "window"))
    return leaks


def _holds(rule: np.ndarray) -> bool:
    return len(rule) >= 2 * thresholds.CURVE_ROWS and bool(rule.mean() >= thresholds.CERTAIN)


def _is_picked_from(values: np.ndarray, run: np.ndarray, now: int) -> bool:
    """Return whether each value is the highest, lowest or median of the targets in its `run` around `now`."""
    if np.mean((run.min(axis=1) <= values) & (values <= run.max(axis=1))) < thresholds.CERTAIN:
        return False
    if not thresholds.FEWEST_GROUPS <= np.count_nonzero(values == run[:, now]) < thresholds.CERTAIN * len(run):
        return False
    trailing = [(now - back, now + 1) for back in range(1, now + 1)]
    centred = [(now - reach, now + reach + 1) for reach in range(1, run.shape[1] - now)]
    for (start, end), pick in product(trailing + centred, (np.max, np.min, np.median)):
        matches = np.isclose(pick(run[:, start:end], axis=1), values)
        if np.count_nonzero(~matches) <= (1 - thresholds.CERTAIN) * np.count_nonzero(values != np.median(values)):
            # Where the target seldom changes, the earlier rows alone give the same.
            earlier = np.isclose(pick(run[:, start:now], axis=1), values)
            return bool(np.count_nonzero(~earlier) >= thresholds.FEWEST_GROUPS)
    return False


def _left_by(targets: np.ndarray, now: np.ndarray, before: np.ndarray) -> np.ndarray:
    """Return each column's share of variance left after regressing on the targets and on its own previous value."""
    both = np.hstack([now, before])
    now, before = np.hsplit(both - targets @ np.linalg.lstsq(targets.T @ targets, targets.T @ both, rcond=1e-13)[0], 2)
    slopes = (now * before).sum(axis=0) / np.maximum((before**2).sum(axis=0), 1e-9)
    return ((now - slopes * before) ** 2).sum(axis=0) / (len(now) - targets.shape[1])
