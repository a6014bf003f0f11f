"""The arithmetic behind the metrics: the score, and how much each row sways it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from cvcore.scoring.fold_predictions import FoldPredictions, RankCounts, ratio


class Formula(ABC):
    """`score` takes any number of parts. The other methods take answers pooled into one, on which it is defined."""

    power = 1.0
    """For a score with one limit: the distance from it is a mean loss to this power."""

    @abstractmethod
    def score(self, answers: FoldPredictions) -> np.ndarray:
        """Per part, with NaN where it is undefined."""

    @abstractmethod
    def influence(self, answers: FoldPredictions) -> np.ndarray:
        """Per row, with mean zero: the score over any large subset differs by about the subset's mean of these."""

    def limits(self, answers: FoldPredictions) -> tuple[float, float]:
        return 0.0, 1.0

    def counted_share(self, answers: FoldPredictions) -> float:
        """For a score with two limits: how many equally weighted rows it rests on, as a share of all."""
        return 1.0

    def cost_of_guessing(self, answers: FoldPredictions, share: float) -> float:
        """For a score with one limit: how far from it a perfect model falls by guessing on this share of the rows."""
        return share

    def cautious_variance(self, answers: FoldPredictions, seen: float, n_rows: int) -> float:
        """For a score with one limit: the relative variance by which its mean loss may be worse, given that seen."""
        return seen


@dataclass(frozen=True)
class RowMean(Formula):
    of: Callable[[FoldPredictions], np.ndarray]

    def score(self, answers: FoldPredictions) -> np.ndarray:
        return answers.mean(answers.kept(self.of))

    def influence(self, answers: FoldPredictions) -> np.ndarray:
        values = answers.kept(self.of)
        return values - values.sum() / len(values)


@dataclass(frozen=True)
class ShareRight(Formula):
    """Rows got right, as a share of a blend of the rows that are the class and the rows said to be."""

    of_actual: float

    def _terms(self, answers: FoldPredictions) -> tuple[np.ndarray, np.ndarray]:
        """Per part and class: the blend (endless where it is empty), and the class's weight in the score."""
        _, actual, said = answers.counts
        blend = self.of_actual * actual + (1 - self.of_actual) * said
        return np.where(blend, blend, np.inf), self._weights(answers)

    def _weights(self, answers: FoldPredictions) -> np.ndarray:
        if answers.positive is not None:
            return np.arange(answers.n_classes)[None] == answers.positive
        return _evenly(answers.counts[1] + answers.counts[2] > 0)

    def score(self, answers: FoldPredictions) -> np.ndarray:
        blend, weights = self._terms(answers)
        # A class with no share of its own counts as zero, as in scikit-learn, unless no class has one.
        score = (weights * answers.counts[0] / blend).sum(axis=1)
        return np.where((weights / blend).any(axis=1), np.minimum(score, 1), np.nan)

    def influence(self, answers: FoldPredictions) -> np.ndarray:
        blend, weights = (term[0] for term in self._terms(answers))
        worth = weights * len(answers.actual) / blend
        cost = worth * answers.counts[0][0] / blend
        return answers.by_cell(np.diag(worth) - self.of_actual * cost[:, None] - (1 - self.of_actual) * cost)

    def counted_share(self, answers: FoldPredictions) -> float:
        blend, weights = self._terms(answers)
        return 1 / float((weights**2 / blend).sum()) / len(answers.actual)


class BalancedAccuracy(ShareRight):
    def _weights(self, answers: FoldPredictions) -> np.ndarray:
        return _evenly(answers.counts[1] > 0)


def _evenly(counted: np.ndarray) -> np.ndarray:
    return counted / counted.sum(axis=1, keepdims=True)


_balanced_share = BalancedAccuracy(of_actual=1).counted_share


