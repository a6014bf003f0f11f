"""A fair share of some rows: the same mix of classes, whole groups, or the latest times."""

import numpy as np
import pandas as pd

from cvcore.problem import Problem
from cvcore.problem.problem import Structure
from cvcore.techniques.structure import units_of


def drawn_rows(problem: Problem, structure: Structure, rows: np.ndarray, share: float, seed: int) -> np.ndarray:
    """Return about `share` of `rows`, in their order. With one seed, a larger share holds every smaller one."""
    units = units_of(problem, structure)[rows]
    _, firsts, unit_of, sizes = np.unique(units, return_index=True, return_inverse=True, return_counts=True)
    if structure == "time":
        order = np.arange(len(sizes))[::-1]
    else:
        order = fair_order(problem, rows[firsts], np.random.default_rng(seed))
    taken = np.zeros(len(sizes), dtype=bool)
    taken[order[: np.abs(np.cumsum(sizes[order]) - share * len(rows)).argmin() + 1]] = True
    return rows[taken[unit_of]]


def fair_order(problem: Problem, rows: np.ndarray, random: np.random.Generator, least: int = 0) -> np.ndarray:
    """Return positions in `rows`, shuffled so that any run has their mix of classes. `least` of each come first."""
    order = random.permutation(len(rows))
    if problem.task == "regression":
        return order
    classes = problem.outcomes[rows[order]]
    rank = pd.Series(classes).groupby(classes).cumcount().to_numpy()
    turn = np.where(rank < least, rank - least, (rank + 0.5) / np.bincount(classes)[classes])
    return order[np.argsort(turn, kind="stable")]
