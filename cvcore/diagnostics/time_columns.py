"""The columns that could say when each row happened, judged by name and form alone."""

from collections.abc import Sequence

import numpy as np

from cvcore.diagnostics import vocabulary
from cvcore.diagnostics.columns import Column

_MOST_CLOCKS, _MOST_COUNTERS = 4, 2
_IN_RUNS = 0.25
"""The most disorder in years that are sorted anew for each country or product."""
_STAND_IN = 0.2
"""A share of rows at the last of many dates that marks it as a stand-in for "not yet"."""


def clocks_among(columns: Sequence[Column]) -> list[Column]:
    """Dates first, and the finer first."""
    clocks = [column for column in columns if _is_clock(column) and not _describes_the_thing(column, columns)]
    return sorted(clocks, key=lambda clock: (clock.kind != "date", -clock.distinct))[:_MOST_CLOCKS]


def counters_among(columns: Sequence[Column]) -> list[Column]:
    """Step counters and Unix times that have no telling name."""
    return [column for column in columns if _is_counter(column)][:_MOST_COUNTERS]


def _is_clock(column: Column) -> bool:
    words = set(column.words) - vocabulary.NUMBERING - vocabulary.CLOCK_QUALIFIERS
    if column.kind == "text" and not column.holds_periods:
        return False
    stamped = column.kind == "date" or column.holds_periods or not vocabulary.STAMPS.isdisjoint(column.words[-1:])
    named = bool(words) and words <= vocabulary.CLOCKS | vocabulary.CYCLES
    if not (stamped or named) or column.distinct < 3 or column.present < 0.7 * len(column.series):
        return False
    if stamped:
        return column.distinct < 20 or np.mean(column.numbers == np.nanmax(column.numbers)) < _STAND_IN
    if column.is_sorted or (column.holds_years and column.disorder <= _IN_RUNS):
        return True
    # Out of order, "time" may be a duration. Periods hold about equal numbers of rows, and go on past the end of
    # a calendar's cycle.
    even = not column.continuous and column.sizes.std() < 0.25 * column.sizes.mean()
    in_turn = column.distinct > 0.5 * np.ptp(column.levels) or column.sizes.min() > 1
    fewest = 60 if words & vocabulary.CYCLES else 12 if words == {"time"} else 0
    return even and in_turn and column.distinct > fewest


def _describes_the_thing(clock: Column, columns: Sequence[Column]) -> bool:
    """A hire date or a car's year is an age. It moves the target as time would, but new rows have old values too."""
    if not vocabulary.NOT_WHEN_OBSERVED.isdisjoint(clock.words):
        return True
    if not vocabulary.RECENCY.isdisjoint(clock.words):
        return not clock.is_sorted
    for name, companions in vocabulary.AGES_BESIDE.items():
        if set(clock.words) - vocabulary.STAMPS == {name}:
            return sum(not companions.isdisjoint(column.words) for column in columns) >= 1 + (name == "year")
    return False


def _is_counter(column: Column) -> bool:
    if column.kind != "number" or not vocabulary.NUMBERING.isdisjoint(column.words):
        return False
    if column.name.lower().endswith("id"):
        return False
    first = column.numbers[0]
    unit = 1e12 if first > 1e11 else 1e9
    return column.counts_rows or (first >= unit and bool((np.abs(column.numbers / unit - 1.6) < 0.6).all()))
