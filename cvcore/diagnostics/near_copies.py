"""Rows that were made from other rows: by adding noise, by sliding a window, or by entering a record again."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from cvcore.diagnostics import thresholds
from cvcore.diagnostics.evidence import Copies
from cvcore.diagnostics.group_labels import linked
from cvcore.diagnostics.interpolation import twin_pairs
from cvcore.diagnostics.label_form import effective_count
from cvcore.diagnostics.neighbours import (
    BLOCK_ROWS,
    NO_PAIRS,
    PROBED_ROWS,
    FeatureSpace,
    nearest_points,
    share_their_target,
    target_gaps,
)
from cvcore.diagnostics.record_linkage import matching_pairs
from cvcore.diagnostics.survey import Survey

_PASSES = 4
"""A block's edge parts some rows from their copies, so a large table is cut into blocks in several ways."""
_NEIGHBOURS = 32
_LINKS = 3
"""Linking each row to this many neighbours joins a cloud of unrelated rows into one piece."""


def find_near_copies(survey: Survey, exact: Copies | None, had_blends: bool) -> Copies | None:
    """Return the sets of rows that lie far closer to each other than to any other row, and share their target.

    The survey holds one row for each set of `exact` copies, and the others join that row's set.
    `had_blends` says that rounded, interpolated rows were taken out, and that some probably remain.
    """
    pairs = np.hstack([matching_pairs(survey), _nearby_pairs(survey), twin_pairs(survey) if had_blends else NO_PAIRS])
    if not pairs.size:
        return None
    series = survey.target.series
    sets = exact.labels.to_numpy() - 1 if exact else np.arange(len(series))
    sets = linked(sets[pairs[0]], sets[pairs[1]], sets.max() + 1)[sets]
    labels = pd.Series(sets + 1, series.index, name="near-copies of a row")
    # Holding out a set that stands for a class would hold out the class.
    many = effective_count(np.bincount(sets)) >= 2 * max(thresholds.FEWEST_ENTITIES, survey.n_classes)
    return Copies(labels, "near") if many else None


def _nearby_pairs(survey: Survey) -> np.ndarray:
    """Return pairs of rows whose readings differ by a little noise, or that lie in one island."""
    rows = survey.order
    if len(survey.readings) < thresholds.FEWEST_READINGS or len(rows) < 2 * _NEIGHBOURS:
        return NO_PAIRS
    space = FeatureSpace(survey)
    probed = next(space.blocks(rows, 0))

    def everywhere(pairs_in: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        seeds = range(_PASSES if len(rows) > BLOCK_ROWS else 1)
        return np.hstack([block[pairs_in(block)] for seed in seeds for block in space.blocks(rows, seed)])

    pairs = _close_pairs(survey, space, probed, PROBED_ROWS)
    # Rounded readings tie, which leaves fewer dimensions for a pair to be close in, so such pairs are no evidence.
    differing = np.count_nonzero(space.points(probed[pairs[0]]) != space.points(probed[pairs[1]]), axis=1)
    one, other = pairs[:, differing >= max(thresholds.FEWEST_READINGS, len(survey.readings) / 2)]
    enough = len(np.unique(one)) >= thresholds.MADE_SHARE * min(len(probed), PROBED_ROWS)
    if enough and share_their_target(survey, probed, one, other):
        return everywhere(lambda block: _close_pairs(survey, space, block, len(block)))
    if _lie_in_islands(survey, space, probed):
        return everywhere(lambda block: _links(survey, space, block))
    return NO_PAIRS


def _links(survey: Survey, space: FeatureSpace, rows: np.ndarray) -> np.ndarray:
    """Return pairs of a row and each of its nearest neighbours, unless their targets differ unusually."""
    nearest = nearest_points(space.points(rows), len(rows), _LINKS)[0]
    pairs = np.array([np.indices(nearest.shape)[0].ravel(), nearest.ravel()])
    gaps = target_gaps(survey, rows, *pairs)
    return pairs[:, gaps <= thresholds.SCATTER**2 * np.median(gaps)]


def _lie_in_islands(survey: Survey, space: FeatureSpace, rows: np.ndarray) -> bool:
    """Return whether neighbours join into many islands, each with a target that the next island does not share.

    That finds sets too large or too drawn out to lie inside a gap, as when each row was copied fifty times.
    """
    points = space.points(rows)
    nearest = nearest_points(points, PROBED_ROWS, BLOCK_ROWS // 8)[0]
    probes = np.arange(len(nearest))
    if not share_their_target(survey, rows, probes, nearest[:, 0]):
        return False
    one, other = _links(survey, space, rows)
    islands = linked(one, other, len(rows))
    outside = nearest[probes, (islands[nearest] != islands[probes, None]).argmax(axis=1)]
    unrelated = target_gaps(survey, rows, probes, outside).mean() > 1 - thresholds.SKILL_WITHOUT
    # A few islands to a class are kinds, which a model is meant to learn.
    fewest = thresholds.FEWEST_ENTITIES * max(thresholds.FEW_VALUES, survey.n_classes)
    return bool(unrelated and effective_count(np.bincount(islands)) >= fewest)


def _close_pairs(survey: Survey, space: FeatureSpace, rows: np.ndarray, count: int) -> np.ndarray:
    """Return pairs of one of the first `count` rows and a neighbour that lies inside a gap too wide for chance.

    Among points that fill m dimensions, one neighbour is r times as far as the next with probability r ** m.
    """
    readings = space.points(rows)
    # Labels and counts set unrelated rows further apart, and a copy keeps them.
    labels = replace(survey, features=[column for column in survey.measured if column not in survey.readings])
    points = np.hstack([readings, labels.inputs(rows)[0]])
    nearest, distances = nearest_points(points, count, _NEIGHBOURS)
    doubling = np.median(np.log2(distances[:, -1] / distances[:, _NEIGHBOURS // 2 - 1]))
    widest = min(thresholds.WEAK_EVIDENCE**doubling, thresholds.GAP)
    gaps = distances[:, :-1] / distances[:, 1:] < widest
    inside = np.logical_or.accumulate(gaps[:, ::-1], axis=1)[:, ::-1]
    pairs = np.array([np.nonzero(inside)[0], nearest[:, :-1][inside]])
    differences = readings[pairs[0]] - readings[pairs[1]]
    # A gap also follows the last row with the same labels, so the readings must be close by themselves.
    close = (
        np.linalg.norm(differences, axis=1)
        < nearest_points(readings, count, _NEIGHBOURS)[1][pairs[0], -1] * thresholds.GAP
    )
    return pairs[:, close]
