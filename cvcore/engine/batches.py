"""Rough costs, to cut folds into tasks. They never come from a clock, so the same call always makes the same tasks."""

import math
from dataclasses import dataclass

import numpy as np

from cvcore.engine.prepare import Encoded
from cvcore.models import Learner, Model
from cvcore.models.columns import encoded_width
from cvcore.problem import Problem
from cvcore.runtime.tasks import CORES
from cvcore.techniques import Splits

TASK_SECONDS = 0.3
LEAST_TASK_SECONDS = 0.01


@dataclass(frozen=True)
class Size:
    """What the time of a fit depends on."""

    rows: int
    folds: int
    tested: float
    """Test rows in the average fold."""
    width: int
    classes: int
    complements: bool
    """Whether every fold trains on all the rows that it does not test."""
    same_encoding: bool
    """Whether all folds fill gaps and encode categories in the same way."""

    @classmethod
    def of(cls, data: Encoded, splits: Splits) -> "Size":
        return cls._of(splits, data.width, data.n_classes, same_encoding=not len(data.imputed) and not data.crowded)

    @classmethod
    def of_problem(cls, problem: Problem, splits: Splits) -> "Size":
        return cls._of(splits, encoded_width(problem), len(problem.classes), same_encoding=False)

    @classmethod
    def _of(cls, splits: Splits, width: int, n_classes: int, same_encoding: bool) -> "Size":
        tested = len(splits.test_rows) / len(splits)
        return cls(splits.n_rows, len(splits), tested, width, n_classes, splits.trains is None, same_encoding)

    @property
    def leave_one_out(self) -> bool:
        return self.complements and self.tested == 1

    @property
    def wide(self) -> bool:
        return self.width >= self.rows

    @property
    def cells(self) -> int:
        return self.rows * self.width


@dataclass(frozen=True)
class FitCost:
    """Seconds on one core."""

    per_task: float
    per_fold: float

    def of(self, n_folds: int) -> float:
        return self.per_task + n_folds * self.per_fold


def batches(folds: np.ndarray, cost: FitCost, spread: bool) -> list[np.ndarray]:
    """Return the folds in batches, short enough to show progress and share cores, long enough to repay set-up."""
    seconds = len(folds) * cost.per_fold
    count = math.ceil(seconds / max(TASK_SECONDS, 4 * cost.per_task))
    if spread:
        count = max(count, min(4 * CORES, round(seconds / max(LEAST_TASK_SECONDS, 2 * cost.per_task))))
        count = CORES * math.ceil(count / CORES) if seconds > cost.per_task else 1
    return np.array_split(folds, min(count, len(folds)))


def refit_seconds(learner: Learner, size: Size) -> float:
    """Return the seconds that fitting one fold takes, to within a factor of ten or so."""
    if not isinstance(learner, Model):
        return TASK_SECONDS + 1e-6 * size.cells
    return learner.family.seconds(size.rows, size.cells)
