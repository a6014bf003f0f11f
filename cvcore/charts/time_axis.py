"""Ticks that put dates on an axis which counts rows."""

import numpy as np
import pandas as pd

from cvcore.charts.style import Props, label
from cvcore.problem import Problem

MOST_TICKS = 5
ROUND_DATES = (
    *(("10min", "%H:%M"), ("h", "%H:%M"), ("6h", "%d %b %H:%M"), ("D", "%d %b"), ("3D", "%d %b")),
    *(("W-MON", "%d %b"), ("SMS", "%d %b"), ("MS", "%b %Y"), ("QS", "%b %Y"), ("6MS", "%b %Y")),
    *((f"{years}YS", "%Y") for years in (1, 2, 5, 10, 25, 100)),
)
"""pandas' frequencies, finest first, each with the way that its ticks are written."""


def time_ticks(problem: Problem, width: float) -> Props:
    """Return ticks for the problem's rows, sorted by time (undated ones first) and spread from 0 to `width`."""
    if problem.time is None:
        return {"showticklabels": False}
    times = problem.time.dropna().sort_values()
    ticks = _round_dates(times) if times.dtype.kind == "M" else {}
    if len(ticks) < 2:
        marked = times.iloc[(np.array([0.1, 0.5, 0.9]) * len(times)).astype(int)]
        ticks = {time: label(problem.cadence.label(time), 18) for time in marked}
    places = (times.searchsorted(list(ticks)) + len(problem.y) - len(times)) * width / len(problem.y)
    # Where few rows lie between two ticks, their labels would run together.
    apart = np.diff(places, append=np.inf) > width / (2 * MOST_TICKS)
    texts = np.array([*ticks.values()])
    return {"tickvals": places[apart].tolist(), "ticktext": texts[apart].tolist(), "ticks": "outside"}


def _round_dates(times: pd.Series) -> dict[pd.Timestamp, str]:
    first, last = times.iloc[0], times.iloc[-1]
    for frequency, pattern in ROUND_DATES:
        if first + MOST_TICKS * pd.tseries.frequencies.to_offset(frequency) >= last:
            dates = pd.date_range(first.normalize(), last, freq=frequency)
            return {date: date.strftime(pattern) for date in dates[dates >= first]}
    return {}
