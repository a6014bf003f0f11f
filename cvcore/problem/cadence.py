"""How often a table's rows come, found from its times: the step, the season and round horizons."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cvcore.diagnostics.columns import digits_as_time
from cvcore.tables.recipe.features import as_dates, elapsed
from cvcore.words import counted

YEAR = 365.25
UNITS = {
    "year": YEAR,
    "quarter": YEAR / 4,
    "month": YEAR / 12,
    "week": 7.0,
    "day": 1.0,
    "hour": 1 / 24,
    "minute": 1 / 1440,
    "second": 1 / 86400,
}
"""In days, longest first."""
CYCLES = ("day", "week", "year")
ROUND_DAYS = (1 / 24, 1 / 4, 1, 3, 7, 14, 28, 91, 182, 365, 730, 1826)
"""The horizons that people plan by."""
ROUND_COUNTS = tuple(digit * 10**power for power in range(7) for digit in (1, 2, 5))
TOLERANCE = 0.05
"""How far two lengths of time may differ and count as the same: months do, and so do a logger's minutes."""


@dataclass(frozen=True)
class Cadence:
    """The spacing of a time column, and how its values become evenly growing numbers."""

    written: str = "number"
    """How the times are written: "number", or one of the forms that `as_dates` reads."""
    unit: str = ""
    """What `elapsed` counts dates in. Numbers are used as they are."""
    step: float = 1.0
    """The usual distance from one time to the next, in the units of `numbers`."""
    days: float | None = None
    """How long a step lasts, where the times tell."""
    regular: bool = False
    """Whether most times are one step apart."""
    length: float = 0.0
    """How many steps the table covers."""
    n_times: int = 0

    def numbers(self, times: pd.Series) -> pd.Series:
        """Return the times as numbers that grow evenly."""
        return elapsed(times, self.written, self.unit)

    @property
    def complete(self) -> bool:
        """Whether next to no step is skipped, as weekends are in prices, so that 14 times are 14 steps."""
        return self.regular and self.n_times >= (1 - TOLERANCE) * self.length

    @property
    def cycles(self) -> list[str]:
        """Those of the day, the week and the year that the steps can resolve and the table goes through twice."""
        if self.days is None:
            return []
        covered = self.length * self.days * (1 + TOLERANCE / 5)
        return [cycle for cycle in CYCLES if 1.9 * self.days < UNITS[cycle] <= covered / 2]

    @property
    def season(self) -> tuple[str, int] | None:
        """The shortest cycle that is a whole number of steps, with that number: ("week", 7) for daily rows."""
        if self.days is None or not self.regular:
            return None
        lengths = ((cycle, UNITS[cycle] / self.days) for cycle in CYCLES)
        return next(((cycle, round(n)) for cycle, n in lengths if 1.5 < n < self.length and _is_whole(n)), None)

    @property
    def round_horizons(self) -> tuple[int, ...]:
        """Numbers of distinct times that make a natural horizon, from 1 upwards."""
        if self.days is None or not self.regular:
            return ROUND_COUNTS
        counts = {round(days / self.days) for days in ROUND_DAYS} - {0}
        return tuple(sorted(counts | {count for count in ROUND_COUNTS if count < min(counts, default=np.inf)}))

    @property
    def step_name(self) -> str:
        """'day' for daily rows; empty where a step is not one of any unit."""
        days = self.days if self.regular else None
        return next((unit for unit, size in UNITS.items() if days and abs(days / size - 1) < TOLERANCE), "")

    def duration(self, n_times: int) -> str:
        """Return how long so many distinct times last: '14 days', '3 months', 'about 6 weeks', '20 steps'."""
        count, unit, exact = self.in_units(n_times)
        return counted(count, unit) if exact else f"about {counted(count, unit)}"

    def in_units(self, n_times: int) -> tuple[int, str, bool]:
        """Return `duration` as a count, its unit, and whether it is exact."""
        if self.days is None:
            return n_times, "step", True
        if self.complete:
            days = n_times * self.days
            # Past a day, people count in the table's own step: 14 days, not 2 weeks.
            for unit, size in UNITS.items():
                if size <= max(self.days, 1) * (1 + TOLERANCE) and _is_whole(days / size):
                    return round(days / size), unit, True
        days = n_times * self.days * self.length / self.n_times
        unit = next((unit for unit, size in UNITS.items() if unit != "quarter" and days >= 3 * size), "second")
        return max(round(days / UNITS[unit]), 1), unit, False

    def label(self, time: object) -> str:
        """Return one of the table's times, as exactly as its steps call for: 'Mar 2024', '5 Mar 2024'."""
        if not isinstance(time, pd.Timestamp):
            return f"{time:.10g}" if isinstance(time, float) else str(time)
        if self.unit == "months":
            return f"{time:%Y}" if self.step >= 12 else f"{time:%b %Y}"
        day = f"{time.day} {time:%b %Y}"
        return f"{day} {time:%H:%M}" if self.step < 1 - TOLERANCE else day


def find_cadence(times: pd.Series | None) -> Cadence:
    """Return the cadence of a time column. It reads nothing but the distinct times, and the name of plain numbers."""
    if times is None:
        return Cadence()
    distinct = times.dropna().drop_duplicates()
    written = _written(distinct)
    if written == "number":
        unit, numbers, unit_days = "", distinct.astype(float), _unit_of_numbers(distinct)
    else:
        dates = as_dates(distinct, written).dropna()
        unit = "months" if _is_monthly(dates) else "days"
        numbers, unit_days = elapsed(dates, "date", unit), UNITS[unit.removesuffix("s")]
    if not len(gaps := np.diff(np.unique(numbers))):
        return Cadence(written, unit)
    step = float(np.quantile(gaps, 0.5, method="lower"))
    usual = np.abs(gaps / step - 1) < TOLERANCE
    step = float(gaps[usual].mean())  # evens out rounding, as in months written as 2001.083
    days = None if unit_days is None else step * unit_days
    return Cadence(written, unit, step, days, bool(usual.mean() > 0.5), float(gaps.sum() / step + 1), len(gaps) + 1)


def _is_whole(number: float) -> bool:
    return round(number) > 0 and abs(number / round(number) - 1) < TOLERANCE / 5


def _written(times: pd.Series) -> str:
    if times.dtype.kind == "M":
        return "date"
    if times.dtype.kind in "biuf":
        return digits_as_time(times.astype(float)) or "number"
    last = times.astype(str).str.extract(r"\d{4}\D+(\d+)")[0].astype(float).max()
    per_year = {"half": 2, "quarter": 4, "month": 12, "week": 53}
    return next((part for part, most in per_year.items() if not last > most), "day")


def _is_monthly(dates: pd.Series) -> bool:
    """Return whether the dates are whole months apart, which no number of days describes."""
    ordered = dates.sort_values()
    months, days = (np.diff(elapsed(ordered, "date", unit)) for unit in ("months", "days"))
    return len(months) > 0 and months.min() > 0 and np.median(np.abs(days - months * UNITS["month"])) < 2


def _unit_of_numbers(times: pd.Series) -> float | None:
    """Return the days in one unit of a numeric time, if its name or its values tell."""
    words = {word.lower().removesuffix("s") for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", str(times.name))}
    named = [size for unit, size in UNITS.items() if unit in words]
    if len(named) == 1:
        return named[0]
    return YEAR if times.between(1800, 2100).all() else None
