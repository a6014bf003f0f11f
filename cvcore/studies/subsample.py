"""Fewer rows that pose the same problem."""

from dataclasses import replace

import numpy as np
import pandas as pd

from cvcore.problem import Problem
from cvcore.problem.cadence import find_cadence
from cvcore.problem.problem import check_problem
from cvcore.settings import Setting

ROWS = Setting("Rows", 1_000, low=1, high=10**9)
LEAST_PER_CLASS = 10
LEAST_GROUPS = 50
"""Where whole groups would be fewer than this, rows are thinned inside the groups as well."""


def subsample(problem: Problem, rows: int, seed: int = 0) -> Problem:
    """Return the problem on fewer rows, in file order, with every class, whole groups and the whole period.

    Parameters
    ----------
    problem : Problem
    rows : int
        About how many to keep. A problem with no more is returned as it is; otherwise its first note says so.
    seed : int
    """
    check_problem(problem)
    ROWS.check("rows", rows)
    total = len(problem.y)
    if rows >= total:
        return problem
    random = np.random.default_rng(seed)
    strata = problem.outcomes if problem.task == "classification" else np.zeros(total, np.int32)
    kept = np.arange(total)
    if problem.structure == "groups":
        kept = _whole_groups(problem, strata, rows / total, random)
    if problem.structure != "groups" or len(kept) > 1.5 * rows:
        order = kept[np.argsort(_spread_over(problem)[kept], kind="stable")]
        kept = np.sort(_evenly(order, strata, rows / len(kept), random))
    note = f"This uses a subsample of {len(kept):,} of the {total:,} rows."
    notes = (f"{note} A model that learns from all of them may do better.", *problem.notes)
    part, chosen = problem.take(kept), {"rows": rows} | ({"seed": seed} if seed else {})
    return replace(part, notes=notes, subsample=chosen, cadence=find_cadence(part.time))


def subsample_note(problem: Problem) -> str:
    """The label that must go with every figure from a subsample; empty for a whole table."""
    return problem.notes[0] if problem.subsample else ""


def _spread_over(problem: Problem) -> np.ndarray:
    """Return a key to sort the rows by, so that even steps along them cover every group, time or target."""
    column = problem.groups if problem.structure == "groups" else problem.time
    if column is not None:
        return pd.factorize(column, sort=True)[0]
    return problem.outcomes if problem.task == "regression" else np.arange(len(problem.y))


def _whole_groups(problem: Problem, strata: np.ndarray, share: float, random: np.random.Generator) -> np.ndarray:
    groups = pd.factorize(problem.groups)[0]
    sizes = np.bincount(groups)
    # A group stands for the rarest class in it, so that no class is lost.
    rarity = np.bincount(strata).argsort().argsort()
    rarest = pd.Series(rarity[strata]).groupby(groups).min().to_numpy()
    chosen = _evenly(np.argsort(sizes, kind="stable"), rarest, max(share, LEAST_GROUPS / len(sizes)), random)
    return np.flatnonzero(np.isin(groups, chosen))


def _evenly(order: np.ndarray, strata: np.ndarray, share: float, random: np.random.Generator) -> np.ndarray:
    """Return a share of each stratum's rows: one at random from each equal stretch of `order`."""
    order = order[np.argsort(strata[order], kind="stable")]
    picks = []
    for members in np.split(order, np.flatnonzero(np.diff(strata[order])) + 1):
        count = min(max(round(share * len(members)), LEAST_PER_CLASS), len(members))
        edges = np.arange(count + 1) * len(members) // count
        picks.append(members[random.integers(edges[:-1], edges[1:])])
    return np.concatenate(picks)
