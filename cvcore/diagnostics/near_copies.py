"""Rows that were made from other rows by adding a little noise."""

from dataclasses import replace

import numpy as np
import pandas as pd

from cvcore.diagnostics import thresholds
from cvcore.diagnostics.evidence import Copies
from cvcore.diagnostics.group_labels import linked
from cvcore.diagnostics.neighbours import BLOCK_ROWS, PROBED_ROWS, FeatureSpace, nearest_points
from cvcore.diagnostics.survey import Survey

_PASSES = 4
"""A block's edge parts some rows from their copies, so a large table is cut into blocks in several ways."""
_NEIGHBOURS = 32


def find_jittered(survey: Survey, exact: Copies | None) -> Copies | None:
    """Return the sets of rows that lie far closer to each other than to any other row, and share their target.

    The survey holds one row for each set of `exact` copies, and the others join that row's set.
    """
    rows = survey.order
    if len(survey.readings) < thresholds.FEWEST_READINGS or len(rows) < 2 * _NEIGHBOURS:
        return None
    space = FeatureSpace(survey)
    block = next(space.blocks(rows, 0))
    one, other = _close_pairs(survey, space, block, PROBED_ROWS)
    if len(np.unique(one)) < thresholds.MADE_SHARE * min(len(block), PROBED_ROWS):
        return None
    outcomes = survey.outcomes(block)
    # Unrelated rows differ by twice the variance.
    if np.mean((outcomes[one] - outcomes[other]) ** 2) / 2 > 1 - thresholds.VERY_GOOD:
        return None
    seeds = range(_PASSES if len(rows) > BLOCK_ROWS else 1)
    every_block = (block for seed in seeds for block in space.blocks(rows, seed))
    pairs = np.hstack([block[_close_pairs(survey, space, block, len(block))] for block in every_block])
    series = survey.target.series
    sets = exact.labels.to_numpy() - 1 if exact else np.arange(len(series))
    sets = linked(sets[pairs[0]], sets[pairs[1]], sets.max() + 1)[sets]
    return Copies(pd.Series(sets + 1, series.index, name="near-copies of a row"), "near")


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
    # Rounded readings tie, which leaves fewer dimensions for a pair to be close in than the estimate assumes.
    return pairs[
        :, close & (np.count_nonzero(differences, axis=1) >= max(thresholds.FEWEST_READINGS, readings.shape[1] / 2))
    ]
