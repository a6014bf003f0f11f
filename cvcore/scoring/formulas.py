"""The arithmetic behind the metrics: the score, and each row's influence on it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from cvcore.scoring.fold_predictions import FoldPredictions, RankCounts, ratio


class Formula(ABC):
    """`score` takes any number of parts. The other methods take one part, on which the score is defined."""

    power = 1.0
    """For a score with one limit: the distance from it is a mean loss to this power."""

    @abstractmethod
    def score(self, predictions: FoldPredictions) -> np.ndarray:
        """Return the score of each part, with NaN where it is undefined."""

    @abstractmethod
    def influence(self, predictions: FoldPredictions) -> np.ndarray:
        """Return the influence function at each row: n times the change in the score from adding that row again."""

    def limits(self, predictions: FoldPredictions) -> tuple[float, float]:
        """Return the lowest and highest possible scores."""
        return 0.0, 1.0

    def counted_share(self, predictions: FoldPredictions) -> float:
        """Return the effective sample size of a score with two limits, as a share of the rows."""
        return 1.0

    def cost_of_guessing(self, predictions: FoldPredictions, share: float) -> float:
        """Return how far from perfect a score with one limit falls by guessing on this share of the rows."""
        return share

    def normal_variance(self, predictions: FoldPredictions) -> float:
        """Return the variance of one row's loss over its squared mean, were a regression's errors normal."""
        return 0.0

    def row_losses(self, predictions: FoldPredictions) -> np.ndarray | None:
        """Return each row's loss, for a regression metric: there a loss has no ceiling."""
        return None


@dataclass(frozen=True)
class RowMean(Formula):
    of: Callable[[FoldPredictions], np.ndarray]

    def score(self, predictions: FoldPredictions) -> np.ndarray:
        return predictions.mean(predictions.shared(self.of))

    def influence(self, predictions: FoldPredictions) -> np.ndarray:
        values = predictions.shared(self.of)
        return values - values.sum() / len(values)


@dataclass(frozen=True)
class ShareRight(Formula):
    """True positives over a weighted sum of actual and predicted positives: recall, F1 or precision."""

    of_actual: float
    """The weight of the actual positives: 1 for recall, 0.5 for F1 and 0 for precision."""

    def _terms(self, predictions: FoldPredictions) -> tuple[np.ndarray, np.ndarray]:
        """Per part and class: the denominator (infinite where it is empty), and the class's weight in the score."""
        _, actual, predicted = predictions.counts
        denominator = self.of_actual * actual + (1 - self.of_actual) * predicted
        return np.where(denominator, denominator, np.inf), self._weights(predictions)

    def _weights(self, predictions: FoldPredictions) -> np.ndarray:
        if predictions.positive is not None:
            return np.arange(predictions.n_classes)[None] == predictions.positive
        return _evenly(predictions.counts[1] + predictions.counts[2] > 0)

    def score(self, predictions: FoldPredictions) -> np.ndarray:
        denominator, weights = self._terms(predictions)
        # A class with no share of its own counts as zero, as in scikit-learn, unless no class has one.
        score = (weights * predictions.counts[0] / denominator).sum(axis=1)
        return np.where((weights / denominator).any(axis=1), np.minimum(score, 1), np.nan)

    def influence(self, predictions: FoldPredictions) -> np.ndarray:
        denominator, weights = (term[0] for term in self._terms(predictions))
        worth = weights * len(predictions.actual) / denominator
        cost = worth * predictions.counts[0][0] / denominator
        return predictions.by_cell(np.diag(worth) - self.of_actual * cost[:, None] - (1 - self.of_actual) * cost)

    def counted_share(self, predictions: FoldPredictions) -> float:
        denominator, weights = self._terms(predictions)
        return 1 / float((weights**2 / denominator).sum()) / len(predictions.actual)


class BalancedAccuracy(ShareRight):
    def _weights(self, predictions: FoldPredictions) -> np.ndarray:
        return _evenly(predictions.counts[1] > 0)


def _evenly(counted: np.ndarray) -> np.ndarray:
    return counted / counted.sum(axis=1, keepdims=True)


_balanced_share = BalancedAccuracy(of_actual=1).counted_share


