"""What to call folds: by their dates, by their group, or by their number."""

from typing import Any

import numpy as np
import pandas as pd

from cvcore.cache import cached
from cvcore.problem.cadence import TOLERANCE, Cadence
from cvcore.scoring import Result
from cvcore.techniques import Predefined, Splits
from cvcore.words import one_line, shortened

LONGEST_WITH_HOURS = pd.Timedelta(days=3)
"""A longer period is named by its days alone."""


def numbered(splits: Splits, folds: range) -> str:
    """Return 'Fold 3', or 'Folds 38–56'."""
    if len(folds) == 1:
        return splits.label(folds[0])
    return f"Folds {splits.number(folds[0])}–{splits.number(folds[-1])}"


def fold_name(result: Result, folds: int | range) -> str:
    """Return the name of a fold, or of a run of folds: the period that it tests, its group, or else its label."""
    folds = as_range(folds)
    problem, splits = result.problem, result.splits
    if splits.forward and problem.time is not None:
        times = problem.time.iloc[splits.test_rows[splits.entries(np.array(folds))]].dropna()
        if len(times):
            return _period(problem.cadence, times.min(), times.max())
    if len(folds) == 1 and problem.groups is not None and _one_group_each(result):
        group = problem.groups.iloc[splits.test(folds[0])[0]]
        if isinstance(group, str):
            return group
        value = f"{group:.15g}" if isinstance(group, float) else one_line(group)
        return f"{shortened(problem.groups.name, 14)} {value}"
    if len(folds) == 1 and problem.folds is not None and isinstance(result.technique, Predefined):
        own = problem.folds.iloc[splits.test(folds[0])[0]]
        if own.isdigit():
            return f"Fold {own}"
        return f"{own.capitalize()} rows" if len(splits) == 1 else own
    return numbered(splits, folds)


def as_range(folds: int | range) -> range:
    return folds if isinstance(folds, range) else range(folds, folds + 1)


def _period(cadence: Cadence, start: Any, end: Any) -> str:
    """Return '5 Mar – 1 Apr 2012', without the parts that both ends share."""
    if not isinstance(start, pd.Timestamp) or start == end:
        return " – ".join(dict.fromkeys(map(cadence.label, (start, end))))
    if cadence.unit == "months":
        return f"{f'{start:%b}' if start.year == end.year else cadence.label(start)} – {cadence.label(end)}"
    if cadence.step < 1 - TOLERANCE and end - start < LONGEST_WITH_HOURS:
        last_day = f"{end.day} {end:%b} " if start.date() != end.date() else ""
        return f"{start.day} {start:%b %H:%M} – {last_day}{end:%H:%M}"
    differing = " %b %Y" if start.year != end.year else " %b" if start.month != end.month else ""
    return f"{start.day}{start.strftime(differing)} – {end.day} {end:%b %Y}"


@cached
def _one_group_each(result: Result) -> bool:
    splits = result.splits
    if splits.groups is None or splits.repeats > 1:
        return False
    codes = pd.factorize(result.problem.groups)[0][splits.test_rows]
    return bool(np.array_equal(codes, codes[splits.offsets[:-1]][splits.fold_of]))
