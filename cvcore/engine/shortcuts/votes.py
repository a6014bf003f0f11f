"""From a test row's nearest neighbours to its answer, where no tie leaves that in doubt."""

from typing import Any

import numpy as np
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from cvcore.engine.recognise import Pattern, one_of
from cvcore.engine.shortcuts.shortcut import is_count

ESTIMATORS: Pattern = {
    kind: {"n_neighbors": is_count, "weights": one_of("uniform", "distance")}
    for kind in (KNeighborsClassifier, KNeighborsRegressor)
}
TREE_WIDTH = 15
"""Up to so many columns, scikit-learn looks for neighbours in a tree."""
TIE = 1e-10
"""Squared distances this near, as a share of the squares that they are computed from, may be ordered either way."""
SPARE = 4
"""Neighbours fetched beyond the last that is wanted, to see where a tie ends."""


def vote(
    distances: np.ndarray, slack: np.ndarray, outcomes: np.ndarray, so_far: np.ndarray, estimator: Any, n_classes: int
) -> np.ndarray:
    """Arrays run over (neighbour, test row), nearest first. `so_far` counts copies too. NaN where in doubt."""
    k = estimator.n_neighbors
    distances, outcomes, so_far = distances[: k + SPARE], outcomes[: k + SPARE], so_far[: k + SPARE]
    rows = np.arange(distances.shape[1])
    last = np.minimum((so_far < k).sum(axis=0), len(so_far) - 1)
    tied = np.abs(distances - distances[last, rows]) <= slack[last, rows]
    # Which of the tied rows get a vote is up to scikit-learn's search, so they must all get one, or all agree.
    doubtful = (tied & (so_far > k)).any(axis=0) & (tied & (outcomes != outcomes[last, rows])).any(axis=0) | tied[-1]
    votes = np.minimum(so_far[:k], k)
    votes[1:] -= votes[:-1].copy()
    if estimator.weights == "distance":
        doubtful |= distances[0] < 1e4 * slack[0]
        votes /= np.sqrt(distances[:k])
    total = np.where(doubtful, np.nan, votes.sum(axis=0))
    if not n_classes:
        return (votes * outcomes[:k]).sum(axis=0) / total
    cells = (rows * n_classes + outcomes[:k]).ravel()
    return np.bincount(cells, votes.ravel(), len(rows) * n_classes).reshape(-1, n_classes) / total[:, None]
