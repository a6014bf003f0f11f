"""The formulas of metrics that charge each row a loss."""

from abc import abstractmethod

import numpy as np

from cvcore.scoring.fold_predictions import FoldPredictions, ratio
from cvcore.scoring.formulas import Formula, RowMean

SQUARED_NORMAL, ABSOLUTE_NORMAL = 2.0, np.pi / 2 - 1
"""The variance of a squared and of an absolute normal error, over its squared mean."""


class Brier(RowMean):
    def limits(self, predictions: FoldPredictions) -> tuple[float, float]:
        return 0.0, 1.0 if predictions.n_classes == 2 else 2.0


class MeanLoss(RowMean):
    def limits(self, predictions: FoldPredictions) -> tuple[float, float]:
        return 0.0, np.inf


class LogLoss(MeanLoss):
    def cost_of_guessing(self, predictions: FoldPredictions, share: float) -> float:
        return share * np.log(predictions.n_classes)


class MeanError(MeanLoss):
    """A mean loss in the units of a regression's target."""

    def cost_of_guessing(self, predictions: FoldPredictions, share: float) -> float:
        return share * predictions.shared(_target_variance) ** 0.5

    def normal_variance(self, predictions: FoldPredictions) -> float:
        return ABSOLUTE_NORMAL

    def row_losses(self, predictions: FoldPredictions) -> np.ndarray:
        return predictions.shared(self.of)


class MeanSquare(MeanError):
    def cost_of_guessing(self, predictions: FoldPredictions, share: float) -> float:
        return (share * predictions.shared(_target_variance)) ** self.power

    def normal_variance(self, predictions: FoldPredictions) -> float:
        return SQUARED_NORMAL


class RootMeanSquare(MeanSquare):
    power = 0.5

    def score(self, predictions: FoldPredictions) -> np.ndarray:
        return np.sqrt(super().score(predictions))

    def influence(self, predictions: FoldPredictions) -> np.ndarray:
        return super().influence(predictions) / (2 * np.sqrt(predictions.shared(self.of).mean()) or 1.0)


class Wape(Formula):
    """The total of the absolute errors, over that of the absolute actual values."""

    def score(self, predictions: FoldPredictions) -> np.ndarray:
        return ratio(predictions.total(self.row_losses(predictions)), predictions.total(np.abs(predictions.actual)))

    def influence(self, predictions: FoldPredictions) -> np.ndarray:
        return _ratio_influence(self.row_losses(predictions), np.abs(predictions.actual))

    def limits(self, predictions: FoldPredictions) -> tuple[float, float]:
        return 0.0, np.inf

    def row_losses(self, predictions: FoldPredictions) -> np.ndarray:
        return predictions.shared(absolute_error)


class LossRemoved(Formula):
    """One minus the model's loss over a reference forecast's."""

    @abstractmethod
    def reference_losses(self, predictions: FoldPredictions) -> np.ndarray:
        """Return the reference's loss on each row."""

    @abstractmethod
    def row_losses(self, predictions: FoldPredictions) -> np.ndarray: ...

    def score(self, predictions: FoldPredictions) -> np.ndarray:
        losses, reference = self.row_losses(predictions), self.reference_losses(predictions)
        return 1 - ratio(predictions.total(losses), predictions.total(reference))

    def influence(self, predictions: FoldPredictions) -> np.ndarray:
        return -_ratio_influence(self.row_losses(predictions), self.reference_losses(predictions))

    def limits(self, predictions: FoldPredictions) -> tuple[float, float]:
        return -np.inf, 1.0


class Skill(LossRemoved):
    def row_losses(self, predictions: FoldPredictions) -> np.ndarray:
        return predictions.shared(absolute_error)

    def reference_losses(self, predictions: FoldPredictions) -> np.ndarray:
        return np.abs(predictions.actual - predictions.reference)


class Explained(LossRemoved):
    """R². Its reference is each part's own mean."""

    def row_losses(self, predictions: FoldPredictions) -> np.ndarray:
        return predictions.shared(squared_error)

    def reference_losses(self, predictions: FoldPredictions) -> np.ndarray:
        centre = predictions.mean(predictions.actual)
        squares = (predictions.actual - centre.repeat(predictions.sizes)) ** 2
        varies = predictions.mean(squares) > (1e-14 * centre) ** 2
        return squares if varies.all() else squares * varies.repeat(predictions.sizes)

    def normal_variance(self, predictions: FoldPredictions) -> float:
        # The error and the target's variance move together, except for the share that is explained.
        unexplained = self.row_losses(predictions).mean() / predictions.shared(_target_variance)
        return 2 * SQUARED_NORMAL * min(abs(1 - float(unexplained)), 1)


def _ratio_influence(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    return (above - below * (above.sum() / below.sum())) / below.mean()


def _target_variance(predictions: FoldPredictions) -> float:
    return float(predictions.actual.var()) or 1.0


def absolute_error(predictions: FoldPredictions) -> np.ndarray:
    return np.abs(predictions.actual - predictions.predicted)


def squared_error(predictions: FoldPredictions) -> np.ndarray:
    return (predictions.actual - predictions.predicted) ** 2


def log_loss(predictions: FoldPredictions) -> np.ndarray:
    tiny = np.finfo(float).eps
    return -np.log(np.clip(predictions.true_class_probability, tiny, 1 - tiny))


def squared_distance(predictions: FoldPredictions) -> np.ndarray:
    assert predictions.probabilities is not None
    squares = np.einsum("ij,ij->i", predictions.probabilities, predictions.probabilities)
    distances = np.maximum(squares - 2 * predictions.true_class_probability + 1, 0)
    return distances / 2 if predictions.n_classes == 2 else distances
