"""Agreement with the classes, and its significance."""

import numpy as np
from scipy.special import gammaln


def kappa(right: float, y: np.ndarray) -> float:
    """Return Cohen's kappa, given how many rows are right: 0 for a shuffle of `y`, and 1 for `y` itself."""
    chance = ((np.bincount(y) / len(y)) ** 2).sum()
    return float((right / len(y) - chance) / (1 - chance)) if chance < 1 else 0


def neg_log_p(y: np.ndarray, tries: int) -> float:
    """Return -log(p), where p is the probability that one of `tries` unrelated columns matches the classes exactly."""
    return float(gammaln(len(y) + 1) - gammaln(np.bincount(y) + 1).sum() - np.log(tries))
