"""The corrected resampled t of Nadeau and Bengio (2003): the spread between folds, widened for their overlap."""

import math

import numpy as np

from cvcore.scoring.sampling_units import SamplingUnits
from cvcore.techniques import Splits


def fold_deviations(influence: np.ndarray, splits: Splits) -> np.ndarray:
    """Return each fold's share of the influence, scaled to the whole.

    For a mean over rows in equal folds, it is the fold's score less the estimate. It exists even where a fold has no
    score of its own.
    """
    return np.add.reduceat(influence, splits.offsets[:-1]) * (len(splits) / len(influence))


def corrected_error(folds: np.ndarray, splits: Splits) -> tuple[float, int]:
    """Return the standard error of the mean of two or more folds' values, and its degrees of freedom."""
    # A bootstrap trains on copies of rows, which count once.
    overlap = splits.test_sizes.sum() / np.minimum(splits.train_sizes, splits.n_rows - splits.test_sizes).sum()
    units = len(folds) if splits.forward else SamplingUnits.of(splits).n_units
    return float(folds.std(ddof=1)) * math.sqrt(1 / len(folds) + overlap), min(len(folds), units) - 1
