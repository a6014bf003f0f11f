"""The columns that could say when each row happened, whatever the order of the rows."""

from collections.abc import Sequence

import numpy as np

from cvcore.diagnostics import name_hints, thresholds
from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.label_form import effective_count, end_share

_UNIX_SECONDS = (1e9, 2.2e9)
"""From 2001 to 2039."""


def is_calendar(column: Column) -> bool:
    """Return whether the values are dates, periods such as 2024-W07, or years."""
    if column.kind == "date" or column.holds_periods:
        return True
    return column.kind == "number" and not column.numbers[0] < 1800 and column.present > 0 and column.holds_years


def time_columns_among(columns: Sequence[Column], in_panel: bool) -> list[Column]:
    """Return the likeliest columns first: dates, then other calendars, and the finer before the coarser.

    `in_panel` says that entities have several rows each, so that a short count of weeks may be their time.
    """
    found = [c for c in columns if _tells_time(c, in_panel) and not name_hints.named_as_age(c, list(columns))]
    found = [column for column in found if not any(_long_before(column, other) for other in found[:10])]
    found.sort(key=lambda column: (column.kind != "date", not is_calendar(column), -column.distinct, column.name))
    return found[: thresholds.MOST_TIME_COLUMNS]


def _tells_time(column: Column, in_panel: bool) -> bool:
    stamped = column.kind == "date" or column.holds_periods
    named = column.kind == "number" and name_hints.named_as_time(column)
    if not (stamped or named or is_calendar(column) or _holds_unix_times(column)):
        return False
    if column.distinct < 3 or column.present < thresholds.TIMES_KNOWN * len(column.series):
        return False
    if stamped:
        # Many rows on the last of many dates mean "not yet".
        at_the_end = np.mean(column.numbers == np.nanmax(column.numbers))
        return column.distinct < 2 / thresholds.PLACEHOLDER_SHARE or at_the_end < thresholds.PLACEHOLDER_SHARE
    if end_share(column) < thresholds.END_SHARE:
        return False
    if not named or is_calendar(column):
        return True
    if not _ticks_evenly(column):
        return False
    # Months 1 to 12 come round again, and a few values named "time" are a setting of an experiment.
    cycle = max(name_hints.CYCLE_LENGTHS.get(word, 0) for word in column.words)
    long = column.distinct > thresholds.LONGEST_STUDY and np.ptp(column.levels) > cycle
    # "Time" in a study counts from each subject's own start, whereas a panel's months may be shared.
    shared = in_panel and (cycle > 0 or "year" in column.words)
    return long or (not column.continuous and (shared or column.distinct == column.present))


def _holds_unix_times(column: Column) -> bool:
    if column.kind != "number" or not column.numbers[0] >= _UNIX_SECONDS[0] or column.named_as_number:
        return False
    seconds = column.numbers / (1000 if column.numbers[0] > 1e11 else 1)
    return bool(np.nanmin(seconds) >= _UNIX_SECONDS[0] and np.nanmax(seconds) <= _UNIX_SECONDS[1])


def _ticks_evenly(column: Column) -> bool:
    """Return whether the values come in equal steps with about as many rows at each, as durations do not."""
    steps = np.diff(np.sort(column.levels).astype(float))
    equal_steps = np.mean(np.abs(steps / np.median(steps) - 1) < 0.5) >= thresholds.NEARLY_ALL
    return bool(equal_steps and effective_count(column.sizes) >= 2 * thresholds.EVEN_USE * column.distinct)


def _long_before(column: Column, other: Column) -> bool:
    """Return whether one calendar reaches far back before another, as years of birth do before years of visits."""
    if column is other or not all(each.kind == "date" or each.holds_years for each in (column, other)):
        return False
    own, later = (c.series.dt.year.to_numpy(float) if c.kind == "date" else c.numbers for c in (column, other))
    spans = [np.nanmax(years) - np.nanmin(years) + 1 for years in (own, later)]
    return bool(spans[0] > 2 * spans[1] and np.mean(own > later) < 1 - thresholds.ALL_BUT_SLIPS)
