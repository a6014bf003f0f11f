"""The arithmetic behind the metrics: the score, and how much each row sways it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from cvcore.scoring.answers import Answers, Ladder, ratio
from cvcore.scoring.squared import NORMAL_SPREAD, unseen_misses


class Formula(ABC):
    """`score` takes any number of parts. The other methods take answers pooled into one, on which it is defined."""

    power = 1.0
    """For a score with one limit: the distance from it is a mean loss to this power."""

    @abstractmethod
    def score(self, answers: Answers) -> np.ndarray:
        """Per part, with NaN where it is undefined."""

    @abstractmethod
    def influence(self, answers: Answers) -> np.ndarray:
        """Per row, with mean zero: the score over any large subset differs by about the subset's mean of these."""

    def limits(self, answers: Answers) -> tuple[float, float]:
        return 0.0, 1.0

    def counted_share(self, answers: Answers) -> float:
        """For a score with two limits: how many equally weighted rows it rests on, as a share of all."""
        return 1.0

    def cost_of_guessing(self, answers: Answers, share: float) -> float:
        """For a score with one limit: how far from it a perfect model falls by guessing on this share of the rows."""
        return share

    def cautious_variance(self, answers: Answers, seen: float, n_rows: int) -> float:
        """For a score with one limit: the relative variance by which its mean loss may be worse, given that seen."""
        return seen


@dataclass(frozen=True)
class RowMean(Formula):
    of: Callable[[Answers], np.ndarray]

    def score(self, answers: Answers) -> np.ndarray:
        return answers.mean(answers.kept(self.of))

    def influence(self, answers: Answers) -> np.ndarray:
        values = answers.kept(self.of)
        return values - values.sum() / len(values)


class Brier(RowMean):
    def limits(self, answers: Answers) -> tuple[float, float]:
        return 0.0, 1.0 if answers.n_classes == 2 else 2.0


@dataclass(frozen=True)
class MeanLoss(RowMean):
    guessing: Callable[[Answers], float]

    def limits(self, answers: Answers) -> tuple[float, float]:
        return 0.0, np.inf

    def cost_of_guessing(self, answers: Answers, share: float) -> float:
        return (share * (answers.kept(self.guessing) or 1.0)) ** self.power


class LogLoss(MeanLoss):
    def cautious_variance(self, answers: Answers, seen: float, n_rows: int) -> float:
        # Confident mistakes are rare and costly, so the test rows tend to hold too few.
        return seen + 1 / n_rows


class MeanSquare(MeanLoss):
    def cautious_variance(self, answers: Answers, seen: float, n_rows: int) -> float:
        # A skewed target's largest values are mostly missing from a sample. R² loses them from both its terms.
        skewed = answers.kept(_skewness) ** 2 / n_rows
        return max(seen, NORMAL_SPREAD / n_rows) + skewed + _hidden(answers, n_rows)


class RootMeanSquare(MeanSquare):
    power = 0.5

    def score(self, answers: Answers) -> np.ndarray:
        return np.sqrt(super().score(answers))

    def influence(self, answers: Answers) -> np.ndarray:
        return super().influence(answers) / (2 * np.sqrt(answers.kept(self.of).mean()) or 1.0)


class Explained(Formula):
    def score(self, answers: Answers) -> np.ndarray:
        centre = answers.mean(answers.actual)
        variance = answers.mean((answers.actual - centre.repeat(answers.sizes)) ** 2)
        return 1 - ratio(
            answers.mean(answers.kept(squared_error)), np.where(variance > (1e-14 * centre) ** 2, variance, 0)
        )

    def influence(self, answers: Answers) -> np.ndarray:
        missed, spread = answers.kept(squared_error), (answers.actual - answers.actual.mean()) ** 2
        return (spread * (missed.sum() / spread.sum()) - missed) / spread.mean()

    def limits(self, answers: Answers) -> tuple[float, float]:
        return -np.inf, 1.0

    def cautious_variance(self, answers: Answers, seen: float, n_rows: int) -> float:
        # The error and the target's variance move together, except for the share that is explained.
        normal = 2 * NORMAL_SPREAD * float(self.score(answers)[0]) / n_rows
        return max(seen, normal) + _hidden(answers, n_rows)


