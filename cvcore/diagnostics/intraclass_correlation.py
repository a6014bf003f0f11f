"""How alike the rows that share a value are."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from cvcore.diagnostics.survey import Survey, between_shares, level_means, standardised


@dataclass(frozen=True)
class Likeness:
    features: float = 0
    """Mean, over the features, of the share of variation between groups; 0 unless it is beyond chance."""
    typical: float = 0
    """The median of the same."""
    highest: float = 0
    target: float = 0
    one_outcome: bool = False
    """Whether the rows of each group all have the same target."""


@dataclass(frozen=True, eq=False)
class Comparer:
    survey: Survey

    @cached_property
    def _values(self) -> tuple[np.ndarray, np.ndarray]:
        rows = self.survey.sample
        inputs, owners = self.survey.inputs(rows)
        if self.survey.task == "classification":
            # Rows of one class are alike anyway, and that is what the model is meant to learn.
            classes = self.survey.target.codes[rows]
            inputs = standardised((inputs - level_means(classes, inputs)[1][classes]).round(9))
        return np.ascontiguousarray(np.hstack([inputs, self.survey.outcomes(rows)])), owners

    def likeness(self, name: str, sampled: pd.Series) -> Likeness:
        values, owners = self._values
        codes = pd.factorize(sampled, sort=True)[0] + 1
        codes_in_all = codes.max()
        shared = (codes > 0) & (np.bincount(codes)[codes] > 1)
        levels, codes = np.unique(codes[shared], return_inverse=True)
        if len(levels) < 3:
            return Likeness()
        shares, beyond_chance = between_shares(codes, values if shared.all() else values[shared])
        # A team's abbreviation is the same in all its rows, which says nothing about its players.
        alike = [each.name for each in self.survey.sampled if not each.continuous and each.distinct == codes_in_all]
        others = np.flatnonzero((owners != name) & ~(np.isin(owners, alike) & (shares[: len(owners)] == 1)))
        target = shares[len(owners) :].mean() if beyond_chance[len(owners) :].mean() > 4 else 0
        outcomes = self.survey.target.codes[self.survey.sample[shared]]
        one_outcome = len(np.unique(codes + len(levels) * outcomes)) == len(levels)
        if not len(others) or beyond_chance[others].mean() < 3:
            return Likeness(target=target, one_outcome=one_outcome)
        source = pd.factorize(owners[others])[0]
        per_column = np.bincount(source, shares[others]) / np.bincount(source)
        return Likeness(per_column.mean(), float(np.median(per_column)), per_column.max(), target, one_outcome)
