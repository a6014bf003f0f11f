"""Rows that were made by interpolating between two others, as SMOTE does."""

import numpy as np
import pandas as pd

from cvcore.diagnostics import thresholds
from cvcore.diagnostics.neighbours import PROBED_ROWS, Space, nearest_points
from cvcore.diagnostics.survey import Survey

_FEWEST_ROWS = 32
_NEAR_ENDS = (12, 12, 24, 48, 96, 96)
_FAR_ENDS = 500
"""Of the two rows that one lies between, the first is sought among more of its nearest in each pass, and the other
among so many."""


def find_interpolated(survey: Survey) -> pd.Index | None:
    """Return the rows that lie on a straight line between two others of their class.

    They cannot be kept with their originals, since each ties two together, and so the whole class.
    """
    target = survey.target
    if survey.task != "classification" or len(survey.readings) <= thresholds.FEWEST_READINGS:
        return None
    largest = np.lexsort((pd.factorize(target.levels, sort=True)[0], -target.sizes))[: thresholds.MANY_VALUES]
    classes = [survey.order[target.codes[survey.order] == code] for code in largest]
    classes = [rows for rows in classes if len(rows) >= _FEWEST_ROWS]
    space = Space(survey)
    probes = [next(space.blocks(rows, 0)) for rows in classes]
    tolerances = [_tolerance(space, rows, PROBED_ROWS // min(len(classes), 4)) for rows in probes]
    # Filling up stops at the size of the largest class.
    real = max((len(rows) for rows, tolerance in zip(classes, tolerances, strict=True) if not tolerance), default=0)
    made = []
    for rows, tolerance in zip(classes, tolerances, strict=True):
        if tolerance and thresholds.NEARLY_ALL * len(rows) <= real:
            made += _peeled(space, rows, tolerance)
    return target.series.index[np.sort(np.concatenate(made))] if made else None


def _tolerance(space: Space, rows: np.ndarray, count: int) -> float | None:
    """Return how exactly rows lie between others, if far more of the first `count` do than chance explains.

    Chance is shown by the near misses, and by the same points once they are shaken off any lines.
    """
    points, units, limit = space.points(rows), _rounding_units(space), thresholds.OFF_THE_LINE
    if np.count_nonzero(np.linalg.eigvalsh(np.cov(points.T)) > 3 * limit) <= thresholds.FEWEST_READINGS:
        return None  # The readings say much the same, which leaves too few dimensions.
    offsets = _offsets(points, units, count, _NEAR_ENDS[0], inner=0.1)
    hits, near_misses = np.histogram(offsets, [0, limit, 3 * limit])[0]
    if hits < max(thresholds.MADE_SHARE * len(offsets), thresholds.TIMES_CHANCE * (near_misses + 1)):
        return None
    # A file saved with all its digits is exact, and a looser limit would take real rows too.
    tolerance = float(np.clip(10 * np.median(offsets[offsets < limit]), limit / 100, limit))
    shaken = points + np.random.default_rng(0).normal(0, 20 * limit, points.shape)
    by_chance = np.count_nonzero(_offsets(shaken, units, count, _NEAR_ENDS[0], inner=0.1) < tolerance)
    return tolerance if hits >= 10 * by_chance else None


def _peeled(space: Space, rows: np.ndarray, tolerance: float) -> list[np.ndarray]:
    """Return the rows that lie between two others. Taking them away brings the ends of other lines into reach."""
    made = []
    for seed, near_ends in enumerate(_NEAR_ENDS):
        for block in space.blocks(rows, seed):
            offsets = _offsets(space.points(block), _rounding_units(space), len(block), near_ends, 0)
            made.append(block[offsets < tolerance])
        rows = rows[~np.isin(rows, np.concatenate(made))]
    return made


def _rounding_units(space: Space) -> np.ndarray:
    """Return how far making a whole number of it again may have moved each standardised value."""
    return np.array([not column.continuous for column in space.columns]) / space.scales


def _offsets(points: np.ndarray, units: np.ndarray, count: int, near_ends: int, inner: float) -> np.ndarray:
    """Return how far each of the first `count` points is from a line between two others, as a share of its length.

    The point must be more than `inner` of the way along from each end.
    """
    nearest, distances = nearest_points(points, count, _FAR_ENDS)
    weights = 1 / (units + thresholds.OFF_THE_LINE / 100) ** 2
    offsets = np.ones(len(nearest))
    for row, (others, far) in enumerate(zip(nearest, distances, strict=True)):
        spokes = points[others] - points[row]
        one, other = np.nonzero(spokes[:near_ends] @ spokes.T < -0.8 * far[:near_ends, None] * far)  # opposite sides
        if not len(one):
            continue
        starts, lines = spokes[one], spokes[other] - spokes[one]
        along = -(starts * lines) @ weights / np.maximum(lines**2 @ weights, 1e-300)
        misses = (np.abs(starts + along[:, None] * lines) - units).clip(0)
        # A line that is longer than the rounding in only two readings lies in a plane, where lines are crowded.
        usable = (np.abs(along - 0.5) < 0.5 - inner) & (
            (np.abs(lines) > 3 * units).sum(axis=1) > thresholds.FEWEST_READINGS
        )
        offsets[row] = np.sqrt(((misses**2).sum(axis=1)[usable] / (lines[usable] ** 2).sum(axis=1)).min(initial=1))
    return offsets
