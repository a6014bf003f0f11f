"""The arithmetic behind the metrics: the score, and how much each row sways it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cvcore.scoring.answers import Answers, Ladder, ratio


class Formula(ABC):
    """`score` takes any number of parts. The other methods take answers pooled into one, on which it is defined."""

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


@dataclass(frozen=True)
class RowMean(Formula):
    of: Callable[[Answers], np.ndarray]

    def score(self, answers: Answers) -> np.ndarray:
        return answers.mean(self.of(answers))

    def influence(self, answers: Answers) -> np.ndarray:
        values = self.of(answers)
        return values - values.mean()


class Brier(RowMean):
    def limits(self, answers: Answers) -> tuple[float, float]:
        return 0.0, 1.0 if answers.n_classes == 2 else 2.0


@dataclass(frozen=True)
class MeanLoss(RowMean):
    guessing: Callable[[Answers], float]

    def limits(self, answers: Answers) -> tuple[float, float]:
        return 0.0, np.inf

    def cost_of_guessing(self, answers: Answers, share: float) -> float:
        return share * (self.guessing(answers) or 1.0)


class RootMeanLoss(MeanLoss):
    def score(self, answers: Answers) -> np.ndarray:
        return np.sqrt(super().score(answers))

    def influence(self, answers: Answers) -> np.ndarray:
        return super().influence(answers) / (2 * np.sqrt(self.of(answers).mean()) or 1.0)

    def cost_of_guessing(self, answers: Answers, share: float) -> float:
        return super().cost_of_guessing(answers, share) ** 0.5


class Explained(Formula):
    def score(self, answers: Answers) -> np.ndarray:
        centre = answers.mean(answers.actual)
        variance = answers.mean((answers.actual - centre[answers.part]) ** 2)
        return 1 - ratio(answers.mean(squared_error(answers)), np.where(variance > (1e-14 * centre) ** 2, variance, 0))

    def influence(self, answers: Answers) -> np.ndarray:
        missed, spread = squared_error(answers), (answers.actual - answers.actual.mean()) ** 2
        return (spread * (missed.sum() / spread.sum()) - missed) / spread.mean()

    def limits(self, answers: Answers) -> tuple[float, float]:
        return -np.inf, 1.0


@dataclass(frozen=True)
class ShareRight(Formula):
    """Rows got right, as a share of a blend of the rows that are the class and the rows said to be."""

    of_actual: float

    def _weights(self, answers: Answers) -> np.ndarray:
        """Per part and class: whether the class counts towards the score."""
        _, actual, said = answers.counts
        return actual + said > 0 if answers.positive is None else np.arange(answers.n_classes) == [[answers.positive]]

    def _blend(self, answers: Answers) -> np.ndarray:
        _, actual, said = answers.counts
        return self.of_actual * actual + (1 - self.of_actual) * said

    def _worth(self, answers: Answers) -> np.ndarray:
        """Per part and class: what one row got right adds to the score."""
        weights, blend = self._weights(answers), self._blend(answers)
        return weights / weights.sum(axis=1, keepdims=True) / np.where(blend > 0, blend, np.inf)

    def score(self, answers: Answers) -> np.ndarray:
        weights, by_class = self._weights(answers), ratio(answers.counts[0], self._blend(answers))
        total = np.where(weights & np.isfinite(by_class), by_class, 0).sum(axis=1)
        return np.where((weights & np.isfinite(by_class)).any(axis=1), ratio(total, weights.sum(axis=1)), np.nan)

    def influence(self, answers: Answers) -> np.ndarray:
        worth = self._worth(answers)[0] * len(answers.actual)
        cost = worth * answers.counts[0][0] / np.maximum(self._blend(answers)[0], 1e-9)
        return answers.by_cell(np.diag(worth) - self.of_actual * cost[:, None] - (1 - self.of_actual) * cost)

    def counted_share(self, answers: Answers) -> float:
        return float(1 / (self._worth(answers) ** 2 * self._blend(answers)).sum() / len(answers.actual))


class BalancedAccuracy(ShareRight):
    def _weights(self, answers: Answers) -> np.ndarray:
        return answers.counts[1] > 0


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
        return BalancedAccuracy(1).counted_share(answers)


class Ranked(Formula):
    """The mean, over the rows of a class, of a value for their rung; then the mean over classes."""

    @abstractmethod
    def _value(self, ladder: Ladder, misses: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def _pull(self, ladder: Ladder) -> tuple[np.ndarray | float, np.ndarray]:
        """Per rung: how the total of the values changes when a row of the class joins it, or another row."""

    def score(self, answers: Answers) -> np.ndarray:
        by_class = []
        for ladder, each in zip(answers.ladders, answers.scored_classes, strict=True):
            hits = answers.counts[1][:, each]
            misses = answers.sizes - hits
            total = np.bincount(ladder.part, ladder.hits * self._value(ladder, misses[ladder.part]), answers.n_parts)
            by_class.append(ratio(total, hits * (misses > 0)))
        return ratio(np.nansum(by_class, axis=0), np.isfinite(by_class).sum(axis=0))

    def influence(self, answers: Answers) -> np.ndarray:
        total = np.zeros(len(answers.actual))
        ladders = [ladder for ladder in answers.ladders if ladder.hits_so_far[-1]]
        for ladder in ladders:
            hits, value = ladder.hits_so_far[-1], self._value(ladder, ladder.misses_so_far[-1:])
            by_hit, by_miss = self._pull(ladder)
            total += ladder.by_row(value - value @ ladder.hits / hits + by_hit, by_miss) / hits
        return total * (len(total) / len(ladders))


class RocArea(Ranked):
    def _value(self, ladder: Ladder, misses: np.ndarray) -> np.ndarray:
        return 1 - (ladder.misses_so_far - ladder.misses / 2) / np.maximum(misses, 1)

    def _pull(self, ladder: Ladder) -> tuple[float, np.ndarray]:
        above, misses = ladder.hits_so_far - ladder.hits / 2, ladder.misses_so_far[-1]
        return 0.0, (above - above @ ladder.misses / misses) / misses

    def counted_share(self, answers: Answers) -> float:
        return BalancedAccuracy(1).counted_share(answers)


class PrecisionArea(Ranked):
    def _value(self, ladder: Ladder, misses: np.ndarray) -> np.ndarray:
        return ladder.hits_so_far / (ladder.hits_so_far + ladder.misses_so_far)

    def _pull(self, ladder: Ladder) -> tuple[np.ndarray, np.ndarray]:
        weight = ladder.hits / (ladder.hits_so_far + ladder.misses_so_far).astype(float) ** 2
        rise, fall = (np.cumsum((weight * rows)[::-1])[::-1] for rows in (ladder.misses_so_far, ladder.hits_so_far))
        return rise, -fall

    def counted_share(self, answers: Answers) -> float:
        return ShareRight(1).counted_share(answers)


def is_right(answers: Answers) -> np.ndarray:
    return answers.actual == answers.predicted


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
