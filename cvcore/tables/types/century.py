"""Which hundred years a column's two-digit years lie in."""

import datetime
import re

import numpy as np

from cvcore.tables.types.dates import LAST_YEAR

_BIRTH = re.compile(r"birth|(?<![a-z])(born|dob)(?![a-z])|geburt|naissance|nacimiento", re.IGNORECASE)
_LONGEST_GAP = 5
"""Years no further apart than this belong to one stretch of time, as do any as close as the column's others."""


def choose_last_year(short_years: np.ndarray, name: str) -> int:
    """Return the latest year that two digits can mean in this column.

    A year is in the future only if most of the column is, or if it carries on from the years before it, as due dates
    do. The window is then centred on the column, so that new rows a little outside it get the same century.
    """
    now = datetime.date.today().year
    years = np.unique(2000 + short_years.astype(int))
    past = np.concatenate([years[years > LAST_YEAR] - 100, years[years <= now]])
    stretches = np.split(years, np.flatnonzero(np.diff(years) > np.diff(past).max(initial=_LONGEST_GAP)) + 1)
    ahead = (short_years > now - 2000) & (short_years <= LAST_YEAR - 2000)
    births = bool(_BIRTH.search(name))
    latest = now
    if ahead.mean() > 0.5 and not births:
        latest = max(stretch[-1] for stretch in stretches if stretch[0] <= LAST_YEAR)
    elif current := [stretch for stretch in stretches if stretch[0] <= now + 1 and now < stretch[-1]]:
        first, last = current[0][[0, -1]]
        if last <= LAST_YEAR and not births:
            latest = last
        elif first > 2000 + _LONGEST_GAP and last > LAST_YEAR:  # one stretch, such as 1925 to 1960
            latest = first - 1
    years = np.where(years > latest, years - 100, years)
    middle = (years.min() + years.max()) // 2 + 50
    return int(np.clip(now if births else max(middle, now), years.max(), years.min() + 99))
