"""Repeated measures: each subject has one row for each occasion, and its own level of the target."""

import math

import numpy as np
import pandas as pd

from cvcore.diagnostics import vocabulary
from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.survey import Survey, between_shares, pairs_among, unexplained


def measured_in_turn(column: Column, survey: Survey) -> bool:
    rows = survey.sample
    subjects = pd.factorize(column.series.iloc[rows], sort=True, use_na_sentinel=False)[0]
    occasions = (other for other in survey.sampled if _could_be_occasions(other, column))
    if not any(never_meet_twice(subjects, other.codes + 1) for other in occasions):
        return False
    # Growth hides the differences between subjects, and a steady effect of the number itself is a dose's.
    inputs, _ = survey.inputs(rows, without=column.name if column.kind == "text" else None)
    shares, beyond_chance = between_shares(subjects, unexplained(inputs, survey.outcomes(rows)))
    # With few subjects, chance has a long tail.
    return bool(shares.mean() >= 0.2 and beyond_chance.mean() > 3.5 + 15 / column.distinct)


def _could_be_occasions(other: Column, subjects: Column) -> bool:
    """Named like times, or fewer than the subjects. There must be enough for one row on each."""
    timed = other.kind == "date" or not vocabulary.NEVER_ENTITIES.isdisjoint(other.words)
    enough = other.distinct * subjects.distinct >= 0.9 * len(other.series)
    return other.name != subjects.name and enough and (timed or other.distinct < subjects.distinct)


def never_meet_twice(first: np.ndarray, second: np.ndarray) -> bool:
    """Whether two rows hardly ever share both codes, although by chance many would."""
    by_chance = pairs_among(np.bincount(first)) * pairs_among(np.bincount(second)) / math.comb(len(first), 2)
    if by_chance < 6:
        return False
    return pairs_among(np.unique(first * (second.max() + 1) + second, return_counts=True)[1]) <= 0.05 * by_chance
