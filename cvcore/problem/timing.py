"""The column that says when each row happened, and whether the target depends on it."""

from collections.abc import Sequence

import numpy as np
from scipy.special import chdtri, ndtri

from cvcore.problem import vocabulary
from cvcore.problem.columns import Column
from cvcore.problem.evidence import Entity, Timing
from cvcore.problem.survey import SAMPLE_ROWS, Survey, level_means, standardised, unexplained

_FALSE_ALARMS = 0.001
"""For each test, shared among the series that it is tried on."""
_LEAST_SHARE = 0.02
_FEWEST_ROWS, _FEWEST_TIMES = 15, 5
_PERIODS = 8
_STRETCHES = 40


def find_time(columns: Sequence[Column], survey: Survey, entity: Entity | None) -> tuple[Column | None, Timing | None]:
    """The best time column, and the evidence that rows depend on it."""
    clocks = sorted(filter(_is_clock, columns), key=lambda clock: (clock.kind != "date", -clock.distinct))[:4]
    for clock in clocks:
        if timing := time_dependence(clock, survey):
            return clock, timing
    if clocks:
        return clocks[0], None
    # An entity's rows tend to be numbered together, which would look like dependence on the counter.
    counters = [] if entity else [column for column in columns if _is_unnamed_clock(column)]
    for counter in counters[:2]:
        if timing := time_dependence(counter, survey, doubtful=True):
            return counter, timing
    return None, None


def _is_clock(column: Column) -> bool:
    if column.kind == "text":
        return False
    words = {word for word in column.words if word not in vocabulary.NUMBERING}
    stamped = column.kind == "date" or not {"date", "timestamp", "datetime"}.isdisjoint(column.words[-1:])
    if not (stamped or (words and words <= vocabulary.CLOCKS | vocabulary.CYCLES)):
        return False
    if words & vocabulary.NOT_WHEN_OBSERVED or column.distinct < 3 or column.present < 0.7 * len(column.series):
        return False
    if stamped or _is_sorted(column):
        return True
    # Out of order, "year" may be a car's model year and "time" a duration. Periods hold about equal numbers
    # of rows, and go on past the end of a calendar's cycle.
    even = not column.continuous and column.sizes.std() < 0.25 * column.sizes.mean()
    in_turn = column.distinct > 0.5 * np.ptp(column.levels) or column.sizes.min() > 1
    return even and in_turn and (words.isdisjoint(vocabulary.CYCLES) or column.distinct > 60)


def _is_unnamed_clock(column: Column) -> bool:
    """A step counter, or Unix time in seconds or milliseconds."""
    if column.kind != "number" or not vocabulary.NUMBERING.isdisjoint(column.words):
        return False
    first = column.numbers[0]
    unit = 1e12 if first > 1e11 else 1e9
    return column.counts_rows or (first >= unit and bool((np.abs(column.numbers / unit - 1.6) < 0.6).all()))


def _is_sorted(column: Column) -> bool:
    steps = np.diff(column.numbers[~np.isnan(column.numbers)])
    return bool((steps >= 0).all() or (steps <= 0).all())


def time_dependence(clock: Column, survey: Survey, doubtful: bool = False) -> Timing | None:
    """A `doubtful` clock may be a mere row number, so it takes a strong pattern that no feature explains."""
    rows = survey.order[~np.isnan(clock.numbers[survey.order])]
    if len(rows) < _FEWEST_ROWS or (clock.distinct < _FEWEST_TIMES and not clock.holds_years):
        return None
    rows = _stretches(rows[np.argsort(clock.numbers[rows], kind="stable")])
    (inputs, _), outcomes = survey.inputs(rows, without=clock.name), survey.outcomes(rows)
    rest = unexplained(inputs, outcomes)
    persistence = _neighbours(outcomes)
    if doubtful:
        strength = _neighbours(rest)
        if strength < 0.06 or not inputs.size or _sorted_by_target(survey, rows):
            return None
        return Timing(clock.name, "neighbours", strength, persistence)
    series = np.hstack([outcomes, rest])
    signs = [
        Timing(clock.name, "drift", _drift(series), persistence),
        Timing(clock.name, "neighbours", _neighbours(series), persistence),
        Timing(clock.name, "relation", _drift(standardised(inputs * rest[:, :1])), persistence),
        Timing(clock.name, "lag", _lag(clock, survey), persistence),
    ]
    strongest = max(signs, key=lambda timing: timing.strength)
    return strongest if strongest.strength >= _LEAST_SHARE else None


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
        if between > chdtri(periods - 1, _FALSE_ALARMS / 2 / count):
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
