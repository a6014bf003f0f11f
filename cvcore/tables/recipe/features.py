"""Typed columns to the columns of `X`.

Each kind of feature is one function of a column and of settings made of JSON's types. A row's feature depends on that
row alone. The exported script copies these functions, so each may use only `np`, `pd`, the others and
its own arguments.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd


def as_number(column: pd.Series) -> pd.Series:
    """Return true and false as 1 and 0."""
    return column.astype(float)


def as_category(column: pd.Series) -> pd.Series:
    """Return numbers that are names as text, the same for 20 and 20.0."""
    return column.astype("str").str.removesuffix(".0") if column.dtype.kind == "f" else column.astype("str")


def as_text(column: pd.Series) -> pd.Series:
    """Return free text with a word in place of each blank."""
    return column.astype("str").fillna("_blank_")


def tick_box(column: pd.Series) -> pd.Series:
    """Return 1 for a mark and 0 for a blank."""
    return column.notna().astype(int)


def date_part(column: pd.Series, part: str) -> pd.Series:
    """Return one part of each date, such as its month."""
    return getattr(column.dt, part).astype(float)


def as_dates(column: pd.Series, written: str) -> pd.Series:
    """Return the times as dates on the wall clock. They are written as a "date", as "yyyymmdd", or as a year and
    the number of a "day", "week", "month", "quarter" or "half" in it."""
    if written == "date":
        return column.dt.tz_localize(None)
    if written == "yyyymmdd":
        return pd.to_datetime(column.astype("Int64").astype(str), format="%Y%m%d", errors="coerce")
    parts = column.astype(str).str.extract(r"(\d{4})\D*(\d*)").replace("", "1")
    if written in ("day", "week"):
        pattern, monday = ("%Y %j", "") if written == "day" else ("%G %V %u", " 1")
        return pd.to_datetime(parts[0] + " " + parts[1] + monday, format=pattern, errors="coerce")
    months = (parts[1].astype(float) - 1) * {"month": 1, "quarter": 3, "half": 6}[written] + 1
    return pd.to_datetime(pd.DataFrame({"year": parts[0].astype(float), "month": months, "day": 1}), errors="coerce")


def elapsed(column: pd.Series, written: str, unit: str) -> pd.Series:
    """Return the "days" or the whole "months" since the start of 1970. A time written as a "number" stays as it is."""
    if written == "number":
        return column.astype(float)
    dates = as_dates(column, written)
    if unit == "months":
        return ((dates.dt.year - 1970) * 12 + dates.dt.month - 1).astype(float)
    return (dates - pd.Timestamp("1970-01-01")) / pd.Timedelta(days=1)


def wave(column: pd.Series, written: str, unit: str, period: float, shift: float) -> pd.Series:
    """Return a sine wave that repeats every `period`, starting `shift` of the way through."""
    return np.sin(2 * np.pi * (elapsed(column, written, unit) / period + shift)).round(9)


def date_name(column: pd.Series, written: str, part: str) -> pd.Series:
    """Return each time's "hour", "weekday" or "month" as a category."""
    dates = as_dates(column, written).dt
    if part == "hour":
        return dates.hour.map({hour: f"{hour:02}:00" for hour in range(24)}).astype("str")
    return (dates.day_name() if part == "weekday" else dates.month_name()).astype("str")


def place_in_season(column: pd.Series, origin: float, step: float, length: int) -> pd.Series:
    """Return, as a category, which of a season's `length` steps each numbered time falls on."""
    return as_category(((column - origin) / step).round() % length + 1)


KINDS: dict[str, Callable[..., pd.Series]] = {
    make.__name__: make
    for make in (
        as_number,
        as_category,
        as_text,
        tick_box,
        date_part,
        as_dates,
        elapsed,
        wave,
        date_name,
        place_in_season,
    )
}


@dataclass(frozen=True)
class Feature:
    """One column of `X`: `KINDS[kind](frame[source], **settings)`, or the source unchanged if there is no kind."""

    name: str
    source: str
    kind: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)

    def values(self, frame: pd.DataFrame) -> pd.Series:
        column = frame[self.source]
        return KINDS[self.kind](column, **self.settings) if self.kind else column


def feature_frame(frame: pd.DataFrame, features: Sequence[Feature]) -> pd.DataFrame:
    """Return `X` for the rows of `frame`, whose columns are already typed."""
    unchanged = frame[[feature.name for feature in features if not feature.kind]]
    made = {feature.name: feature.values(frame) for feature in features if feature.kind}
    if not made:
        return unchanged
    return pd.concat([unchanged, pd.DataFrame(made)], axis=1)[[feature.name for feature in features]]
