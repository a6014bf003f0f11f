"""A support vector machine's margins from one matrix product, where libsvm takes the rows one pair at a time."""

from typing import Any

import numpy as np
from sklearn.svm import SVC

from cvcore.engine.predictions import Predictions

BLOCK_CELLS = 1_000_000
CLOSE_CALL = 1e-9
"""Nearer to the border than this, rounding decides the class."""


def svm_predictions(fitted: Any, seen: np.ndarray, unseen: np.ndarray, n_classes: int) -> Predictions | None:
    """Return the predictions of a two-class SVC with the RBF kernel that was fitted on `seen`; None for all else."""
    if type(fitted) is not SVC or n_classes != 2 or fitted.kernel != "rbf" or hasattr(fitted, "predict_proba"):
        return None
    gamma, support = fitted.gamma, fitted.support_vectors_
    if isinstance(gamma, str):
        gamma = 1 / (seen.shape[1] * (seen.var() if gamma == "scale" else 1))
    lengths, sums = np.vecdot(support, support), []
    # A product's rounding depends on a row's place in the matrix, which would break the tie between equal rows.
    unseen = np.ascontiguousarray(unseen)
    _, first, copies = np.unique(unseen.view(f"V{unseen[0].nbytes}").ravel(), return_index=True, return_inverse=True)
    unseen = unseen[first]
    for rows in np.array_split(unseen, len(unseen) * len(support) // BLOCK_CELLS + 1):
        distances = lengths + np.vecdot(rows, rows)[:, None] - 2 * rows @ support.T
        sums.append(np.exp(-gamma * distances) @ fitted.dual_coef_[0])
    margins = np.concatenate(sums)[copies] + fitted.intercept_[0]
    if not (np.abs(margins) > CLOSE_CALL).all():
        return None
    return Predictions((margins > 0).astype(np.int32), margins=np.column_stack([-margins, margins]))
