"""Prediction intervals from the out-of-fold errors, by the cross-conformal method."""

import math
from dataclasses import dataclass

import numpy as np

from cvcore.scoring import Result
from cvcore.tables.recipe.predictor import ErrorBand

MOST_BLOCKS = 10
ROWS_PER_STEP, MOST_STEPS = 150, 8
"""The usual error is measured in steps of the prediction, each from at least this many rows."""


@dataclass(frozen=True)
class PredictionInterval:
    """The interval that goes with each predicted number."""

    coverage: float
    """The share of new rows that it is meant to hold."""
    tested_coverage: float | None
    """The share of cross-validated rows that it held, when made from the other folds' errors, if those were enough."""
    band: ErrorBand

    def __str__(self) -> str:
        aim = f"Each interval is meant to hold the true value {self.coverage:.0%} of the time."
        if self.tested_coverage is None:
            return f"{aim} There are too few rows to test that."
        return f"{aim} On rows that did not set it, it held {self.tested_coverage:.0%}."


def prediction_interval(result: Result, model: str, coverage: float) -> PredictionInterval | None:
    """Return the interval for a regression model, or None if too few rows were tested to set one."""
    splits, outcomes = result.splits, result.problem.outcomes
    once = np.sort(np.unique(splits.test_rows, return_index=True)[1])  # repeats add no rows
    predicted, actual = result.run(model).predictions.predicted[once], outcomes[splits.test_rows[once]]
    never_negative = bool(outcomes.min() >= 0)
    if (band := _band(predicted, actual, coverage, never_negative)) is None:
        return None
    folds = splits.fold_of[once]
    folds = folds if folds.max() else np.arange(len(once))
    blocks = folds.astype(int) * min(folds.max() + 1, MOST_BLOCKS) // (folds.max() + 1)
    held = []
    for block in (blocks == number for number in np.unique(blocks)):
        if others := _band(predicted[~block], actual[~block], coverage, never_negative):
            low, high = others.around(predicted[block])
            held.append((low <= actual[block]) & (actual[block] <= high))
    return PredictionInterval(coverage, float(np.concatenate(held).mean()) if held else None, band)


def _band(predicted: np.ndarray, actual: np.ndarray, coverage: float, never_negative: bool) -> ErrorBand | None:
    """Return the band that leaves an equal share of errors out on each side, wider where errors are larger."""
    left_out = math.floor((len(actual) + 1) * (1 - coverage) / 2 + 1e-9)
    if not left_out:
        return None
    errors = actual - predicted
    n_steps = np.clip(len(actual) // ROWS_PER_STEP, 1, MOST_STEPS)
    edges = np.quantile(predicted, np.arange(1, n_steps) / n_steps)
    step = np.unique(np.searchsorted(edges, predicted), return_inverse=True)[1]
    middles, usual = (np.bincount(step, values) / np.bincount(step) for values in (predicted, np.abs(errors)))
    usual = np.maximum(usual, usual.mean() / 10 or 1)
    scaled = np.sort(errors / np.interp(predicted, middles, usual))
    below, above = max(-float(scaled[left_out - 1]), 0), max(float(scaled[-left_out]), 0)
    return ErrorBand(below, above, middles.tolist(), usual.tolist(), never_negative)
