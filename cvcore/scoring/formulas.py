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
        _, actual, said = predictions.counts
        blend = self.of_actual * actual + (1 - self.of_actual) * said
        return np.where(blend, blend, np.inf), self._weights(predictions)

    def _weights(self, predictions: FoldPredictions) -> np.ndarray:
        if predictions.positive is not None:
            return np.arange(predictions.n_classes)[None] == predictions.positive
        return _evenly(predictions.counts[1] + predictions.counts[2] > 0)

    def score(self, predictions: FoldPredictions) -> np.ndarray:
        blend, weights = self._terms(predictions)
        # A class with no share of its own counts as zero, as in scikit-learn, unless no class has one.
        score = (weights * predictions.counts[0] / blend).sum(axis=1)
        return np.where((weights / blend).any(axis=1), np.minimum(score, 1), np.nan)

    def influence(self, predictions: FoldPredictions) -> np.ndarray:
        blend, weights = (term[0] for term in self._terms(predictions))
        worth = weights * len(predictions.actual) / blend
        cost = worth * predictions.counts[0][0] / blend
        return predictions.by_cell(np.diag(worth) - self.of_actual * cost[:, None] - (1 - self.of_actual) * cost)

    def counted_share(self, predictions: FoldPredictions) -> float:
        blend, weights = self._terms(predictions)
        return 1 / float((weights**2 / blend).sum()) / len(predictions.actual)


class BalancedAccuracy(ShareRight):
    def _weights(self, predictions: FoldPredictions) -> np.ndarray:
        return _evenly(predictions.counts[1] > 0)


def _evenly(counted: np.ndarray) -> np.ndarray:
    return counted / counted.sum(axis=1, keepdims=True)


_balanced_share = BalancedAccuracy(of_actual=1).counted_share


class Correlation(Formula):
    """Matthews' coefficient."""

    def _terms(self, predictions: FoldPredictions) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        right, actual, said = predictions.counts
        squared = predictions.sizes.astype(float) ** 2
        agreement = right.sum(axis=1) * predictions.sizes - (actual * said).sum(axis=1)
        # One answer for every row has no agreement beyond chance, which is a true zero.
        return agreement, squared - (actual**2).sum(axis=1), np.maximum(squared - (said**2).sum(axis=1), 1)

    def score(self, predictions: FoldPredictions) -> np.ndarray:
        agreement, actual_spread, said_spread = self._terms(predictions)
        return ratio(agreement, np.sqrt(actual_spread * said_spread))

    def influence(self, predictions: FoldPredictions) -> np.ndarray:
        agreement, actual_spread, said_spread = (term[0] for term in self._terms(predictions))
        right, actual, said = (count[0] for count in predictions.counts)
        n = len(predictions.actual)
        gain = n * np.eye(predictions.n_classes) + right.sum() - said[:, None] - actual
        widening = ((n - actual) / actual_spread)[:, None] + (n - said) / said_spread
        return predictions.by_cell(n * (gain - agreement * widening) / np.sqrt(actual_spread * said_spread))

    def limits(self, predictions: FoldPredictions) -> tuple[float, float]:
        return -1.0, 1.0

    def counted_share(self, predictions: FoldPredictions) -> float:
        return predictions.shared(_balanced_share)


class Ranked(Formula):
    """An area under a curve for each scored class, averaged over those that have one."""

    @abstractmethod
    def _area(self, counts: RankCounts, hits: np.ndarray, misses: np.ndarray) -> np.ndarray:
        """Return the area of each part, given its rows of the class and of the others."""

    @abstractmethod
    def _derivatives(self, counts: RankCounts, hits: float, misses: float) -> tuple[np.ndarray, np.ndarray]:
        """Return, per rank, how the area changes when a row of the class joins it, and when another row does."""

    def score(self, predictions: FoldPredictions) -> np.ndarray:
        hits = predictions.counts[1].T[predictions.scored_classes]
        areas = np.array(
            [self._area(*each) for each in zip(predictions.rank_counts, hits, predictions.sizes - hits, strict=True)]
        )
        return areas[0] if len(areas) == 1 else ratio(np.nansum(areas, axis=0), np.isfinite(areas).sum(axis=0))

    def influence(self, predictions: FoldPredictions) -> np.ndarray:
        rank_counts = [counts for counts in predictions.rank_counts if counts.hits_so_far[-1]]
        per_class = (
            each.by_row(*self._derivatives(each, each.hits_so_far[-1], each.misses_so_far[-1])) for each in rank_counts
        )
        return reduce(np.add, per_class) * (len(predictions.actual) / len(rank_counts))


class RocArea(Ranked):
    def _area(self, counts: RankCounts, hits: np.ndarray, misses: np.ndarray) -> np.ndarray:
        pairs = np.add.reduceat(counts.misses * (counts.hits_so_far - counts.hits / 2), counts.firsts)
        return ratio(pairs, hits * misses)

    def _derivatives(self, counts: RankCounts, hits: float, misses: float) -> tuple[np.ndarray, np.ndarray]:
        hits_above, misses_above = counts.hits_so_far - counts.hits / 2, counts.misses_so_far - counts.misses / 2
        by_hit, by_miss = (
            misses_above @ counts.hits / hits - misses_above,
            hits_above - hits_above @ counts.misses / misses,
        )
        return by_hit / (hits * misses), by_miss / (hits * misses)

    def counted_share(self, predictions: FoldPredictions) -> float:
        return predictions.shared(_balanced_share)


class PrecisionArea(Ranked):
    def _area(self, counts: RankCounts, hits: np.ndarray, misses: np.ndarray) -> np.ndarray:
        precision = counts.hits_so_far / (counts.hits_so_far + counts.misses_so_far)
        return ratio(np.add.reduceat(counts.hits * precision, counts.firsts), hits * (misses > 0))

    def _derivatives(self, counts: RankCounts, hits: float, misses: float) -> tuple[np.ndarray, np.ndarray]:
        rows = counts.hits_so_far + counts.misses_so_far
        precision, weight = counts.hits_so_far / rows, counts.hits / rows
        # A row changes the precision of its own rank and of all those below.
        rise, fall = ((weight * change)[::-1].cumsum()[::-1] for change in (1 - precision, precision))
        return (precision - precision @ counts.hits / hits + rise) / hits, fall / -hits

    def counted_share(self, predictions: FoldPredictions) -> float:
        return ShareRight(of_actual=1).counted_share(predictions)
