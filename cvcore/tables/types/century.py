"""Which hundred years a column's two-digit years lie in."""

import datetime
import re

import numpy as np

from cvcore.tables.types.dates import LAST_YEAR

_BIRTH = re.compile(r"birth|(?<![a-z])(born|dob)(?![a-z])|geburt|naissance|nacimiento", re.IGNORECASE)
_LONGEST_GAP = 5
"""Years no further apart than this belong to one stretch of time."""


def choose_last_year(short_years: np.ndarray, name: str) -> int:
    """Return the latest year that two digits can mean in this column.

    A year is in the future only if most of the column is, or if it carries on from the years before it, as due dates
    do. The window is then centred on the column, so that new rows a little outside it get the same century.
    """
    now, births = datetime.date.today().year, bool(_BIRTH.search(name))
    years = np.unique(2000 + short_years.astype(int))
    stretches = np.split(years, np.flatnonzero(np.diff(years) > _LONGEST_GAP) + 1)
    mostly_ahead = ((short_years > now - 2000) & (short_years <= LAST_YEAR - 2000)).mean() > 0.5
    # Such as 25 to 60: one stretch that runs from these years into the last century's.
    across = next((each for each in stretches if each[0] <= LAST_YEAR < each[-1]), None)
    if mostly_ahead and not births:
        latest = LAST_YEAR if across is None else across[-1]
    elif across is not None and 2000 + _LONGEST_GAP < across[0] <= now:
        latest = across[0] - 1
    else:
        latest = now if births else _followed_on(years[years < (LAST_YEAR + 1 if across is None else across[0])], now)
    years = np.where(years > latest, years - 100, years)
    middle = (years.min() + years.max()) // 2 + 50
    return int(np.clip(now if births else max(middle, now), years.max(), years.min() + 99))


def _followed_on(years: np.ndarray, now: int) -> int:
    """Return how far past `now` these years go on, in steps no longer than those that they took so far."""
    past = years[years <= now]
    latest, step = past.max(initial=0), np.diff(past).max(initial=_LONGEST_GAP)
    for year in years[years > now]:
        latest = year if year - latest <= step else latest
    return max(int(latest), now)
