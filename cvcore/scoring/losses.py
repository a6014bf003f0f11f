"""The formulas of metrics that charge each row for how far it is missed."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cvcore.scoring.fold_predictions import FoldPredictions, ratio
from cvcore.scoring.formulas import Formula, RowMean
from cvcore.scoring.squared import NORMAL_SPREAD, unseen_misses


class Brier(RowMean):
    def limits(self, answers: FoldPredictions) -> tuple[float, float]:
        return 0.0, 1.0 if answers.n_classes == 2 else 2.0


@dataclass(frozen=True)
class MeanLoss(RowMean):
    guessing: Callable[[FoldPredictions], float]

    def limits(self, answers: FoldPredictions) -> tuple[float, float]:
        return 0.0, np.inf

    def cost_of_guessing(self, answers: FoldPredictions, share: float) -> float:
        return (share * (answers.kept(self.guessing) or 1.0)) ** self.power


class LogLoss(MeanLoss):
    def cautious_variance(self, answers: FoldPredictions, seen: float, n_rows: int) -> float:
        # Confident mistakes are rare and costly, so the test rows tend to hold too few.
        return seen + 1 / n_rows


class MeanSquare(MeanLoss):
    def cautious_variance(self, answers: FoldPredictions, seen: float, n_rows: int) -> float:
        # A skewed target's largest values are mostly missing from a sample. R² loses them from both its terms.
        skewed = answers.kept(_skewness) ** 2 / n_rows
        return max(seen, NORMAL_SPREAD / n_rows) + skewed + _hidden(answers, n_rows)


class RootMeanSquare(MeanSquare):
    power = 0.5

    def score(self, answers: FoldPredictions) -> np.ndarray:
        return np.sqrt(super().score(answers))

    def influence(self, answers: FoldPredictions) -> np.ndarray:
        return super().influence(answers) / (2 * np.sqrt(answers.kept(self.of).mean()) or 1.0)


class Explained(Formula):
    def score(self, answers: FoldPredictions) -> np.ndarray:
        centre = answers.mean(answers.actual)
        variance = answers.mean((answers.actual - centre.repeat(answers.sizes)) ** 2)
        return 1 - ratio(
            answers.mean(answers.kept(squared_error)), np.where(variance > (1e-14 * centre) ** 2, variance, 0)
        )

    def influence(self, answers: FoldPredictions) -> np.ndarray:
        missed, spread = answers.kept(squared_error), (answers.actual - answers.actual.mean()) ** 2
        return (spread * (missed.sum() / spread.sum()) - missed) / spread.mean()

    def limits(self, answers: FoldPredictions) -> tuple[float, float]:
        return -np.inf, 1.0

    def cautious_variance(self, answers: FoldPredictions, seen: float, n_rows: int) -> float:
        # The error and the target's variance move together, except for the share that is explained.
        normal = 2 * NORMAL_SPREAD * float(self.score(answers)[0]) / n_rows
        return max(seen, normal) + _hidden(answers, n_rows)


def _hidden(answers: FoldPredictions, n_rows: int) -> float:
    return answers.fitting_luck + unseen_misses(*answers.kept(_shape_of_errors), n_rows)


def _shape_of_errors(answers: FoldPredictions) -> tuple[float, float]:
    missed = answers.kept(squared_error)
    mean = float(missed.mean())
    return float((missed / mean).var()), float(answers.actual.var()) / mean


def _skewness(answers: FoldPredictions) -> float:
    standard = (answers.actual - answers.actual.mean()) / (answers.actual.std() or np.inf)
    return float(standard**2 @ standard) / len(standard)


def absolute_error(answers: FoldPredictions) -> np.ndarray:
    return np.abs(answers.actual - answers.predicted)


def squared_error(answers: FoldPredictions) -> np.ndarray:
    return (answers.actual - answers.predicted) ** 2


def surprise(answers: FoldPredictions) -> np.ndarray:
    tiny = np.finfo(float).eps
    return -np.log(np.clip(answers.chance_of_truth, tiny, 1 - tiny))


def squared_distance(answers: FoldPredictions) -> np.ndarray:
    assert answers.probabilities is not None
    squares = np.einsum("ij,ij->i", answers.probabilities, answers.probabilities)
    return np.maximum(squares - 2 * answers.chance_of_truth + 1, 0) / (2 if answers.n_classes == 2 else 1)
