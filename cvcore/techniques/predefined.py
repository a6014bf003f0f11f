"""The folds that a column of the table gives."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cvcore.diagnostics.split_labels import TEST
from cvcore.errors import InputError
from cvcore.problem import Problem
from cvcore.problem.folds import tested_parts
from cvcore.problem.problem import Structure
from cvcore.techniques.splits import Splits
from cvcore.techniques.technique import Technique, check_size
from cvcore.techniques.time_ordered import time_steps
from cvcore.words import quoted

MOST_INNER_FOLDS = 10


@dataclass(frozen=True)
class Predefined(Technique):
    """Use the split in the column that `define_problem(folds=...)` names, exactly as it is."""

    key = "predefined"
    title = "Your own split"
    use = "When the table says which rows are tested together, and the score must match other work on it."
    pros = "The score can be set beside any other on the same split."
    cons = "It is only as fair as the split. The checks say what it lets through."

    @classmethod
    def applies_to(cls, problem: Problem) -> bool:
        return problem.folds is not None

    def fits(self, problem: Problem) -> int:
        return len(tested_parts(_folds(problem)))

    def _split(self, problem: Problem, seed: int) -> Splits:
        folds = _folds(problem)
        if folds.nunique() < 2:
            raise InputError(
                f"{quoted(folds.name)} leaves none of these rows to train on, or none to test. "
                "Use more rows, or another technique."
            )
        members = folds.groupby(folds, observed=True).indices
        tests, trains = [members[part] for part in tested_parts(folds)], None
        if folds.hasnans:
            check_size(len(tests) * len(folds), "folds")
            marked = np.flatnonzero(folds.notna())
            trains = [np.setdiff1d(marked, test, assume_unique=True) for test in tests]
        splits = replace(Splits.from_tests(len(folds), tests, trains), name=f"the split in {quoted(folds.name)}")
        return with_what_they_respect(splits, problem)


def suits(problem: Problem, structure: Structure) -> bool:
    """Return whether the table has few enough folds of its own for a search, and they respect this structure."""
    if problem.folds is None or problem.folds.nunique() < 2 or Predefined().fits(problem) > MOST_INNER_FOLDS:
        return False
    if structure == "groups":
        return Predefined().split(problem).groups is not None
    return structure == "independent" or _validates_later(problem)


def _validates_later(problem: Problem) -> bool:
    searched = np.flatnonzero(_folds(problem) != TEST)
    return can_split_again(problem, searched) and Predefined().split(problem.take(searched)).forward


def can_split_again(problem: Problem, train: np.ndarray) -> bool:
    """Return whether these training rows hold several of the table's own folds, or its validation rows."""
    parts = _folds(problem).iloc[train]
    return parts.nunique() > 1 and not (parts == TEST).any()


def own_holdout(problem: Problem, test_share: float) -> Splits:
    """Return the table's test rows as one fold, or else as many of its last folds as come closest to the share."""
    splits = Predefined().split(problem)
    count = max(1, min(round(test_share * len(splits)), len(splits) - 2))
    test = np.sort(splits.test_rows[splits.offsets[-count - 1] :])
    holdout = Splits.from_pairs(splits.n_rows, [(np.setdiff1d(splits.train(len(splits) - 1), test), test)])
    return with_what_they_respect(holdout, problem)


def with_what_they_respect(splits: Splits, problem: Problem) -> Splits:
    """Return folds from elsewhere, marked as keeping the problem's groups together or following its time, if they do.

    Intervals count groups or periods, and not rows, only for folds so marked.
    """
    if problem.structure == "time" and _is_forward(splits, steps := time_steps(problem)):
        in_order = np.lexsort((steps[splits.test_rows], splits.fold_of))
        return replace(splits, test_rows=splits.test_rows[in_order], forward=True)
    if problem.groups is not None:
        codes = pd.factorize(problem.groups, sort=True)[0]
        if not any(np.isin(codes[test], codes[train], kind="table").any() for train, test in splits):
            return replace(splits, groups=codes)
    return splits


def _is_forward(splits: Splits, steps: np.ndarray) -> bool:
    return all(steps[train].max(initial=-1) < steps[test].min() for train, test in splits)


def _folds(problem: Problem) -> pd.Series:
    if problem.folds is None:
        raise InputError("No column is chosen to give the folds. Choose one (folds=), or another technique.")
    return problem.folds
