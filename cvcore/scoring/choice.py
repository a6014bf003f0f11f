"""From what a user chose, or did not choose, to a metric."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from cvcore.cache import cached
from cvcore.problem import Problem
from cvcore.scoring.functions import function_metric
from cvcore.scoring.metrics import Metric, find_metric
from cvcore.scoring.tails import dominant_rows

MetricChoice: TypeAlias = str | Metric | Callable[..., float] | None

DOMINANT_CLASS = 0.8
"""Where one class has this share of the rows, always answering it is so accurate that accuracy says little."""
RARE_CLASS_METRIC = "balanced_accuracy"
"""What leads where one class dominates and ROC AUC cannot."""
ROBUST_METRIC = "mae"
"""What leads where R² would rest on a few rows, or on a drifting mean."""


def chosen_metric(choice: MetricChoice, problem: Problem) -> Metric:
    """Return the metric for a key or a function, or for None the one that leads for `problem`."""
    if isinstance(choice, Metric):
        return choice
    if callable(choice):
        return function_metric(problem, choice)
    return find_metric(default_metric(problem) if choice is None else choice, problem.task)


@cached
def default_metric(problem: Problem) -> str:
    """Return the key of the metric that leads, judged by the target alone. See `lead_metric`."""
    target = problem.outcomes
    if problem.task == "regression":
        return ROBUST_METRIC if problem.structure == "time" or dominant_rows((target - target.mean()) ** 2) else "r2"
    if np.bincount(target).max() < DOMINANT_CLASS * len(target):
        return "accuracy"
    return RARE_CLASS_METRIC if problem.positive is None else "roc_auc"
