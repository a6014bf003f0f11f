"""Which columns tell one series from another, in a table with several rows at each time."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from cvcore.diagnostics import name_hints, thresholds, vocabulary
from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.evidence import Entity

MOST_TIMES, MOST_CANDIDATES, MOST_KEYS = 30, 12, 3
"""These bound the search, whatever the table's size."""
_CHECKED_ROWS = 2000


def find_series(columns: Sequence[Column], time: Column | None, entity: Entity | None) -> tuple[str, ...]:
    """Return the fewest columns that give each of their combinations one row per time: the city, or store and item.

    Failing that, an entity that is followed through time is a series with several rows at a time.
    """
    if time is None or time.distinct < 2 or time.present < thresholds.SERIES_ROWS_PER_TIME * time.distinct:
        return ()
    n_times = int(np.clip(thresholds.SAMPLE_ROWS * time.distinct // time.present, 3, MOST_TIMES))
    by_time = np.argsort(time.levels)
    rows = np.flatnonzero(np.isin(time.codes, by_time[np.linspace(0, time.distinct - 1, n_times).astype(int)]))
    times = time.codes[rows]
    most_series = thresholds.SERIES_TURNOVER * np.bincount(times).max()
    coded = {
        each.name: pd.factorize(each.codes[rows])[0] for each in columns if each is not time and not each.continuous
    }
    names = [name for name, codes in coded.items() if 0 < codes.max() < most_series]
    # The entity and text come first, since a number that differs between series also tells them apart.
    kinds = {column.name: column.kind for column in columns}
    names.sort(key=lambda name: (not entity or name != entity.column, kinds[name] != "text"))
    sample = np.flatnonzero(times == np.bincount(times).argmax())[:_CHECKED_ROWS]
    for count in range(1, MOST_KEYS + 1):
        for keys in combinations(names if count == 1 else names[:MOST_CANDIDATES], count):
            if _combined([coded[name][sample] for name in keys]).max() < len(sample) / 2 - 1:
                continue  # Most combinations fail on a few rows of one time, which is quick to see.
            series = _combined([coded[name] for name in keys])
            if series.max() < most_series and _one_row_each(series, times):
                return keys
    own = [column for column in columns if entity and not entity.example and column.name == entity.column]
    return (own[0].name,) if is_panel(own, time) else ()


def is_panel(keys: Sequence[Column], time: Column | None) -> bool:
    """Return whether the series that `keys` name share one calendar, so that their own future is the question.

    People are studied to learn about other people, and a time since each one's start is no calendar.
    """
    words = {word.removesuffix("id") for key in keys for word in key.words} - {""}
    if not keys or time is None or words & name_hints.PEOPLE:
        return False
    series = _combined([key.codes + 1 for key in keys])
    visits = pd.unique((series * time.distinct + time.codes)[time.codes >= 0])
    least = thresholds.PANEL_TIMES if words - vocabulary.NUMBERING else thresholds.LONGEST_STUDY
    followed = np.median(np.bincount(visits // time.distinct)) >= max(least, thresholds.PANEL_PRESENCE * time.distinct)
    return bool(followed) and not counts_from_start(time, series.max() + 1)


def counts_from_start(time: Column, n_subjects: int) -> bool:
    """Return whether the time restarts for each subject, as weeks 0 to 12 of a study do."""
    if time.kind != "number" or np.nanmax(time.numbers) >= 1800:
        return False
    return time.continuous or time.words[:1] == ["time"] or time.distinct <= max(30, n_subjects)


def _combined(codes: Sequence[np.ndarray]) -> np.ndarray:
    return pd.factorize(np.ravel_multi_index(codes, [each.max() + 1 for each in codes]))[0]


def _one_row_each(series: np.ndarray, times: np.ndarray) -> bool:
    return bool(_combined([series, times]).max() + 1 >= (1 - thresholds.SERIES_CLASHES) * len(times))