def _hidden(answers: Answers, n_rows: int) -> float:
    return answers.fitting_luck + unseen_misses(*answers.kept(_shape_of_errors), n_rows)


def _shape_of_errors(answers: Answers) -> tuple[float, float]:
    missed = answers.kept(squared_error)
    mean = float(missed.mean())
    return float((missed / mean).var()), float(answers.actual.var()) / mean


def _skewness(answers: Answers) -> float:
    standard = (answers.actual - answers.actual.mean()) / (answers.actual.std() or np.inf)
    return float(standard**2 @ standard) / len(standard)


@dataclass(frozen=True)
class ShareRight(Formula):
    """Rows got right, as a share of a blend of the rows that are the class and the rows said to be."""

    of_actual: float

    def _terms(self, answers: Answers) -> tuple[np.ndarray, np.ndarray]:
        """Per part and class: the blend (endless where it is empty), and the class's weight in the score."""
        _, actual, said = answers.counts
        blend = self.of_actual * actual + (1 - self.of_actual) * said
        return np.where(blend, blend, np.inf), self._weights(answers)

    def _weights(self, answers: Answers) -> np.ndarray:
        if answers.positive is not None:
            return np.arange(answers.n_classes)[None] == answers.positive
        return _evenly(answers.counts[1] + answers.counts[2] > 0)

    def score(self, answers: Answers) -> np.ndarray:
        blend, weights = self._terms(answers)
        # A class with no share of its own counts as zero, as in scikit-learn, unless no class has one.
        score = (weights * answers.counts[0] / blend).sum(axis=1)
        return np.where((weights / blend).any(axis=1), np.minimum(score, 1), np.nan)

    def influence(self, answers: Answers) -> np.ndarray:
        blend, weights = (term[0] for term in self._terms(answers))
        worth = weights * len(answers.actual) / blend
        cost = worth * answers.counts[0][0] / blend
        return answers.by_cell(np.diag(worth) - self.of_actual * cost[:, None] - (1 - self.of_actual) * cost)

    def counted_share(self, answers: Answers) -> float:
        blend, weights = self._terms(answers)
        return 1 / float((weights**2 / blend).sum()) / len(answers.actual)


class BalancedAccuracy(ShareRight):
    def _weights(self, answers: Answers) -> np.ndarray:
        return _evenly(answers.counts[1] > 0)


def _evenly(counted: np.ndarray) -> np.ndarray:
    return counted / counted.sum(axis=1, keepdims=True)


_balanced_share = BalancedAccuracy(of_actual=1).counted_share


class Correlation(Formula):
    """Matthews' coefficient."""

    def _terms(self, answers: Answers) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        right, actual, said = answers.counts
        squared = answers.sizes.astype(float) ** 2
        agreement = right.sum(axis=1) * answers.sizes - (actual * said).sum(axis=1)
        # One answer for every row has no agreement beyond chance, which is a true zero.
        return agreement, squared - (actual**2).sum(axis=1), np.maximum(squared - (said**2).sum(axis=1), 1)

    def score(self, answers: Answers) -> np.ndarray:
        agreement, actual_spread, said_spread = self._terms(answers)
        return ratio(agreement, np.sqrt(actual_spread * said_spread))

    def influence(self, answers: Answers) -> np.ndarray:
        agreement, actual_spread, said_spread = (term[0] for term in self._terms(answers))
        right, actual, said = (count[0] for count in answers.counts)
        n = len(answers.actual)
        gain = n * np.eye(answers.n_classes) + right.sum() - said[:, None] - actual
        widening = ((n - actual) / actual_spread)[:, None] + (n - said) / said_spread
        return answers.by_cell(n * (gain - agreement * widening) / np.sqrt(actual_spread * said_spread))

    def limits(self, answers: Answers) -> tuple[float, float]:
        return -1.0, 1.0

    def counted_share(self, answers: Answers) -> float:
        return answers.kept(_balanced_share)


