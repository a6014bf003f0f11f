"""Columns that hold the target's mean in each group, such as a rate by postcode."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import fdtr

from cvcore.diagnostics import thresholds
from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.evidence import Leak
from cvcore.diagnostics.survey import Survey


def group_mean_leaks(columns: Sequence[Column], keys: Sequence[Column], survey: Survey) -> list[Leak]:
    """Return the numeric `columns` that hold the target's mean in each group, plain or smoothed.

    Every row is used, since a sample of a group has another mean.
    """
    target = survey.target
    if target.kind == "number" and (survey.task == "regression" or target.distinct > 2):
        targets = [target.numbers]
    else:
        targets = [(target.codes == code) * 1.0 for code in range(target.distinct)][: thresholds.FEW_VALUES]
    keys = [key for key in keys if key.distinct >= thresholds.FEWEST_GROUPS]
    leaks = {}
    for column in columns:
        for y in targets:
            if (scale := _scale_of_means(column.numbers, y)) and (leak := _as_mean(column, scale, y, keys)):
                leaks[column.name] = leak
    return list(leaks.values())


def _scale_of_means(values: np.ndarray, y: np.ndarray) -> float | None:
    """Return 1, or 100 for a percentage, if the column has the target's average and stays within its range."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    for scale in (1, 100):
        within = -1e100 < y.min() <= low / scale < high / scale <= y.max() < 1e100
        if within and abs(np.nanmean(values) / scale - y.mean()) < thresholds.SAME_AVERAGE * y.std():
            return scale
    return None


def _as_mean(column: Column, scale: float, y: np.ndarray, keys: Sequence[Column]) -> Leak | None:
    """Return a leak if the column is the target's mean by one of `keys`, or by its own values."""
    known = ~np.isnan(column.numbers)
    values, y = column.numbers[known] / scale, y[known]
    for key in (*(key for key in keys if key is not column), column):
        groups = pd.factorize(key.codes[known])[0]
        last = np.zeros(groups.max() + 1)
        last[groups] = values
        if (last[groups] == values).all() and _too_close_to_means(last, groups, y):
            return Leak((column.name,), 1, "group mean", () if key is column else (key.name,))
    return None


def _too_close_to_means(values: np.ndarray, groups: np.ndarray, y: np.ndarray) -> bool:
    """Return whether the groups' means follow `values` more closely than their own sampling noise allows.

    Even the true rate of each group would miss its observed rate by that noise.
    """
    sizes = np.bincount(groups)
    means, spare = np.bincount(groups, y) / sizes, len(y) - len(sizes)
    if len(sizes) < thresholds.FEWEST_GROUPS or spare < thresholds.FEWEST_GROUPS:
        return False
    noise = ((y - means[groups]) ** 2).sum() / spare
    between = np.cov(values, means, fweights=sizes, bias=True) * len(y)
    if not noise or not between[0, 0] or between[0, 1] <= 0:
        return False
    misfit = max(between[1, 1] - between[0, 1] ** 2 / between[0, 0], 0)
    ratio = misfit / (len(sizes) - 2) / noise
    follows = (
        misfit < (1 - thresholds.RIVAL) * between[1, 1] and between[0, 0] <= thresholds.MEANS_SPREAD * between[1, 1]
    )
    return bool(follows and ratio < 0.5 and fdtr(len(sizes) - 2, spare, ratio) < thresholds.MEANS_BY_CHANCE)
