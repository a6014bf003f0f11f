"""Whether the target depends on when each row happened."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import betainccinv, ndtri

from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.evidence import Entity, Timing
from cvcore.diagnostics.repeated import never_meet_twice
from cvcore.diagnostics.survey import SAMPLE_ROWS, Survey, level_means, standardised, unexplained
from cvcore.diagnostics.time_columns import clocks_among, counters_among

_FALSE_ALARMS = 0.001
"""For each test, shared among the series that it is tried on."""
_LEAST_SHARE = 0.02
_FEWEST_ROWS, _FEWEST_TIMES = 15, 5
_PERIODS = 8
_STRETCHES = 40
_FEWEST_LOGGED, _MOST_READINGS, _FEWEST_READ_VALUES = 100, 48, 20
_RUNS_ON = 0.7
"""The correlation between one row and the next that marks a log."""


def find_time(columns: Sequence[Column], survey: Survey, entity: Entity | None) -> tuple[Column | None, Timing | None]:
    """The best time column, and the evidence that rows depend on it, or else on their place in the file."""
    clocks = clocks_among(columns)
    for clock in clocks:
        if timing := time_dependence(clock, survey):
            return clock, timing
    # An entity's rows tend to be numbered and listed together, which would look like dependence on that order.
    if clocks or entity:
        return next(iter(clocks), None), None
    for counter in counters_among(columns):
        if timing := time_dependence(counter, survey, doubtful=True):
            return counter, timing
    return None, _logged_in_order(survey)


def _logged_in_order(survey: Survey) -> Timing | None:
    """A log without a clock: most readings, and what they leave of the target, run on from row to row."""
    readings = [column for column in survey.features[:_MOST_READINGS] if _is_reading(column)]
    if len(readings) < 2 or len(survey.order) < _FEWEST_LOGGED:
        return None
    rows = _stretches(np.sort(survey.order))
    values = standardised(np.column_stack([column.numbers[rows] for column in readings]))
    steps = np.diff(values, axis=0)
    # Sorting by a column makes it run on too, and blocks of one kind repeat their values.
    wandering = np.minimum((steps > 0).mean(axis=0), (steps < 0).mean(axis=0)) > 0.1
    smooth = (steps**2).mean(axis=0) < 2 * (1 - _RUNS_ON)
    if (smooth & wandering).mean() <= 0.5 or any(each.continuous and each.is_sorted for each in readings):
        return None
    outcomes = survey.outcomes(rows)
    strength = _neighbours(_beyond_curves(survey.inputs(rows)[0], outcomes))
    if strength < _RUNS_ON**2 or _sorted_by_target(survey, rows):
        return None
    return Timing(None, "neighbours", strength, _persistence(outcomes))


def _is_reading(column: Column) -> bool:
    return column.continuous or (column.kind == "number" and column.distinct > _FEWEST_READ_VALUES)


def time_dependence(clock: Column, survey: Survey, doubtful: bool = False) -> Timing | None:
    """A `doubtful` clock may be a mere row number, so it takes a strong pattern that no feature explains."""
    rows = _in_order(clock, survey)
    if len(rows) < _FEWEST_ROWS or (clock.distinct < _FEWEST_TIMES and not clock.holds_years):
        return None
    (inputs, _), outcomes = survey.inputs(rows, without=clock.name), survey.outcomes(rows)
    persistence = _persistence(outcomes)
    if doubtful:
        strength = _neighbours(_beyond_curves(inputs, outcomes))
        if strength < 0.06 or not inputs.size or _sorted_by_target(survey, rows):
            return None
        return Timing(clock.name, "neighbours", strength, persistence)
    rest = unexplained(inputs, outcomes)
    series = np.hstack([outcomes, rest])
    signs = [
        Timing(clock.name, "drift", _drift(series), persistence),
        Timing(clock.name, "neighbours", _neighbours(series), persistence),
        Timing(clock.name, "relation", _drift(standardised(inputs * rest[:, :1])), persistence),
    ]
    strongest = max(signs, key=lambda timing: timing.strength)
    if strongest.strength >= _LEAST_SHARE and strongest.sign != "relation":
        return strongest
    if key := _series_key(clock, survey):
        other = Timing(clock.name, "neighbours", _within_series(clock, key, survey), persistence)
    else:
        other = Timing(clock.name, "lag", _lag(clock, survey), persistence)
    if strongest.strength >= max(_LEAST_SHARE, other.strength):
        return strongest
    return other if other.strength else None


def _series_key(clock: Column, survey: Survey) -> Column | None:
    """The city, in a table with a row for each city and month."""
    times = pd.factorize(clock.numbers[survey.sample], use_na_sentinel=False)[0]
    for key, sampled in zip(survey.features, survey.sampled, strict=False):
        repeats = not sampled.continuous and 1 < sampled.distinct <= len(times) / _FEWEST_TIMES
        if repeats and never_meet_twice(times, sampled.codes + 1):
            return key
    return None


def _within_series(clock: Column, key: Column, survey: Survey) -> float:
    """The share of variation that the previous row of the same series accounts for, beyond that series' level."""
    rows = _in_order(clock, survey, key)
    series, outcomes = key.codes[rows] + 1, survey.outcomes(rows)
    own = (outcomes - level_means(series, outcomes)[1][series]).round(9)
    share = _neighbours(standardised(own))
    return share * float(own.var()) if share >= _LEAST_SHARE else 0


