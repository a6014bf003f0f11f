"""Sensitivity, specificity and the predictive values, and the counts of rows behind them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cvcore.cache import cached
from cvcore.scoring import METRICS, Result, Score


class ClassRates(NamedTuple):
    sensitivity: Score
    specificity: Score
    positive_predictive_value: Score
    negative_predictive_value: Score


def class_rates(result: Result, model: str | None, place: int, flagged: np.ndarray | None = None) -> ClassRates:
    """Return the rates of the class at `place` in `problem.classes`, set against all the others.

    `flagged` says which stored predictions count as that class. By default, those where the model answered it.
    """
    made = result.run(model).by_fold
    said = made.predicted == place if flagged is None else flagged
    actual = (made.actual == place).astype(int)
    two = replace(made, actual=actual, predicted=said.astype(int), probabilities=None, ranking=None, n_classes=2)
    return ClassRates(
        *(
            Score(METRICS[key], replace(two, positive=positive), result.splits, result.interval)
            for key in ("recall", "precision")
            for positive in (1, 0)
        )
    )


@cached
def tested_by_class(result: Result) -> np.ndarray:
    """Return how many rows of each class were tested. A row that is tested again counts once."""
    problem = result.problem
    return np.bincount(problem.outcomes[np.unique(result.splits.test_rows)], minlength=len(problem.classes))