class Correlation(Formula):
    """Matthews' coefficient."""

    def _terms(self, answers: FoldPredictions) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        right, actual, said = answers.counts
        squared = answers.sizes.astype(float) ** 2
        agreement = right.sum(axis=1) * answers.sizes - (actual * said).sum(axis=1)
        # One answer for every row has no agreement beyond chance, which is a true zero.
        return agreement, squared - (actual**2).sum(axis=1), np.maximum(squared - (said**2).sum(axis=1), 1)

    def score(self, answers: FoldPredictions) -> np.ndarray:
        agreement, actual_spread, said_spread = self._terms(answers)
        return ratio(agreement, np.sqrt(actual_spread * said_spread))

    def influence(self, answers: FoldPredictions) -> np.ndarray:
        agreement, actual_spread, said_spread = (term[0] for term in self._terms(answers))
        right, actual, said = (count[0] for count in answers.counts)
        n = len(answers.actual)
        gain = n * np.eye(answers.n_classes) + right.sum() - said[:, None] - actual
        widening = ((n - actual) / actual_spread)[:, None] + (n - said) / said_spread
        return answers.by_cell(n * (gain - agreement * widening) / np.sqrt(actual_spread * said_spread))

    def limits(self, answers: FoldPredictions) -> tuple[float, float]:
        return -1.0, 1.0

    def counted_share(self, answers: FoldPredictions) -> float:
        return answers.kept(_balanced_share)


class Ranked(Formula):
    """An area under a curve for each scored class, averaged over those that have one."""

    @abstractmethod
    def _area(self, ladder: RankCounts, hits: np.ndarray, misses: np.ndarray) -> np.ndarray:
        """Per part, given its rows of the class and of the others."""

    @abstractmethod
    def _pull(self, ladder: RankCounts, hits: float, misses: float) -> tuple[np.ndarray, np.ndarray]:
        """Per rung: how the area changes when a row of the class joins it, and when another row does."""

    def score(self, answers: FoldPredictions) -> np.ndarray:
        hits = answers.counts[1].T[answers.scored_classes]
        areas = np.array([self._area(*each) for each in zip(answers.ladders, hits, answers.sizes - hits, strict=True)])
        return areas[0] if len(areas) == 1 else ratio(np.nansum(areas, axis=0), np.isfinite(areas).sum(axis=0))

    def influence(self, answers: FoldPredictions) -> np.ndarray:
        ladders = [ladder for ladder in answers.ladders if ladder.hits_so_far[-1]]
        pulls = (each.by_row(*self._pull(each, each.hits_so_far[-1], each.misses_so_far[-1])) for each in ladders)
        return reduce(np.add, pulls) * (len(answers.actual) / len(ladders))


class RocArea(Ranked):
    def _area(self, ladder: RankCounts, hits: np.ndarray, misses: np.ndarray) -> np.ndarray:
        pairs = np.add.reduceat(ladder.misses * (ladder.hits_so_far - ladder.hits / 2), ladder.firsts)
        return ratio(pairs, hits * misses)

    def _pull(self, ladder: RankCounts, hits: float, misses: float) -> tuple[np.ndarray, np.ndarray]:
        hits_above, misses_above = ladder.hits_so_far - ladder.hits / 2, ladder.misses_so_far - ladder.misses / 2
        by_hit, by_miss = (
            misses_above @ ladder.hits / hits - misses_above,
            hits_above - hits_above @ ladder.misses / misses,
        )
        return by_hit / (hits * misses), by_miss / (hits * misses)

    def counted_share(self, answers: FoldPredictions) -> float:
        return answers.kept(_balanced_share)


class PrecisionArea(Ranked):
    def _area(self, ladder: RankCounts, hits: np.ndarray, misses: np.ndarray) -> np.ndarray:
        precision = ladder.hits_so_far / (ladder.hits_so_far + ladder.misses_so_far)
        return ratio(np.add.reduceat(ladder.hits * precision, ladder.firsts), hits * (misses > 0))

    def _pull(self, ladder: RankCounts, hits: float, misses: float) -> tuple[np.ndarray, np.ndarray]:
        rows = ladder.hits_so_far + ladder.misses_so_far
        precision, weight = ladder.hits_so_far / rows, ladder.hits / rows
        # A row changes the precision of its own rung and of all those below.
        rise, fall = ((weight * change)[::-1].cumsum()[::-1] for change in (1 - precision, precision))
        return (precision - precision @ ladder.hits / hits + rise) / hits, fall / -hits

    def counted_share(self, answers: FoldPredictions) -> float:
        return ShareRight(of_actual=1).counted_share(answers)
