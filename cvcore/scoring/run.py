"""One model's part of a result: its predictions, ready to be scored."""

import math
from dataclasses import dataclass, replace

import numpy as np

from cvcore.cache import cached
from cvcore.engine import Predictions
from cvcore.models import BASELINE, Learner, Model
from cvcore.problem import Problem
from cvcore.scoring.fold_predictions import FoldPredictions
from cvcore.scoring.metrics import Metric
from cvcore.scoring.score import Score
from cvcore.techniques import Splits


@dataclass(frozen=True, eq=False)
class Run:
    """One learner's predictions."""

    learner: Learner
    predictions: Predictions
    by_fold: FoldPredictions
    """What each fold's fit said."""
    scored: FoldPredictions
    """What the estimate rests on: `by_fold`, except for the baseline (see `_fair_baseline`)."""

    @classmethod
    def of(cls, problem: Problem, splits: Splits, learner: Learner, predictions: Predictions) -> "Run":
        by_fold = FoldPredictions.by_fold(problem, splits, predictions)
        scored = _fair_baseline(by_fold, splits) if learner == Model(BASELINE) else by_fold
        return cls(learner, predictions, by_fold, scored)

    @cached
    def score(self, metric: Metric, splits: Splits, interval: str) -> Score:
        return Score(metric, self.scored, splits, interval)

    def fold_scores(self, score: Score) -> np.ndarray:
        """Return what each fold's own fit scored, on the metric of `score`."""
        refitted = self.scored.predicted is self.by_fold.predicted
        return score.folds if refitted else score.metric.score(self.by_fold)

    def over_folds(self, score: Score) -> tuple[float, float]:
        """Return the mean and standard deviation of `fold_scores`, counting undefined ones as scikit-learn does."""
        folds = self.fold_scores(score)
        if math.isnan(folds.sum()):
            folds = np.where(np.isnan(folds), score.metric.sklearn_fallback, folds)
        mean = folds.sum() / len(folds)
        apart = folds - mean
        return mean, (apart @ apart / (len(folds) - 1)) ** 0.5 if len(folds) > 1 else np.nan


def _fair_baseline(by_fold: FoldPredictions, splits: Splits) -> FoldPredictions:
    """Return the baseline's predictions with one class, and one rank, for every row.

    Taking test rows away tips the training rows against their class, so a refitted baseline can do far worse than
    guessing: it gets none of three equal classes right under leave-one-out. Forward in time there is no such effect.
    """
    if not by_fold.n_classes:
        return by_fold
    predicted = by_fold.predicted
    if not splits.forward and predicted.min() != predicted.max():
        predicted = np.full_like(predicted, np.bincount(by_fold.actual).argmax())
    return replace(by_fold, predicted=predicted, ranking=np.broadcast_to(0.0, (len(predicted), by_fold.n_classes)))
