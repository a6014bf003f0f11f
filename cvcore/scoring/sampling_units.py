"""How much independent evidence a set of splits holds."""

from dataclasses import dataclass

import numpy as np

from cvcore.cache import cached
from cvcore.techniques import Splits

PERIODS = 10
"""Rows tested forward in time are cut into this many stretches, which are taken as independent."""


@dataclass(frozen=True, eq=False)
class SamplingUnits:
    """The tested rows, as units that are independent of each other: rows, groups or stretches of time."""

    units: np.ndarray
    """Per stored prediction, the code of its unit."""
    n_units: int
    n_rows: int
    """Distinct rows: repeats add none."""
    related: bool
    """Whether a unit is more than one row."""

    @staticmethod
    def of(splits: Splits) -> "SamplingUnits":
        return _units(splits)

    def variance(self, influence: np.ndarray) -> float:
        """Of the mean influence, were the fitted models fixed. Related rows never count for more than unrelated."""
        by_rows = float(influence @ influence) / len(influence) / self.n_rows
        if not self.related or self.n_units < 2:
            return by_rows
        totals = np.bincount(self.units, influence) / len(influence)
        return max(by_rows, float(totals @ totals) * self.n_units / (self.n_units - 1))


@cached
def _units(splits: Splits) -> SamplingUnits:
    tested = splits.test_rows
    n_rows = int(np.count_nonzero(np.bincount(tested)))
    if splits.groups is not None:
        units = splits.groups[tested]
    elif splits.forward:
        units = np.arange(len(tested)) * PERIODS // len(tested)
    else:
        units = tested
    n_units = n_rows if units is tested else int(np.count_nonzero(np.bincount(units)))
    return SamplingUnits(units, n_units, n_rows, n_units < n_rows)
