"""Dates in their usual spellings, with or without a time and a time zone."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cvcore.tables.types.cells import MONTH_NAME, MONTHS, as_mask, matching

LAST_YEAR = 2039
"""The latest year that two digits mean, unless their column suggests another."""
NO_DATE = np.datetime64("NaT", "us")

_FEWEST_IN_A_LOG = 8
_QUARTERS = {f"q{quarter + 1}": 3 * quarter + 1 for quarter in range(4)}
_NAMED = MONTHS | _QUARTERS
_TIME = (
    r"(?:(?:[t:_]|,? +(?:at )?)(?P<hour>\d\d?)(?:[:.]?(?P<minute>\d\d)(?:[:.]?(?P<second>\d\d(?:[.,]\d+)?))?)?"
    r" ?\x{202f}?(?:(?P<half>[ap])\.? ?m\.?)? ?(?:z|utc|[a-z]{2,3}t)?"
    r"(?:(?P<shift>[-+]\d\d?):?(?P<shift_minutes>\d\d)?)?)?"
)
_SIXTIETHS = r"[0-5]\d(?:[.,]\d+)?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_OPEN_ORDER = rf"(?P<day>\d\d?)(?:[-/]|\. ?)(?P<month>\d\d?)(?:[-/]|\. ?){_YEAR}"
_SPELLINGS = (
    rf"(?P<year>\d{{4}})[-/. 年] ?(?P<month>\d\d?|{MONTH_NAME})[-/. 月] ?(?P<day>\d\d?)[.日]?",
    _OPEN_ORDER,
    rf"{_DAY}[-/. ]*(?:de )?(?P<month>{MONTH_NAME})[-/., ]*(?:de )?{_YEAR}",
    rf"(?P<month>{MONTH_NAME})[-/. ]+{_DAY}[-/, ]+{_YEAR}",
    rf"(?P<month>{MONTH_NAME}|q[1-4])[-/., ]+(?P<year>\d{{4}})",
    rf"(?P<month>{MONTH_NAME})\.?(?:-| ?')(?P<year>\d\d)",
    rf"(?P<year>(?:19|20)\d\d)[-/ ]?(?P<month>{MONTH_NAME}|q[1-4])",
    r"(?P<year>(?:19|20)\d\d)[-/](?P<month>\d\d)",
    r"(?P<year>(?:19|20)\d\d)m(?P<month>\d\d?)",
    r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)",
    r"(?P<month>\d\d?)/(?P<year>(?:19|20)\d\d)",
    rf"(?P<month>{MONTH_NAME}) +{_DAY}{_TIME} (?P<year>\d{{4}})",
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +)?"
_PARTS = ("year", "month", "day", "hour", "minute", "second", "shift", "shift_minutes")
_ANY_DATE = re.compile(
    rf"\d[-/.年] ?\d|\d{{8}}[t _]\d|\d{{4}}m\d|(?:{MONTH_NAME}|q\d)[-/., '\w]{{0,4}}\d|\d[-/ ]?(?:{MONTH_NAME}|q\d)",
    re.IGNORECASE,
)


def might_be_date(cell: str) -> bool:
    return len(cell) < 60 and _ANY_DATE.search(cell) is not None


def are_seasons(cells: list[str]) -> bool:
    """Return whether cells such as 2011-12 are seasons or financial years, as they are beside 2012-13."""
    spans = {cell for cell in cells if re.fullmatch(r"\d{4}[-/]\d\d", cell)}
    return len(spans) > 1 and all((int(span[:4]) + 1) % 100 == int(span[5:]) for span in spans)


@dataclass(frozen=True, eq=False)
class DateParts:
    """The numbers in each cell, or NaN. Where the order is open they are stored as if day first."""

    parts: dict[str, np.ndarray]
    open_order: np.ndarray
    zoned: bool

    @classmethod
    def of(cls, cells: pa.Array) -> "DateParts":
        parts = {name: np.full(len(cells), np.nan) for name in _PARTS}
        open_order, zoned = np.zeros(len(cells), bool), False
        unread, lowered = np.arange(len(cells)), pc.utf8_lower(cells)
        for spelling in _SPELLINGS:
            with_time = spelling if _TIME in spelling else spelling + _TIME
            found = pc.extract_regex(lowered.take(unread), f"^{_WEEKDAY}{with_time}$")
            matched = as_mask(found.is_valid())
            where, found, unread = unread[matched], found.filter(matched), unread[~matched]
            if len(where):
                for name in _PARTS:
                    absent = name == "day" and "<day>" not in spelling
                    parts[name][where] = 1 if absent else _numbers(found.field(name))
                parts["hour"][where] = _on_24_hour_clock(parts["hour"][where], found.field("half"))
                open_order[where] = spelling == _OPEN_ORDER
                zoned |= not matching(found.field("shift"), "").all()
            if not len(unread):
                break
        return cls(parts, open_order, zoned)

    @property
    def utc_offsets(self) -> np.ndarray:
        """How many seconds each time is ahead of UTC; 0 where it does not say."""
        return self.parts["shift"] * 3600 + np.copysign(self.parts["shift_minutes"], self.parts["shift"]) * 60

    def short_years(self, order: str) -> np.ndarray:
        """Return the years that are written with two digits."""
        years = np.where(self.open_order & (order == "year"), self.parts["day"], self.parts["year"])
        return years[years < 100]

    def values(self, order: str, last_year: int = LAST_YEAR) -> np.ndarray:
        """Return the local times as they are written, and NaT where a cell is no date in this order."""
        year, month, day, hour, minute, second = (self.parts[name] for name in _PARTS[:6])
        if order == "month":
            day, month = np.where(self.open_order, [month, day], [day, month])
        elif order == "year":
            day, year = np.where(self.open_order, [year, day], [day, year])
        year = np.where(year < 100, last_year - (last_year - year) % 100, year)
        seconds = hour * 3600 + minute * 60 + second
        return _assemble(year, month, day, np.where((hour <= 24) & (minute < 60) & (second < 61), seconds, np.nan))

    def possible_orders(self) -> list[str]:
        """Return the orders that make dates of the most cells. Year first takes more evidence than the others."""
        if not self.open_order.any():
            return ["day"]
        valid = {order: int((~np.isnat(self.values(order))).sum()) for order in ("day", "month", "year")}
        best = [order for order, count in valid.items() if count == max(valid.values())]
        usual = [order for order in best if order != "year"]
        return ["year"] if "year" in best and all(map(self._is_less_like_a_log, usual)) else usual

    def _is_less_like_a_log(self, order: str) -> bool:
        """Whether the dates jump about in this order, yet run one way over a shorter time if the year is first."""
        other, year_first = (dates[~np.isnat(dates)] for dates in map(self.values, (order, "year")))
        only_year_runs = not steadiest_order({order: other}) and steadiest_order({"year": year_first})
        return bool(len(other) >= _FEWEST_IN_A_LOG and only_year_runs and np.ptp(year_first) < np.ptp(other))


def steadiest_order(readings: dict[str, np.ndarray]) -> str | None:
    """Return the order in which the dates run one way in the most even steps, if there is one."""
    unevenness = {}
    for order, dates in readings.items():
        steps = np.diff(dates[~np.isnat(dates)]).astype(float)
        if len(steps) > 2 and ((steps > 0).all() or (steps < 0).all()):
            unevenness[order] = round(np.abs(steps).max() / np.abs(steps).min(), 3)
    return min(unevenness, key=unevenness.__getitem__, default=None)


def hours_of(cells: pa.Array) -> np.ndarray:
    """Return times of day and durations as hours, so that 8:15 is 8.25, and NaN for any other cell."""
    pattern = (
        rf"(?P<hour>\d{{1,3}}):(?P<minute>{_SIXTIETHS})(?::(?P<second>{_SIXTIETHS}))?[ \x{{202f}}]?(?P<half>[ap]m)?"
    )
    found = pc.extract_regex(pc.utf8_lower(cells), f"^{pattern}$")
    matched = as_mask(found.is_valid())
    found, hours = found.filter(matched), np.full(len(cells), np.nan)
    hour = _on_24_hour_clock(_numbers(found.field("hour")), found.field("half"))
    hours[matched] = hour + _numbers(found.field("minute")) / 60 + _numbers(found.field("second")) / 3600
    return hours


def _on_24_hour_clock(hour: np.ndarray, half: pa.Array) -> np.ndarray:
    return np.where(matching(half, ""), hour, hour % 12 + 12 * matching(half, "pm?"))


def from_compact(numbers: np.ndarray) -> np.ndarray:
    """Return dates from numbers such as 20240131."""
    numbers = np.where((numbers > 1800e4) & (numbers < 2200e4) & (numbers % 1 == 0), numbers, np.nan)
    return _assemble(numbers // 10_000, numbers // 100 % 100, numbers % 100, np.zeros(len(numbers)))


def from_serial(numbers: np.ndarray) -> np.ndarray:
    """Return dates from a spreadsheet's count of days, between 1927 and 2119."""
    seconds = np.where((numbers > 10_000) & (numbers < 80_000), np.rint(numbers * 86_400), np.nan)
    return np.datetime64("1899-12-30", "us") + seconds.astype("timedelta64[s]")


def from_epoch(numbers: np.ndarray) -> np.ndarray:
    """Return dates from milliseconds since 1970, as pandas writes them in JSON.

    Before 1980 they must be whole days, or a count of seconds or a number such as 202401311200 would pass for one.
    """
    likely = (numbers > 315e9) | ((numbers % 86_400_000 == 0) & (numbers != 0))
    milliseconds = np.where(likely & (np.abs(numbers) < 4.2e12), numbers, np.nan)
    return np.datetime64("1970-01-01", "us") + milliseconds.astype("timedelta64[ms]")


def _numbers(part: pa.Array) -> np.ndarray:
    encoded = part.dictionary_encode()
    numbers = [_NAMED.get(cell) or float(cell.replace(",", ".") or 0) for cell in encoded.dictionary.to_pylist()]
    return np.array(numbers, float)[encoded.indices.to_numpy()]


def _assemble(year: np.ndarray, month: np.ndarray, day: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    days = months + (day - 1).astype("timedelta64[D]")
    valid = (year >= 1000) & (month >= 1) & (month <= 12) & (days.astype("datetime64[M]") == months)
    return np.where(valid, days + np.rint(seconds * 1e6).astype("timedelta64[us]"), NO_DATE)
