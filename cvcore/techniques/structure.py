"""What folds must respect in a table's rows, and the k-fold that does."""

from collections.abc import Iterable

import numpy as np

from cvcore.problem import Problem
from cvcore.problem.problem import Structure
from cvcore.runtime.jobs import checkpoint
from cvcore.techniques import GroupKFold, KFold, Predefined, Splits, StratifiedKFold, Technique, TimeOrdered
from cvcore.techniques.grouped import MOST_GROUPS_TO_BALANCE, group_codes
from cvcore.techniques.predefined import can_split_again, suits
from cvcore.techniques.time_ordered import time_steps

INNER_FOLDS = 5


def structure_of(problem: Problem, splits: Splits | None = None) -> Structure:
    """Return the structure that the splits respect, or else the problem's own."""
    if splits is not None and splits.forward:
        return "time"
    if splits is not None and splits.groups is not None:
        return "groups"
    return problem.structure


def units_of(problem: Problem, structure: Structure) -> np.ndarray:
    """Return, for each row, the code of the unit that folds keep whole: its time, its group, or the row itself."""
    if structure == "independent":
        return np.arange(len(problem.y))
    return time_steps(problem) if structure == "time" else group_codes(problem)


def inner_technique(
    problem: Problem, structure: Structure, trains: Iterable[np.ndarray], k: int | None, horizon: int | None = None
) -> Technique:
    """Return k-fold of the kind that suits the structure. Without `k`, five folds or as many as `trains` all allow.

    Forward in time they look `horizon` ahead, as the outer folds do, unless the training sets are too short for that.
    The table's own folds, or its validation rows, come first wherever they suit the structure.
    """
    units = units_of(problem, structure)
    classified = problem.task == "classification"
    fewest_units = largest_class = len(units)
    own = k is None and suits(problem, structure)
    for train in trains:
        checkpoint()
        own = own and can_split_again(problem, train)
        rows = np.flatnonzero(np.bincount(train))
        fewest_units = min(fewest_units, int(np.count_nonzero(np.bincount(units[rows] + 1)[1:])))
        largest_class = min(largest_class, np.bincount(problem.outcomes[rows]).max() if classified else len(rows) // 2)
    if own:
        return Predefined()
    if structure == "time" and horizon:
        room = fewest_units // 2
        horizon = max(1, min(horizon, room // (k or 2)))
        return TimeOrdered(k or max(1, min(INNER_FOLDS, room // horizon)), horizon=horizon)
    if structure == "time":
        return TimeOrdered(k or max(1, min(INNER_FOLDS, fewest_units // 2 - 1)))
    if structure == "groups":
        k = k or max(2, min(INNER_FOLDS, fewest_units))
        few = units.max() < MOST_GROUPS_TO_BALANCE
        return GroupKFold(k, stratify=bool(classified and largest_class >= k), shuffle=not few)
    k = k or max(2, min(INNER_FOLDS, int(largest_class)))
    return (StratifiedKFold if classified and largest_class >= k else KFold)(k)
