"""A date that tells the target by how far it lies from another: a status set before or after the day of arrival."""

import calendar
from collections.abc import Iterator, Sequence
from itertools import combinations, islice, product

import numpy as np
import pandas as pd

from cvcore.diagnostics import thresholds
from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.evidence import Leak
from cvcore.diagnostics.leaks.chance import neg_log_p
from cvcore.diagnostics.leaks.cuts import Cuts

_MONTHS = {name.lower(): number for number, name in enumerate(calendar.month_abbr) if name}


def date_gap_leaks(columns: Sequence[Column], rows: np.ndarray, y: np.ndarray, classes: bool) -> list[Leak]:
    """Return the dates whose distance from another date, whole or in three columns, gives `y`."""
    whole = [column for column in columns if column.kind == "date"][: thresholds.MOST_KEYS]
    days = {(column.name,): _days(column.series.iloc[rows]) for column in whole}
    leaks: dict[tuple[str, ...], Leak] = {}
    for first, second in combinations(days, 2):
        gap = days[second] - days[first]
        if agreement := _agreement(gap, y, classes):
            # The date that always comes later is the outcome's. If neither does, either may be.
            made = second if np.nanmin(gap) >= 0 else first if np.nanmax(gap) <= 0 else first + second
            leaks[made] = Leak(made, agreement, "gap", tuple(name for name in first + second if name not in made))
    for parts, assembled in islice(_dates_in_parts(columns, rows), thresholds.MOST_KEYS) if days else ():
        for name in days:
            if agreement := _agreement(days[name] - assembled, y, classes):
                leaks[name] = Leak(name, agreement, "gap", parts)
    return list(leaks.values())


def _agreement(gap: np.ndarray, y: np.ndarray, classes: bool) -> float:
    known = ~np.isnan(gap)
    gap, y = gap[known], y[known]
    if known.mean() < thresholds.FILLED_SHARE or not np.ptp(gap) or not np.ptp(y):
        return 0
    if classes:
        agreement = Cuts.best(gap, y).agreement if neg_log_p(y, 1) > thresholds.NEG_LOG_P_EXCEPTIONS else 0
    else:
        agreement = np.corrcoef(gap, y / np.abs(y).max())[0, 1] ** 2 if len(y) >= thresholds.CURVE_ROWS else 0
    return float(agreement) if agreement >= thresholds.NEARLY_ALL else 0


def _dates_in_parts(columns: Sequence[Column], rows: np.ndarray) -> Iterator[tuple[tuple[str, ...], np.ndarray]]:
    """Yield each year, month and day that make real dates, known by their values alone."""
    coded = [column for column in columns if not column.continuous and column.kind != "date"]
    years = [column for column in coded if column.holds_years]
    months = {column: numbers for column in coded if (numbers := _month_numbers(column, rows)) is not None}
    days = [column for column in coded if column.kind == "number" and _spans(column.levels, 28, 31)]
    for year, month, day in product(years, months, days):
        parts = pd.DataFrame({"year": year.numbers[rows], "month": months[month], "day": day.numbers[rows]})
        yield (year.name, month.name, day.name), _days(pd.to_datetime(parts, errors="coerce"))


def _month_numbers(column: Column, rows: np.ndarray) -> np.ndarray | None:
    if column.kind == "number":
        return column.numbers[rows] if column.distinct > 2 and _spans(column.levels, 6, 12) else None
    numbers = [_MONTHS.get(level[:3].lower(), np.nan) for level in column.levels[:13]]
    return None if np.isnan(numbers).any() or len(numbers) > 12 else np.append(numbers, np.nan)[column.codes[rows]]


def _spans(levels: pd.Index | np.ndarray, lowest_top: int, highest_top: int) -> bool:
    return bool(levels.min() >= 1 and lowest_top <= levels.max() <= highest_top)


def _days(dates: pd.Series) -> np.ndarray:
    return ((dates.dt.tz_localize(None).dt.as_unit("s") - np.datetime64(0, "s")) / pd.Timedelta(days=1)).to_numpy()
