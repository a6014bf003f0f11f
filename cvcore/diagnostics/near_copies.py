"""Rows that were made from other rows: by adding a little noise, or by interpolating between two, as SMOTE does."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from cvcore.diagnostics import thresholds
from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.evidence import Copies
from cvcore.diagnostics.group_labels import linked
from cvcore.diagnostics.survey import Survey, standardised

_BLOCK_ROWS = 2000
"""Distances are taken within blocks of similar rows, so that the cost grows with the rows and not their square."""
_PROBED_ROWS = 200
"""Enough to tell a share of a tenth from chance. Every row is looked at only once these show something."""
_PASSES = 4
"""A block's edge parts some rows from their copies, so a large table is cut into blocks in several ways."""
_NEIGHBOURS = 32
_NEAR_ENDS, _FAR_ENDS = 12, 300
"""Of the two rows that one lies between, the first is among its very nearest, and the other among so many."""


def find_jittered(survey: Survey, exact: Copies | None) -> Copies | None:
    """Return the sets of rows that lie far closer to each other than to any other row, and share their target.

    The survey holds one row for each set of `exact` copies, and the others join that row's set.
    """
    rows = survey.order
    if len(survey.readings) < thresholds.FEWEST_READINGS or len(rows) < 2 * _NEIGHBOURS:
        return None
    points = _Points(survey.readings, rows)
    block = next(points.blocks(np.arange(len(rows)), 0))
    one, other = _close_pairs(points.at(block), _PROBED_ROWS)
    if len(np.unique(one)) < thresholds.MADE_SHARE * min(len(block), _PROBED_ROWS):
        return None
    outcomes = survey.outcomes(rows[block])
    # Unrelated rows differ by twice the variance.
    if np.mean((outcomes[one] - outcomes[other]) ** 2) / 2 > 1 - thresholds.TARGETS_AGREE:
        return None
    seeds = range(_PASSES if len(rows) > _BLOCK_ROWS else 1)
    blocks = (block for seed in seeds for block in points.blocks(np.arange(len(rows)), seed))
    pairs = np.hstack([rows[block][_close_pairs(points.at(block), len(block))] for block in blocks])
    series = survey.target.series
    sets = exact.labels.to_numpy() - 1 if exact else np.arange(len(series))
    sets = linked(sets[pairs[0]], sets[pairs[1]], sets.max() + 1)[sets]
    return Copies(pd.Series(sets + 1, series.index, name="near-copies of a row"), "near")


