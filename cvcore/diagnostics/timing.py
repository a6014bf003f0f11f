"""Whether the target depends on when each row happened."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy.special import betainccinv, ndtri

from cvcore.diagnostics import thresholds
from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.evidence import Entity, Timing
from cvcore.diagnostics.label_form import crossed_with
from cvcore.diagnostics.matrices import level_means, standardised, unexplained
from cvcore.diagnostics.survey import Survey, on_rows, stretches
from cvcore.diagnostics.time_columns import time_columns_among

_PERIODS = (2, 8)
"""Halves show a trend best, and eighths a level that wanders."""
_LOWEST = 100
"""How many of each column's lowest values are compared, to find one that repeats another a step later."""


def find_time(columns: Sequence[Column], survey: Survey, entity: Entity | None) -> tuple[Column | None, Timing | None]:
    """Return the best time column, and the evidence that rows depend on it."""
    candidates = time_columns_among([c for c in columns if not entity or c.name not in entity.columns], bool(entity))
    for column in candidates:
        if timing := time_dependence(column, survey):
            return column, timing
    return next(iter(candidates), None), None


def time_dependence(time: Column, survey: Survey) -> Timing | None:
    """Return the strongest sign that the rows depend on this column, if any is beyond chance and large enough."""
    rows = _in_order(time, survey)
    if len(rows) < thresholds.FEWEST_TIMED_ROWS:
        return None
    (inputs, _), outcomes = survey.inputs(rows, without=time.name), survey.outcomes(rows)
    rest = unexplained(inputs, outcomes)
    series, persistence = np.hstack([outcomes, rest]), persistence_of(outcomes)
    signs = [
        Timing(time.name, "drift", _drift(series), persistence),
        Timing(time.name, "neighbours", autocorrelation_share(series), persistence),
    ]
    if max(sign.strength for sign in signs) < thresholds.SMALLEST_EFFECT:
        signs = [
            Timing(time.name, "relation", _drift(standardised(inputs * rest[:, :1])), persistence),
            Timing(time.name, "neighbours", _within_series(time, survey), persistence),
            Timing(
                time.name,
                "lag",
                thresholds.SMALLEST_EFFECT * (_has_lags(survey) or _runs_on(time, inputs)),
                persistence,
            ),
        ]
    strongest = max(signs, key=lambda sign: sign.strength)
    return strongest if strongest.strength >= thresholds.SMALLEST_EFFECT else None


def autocorrelation_share(series: np.ndarray) -> float:
    """Return the largest share of a series' variation that the previous row accounts for, if beyond chance."""
    products = series[1:] * series[:-1]
    correlation = products.mean(axis=0)
    # In a rare class one adjacent pair is a large product, so the products' own spread sets the bar too.
    spread = np.maximum(products.std(axis=0), 1) / np.sqrt(len(products))
    beyond = correlation > -ndtri(thresholds.FALSE_ALARMS / series.shape[1]) * spread
    return float((correlation * beyond).max() ** 2)


def persistence_of(outcomes: np.ndarray) -> float:
    """Return the share of variation that the previous row accounts for, as it is or with the usual step added."""
    return max(autocorrelation_share(outcomes), 1 - float(np.diff(outcomes, axis=0).var()))


def _in_order(time: Column, survey: Survey, key: Column | None = None) -> np.ndarray:
    """Return runs of rows in time order, series by series if `key` names the series."""
    rows = survey.order[~np.isnan(time.numbers[survey.order])]
    return stretches(rows[np.lexsort([each.numbers[rows] for each in (time, key) if each])])


def _drift(series: np.ndarray) -> float:
    """Return the largest share of a series' variation that lies between periods, if chance cannot explain it."""
    rows, count = series.shape
    best = 0.0
    for periods in _PERIODS if count else ():
        sizes, means = level_means(np.arange(rows) * periods // rows, series)
        between = (sizes @ means**2).max()
        level = thresholds.FALSE_ALARMS / len(_PERIODS) / count
        if between > rows * betainccinv((periods - 1) / 2, (rows - periods) / 2, level):
            best = max(best, (between - periods + 1) / rows)
    return float(best)


def _within_series(time: Column, survey: Survey) -> float:
    """Return the share of variation about each series' own level that its previous row accounts for.

    The series are those of a column that has a row for each time, such as the city in a table of cities by month.
    """
    keys = [each for each in survey.sampled if not each.continuous and 1 < each.distinct <= len(survey.sample) / 5]
    if not (crossed := crossed_with(on_rows(time, survey.sample), keys)):
        return 0
    name = min(crossed, key=lambda each: (each.distinct, each.name)).name
    key = next(column for column in survey.features if column.name == name)
    rows = _in_order(time, survey, key)
    series, outcomes = key.codes[rows] + 1, survey.outcomes(rows)
    return autocorrelation_share(standardised((outcomes - level_means(series, outcomes)[1][series]).round(9)))


def _runs_on(time: Column, inputs: np.ndarray) -> bool:
    """Return whether there is one row for each time and most features are strongly autocorrelated, as prices are."""
    if time.distinct < thresholds.NEARLY_ALL * time.present or inputs.shape[1] < 2:
        return False
    return bool(np.mean((inputs[1:] * inputs[:-1]).mean(axis=0) >= thresholds.RUNS_ON) > 0.5)


def _has_lags(survey: Survey) -> bool:
    """Return whether one measurement holds another's values in other rows, as yesterday's return does today's."""
    columns = [column for column in (*survey.measured, survey.target) if column.continuous]
    count = min(_LOWEST, len(survey.order) // 4)
    if count < thresholds.FEWEST_TIMED_ROWS:
        return False
    lowest = {column: set(np.partition(column.numbers, count)[:count]) for column in columns}
    return any(
        len(lowest[one] & lowest[other]) >= thresholds.NEARLY_ALL * count
        and np.mean(one.numbers == other.numbers) < 0.5
        for one, other in combinations(columns, 2)
    )
