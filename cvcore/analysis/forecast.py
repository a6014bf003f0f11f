"""A forecast's stored predictions, laid out by time and by how far ahead they were made."""

import math

import numpy as np
import pandas as pd

from cvcore.cache import cached
from cvcore.errors import InputError
from cvcore.scoring import Result
from cvcore.tables.recipe.features import as_dates
from cvcore.techniques.time_ordered import time_steps
from cvcore.words import quoted

MOST_TIMES = 800
MOST_STEPS = 14
"""More times, or steps ahead, are averaged in runs of equal length."""
LEAST_HISTORY = 24


def is_forecast(result: Result) -> bool:
    """Return whether the result predicts numbers forward in time."""
    return result.splits.forward and result.problem.task == "regression"


@cached
def _series(result: Result) -> tuple[np.ndarray, list[str]]:
    """Return each row's series as a number, and their names."""
    keys = result.problem.series
    if keys is None:
        return np.zeros(result.splits.n_rows, dtype=int), []
    codes = keys.groupby(list(keys), dropna=False).ngroup().to_numpy()
    firsts = keys.iloc[np.unique(codes, return_index=True)[1]]
    return codes, [", ".join(map(str, values)) for values in firsts.itertuples(index=False)]


def series_names(result: Result) -> list[str]:
    """Return the names of the table's series, in order; none if it is a single series."""
    return _series(result)[1]


@cached
def over_time(
    result: Result, model: str | None = None, series: str | None = None, least_rows: int = 1, total: bool = False
) -> pd.DataFrame:
    """Return what happened and what was predicted at each time.

    Parameters
    ----------
    result
        Of a regression that was tested forward in time.
    model
        By default the first.
    series
        One of `series_names`. By default the average of all series. Rows of one series and time are averaged.
    least_rows
        Neighbouring times are averaged until each line stands for this many rows. A smaller fold is left out.
    total
        Add the series up instead, for a target such as sales.

    Returns
    -------
    DataFrame
        `time`, `fold` (-1 before the first), `actual`, `predicted` and `baseline`, with `times`, the number of
        distinct times that the line averages. It starts a little before the first fold.
    """
    _check(result)
    problem, splits, (codes, names) = result.problem, result.splits, _series(result)
    if series is not None and series not in names:
        raise InputError(f"There is no series {quoted(series)}. Choose one that series_names gives.")
    steps = time_steps(problem)
    rows = pd.DataFrame({"step": steps, "series": codes, "fold": -1, "actual": problem.outcomes})
    rows.loc[splits.test_rows, "fold"] = splits.fold_of
    for column, name in (("predicted", model), ("baseline", result.baseline("mae"))):
        rows.loc[splits.test_rows, column] = result.run(name).predictions.predicted
    first, last = steps[splits.test_rows].min(), steps[splits.test_rows].max()
    oldest = max(0, first - max((last + 1 - first) // 4, LEAST_HISTORY))
    rows = rows[rows.step.between(oldest, last) & (series is None or codes == names.index(series))]
    by_time = rows.groupby(["fold", "step", "series"]).mean().groupby(["fold", "step"])
    times = by_time.sum(min_count=1) if total else by_time.mean()
    times = times.assign(rows=rows.groupby(["fold", "step"]).size()).reset_index()
    length = _run_length(result, max(len(times) / MOST_TIMES, least_rows / times.rows.median()))
    sizes = times.groupby("fold").step.transform("size")
    runs = times.groupby(["fold", times.groupby("fold").cumcount() * np.maximum(sizes // length, 1) // sizes])
    lines = runs[["actual", "predicted", "baseline"]].mean().assign(step=runs.step.median().astype(int))
    lines = lines.assign(times=runs.size())[runs.rows.sum() >= least_rows]
    lines = lines.droplevel(1).reset_index().sort_values("step", ignore_index=True)
    return lines.assign(time=_distinct_times(result)[lines.step])[["time", *lines.columns.drop("step")]]


@cached
def error_by_step(result: Result, model: str | None = None) -> pd.DataFrame:
    """Return the average miss by how far ahead it was made.

    Parameters
    ----------
    result
        Of a regression that was tested forward in time.
    model
        By default the first.

    Returns
    -------
    DataFrame
        `ahead` (distinct times after the last one trained on), the mean absolute error of the `model` and of the
        best simple `baseline`, and the `rows` behind them.
    """
    _check(result)
    ahead, actual = steps_ahead(result), result.problem.outcomes[result.splits.test_rows]
    misses = {
        column: np.abs(result.run(name).predictions.predicted - actual)
        for column, name in (("model", model), ("baseline", result.baseline("mae")))
    }
    length = _run_length(result, (np.ptp(ahead) + 1) / MOST_STEPS)
    runs = pd.DataFrame({"ahead": ahead} | misses).groupby((ahead - ahead.min()) // length)
    return runs.mean().assign(rows=runs.size()).reset_index(drop=True)


def steps_ahead(result: Result) -> np.ndarray:
    """Return, per stored prediction, how many distinct times it lies after the last one trained on."""
    splits, steps = result.splits, time_steps(result.problem)
    origins = np.array([steps[train].max() if len(train) else steps[test].min() - 1 for train, test in splits])
    return steps[splits.test_rows] - origins[splits.fold_of]


def _run_length(result: Result, least: float) -> int:
    """Return how many times to average: whole seasons where a fold has several, or the runs would beat against them."""
    cadence, horizon = result.problem.cadence, result.splits.horizon or 0
    season = cadence.season[1] if cadence.season and cadence.complete else 1
    return season * math.ceil(least / season) if least > 1 and horizon >= 4 * season else math.ceil(least)


def _distinct_times(result: Result) -> pd.Index:
    """Return the times in order, as dates where they are dates; without a time column, the rows' numbers."""
    times, cadence = result.problem.time, result.problem.cadence
    if times is None:
        return pd.RangeIndex(1, result.splits.n_rows + 1)
    distinct = times.dropna().drop_duplicates().sort_values()
    return pd.Index(distinct if cadence.written == "number" else as_dates(distinct, cadence.written))


def _check(result: Result) -> None:
    if not is_forecast(result):
        raise InputError("This needs a number predicted forward in time. Evaluate with techniques.TimeOrdered().")
