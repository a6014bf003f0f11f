"""The scores of the folds that have finished, while the others are still running."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cvcore.engine import Predictions
from cvcore.engine.finished_folds import FinishedFolds
from cvcore.problem import Problem
from cvcore.scoring import FoldPredictions, Score, chosen_metric
from cvcore.techniques import Splits


@dataclass(frozen=True, eq=False)
class PartialScores:
    splits: Splits
    folds: np.ndarray
    score: Score
    """Over `folds`, in that order."""

    @classmethod
    def of(cls, finished: Sequence[FinishedFolds], problem: Problem, metric: str) -> "PartialScores":
        """`finished` is not empty, and is all of one learner on one set of splits."""
        splits, folds = finished[0].splits, np.concatenate([each.folds for each in finished])
        done = splits.select(folds)
        by_fold = FoldPredictions.by_fold(problem, done, Predictions.joined([each.predictions for each in finished]))
        return cls(splits, folds, Score(chosen_metric(metric, problem).unscaled, by_fold, done))

    def __str__(self) -> str:
        metric = self.score.metric
        so_far = f"{metric.title} so far: {metric.format(self.score.estimate)}"
        return f"{so_far}, from {len(self.folds):,} of {len(self.splits):,} folds."
