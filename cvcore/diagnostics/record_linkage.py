"""Rows that are one record entered twice: they agree in most cells, and the rest are blank or were changed.

As in Fellegi and Sunter's record linkage, each agreement weighs the logarithm of how rare the value is.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from cvcore.diagnostics import thresholds
from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.copies import row_hashes
from cvcore.diagnostics.neighbours import BLOCK_ROWS, NO_PAIRS, PROBED_ROWS, share_their_target
from cvcore.diagnostics.survey import Survey, on_rows

_PASSES = 24
"""Rows are paired on a few columns at a time. A pass misses a copy if one of those is blank or changed."""


def matching_pairs(survey: Survey) -> np.ndarray:
    """Return pairs of rows that match far better than any others do, if there are enough and they share a target."""
    if len(survey.measured) <= thresholds.FEWEST_READINGS:
        return NO_PAIRS
    rows, first, targets = survey.order, survey.order[:BLOCK_ROWS], survey.target.numbers
    entropies = np.array([_entropy(on_rows(column, first)) for column in survey.measured])
    # A random sample would part rows from their copies, and a range of one column does not.
    keys = survey.measured[int(entropies.argmax())].numbers[rows]
    block = rows[np.sort(np.argpartition(keys, min(BLOCK_ROWS, len(rows)) - 1)[:BLOCK_ROWS])]
    needed = np.log(len(rows) / thresholds.WEAK_EVIDENCE)
    probes = np.arange(min(PROBED_ROWS, len(block)))
    columns = [on_rows(column, block) for column in survey.measured]
    weights, matches = _compare(columns, entropies, probes[:, None], np.arange(len(block)))
    weights[probes, probes] = 0
    matches &= weights >= needed
    # Correlated columns agree more often than their weights allow for, so chance is the best row that is no match.
    lead = weights.min(axis=1, where=matches, initial=np.inf) - weights.max(axis=1, where=~matches, initial=0)
    leads = lead[matches.any(axis=1)]
    if len(leads) < max(thresholds.MANY_VALUES, thresholds.MADE_SHARE * len(probes)):
        return NO_PAIRS
    stand_out = np.median(leads) > -np.log(thresholds.WEAK_EVIDENCE)
    one, other = np.nonzero(matches)
    # Houses built to one plan match too, and have similar prices. One house entered twice has the same.
    same = np.mean(targets[block[one]] == targets[block[other]]) >= thresholds.NEARLY_ALL
    if not (stand_out and same and share_their_target(survey, block, one, other)):
        return NO_PAIRS
    pairs = np.unique(np.hstack(list(_candidates(survey.measured, entropies, rows))), axis=1)
    weights, matches = _compare(survey.measured, entropies, *pairs)
    return pairs[:, matches & (weights >= needed)]


def _entropy(column: Column) -> float:
    shares = column.sizes / len(column.series)
    return float(-shares @ np.log(shares))


def _compare(
    columns: Sequence[Column], entropies: np.ndarray, one: np.ndarray, other: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the weight of the cells in which two rows agree, and whether they hold most of what both rows say."""
    weights, agreeing, filled = np.zeros((3, *np.broadcast_shapes(one.shape, other.shape)), np.float32)
    for column, entropy in zip(columns, entropies.astype(np.float32), strict=True):
        own, theirs = column.codes[one], column.codes[other]
        both = (own >= 0) & (theirs >= 0)
        agree = both & (own == theirs)
        weights += agree * np.log(len(column.series) / np.append(column.sizes, 1), dtype=np.float32)[own]
        agreeing += agree * entropy
        filled += both * entropy
    return weights, filled - agreeing <= thresholds.CHANGED_CELLS * filled


def _candidates(columns: Sequence[Column], entropies: np.ndarray, rows: np.ndarray) -> Iterator[np.ndarray]:
    """Yield pairs of rows that agree in columns drawn at random, just enough of them to tell most rows apart."""
    random = np.random.default_rng(0)
    for _ in range(_PASSES):
        drawn = random.permutation(len(columns))
        drawn = drawn[: np.searchsorted(entropies[drawn].cumsum(), np.log(len(rows))) + 1]
        keys = row_hashes([columns[place] for place in drawn])[rows]
        order = np.argsort(keys)
        for step in (1, 2):
            same = keys[order[step:]] == keys[order[:-step]]
            yield np.sort([rows[order[step:][same]], rows[order[:-step][same]]], axis=0)
