"""95% intervals for an estimate."""

import numpy as np
from scipy.special import stdtrit

from cvcore.scoring.answers import Answers
from cvcore.scoring.metrics import Metric
from cvcore.techniques import Splits


def interval(
    metric: Metric, estimate: float, folds: np.ndarray, answers: Answers, splits: Splits
) -> tuple[float, float]:
    """The corrected t interval of Nadeau and Bengio."""
    defined = folds[np.isfinite(folds)]
    if len(defined) < 2:
        return np.nan, np.nan
    overlap = splits.test_sizes.mean() / splits.train_sizes.mean()
    reach = stdtrit(len(defined) - 1, 0.975) * defined.std(ddof=1) * np.sqrt(1 / len(defined) + overlap)
    return estimate - reach, estimate + reach