def _beyond_curves(inputs: np.ndarray, outcomes: np.ndarray) -> np.ndarray:
    """In a file sorted by size, what a straight line leaves of a curve would run on from row to row."""
    sizes = inputs[:, np.abs(standardised(np.arange(len(inputs))[:, None]).T @ inputs)[0] > 0.85 * len(inputs)]
    return unexplained(standardised(np.hstack([inputs, sizes**2, sizes**3])), outcomes)


def _in_order(clock: Column, survey: Survey, key: Column | None = None) -> np.ndarray:
    rows = survey.order[~np.isnan(clock.numbers[survey.order])]
    return _stretches(rows[np.lexsort([each.numbers[rows] for each in (clock, key) if each])])


def _stretches(rows: np.ndarray) -> np.ndarray:
    """Runs of consecutive rows from start to end: a random sample would lose each row's neighbours."""
    if len(rows) <= SAMPLE_ROWS:
        return rows
    return np.concatenate([part[: SAMPLE_ROWS // _STRETCHES] for part in np.array_split(rows, _STRETCHES)])


def _drift(series: np.ndarray) -> float:
    """The largest share of a series' variation that lies between periods, if chance cannot explain it."""
    rows, count = series.shape
    if not count:
        return 0
    best = 0.0
    for periods in (2, _PERIODS):
        sizes, means = level_means(np.arange(rows) * periods // rows, series)
        between = (sizes @ means**2).max()
        if between > rows * betainccinv((periods - 1) / 2, (rows - periods) / 2, _FALSE_ALARMS / 2 / count):
            best = max(best, (between - periods + 1) / rows)
    return float(best)


def _neighbours(series: np.ndarray) -> float:
    """The largest share of a series' variation that the previous row accounts for, if beyond chance."""
    products = series[1:] * series[:-1]
    correlation = products.mean(axis=0)
    # In a rare class one adjacent pair is a large product, so the products' own spread sets the bar too.
    spread = np.maximum(products.std(axis=0), 1) / np.sqrt(len(products))
    beyond = correlation > -ndtri(_FALSE_ALARMS / series.shape[1]) * spread
    return float((correlation * beyond).max() ** 2)


def _persistence(outcomes: np.ndarray) -> float:
    """The share of variation that the previous row accounts for, as it is or with the usual step added."""
    return max(_neighbours(outcomes), 1 - float(np.diff(outcomes, axis=0).var()))


def _lag(clock: Column, survey: Survey) -> float:
    """How much better some feature tells the previous row's target than its own row's."""
    rows = np.sort(survey.order)
    if clock.numbers[rows[0]] > clock.numbers[rows[-1]]:
        rows = rows[::-1]
    rows = rows[np.argsort(clock.numbers[rows], kind="stable")][:2000]
    (inputs, _), outcomes = survey.inputs(rows, without=clock.name), survey.outcomes(rows)
    previous, own = (inputs[1:].T @ outcomes[:-1] / len(rows)) ** 2, (inputs.T @ outcomes / len(rows)) ** 2
    gain = float((previous - own).max(initial=0))
    return gain if gain > max(0.2, 25 / len(rows)) else 0


def _sorted_by_target(survey: Survey, rows: np.ndarray) -> bool:
    target = survey.target
    if survey.task == "classification":
        return int(np.count_nonzero(np.diff(target.codes[rows]))) < max(3 * target.distinct, len(rows) / 50)
    steps = np.diff(target.numbers[rows])
    return min((steps > 0).mean(), (steps < 0).mean()) < 0.05
