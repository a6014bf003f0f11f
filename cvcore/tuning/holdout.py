"""A test set that no search may see."""

from dataclasses import replace

import numpy as np

from cvcore.errors import InputError, public
from cvcore.evaluation.evaluate import SEED
from cvcore.problem import Problem
from cvcore.problem.problem import check_problem
from cvcore.techniques import Predefined, Splits, Technique
from cvcore.techniques.predefined import own_holdout
from cvcore.techniques.random_splits import TEST_SHARE
from cvcore.techniques.sampling import drawn_rows
from cvcore.techniques.structure import units_of
from cvcore.words import counted, listed, quoted

HOLDOUT_SHARE = 0.2


@public
def set_aside(
    problem: Problem, test_share: float = HOLDOUT_SHARE, seed: int = 0, technique: Technique | None = None
) -> Splits:
    """Return a test set with the table's mix of classes, or of whole groups, or of the latest rows.

    Parameters
    ----------
    problem : Problem
    test_share : float
        The share of the rows to set aside.
    seed : int
    technique : Technique, optional
        If it keeps groups together or follows time, so does the test set. Otherwise it respects what the rows call for.
        A problem with its own split sets aside its test rows, or its last folds, unless another technique is given.

    Returns
    -------
    Splits
        With one fold, for `tune`.
    """
    check_problem(problem)
    TEST_SHARE.check("test_share", test_share)
    SEED.check("seed", seed)
    if problem.folds is not None and technique in (None, Predefined()):
        own = own_holdout(problem, test_share)
        return replace(own, name=f"a test set of {counted(len(own.test_rows), 'row')}")
    structure = getattr(technique, "respects", None) or problem.structure
    units = units_of(problem, structure)
    rows = np.flatnonzero(units >= 0)
    test = drawn_rows(problem, structure, rows, test_share, seed)
    if len(test) == len(rows):
        raise InputError(f"Setting {test_share:.0%} of these rows aside leaves none to search on. Lower the share.")
    return replace(
        Splits.from_pairs(len(problem.y), [(np.setdiff1d(rows, test), test)]),
        name=f"a test set of {counted(len(test), 'row')}",
        groups=units if structure == "groups" else None,
        forward=structure == "time",
    )


def _whole_parts(problem: Problem, test: np.ndarray) -> str:
    """Return '“test” in “split”' if these rows are whole parts of the table's own split, and else nothing."""
    if problem.folds is None:
        return ""
    parts = problem.folds.iloc[test].dropna().unique().sort_values()
    whole = problem.folds.isin(parts).sum() == len(test)
    return f"{listed(map(quoted, parts), joiner='or')} in {quoted(problem.folds.name)}" if whole else ""


def holdout_in_words(problem: Problem, holdout: Splits) -> str:
    """Return which rows `set_aside` took, and how many are left to search on."""
    n_test = int(holdout.test_sizes[0])
    if parts := _whole_parts(problem, holdout.test(0)):
        which = f"the {counted(n_test, 'row')} marked {parts}"
    elif holdout.forward:
        which = f"the latest {counted(n_test, 'row')}"
    elif holdout.groups is not None:
        which = f"{counted(len(np.unique(holdout.groups[holdout.test(0)])), 'whole group')} ({counted(n_test, 'row')})"
    elif problem.task == "classification":
        which = f"{counted(n_test, 'random row')}, with the same mix of classes as the rest"
    else:
        which = counted(n_test, "random row")
    return f"Set aside: {which}. The search sees only the other {holdout.train_sizes[0]:,}."