class Correlation(Formula):
    """Matthews' coefficient."""

    def _terms(self, predictions: FoldPredictions) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        right, actual, predicted = predictions.counts
        squared = predictions.sizes.astype(float) ** 2
        agreement = right.sum(axis=1) * predictions.sizes - (actual * predicted).sum(axis=1)
        # One answer for every row has no agreement beyond chance, which is a true zero.
        return agreement, squared - (actual**2).sum(axis=1), np.maximum(squared - (predicted**2).sum(axis=1), 1)

    def score(self, predictions: FoldPredictions) -> np.ndarray:
        agreement, actual_spread, predicted_spread = self._terms(predictions)
        return ratio(agreement, np.sqrt(actual_spread * predicted_spread))

    def influence(self, predictions: FoldPredictions) -> np.ndarray:
        agreement, actual_spread, predicted_spread = (term[0] for term in self._terms(predictions))
        right, actual, predicted = (count[0] for count in predictions.counts)
        n = len(predictions.actual)
        gain = n * np.eye(predictions.n_classes) + right.sum() - predicted[:, None] - actual
        widening = ((n - actual) / actual_spread)[:, None] + (n - predicted) / predicted_spread
        return predictions.by_cell(n * (gain - agreement * widening) / np.sqrt(actual_spread * predicted_spread))

    def limits(self, predictions: FoldPredictions) -> tuple[float, float]:
        return -1.0, 1.0

    def counted_share(self, predictions: FoldPredictions) -> float:
        return predictions.shared(_balanced_share)


class Ranked(Formula):
    """An area under a curve for each scored class, averaged over those that have one."""

    @abstractmethod
    def _area(self, counts: RankCounts, n_positive: np.ndarray, n_negative: np.ndarray) -> np.ndarray:
        """Return the area of each part, given its rows of the class and of the others."""

    @abstractmethod
    def _derivatives(self, counts: RankCounts, n_positive: float, n_negative: float) -> tuple[np.ndarray, np.ndarray]:
        """Return, per rank, how the area changes when a row of the class joins it, and when another row does."""

    def score(self, predictions: FoldPredictions) -> np.ndarray:
        n_positive = predictions.counts[1].T[predictions.scored_classes]
        areas = np.array(list(map(self._area, predictions.rank_counts, n_positive, predictions.sizes - n_positive)))
        return areas[0] if len(areas) == 1 else ratio(np.nansum(areas, axis=0), np.isfinite(areas).sum(axis=0))

    def influence(self, predictions: FoldPredictions) -> np.ndarray:
        rank_counts = [counts for counts in predictions.rank_counts if counts.true_positives[-1]]
        per_class = (
            each.by_row(*self._derivatives(each, each.true_positives[-1], each.false_positives[-1]))
            for each in rank_counts
        )
        return reduce(np.add, per_class) * (len(predictions.actual) / len(rank_counts))


class RocArea(Ranked):
    def _area(self, counts: RankCounts, n_positive: np.ndarray, n_negative: np.ndarray) -> np.ndarray:
        pairs = np.add.reduceat(counts.negatives * (counts.true_positives - counts.positives / 2), counts.firsts)
        return ratio(pairs, n_positive * n_negative)

    def _derivatives(self, counts: RankCounts, n_positive: float, n_negative: float) -> tuple[np.ndarray, np.ndarray]:
        positives_above = counts.true_positives - counts.positives / 2
        negatives_above = counts.false_positives - counts.negatives / 2
        by_positive = negatives_above @ counts.positives / n_positive - negatives_above
        by_negative = positives_above - positives_above @ counts.negatives / n_negative
        return by_positive / (n_positive * n_negative), by_negative / (n_positive * n_negative)

    def counted_share(self, predictions: FoldPredictions) -> float:
        return predictions.shared(_balanced_share)


class PrecisionArea(Ranked):
    def _area(self, counts: RankCounts, n_positive: np.ndarray, n_negative: np.ndarray) -> np.ndarray:
        precision = counts.true_positives / (counts.true_positives + counts.false_positives)
        return ratio(np.add.reduceat(counts.positives * precision, counts.firsts), n_positive * (n_negative > 0))

    def _derivatives(self, counts: RankCounts, n_positive: float, n_negative: float) -> tuple[np.ndarray, np.ndarray]:
        rows = counts.true_positives + counts.false_positives
        precision, weight = counts.true_positives / rows, counts.positives / rows
        # A row changes the precision of its own rank and of all those below.
        rise, fall = ((weight * change)[::-1].cumsum()[::-1] for change in (1 - precision, precision))
        return (precision - precision @ counts.positives / n_positive + rise) / n_positive, fall / -n_positive

    def counted_share(self, predictions: FoldPredictions) -> float:
        return ShareRight(of_actual=1).counted_share(predictions)
