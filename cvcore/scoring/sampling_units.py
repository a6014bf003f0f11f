"""How much independent evidence a set of splits holds."""

from dataclasses import dataclass

import numpy as np

from cvcore.cache import cached
from cvcore.scoring.fold_predictions import FoldPredictions
from cvcore.techniques import Splits

MOST_PERIODS, FEWEST_PERIODS = 10, 5
"""Forward in time each fold is one period. More folds than this are merged, and fewer are cut, into ten."""


@dataclass(frozen=True, eq=False)
class SamplingUnits:
    """The tested rows, as units that are independent of each other: rows, groups or periods."""

    units: np.ndarray
    """Per stored prediction, the code of its unit."""
    n_units: int
    n_rows: int
    """Distinct rows: repeats add none."""
    related: bool
    """Whether a unit is more than one row."""
    forward: bool
    periods: int
    """Forward in time, how many times longer the tested span is than the period that an interval is for; else 1."""

    @staticmethod
    def of(splits: Splits) -> "SamplingUnits":
        return _units(splits)

    def variance(self, influence: np.ndarray) -> float:
        """Return the cluster-robust (sandwich) variance of the mean influence, or that of independent rows if more."""
        by_rows = float(influence @ influence) / len(influence) / self.n_rows
        if not self.related or self.n_units < 2:
            return by_rows
        totals = np.bincount(self.units, influence) / len(influence)
        return max(by_rows, float(totals @ totals) * self.n_units / (self.n_units - 1))

    def largest(self, influence: np.ndarray) -> float:
        """Return the most that one unit adds to the mean influence. Forward in time, 0: the spread covers a period."""
        if self.forward:
            return 0.0
        totals = influence if self.n_units == len(influence) else np.bincount(self.units, influence)
        return max(float(totals.max()), 0.0) / len(influence)

    def freedom(self, influence: np.ndarray) -> float:
        """Return Satterthwaite's degrees of freedom for `variance`: few, if a few units make up most of it."""
        totals = influence if self.n_units == len(influence) else np.bincount(self.units, influence)
        shares = np.square(totals) / (totals @ totals or 1)
        spread = shares @ shares - 1 / self.n_units
        return min(2 / float(spread) if spread > 0 else np.inf, self.n_units - 1)

    def shared_error(self, predictions: FoldPredictions) -> float:
        """Return the share of the mean squared error that is drawn anew with each unit: 1 for independent rows.

        If the units' mean errors are normal with mean b and variance v, their squares vary by 2v(v + 2b²).
        """
        if not self.related:
            return 1.0
        errors = predictions.actual - predictions.predicted
        bias = errors.mean()
        between = (np.bincount(self.units, errors - bias) ** 2 / np.maximum(np.bincount(self.units), 1)).sum()
        return float(np.sqrt(between) * np.sqrt(between + 2 * len(errors) * bias**2) / (errors @ errors or 1))


@cached
def _units(splits: Splits) -> SamplingUnits:
    tested = splits.test_rows
    n_rows = int(np.count_nonzero(np.bincount(tested)))
    if splits.forward and len(splits) >= FEWEST_PERIODS:
        units = splits.fold_of * min(len(splits), MOST_PERIODS) // len(splits)
    elif splits.groups is not None:
        units = splits.groups[tested]
    elif splits.forward:
        units = np.arange(len(tested)) * MOST_PERIODS // len(tested)
    else:
        units = tested
    n_units = n_rows if units is tested else int(np.count_nonzero(np.bincount(units)))
    periods = min(len(splits), n_units) if splits.forward else 1
    return SamplingUnits(units, n_units, n_rows, n_units < n_rows, splits.forward, periods)