def find_interpolated(survey: Survey) -> pd.Index | None:
    """Return the rows that lie on a straight line between two others of their class.

    They cannot be kept with their originals, since each ties two together, and so the whole class.
    """
    target, readings = survey.target, survey.readings
    if survey.task != "classification" or len(readings) < thresholds.FEWEST_READINGS:
        return None
    points = _Points(readings, survey.order)
    largest = np.lexsort((pd.factorize(target.levels, sort=True)[0], -target.sizes))[: thresholds.MANY_VALUES]
    classes = [np.flatnonzero(target.codes[survey.order] == code) for code in largest]
    classes = [rows for rows in classes if len(rows) > _NEIGHBOURS]
    probes = (points.at(next(points.blocks(rows, 0))) for rows in classes)
    shares = [_share_on_lines(probe, _PROBED_ROWS // min(len(classes), 4)) for probe in probes]
    # Filling up stops at the size of the largest class.
    real = max((len(rows) for rows, share in zip(classes, shares, strict=True) if not share), default=0)
    made = []
    for rows, share in zip(classes, shares, strict=True):
        if share >= thresholds.MADE_SHARE and thresholds.NEARLY_ALL * len(rows) <= real:
            made += _peeled(points, rows)
    return target.series.index[np.sort(survey.order[np.concatenate(made)])] if made else None


class _Points:
    """Some rows as standardised points, which are worked out only for the blocks that are looked at."""

    def __init__(self, columns: Sequence[Column], rows: np.ndarray) -> None:
        self.columns, self.rows = columns, rows

    def at(self, places: np.ndarray) -> np.ndarray:
        return standardised(np.array([column.numbers[self.rows[places]] for column in self.columns]).T)

    def blocks(self, places: np.ndarray, seed: int) -> Iterator[np.ndarray]:
        """Yield blocks of nearby points, by halving along one column after another."""
        if len(places) <= _BLOCK_ROWS:
            yield places
            return
        column = self.columns[int(np.random.default_rng([seed, len(places)]).integers(len(self.columns)))]
        order = np.argpartition(column.numbers[self.rows[places]], len(places) // 2)
        for half in np.array_split(order, 2):
            yield from self.blocks(places[np.sort(half)], seed)


def _nearest(points: np.ndarray, count: int, neighbours: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the nearest other points to each of the first `count`, and their distances, nearest first."""
    neighbours = min(neighbours, len(points) - 1)
    squares = np.einsum("ij,ij->i", points, points)
    distances = squares[:count, None] + squares - 2 * points[:count] @ points.T
    np.fill_diagonal(distances, np.inf)
    nearest = np.argpartition(distances, neighbours - 1)[:, :neighbours]
    distances = np.take_along_axis(distances, nearest, 1)
    order = np.argsort(distances)
    return np.take_along_axis(nearest, order, 1), np.sqrt(np.take_along_axis(distances, order, 1).clip(1e-12))


def _close_pairs(points: np.ndarray, count: int) -> np.ndarray:
    """Return pairs of one of the first `count` points and a neighbour that lies inside a gap too wide for chance.

    Among points that fill m dimensions, one neighbour is r times as far as the next with probability r ** m.
    """
    nearest, distances = _nearest(points, count, _NEIGHBOURS)
    doubling = np.median(np.log2(distances[:, -1] / distances[:, _NEIGHBOURS // 2 - 1]))
    widest = min(thresholds.WEAK_EVIDENCE**doubling, thresholds.GAP)
    ratios = distances[:, :-1] / distances[:, 1:]
    # Rows that match in every reading are left to the search for exact copies, which knows their chance.
    gaps = (ratios < widest) & (distances[:, :-1] > 1e-5)
    inside = np.logical_or.accumulate(gaps[:, ::-1], axis=1)[:, ::-1]
    pairs = np.array([np.nonzero(inside)[0], nearest[:, :-1][inside]])
    # Rounded readings tie, which leaves fewer dimensions for a pair to be close in than the estimate assumes.
    differing = (points[pairs[0]] != points[pairs[1]]).sum(axis=1)
    return pairs[:, differing > points.shape[1] / 2]


def _share_on_lines(points: np.ndarray, count: int) -> float:
    """Return the share of points that lie between two others, or 0 unless that is far beyond chance.

    Chance is shown by the near misses, and by the same points once they are shaken off any lines.
    """
    limits = [0, thresholds.OFF_THE_LINE, 3 * thresholds.OFF_THE_LINE]
    hits, near_misses = np.histogram(_offsets(points, count, inner=0.1), limits)[0]
    if hits < thresholds.TIMES_CHANCE * (near_misses + 1):
        return 0
    shaken = points + np.random.default_rng(0).normal(0, 20 * thresholds.OFF_THE_LINE, points.shape)
    by_chance = np.count_nonzero(_offsets(shaken, count, inner=0.1) < thresholds.OFF_THE_LINE)
    return hits / min(count, len(points)) if hits >= 10 * by_chance else 0


def _offsets(points: np.ndarray, count: int, inner: float) -> np.ndarray:
    """Return how far each of the first `count` points is from a line between two others, as a share of its length.

    The point must be at least `inner` of the way along from each end.
    """
    nearest, distances = _nearest(points, count, _FAR_ENDS)
    offsets = np.empty(len(nearest))
    for row, (others, far) in enumerate(zip(nearest, distances, strict=True)):
        spokes, near = points[others] - points[row], far[:_NEAR_ENDS, None]
        products = spokes[:_NEAR_ENDS] @ spokes.T
        one, other = np.nonzero(products < -0.9 * near * far)  # on opposite sides
        first, second, product = far[one], far[other], products[one, other]
        squared_lengths = first**2 + second**2 - 2 * product
        twice_the_area = np.sqrt(((first * second) ** 2 - product**2).clip(0))
        inside = np.minimum(first, second) ** 2 >= inner**2 * squared_lengths
        # Rows that tie in all but two readings lie in a plane, where lines are crowded.
        inside &= np.count_nonzero(spokes[other], axis=1) >= thresholds.FEWEST_READINGS
        offsets[row] = (twice_the_area / squared_lengths).min(where=inside, initial=1)
    return offsets


def _peeled(points: _Points, rows: np.ndarray) -> list[np.ndarray]:
    """Return the rows that lie between two others. Taking them away brings the ends of other lines into reach."""
    made = []
    for seed in range(2 * _PASSES):
        blocks = points.blocks(rows, seed)
        found = np.concatenate([b[_offsets(points.at(b), len(b), inner=0) < thresholds.OFF_THE_LINE] for b in blocks])
        made.append(found)
        rows = np.setdiff1d(rows, found)
        if not len(found):
            break
    return made
