"""The folds of a running evaluation that are already done."""

from collections.abc import Sequence
from dataclasses import dataclass

from cvcore.engine.predictions import Predictions
from cvcore.models import Learner
from cvcore.runtime import jobs
from cvcore.techniques import Splits


@dataclass(frozen=True, eq=False)
class FinishedFolds:
    learner: Learner
    splits: Splits
    folds: Sequence[int]
    predictions: Predictions
    """For these folds, end to end."""


def announce(learner: Learner, splits: Splits, folds: Sequence[int], predictions: Predictions) -> None:
    """Let whoever watches the job see these folds before the rest are done."""
    jobs.announce(FinishedFolds(learner, splits, folds, predictions))
