"""What to call folds: by their dates, by their group, or by their number."""

import numpy as np
import pandas as pd

from cvcore.cache import cached
from cvcore.scoring import Result
from cvcore.techniques import Predefined, Splits
from cvcore.words import one_line, shortened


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
            return _period(problem.cadence.label(times.min()), problem.cadence.label(times.max()))
    if len(folds) == 1 and problem.groups is not None and _one_group_each(result):
        group = problem.groups.iloc[splits.test(folds[0])[0]]
        if isinstance(group, str):
            return group
        return (
            f"{shortened(problem.groups.name, 14)} {f'{group:.15g}' if isinstance(group, float) else one_line(group)}"
        )
    if len(folds) == 1 and problem.folds is not None and isinstance(result.technique, Predefined):
        own = problem.folds.iloc[splits.test(folds[0])[0]]
        return f"Fold {own}" if own.isdigit() else f"{own.capitalize()} rows" if len(splits) == 1 else own
    return numbered(splits, folds)


def as_range(folds: int | range) -> range:
    return folds if isinstance(folds, range) else range(folds, folds + 1)


def _period(start: str, end: str) -> str:
    """Return '5 Mar – 1 Apr 2012', without the words that both ends share."""
    first, last = start.split(), end.split()
    if ":" in end:  # a time of day follows its date, which then loses its year
        first, last = [*first[:2], first[-1]], last[-1:] if first[:-1] == last[:-1] else [*last[:2], last[-1]]
        return " ".join(first) + f" – {' '.join(last)}" * (start != end)
    while first and first[-1:] == last[len(first) - 1 : len(first)]:
        first.pop()
    return f"{' '.join(first)} – {end}" if first else end


@cached
def _one_group_each(result: Result) -> bool:
    splits = result.splits
    if splits.groups is None or splits.repeats > 1:
        return False
    codes = pd.factorize(result.problem.groups)[0][splits.test_rows]
    return bool(np.array_equal(codes, codes[splits.offsets[:-1]][splits.fold_of]))