class Ranked(Formula):
    """An area under a curve for each scored class, averaged over those that have one."""

    @abstractmethod
    def _area(self, ladder: Ladder, hits: np.ndarray, misses: np.ndarray) -> np.ndarray:
        """Per part, given its rows of the class and of the others."""

    @abstractmethod
    def _pull(self, ladder: Ladder, hits: float, misses: float) -> tuple[np.ndarray, np.ndarray]:
        """Per rung: how the area changes when a row of the class joins it, and when another row does."""

    def score(self, answers: Answers) -> np.ndarray:
        hits = answers.counts[1].T[answers.scored_classes]
        areas = np.array([self._area(*each) for each in zip(answers.ladders, hits, answers.sizes - hits, strict=True)])
        return areas[0] if len(areas) == 1 else ratio(np.nansum(areas, axis=0), np.isfinite(areas).sum(axis=0))

    def influence(self, answers: Answers) -> np.ndarray:
        ladders = [ladder for ladder in answers.ladders if ladder.hits_so_far[-1]]
        pulls = (each.by_row(*self._pull(each, each.hits_so_far[-1], each.misses_so_far[-1])) for each in ladders)
        return reduce(np.add, pulls) * (len(answers.actual) / len(ladders))


class RocArea(Ranked):
    def _area(self, ladder: Ladder, hits: np.ndarray, misses: np.ndarray) -> np.ndarray:
        pairs = np.add.reduceat(ladder.misses * (ladder.hits_so_far - ladder.hits / 2), ladder.firsts)
        return ratio(pairs, hits * misses)

    def _pull(self, ladder: Ladder, hits: float, misses: float) -> tuple[np.ndarray, np.ndarray]:
        hits_above, misses_above = ladder.hits_so_far - ladder.hits / 2, ladder.misses_so_far - ladder.misses / 2
        by_hit, by_miss = (
            misses_above @ ladder.hits / hits - misses_above,
            hits_above - hits_above @ ladder.misses / misses,
        )
        return by_hit / (hits * misses), by_miss / (hits * misses)

    def counted_share(self, answers: Answers) -> float:
        return answers.kept(_balanced_share)


class PrecisionArea(Ranked):
    def _area(self, ladder: Ladder, hits: np.ndarray, misses: np.ndarray) -> np.ndarray:
        precision = ladder.hits_so_far / (ladder.hits_so_far + ladder.misses_so_far)
        return ratio(np.add.reduceat(ladder.hits * precision, ladder.firsts), hits * (misses > 0))

    def _pull(self, ladder: Ladder, hits: float, misses: float) -> tuple[np.ndarray, np.ndarray]:
        rows = ladder.hits_so_far + ladder.misses_so_far
        precision, weight = ladder.hits_so_far / rows, ladder.hits / rows
        # A row changes the precision of its own rung and of all those below.
        rise, fall = ((weight * change)[::-1].cumsum()[::-1] for change in (1 - precision, precision))
        return (precision - precision @ ladder.hits / hits + rise) / hits, fall / -hits

    def counted_share(self, answers: Answers) -> float:
        return ShareRight(of_actual=1).counted_share(answers)


def absolute_error(answers: Answers) -> np.ndarray:
    return np.abs(answers.actual - answers.predicted)


def squared_error(answers: Answers) -> np.ndarray:
    return (answers.actual - answers.predicted) ** 2


def surprise(answers: Answers) -> np.ndarray:
    tiny = np.finfo(float).eps
    return -np.log(np.clip(answers.chance_of_truth, tiny, 1 - tiny))


def squared_distance(answers: Answers) -> np.ndarray:
    assert answers.probabilities is not None
    squares = np.einsum("ij,ij->i", answers.probabilities, answers.probabilities)
    return np.maximum(squares - 2 * answers.chance_of_truth + 1, 0) / (2 if answers.n_classes == 2 else 1)
