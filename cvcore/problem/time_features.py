"""What a forecast's time column becomes: the time elapsed, and the place in each cycle.

Year, month and day as numbers would hide a trend, which they cut into pieces that start again at each New Year.
"""

from collections.abc import Iterator

import pandas as pd

from cvcore.problem.cadence import UNITS, Cadence
from cvcore.tables.recipe.features import Feature

HARMONICS = 2
"""Waves per cycle: enough for a peak and a dip of different lengths, and few enough to learn from one cycle."""
MOST_PLACES = 24
"""A season of more steps than this is a curve, and not a category."""
YEARS_FOR_MONTHS = 3
"""With fewer years, a level for each month would take the place of the trend in the first folds."""


def elapsed_feature(source: str, cadence: Cadence) -> Feature:
    """Return the feature that is the time as an evenly growing number."""
    if cadence.written == "number":
        return Feature(source, source)
    return Feature(f"{source} (trend)", source, "elapsed", {"written": cadence.written, "unit": cadence.unit})


def time_features(times: pd.Series, cadence: Cadence) -> Iterator[Feature]:
    """Yield the trend, then the cycles that the table goes through at least twice. No target value is read."""
    source = str(times.name)
    yield elapsed_feature(source, cadence)
    for cycle in cadence.cycles:
        if cadence.written == "number":
            yield from _of_numbers(times, cadence, cycle)
        elif cycle != "year" or (cadence.unit == "months" and cadence.length * cadence.step >= 12 * YEARS_FOR_MONTHS):
            part = {"day": "hour", "week": "weekday", "year": "month"}[cycle]
            yield Feature(f"{source} ({part})", source, "date_name", {"written": cadence.written, "part": part})
        else:
            yield from _waves(source, cadence, cycle)


def _of_numbers(times: pd.Series, cadence: Cadence, cycle: str) -> Iterator[Feature]:
    source = str(times.name)
    if cadence.season and cadence.season[0] == cycle and cadence.season[1] <= MOST_PLACES:
        settings = {"origin": float(times.min()), "step": cadence.step, "length": cadence.season[1]}
        yield Feature(f"{source} (place in the {cycle})", source, "place_in_season", settings)
    else:
        yield from _waves(source, cadence, cycle)


def _waves(source: str, cadence: Cadence, cycle: str) -> Iterator[Feature]:
    assert cadence.days is not None
    steps = UNITS[cycle] / cadence.days
    for harmonic in range(1, min(HARMONICS, int((steps - 0.5) // 2)) + 1):
        for name, shift in (("sin", 0.0), ("cos", 0.25)):
            period = round(steps * cadence.step / harmonic, 9)
            settings = {"written": cadence.written, "unit": cadence.unit, "period": period, "shift": shift}
            yield Feature(f"{source} ({cycle}, {name} {harmonic})", source, "wave", settings)
