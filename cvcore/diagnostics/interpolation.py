"""Rows that were made by interpolating between two others, as SMOTE does."""

import numpy as np
import pandas as pd

from cvcore.diagnostics import thresholds
from cvcore.diagnostics.neighbours import NO_PAIRS, PROBED_ROWS, FeatureSpace, nearest_points
from cvcore.diagnostics.survey import Survey

_FEWEST_ROWS = 32
_EXACT = thresholds.OFF_THE_LINE / 100
_NEAR_ENDS = (12, 12, 24, 48, 96, 96)
_FAR_ENDS = 500
"""How many nearest neighbours are tried as a line's near end, in each pass, and as its far end."""
_TWINS = 3
"""A line must be this many times as long as the rounding for a row to be seen on it."""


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
    space = FeatureSpace(survey)
    if made := [added for code in largest if len(added := _appended(space, target.codes == code))]:
        return target.series.index[np.sort(np.concatenate(made))]
    probes = [next(space.blocks(rows, 0)) for rows in classes]
    tolerances = [_tolerance(space, rows, PROBED_ROWS // min(len(classes), 4)) for rows in probes]
    # Filling up stops at the size of the largest class.
    real = max((len(rows) for rows, tolerance in zip(classes, tolerances, strict=True) if not tolerance), default=0)
    for rows, tolerance in zip(classes, tolerances, strict=True):
        if tolerance and thresholds.NEARLY_ALL * len(rows) <= real:
            made += _rows_between_others(space, rows, tolerance)
    return target.series.index[np.sort(np.concatenate(made))] if made else None


def may_have_missed(frame: pd.DataFrame, made: pd.Index, n_classes: int) -> bool:
    """Return whether more rows were probably interpolated than the `made` ones that were found among these features.

    One appended run for each class is found whole. Other rows are found one by one, by lying on a line, which fails
    where rounding has moved them off it.
    """
    runs = 1 + np.count_nonzero(np.diff(frame.index.get_indexer(made)) > 1)
    numbers = frame.select_dtypes("number").loc[made[: thresholds.SAMPLE_ROWS]]
    unrounded = sum(_is_finely_written(column.dropna().to_numpy(float)) for _, column in numbers.items())
    return bool(runs > n_classes and unrounded <= thresholds.FEWEST_READINGS)


def _is_finely_written(values: np.ndarray) -> bool:
    steps = np.diff(np.unique(values))
    return bool(len(steps) and steps.min() < thresholds.OFF_THE_LINE * values.std())


def _appended(space: FeatureSpace, in_class: np.ndarray) -> np.ndarray:
    """Return the class's last run of rows in the file, if they lie between its earlier rows as those seldom do.

    Oversampling appends its rows, so their place in the file tells them all, however coarsely they were rounded.
    """
    rows = np.flatnonzero(in_class)
    earlier, run = np.split(rows, [np.flatnonzero(np.diff(rows) > 1).max(initial=-1) + 1])
    if len(earlier) < thresholds.MANY_VALUES or len(run) < _FEWEST_ROWS:
        return run[:0]
    count, units = min(len(run), PROBED_ROWS // 2), _rounding_units(space)
    points = space.points(np.append(run[:count], earlier))
    # The run's own rows are no ends, since in a log each row lies between its neighbours.
    added = _lines(points, units, count, _NEAR_ENDS[3], first_end=count)[0] < _EXACT
    chance = _lines(points[count:], units, count, _NEAR_ENDS[3])[0] < _EXACT
    found = added.mean() - chance.mean() > thresholds.TIMES_CHANCE * thresholds.MADE_SHARE
    return run[added.argmax() :] if found else run[:0]


def _tolerance(space: FeatureSpace, rows: np.ndarray, count: int) -> float | None:
    """Return the distance within which a row counts as on a line; None if chance explains the first `count` rows.

    Chance is estimated from the near misses, and from the same points with noise added.
    """
    points, units, limit = space.points(rows), _rounding_units(space), thresholds.OFF_THE_LINE
    if np.count_nonzero(np.linalg.eigvalsh(np.cov(points.T)) > 3 * limit) <= thresholds.FEWEST_READINGS:
        return None  # The readings say much the same, which leaves too few dimensions.
    offsets = _lines(points, units, count, _NEAR_ENDS[0], inner=0.1)[0]
    hits, near_misses = np.histogram(offsets, [0, limit, 3 * limit])[0]
    if hits < max(thresholds.MADE_SHARE * len(offsets), thresholds.TIMES_CHANCE * (near_misses + 1)):
        return None
    # A file saved with all its digits is exact, and a looser limit would take real rows too.
    tolerance = float(np.clip(10 * np.median(offsets[offsets < limit]), _EXACT, limit))
    jittered = points + np.random.default_rng(0).normal(0, 20 * limit, points.shape)
    by_chance = np.count_nonzero(_lines(jittered, units, count, _NEAR_ENDS[0], inner=0.1)[0] < tolerance)
    return tolerance if hits >= 10 * by_chance else None


def _rows_between_others(space: FeatureSpace, rows: np.ndarray, tolerance: float) -> list[np.ndarray]:
    """Return the rows that lie between two others. Taking them away brings the ends of other lines into reach.

    Rounding and chance put some real rows on a line too. But other lines end at a real row, at an angle to that one.
    """
    made, lines = [], np.empty((0, 2), int)
    rounded = np.count_nonzero(_rounding_units(space) == 0) <= thresholds.FEWEST_READINGS
    for seed, near_ends in enumerate(_NEAR_ENDS):
        for block in space.blocks(rows, seed):
            offsets, ends = _lines(space.points(block), _rounding_units(space), len(block), near_ends, tolerance)
            between, ends = block[offsets < tolerance], block[ends[offsets < tolerance]]
            lines = np.vstack([lines, ends])
            # No exact line crosses a real row, so without rounding an end is judged again in the next pass.
            made.append(between[~(_are_corners(space, between, ends, lines) if rounded else np.isin(between, ends))])
        rows = rows[~np.isin(rows, np.concatenate(made))]
    return made


def _are_corners(space: FeatureSpace, rows: np.ndarray, own_ends: np.ndarray, lines: np.ndarray) -> np.ndarray:
    """Return, for each row, whether enough `lines` end there at an angle to the line between its `own_ends`."""
    place = pd.Index(rows).get_indexer(lines.ravel())
    line, place = np.flatnonzero(place >= 0) // 2, place[place >= 0]
    own, other = (space.points(ends[:, 0]) - space.points(ends[:, 1]) for ends in (own_ends[place], lines[line]))
    cosines = (own * other).sum(axis=1) / np.linalg.norm(own, axis=1) / np.linalg.norm(other, axis=1)
    angled = np.bincount(place[np.abs(cosines) < thresholds.NEARLY_ALL], minlength=len(rows))
    return angled > thresholds.STRAY_LINES * np.bincount(lines.ravel())[own_ends].min(axis=1, initial=len(lines))


def twin_pairs(survey: Survey) -> np.ndarray:
    """Return pairs of rows of one class that differ by little more than rounding.

    A blend that close to its original cannot be told from it, so the two are kept together instead.
    """
    space, codes, pairs = FeatureSpace(survey), survey.target.codes, [NO_PAIRS]
    reach = _TWINS * np.linalg.norm(_rounding_units(space))
    for code in np.flatnonzero(np.bincount(codes[survey.order]) > 2) if reach else ():
        for block in space.blocks(survey.order[codes[survey.order] == code], 0):
            nearest, distances = nearest_points(space.points(block), len(block), _NEAR_ENDS[0])
            close = distances < np.minimum(reach, thresholds.GAP * distances[:, -1:])
            pairs.append(block[np.array([np.nonzero(close)[0], nearest[close]])])
    return np.hstack(pairs)


def _rounding_units(space: FeatureSpace) -> np.ndarray:
    """Return, for each column, the most that rounding to a whole number can move a standardised value."""
    return np.array([not column.continuous for column in space.columns]) / space.scales


def _lines(
    points: np.ndarray,
    units: np.ndarray,
    count: int,
    near_ends: int,
    tolerance: float = 0,
    inner: float = 0,
    first_end: int = 0,
) -> tuple[np.ndarray, np.ndarray]:
    """Return how far each of the first `count` points is from a line between two others, as a share of its length.

    Also return the line's ends: the longest line's, of those within `tolerance`. The point must be more than `inner`
    of the way along from each end, and the points before `first_end` are not tried as ends.
    """
    nearest, distances = nearest_points(points, count, _FAR_ENDS)
    weights = 1 / (units + _EXACT) ** 2
    offsets, ends = np.ones(len(nearest)), np.zeros((len(nearest), 2), int)
    for row, allowed in enumerate(nearest >= first_end):
        others, far = nearest[row, allowed], distances[row, allowed]
        spokes = points[others] - points[row]
        one, other = np.nonzero(spokes[:near_ends] @ spokes.T < -0.8 * far[:near_ends, None] * far)  # opposite sides
        if not len(one):
            continue
        starts, lines = spokes[one], spokes[other] - spokes[one]
        along = -(starts * lines) @ weights / np.maximum(lines**2 @ weights, 1e-300)
        misses = (np.abs(starts + along[:, None] * lines) - units).clip(0)
        # A line that is longer than the rounding in only two readings lies in a plane, where lines are crowded.
        usable = (np.abs(along - 0.5) < 0.5 - inner) & (
            (np.abs(lines) > _TWINS * units).sum(axis=1) > thresholds.FEWEST_READINGS
        )
        lengths = np.linalg.norm(lines, axis=1)
        shares = np.where(usable, np.linalg.norm(misses, axis=1) / lengths.clip(1e-300), 1)
        best = np.where(shares < tolerance, -lengths, shares).argmin()
        offsets[row], ends[row] = shares[best], others[[one[best], other[best]]]
    return offsets, ends
