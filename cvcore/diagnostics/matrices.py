"""Arithmetic on matrices that have one row for each case, shared by the detectors."""

import numpy as np
from scipy import sparse


def standardised(matrix: np.ndarray) -> np.ndarray:
    """Return the matrix with mean 0 and variance 1 in each column. Missing cells and constant columns become 0."""
    missing = np.isnan(matrix)
    centred = np.where(missing, 0.0, matrix)
    centred /= np.maximum(np.abs(centred).max(axis=0), 1e-300)  # Squares must not overflow.
    centred -= centred.sum(axis=0) / np.maximum(len(matrix) - missing.sum(axis=0), 1)
    centred[missing] = 0
    spread = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(matrix))
    centred /= np.where(spread > 1e-13, spread, np.inf)
    return centred


def unexplained(inputs: np.ndarray, outcomes: np.ndarray) -> np.ndarray:
    """Return the standardised residuals of a ridge regression of the outcomes on the inputs."""
    penalised = inputs.T @ inputs + np.eye(inputs.shape[1]) * (1 + inputs.shape[1])
    return standardised(outcomes - inputs @ np.linalg.solve(penalised, inputs.T @ outcomes))


def pairs_among(sizes: np.ndarray) -> float:
    """Return how many pairs of rows share a group, given the groups' sizes."""
    return float(sizes @ (sizes - 1.0)) / 2


def level_means(codes: np.ndarray, matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return, for each code, how many rows have it and their mean in each column."""
    sizes = np.bincount(codes)
    members = sparse.csc_array((np.ones(len(codes)), codes, np.arange(len(codes) + 1)))
    return sizes, members @ matrix / np.maximum(sizes, 1)[:, None]
