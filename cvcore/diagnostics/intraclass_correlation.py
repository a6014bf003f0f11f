"""How alike the rows that share a value are, compared with chance."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from cvcore.diagnostics import thresholds
from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.matrices import level_means, standardised, unexplained
from cvcore.diagnostics.survey import Survey


@dataclass(frozen=True, eq=False)
class GroupShares:
    """The shares of variation that lie between groups. A share that chance explains is 0."""

    features: np.ndarray
    """One for each feature, highest first."""
    target: float = 0
    residual: float = 0
    """For the residuals of a linear model of the target."""

    @property
    def highest(self) -> float:
        return float(max(self.features.max(initial=0), self.target, self.residual))

    @property
    def broad(self) -> float:
        """The features' mean without the highest, since any category may go with one other column."""
        return float(self.features[1:].mean()) if len(self.features) > 1 else 0

    @property
    def typical(self) -> float:
        return float(np.median(self.features[1:])) if len(self.features) > 1 else 0


def intraclass_correlations(
    codes: np.ndarray, values: np.ndarray, ordered: bool = False, false_alarms: float = thresholds.FALSE_ALARMS
) -> np.ndarray:
    """Return each column's share of variation between the groups, or 0 where chance explains it.

    Each group is compared with the next one. Entities differ from their neighbours as from anyone, whereas the
    values of a measurement, such as ages 41 and 42, hardly differ. If the codes are `ordered`, a column that
    changes smoothly along them gets 0.
    """
    sizes, means = level_means(codes, values)
    steps, spare = len(sizes) - 1, len(codes) - len(sizes)
    squares = np.einsum("ij,ij->j", values, values)
    within = np.maximum(squares - sizes @ means**2, 0) / spare
    weights = 1 / (1 / sizes[1:] + 1 / sizes[:-1])
    neighbours = weights @ np.diff(means, axis=0) ** 2 / steps
    between = np.maximum(neighbours - within, 0) / (2 * weights.mean())
    variance = squares / len(codes) - (sizes @ means / len(codes)) ** 2
    # Overlapping differences have two thirds as many degrees of freedom as there are of them.
    chance = fdtrc(2 * steps / 3, spare, neighbours / (within + 1e-9))
    real = chance < false_alarms / values.shape[1]
    if ordered:
        real &= between >= thresholds.ROUGHNESS * (variance - within)
    return real * between / np.maximum(np.maximum(variance, between + within), 1e-9)


@dataclass(frozen=True, eq=False)
class GroupComparer:
    """Computes the intraclass correlations of any grouping, on features that are prepared once."""

    survey: Survey

    @cached_property
    def features(self) -> tuple[np.ndarray, np.ndarray]:
        """The standardised features less their class's mean, and the column that each came from.

        Rows of one class are alike anyway, and that is what the model is meant to learn.
        """
        inputs, owners = self._inputs
        if self.survey.task == "classification":
            classes = self.survey.target.codes[self.survey.sample]
            inputs = standardised((inputs - level_means(classes, inputs)[1][classes]).round(9))
        return np.ascontiguousarray(inputs), owners

    @cached_property
    def outcomes(self) -> np.ndarray:
        return self.survey.outcomes(self.survey.sample)

    @cached_property
    def _inputs(self) -> tuple[np.ndarray, np.ndarray]:
        return self.survey.inputs(self.survey.sample)

    @cached_property
    def _residuals(self) -> np.ndarray:
        """The residuals of a linear model. Text columns that may name entities are left out of it."""
        inputs, owners = self._inputs
        labels = [c.name for c in self.survey.sampled if c.kind == "text" and c.distinct >= thresholds.FEWEST_ENTITIES]
        return unexplained(inputs[:, ~np.isin(owners, labels)], self.outcomes)

    def shares(self, column: Column, occasions: Column | None = None) -> GroupShares:
        """Return how alike the rows that share a value of `column` are. Both columns hold the sample's rows.

        The `occasions` on which each was measured have their own levels, which would hide those of the groups.
        """
        shared = np.append(column.sizes > 1, False)[column.codes]
        if (column.sizes > 1).sum() < 3:
            return GroupShares(np.empty(0))
        in_order = np.argsort(column.levels)
        codes = (np.cumsum(column.sizes[in_order] > 1) - 1)[np.argsort(in_order)][column.codes[shared]]
        residuals, ordered = self._residuals, column.kind == "number"
        if occasions:
            residuals = residuals - level_means(occasions.codes + 1, residuals)[1][occasions.codes + 1]

        def measure(values: np.ndarray) -> np.ndarray:
            level = thresholds.WEAK_EVIDENCE if occasions else thresholds.FALSE_ALARMS  # Occasions are evidence too.
            return intraclass_correlations(codes, values if shared.all() else values[shared], ordered, level)

        values, owners = self.features
        by_feature = pd.Series(measure(values) if len(owners) else [], owners, float).groupby(level=0).mean()
        # A team's abbreviation is the same in all its rows, which says nothing about its players.
        same = [each.name for each in self.survey.sampled if _renames(each, column)]
        features = np.sort(by_feature.drop([column.name, *same], errors="ignore").to_numpy())[::-1]
        if ordered and occasions and _steady(level_means(codes, self.outcomes[shared, :1])[1].ravel()):
            return GroupShares(features)  # A dose: its residuals come from a curved response, not from an entity.
        return GroupShares(features, float(measure(self.outcomes).mean()), float(measure(residuals).mean()))


def _steady(means: np.ndarray) -> bool:
    """Return whether a few means rise or fall from the first to the last."""
    ranks = standardised(np.arange(len(means), dtype=float)[:, None])
    correlation = np.mean(ranks * standardised(means[:, None]))
    return bool(len(means) < thresholds.MANY_VALUES and abs(correlation) > thresholds.NEARLY_ALL)


def _renames(one: Column, other: Column) -> bool:
    """Return whether two columns group the rows in the same way."""
    return not one.continuous and one.distinct == other.distinct and np.array_equal(one.codes, other.codes)
