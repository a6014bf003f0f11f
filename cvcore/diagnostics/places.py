"""Coordinates, whether nearby rows are alike, and the areas that folds can hold out."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.spatial import KDTree
from scipy.special import ndtri
from sklearn.cluster import DBSCAN

from cvcore.diagnostics import name_hints, thresholds
from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.evidence import Place
from cvcore.diagnostics.survey import Survey

_POINTS = 2000
_MOST_UNNAMED = 12
"""Columns among which every pair is tried."""


def areas_of(points: np.ndarray, reach: float | None) -> np.ndarray:
    """Return each point's area: its cluster if `reach` joins points into clusters, else one of 32 equal tiles."""
    areas, known = np.zeros(len(points), int), ~np.isnan(points).any(axis=1)
    if reach:
        cells, cell = np.unique(points[known] // reach, axis=0, return_inverse=True)
        areas[known] = DBSCAN(1.5, min_samples=1).fit_predict(cells)[cell]  # cells that touch are joined
    for _ in range(0 if reach else 5):
        for area in np.unique(areas[known])[::-1]:
            inside = known & (areas == area)
            along = points[inside, points[inside].std(axis=0).argmax()]
            areas[inside] = 2 * area + (along > np.median(along))
    areas[~known] = areas.max() + 1 + np.arange((~known).sum())  # a row with no place stands alone
    return areas


def find_place(columns: Sequence[Column], survey: Survey, named_only: bool) -> Place | None:
    """Return the Place of the table's coordinates, if it has any.

    Coordinates with no telling name count only in tight clusters, which an entity's measurements also form.
    """
    numbers = sorted((c for c in columns if c.kind == "number"), key=lambda column: column.name)
    named = _named_pair(numbers)
    if not (pair := named or (None if named_only else _unnamed_pair(numbers, survey))):
        return None
    place = chosen_place(*pair, survey, thresholds.FEWEST_ENTITIES if named else thresholds.MANY_VALUES)
    return place if named or place.reach else None


def chosen_place(
    north: Column, east: Column, survey: Survey, fewest_clusters: int = thresholds.FEWEST_ENTITIES
) -> Place:
    """Return the Place of these coordinates: how alike neighbours are, and whether points form clusters."""
    rows = survey.sample[~np.isnan(north.numbers[survey.sample] + east.numbers[survey.sample])][:_POINTS]
    points = np.column_stack([north.numbers[rows], east.numbers[rows]])
    if len(rows) < thresholds.FEWEST_PLACED_ROWS:
        return Place((north.name, east.name), 0, None)
    correlation = _neighbour_correlation(points, survey.outcomes(rows))
    # Holding out a cluster that stands for a class would hold out the class.
    reach = _reach(points, max(fewest_clusters, 2 * survey.n_classes)) if correlation else None
    return Place((north.name, east.name), correlation, reach)


def _named_pair(numbers: Sequence[Column]) -> tuple[Column, Column] | None:
    """Return the first columns that are named as a latitude and a longitude, and alike in the rest of their names."""
    words = {c: _axis_words(c) for c in numbers if c.continuous or c.distinct >= thresholds.FEWEST_ENTITIES}
    norths = [column for column in words if words[column] & name_hints.LATITUDES]
    easts = {own - name_hints.LONGITUDES: column for column, own in words.items() if own & name_hints.LONGITUDES}
    pairs = ((north, easts.get(words[north] - name_hints.LATITUDES)) for north in norths)
    return next(((north, east) for north, east in pairs if east), None)


def _axis_words(column: Column) -> frozenset[str]:
    """Return the words of the name. Among metres on a national grid, or beside "coord", x and y are axes."""
    words = frozenset(column.words)
    if words.isdisjoint("xy") or not (any(w.startswith("coord") for w in words) or np.nanmin(column.numbers) > 10_000):
        return words
    return frozenset({"x": "easting", "y": "northing"}.get(word, word) for word in words)


def _unnamed_pair(numbers: Sequence[Column], survey: Survey) -> tuple[Column, Column] | None:
    """Return two columns of fractions whose points clump on a map, as settlements do and measurements do not."""
    rows = survey.sample[:_POINTS]
    columns = [c for c in numbers[: thresholds.MOST_CANDIDATES] if c.continuous and _could_be_coordinate(c, rows)]
    clumping = {pair: _clumping(*(c.numbers[rows] for c in pair)) for pair in combinations(columns[:_MOST_UNNAMED], 2)}
    best = max(clumping, key=clumping.__getitem__, default=None)
    if best is None or clumping[best] < thresholds.CLUMPED:
        return None
    north, east = sorted(best, key=lambda c: (np.nanmax(np.abs(c.numbers)) > 90, -np.nanmean(c.numbers)))
    return north, east


def _could_be_coordinate(column: Column, rows: np.ndarray) -> bool:
    """Return whether the values could be degrees, given to a hundred metres or better, or places on a grid."""
    values = column.numbers[rows]
    varied = len(pd.unique(values)) >= thresholds.FEWEST_PLACED_ROWS and np.mean(values.round(2) == values) < 0.5
    smallest = 0 if column.words in (["x"], ["y"]) else 5
    return bool(varied and smallest < np.nanmax(np.abs(values)) < 1e8)


def _clumping(one: np.ndarray, other: np.ndarray) -> float:
    """Return how clustered the points are: the map cells that smooth data would fill, over those that they fill."""
    points = np.unique((one + 1j * other)[~np.isnan(one + other)])
    if len(points) < thresholds.FEWEST_PLACED_ROWS or not 1 / 4 < points.real.std() / points.imag.std() < 4:
        return 0
    if min(len(np.unique(points.real)), len(np.unique(points.imag))) < len(points) / 2:
        return 0  # Points in lines share a value of something, which is no place.
    # Ranks make any two smooth distributions look alike, and points along one curve are a formula, not a map.
    first, second = (ndtri((np.argsort(np.argsort(v)) + 0.5) / len(v)) for v in (points.real, points.imag))
    correlation = np.corrcoef(first, second)[0, 1]
    if abs(correlation) > thresholds.NEARLY_ALL:
        return 0
    noise = np.random.default_rng(0).normal(size=len(first))
    smooth = correlation * first + np.sqrt(1 - correlation**2) * noise
    side = np.sqrt(len(first)) / 4
    filled = [len(pd.unique(np.floor(first * side) + 1j * np.floor(v * side))) for v in (smooth, second)]
    return filled[0] / filled[1]


def _neighbour_correlation(points: np.ndarray, outcomes: np.ndarray) -> float:
    """Return the correlation between a row's target and its nearest neighbour's, or 0 if chance explains it."""
    nearest = KDTree(points).query(points, 2)[1]
    other = np.where(nearest[:, 0] == np.arange(len(points)), nearest[:, 1], nearest[:, 0])
    correlation = float((outcomes * outcomes[other]).mean(axis=0).max())
    # Neighbours are often each other's, so there are about half as many separate pairs as rows.
    return correlation * (
        correlation > max(-ndtri(thresholds.FALSE_ALARMS) * np.sqrt(2 / len(points)), thresholds.ALIKE / 2)
    )


def _reach(points: np.ndarray, fewest_clusters: int) -> float | None:
    """Return a distance that joins the points into tight clusters: much the same ones as at a quarter of it."""
    extent = float(np.ptp(np.quantile(points, [0.02, 0.98], axis=0), axis=0).max())
    if not extent:
        return None
    reaches = [float(f"{extent / 2**power:.2g}") for power in range(3, 11)]
    sizes = [np.bincount(areas_of(points, reach)) for reach in reaches]
    for reach, coarse, fine in zip(reaches, sizes, sizes[2:], strict=False):
        # The largest of the fine clusters, as many as there are coarse ones, hold most of the points.
        intact = np.sort(fine)[-len(coarse) :].sum() >= thresholds.CLUSTERS_INTACT * len(points)
        if intact and coarse.max() <= len(points) / 3 and fewest_clusters <= len(coarse) <= len(points) / 3:
            return reach
    return None
