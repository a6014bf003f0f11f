"""A fair share of some rows: the same mix of classes, whole groups, or the latest times."""

import numpy as np

from cvcore.problem import Problem
from cvcore.problem.problem import Structure
from cvcore.studies.inner import units_of


def drawn_rows(problem: Problem, structure: Structure, rows: np.ndarray, share: float, seed: int) -> np.ndarray:
    """About `share` of `rows`, in their order. With one seed, a larger share holds every smaller one."""
    units = units_of(problem, structure)[rows]
    _, firsts, unit_of, sizes = np.unique(units, return_index=True, return_inverse=True, return_counts=True)
    if structure == "time":
        order = np.arange(len(sizes))[::-1]
    else:
        classified = problem.task == "classification"
        order = _interleaved(problem.outcomes[rows[firsts]] if classified else np.zeros(len(sizes), dtype=int), seed)
    taken = np.zeros(len(sizes), dtype=bool)
    taken[order[: np.abs(np.cumsum(sizes[order]) - share * len(rows)).argmin() + 1]] = True
    return rows[taken[unit_of]]


def _interleaved(labels: np.ndarray, seed: int) -> np.ndarray:
    """A random order in which every stretch has the mix of the whole."""
    order = np.random.default_rng(seed).permutation(len(labels))
    order = order[np.argsort(labels[order], kind="stable")]
    counts = np.bincount(labels)
    rank = np.arange(len(labels)) - (np.cumsum(counts) - counts)[labels[order]]
    return order[np.argsort((rank + 0.5) / counts[labels[order]], kind="stable")]
