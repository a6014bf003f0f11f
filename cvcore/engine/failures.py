"""Why a fit failed, in words that a user can act on."""

import numpy as np

from cvcore.engine.predictions import Failure
from cvcore.errors import InputError
from cvcore.models import Learner, Model
from cvcore.problem import Problem
from cvcore.techniques import Splits
from cvcore.words import counted, listed, quoted


def explained(failure: Failure, learner: Learner, problem: Problem, splits: Splits) -> InputError:
    """Return the error to raise: the likeliest cause with its remedy, or else the estimator's own message."""
    train = splits.train(failure.fold)
    where = f"{learner.title} failed in {splits.label(failure.fold).lower()}"
    if problem.task == "classification" and len(np.unique(problem.outcomes[train])) == 1:
        remedy = "Use stratified folds, or add"
        if np.count_nonzero(problem.outcomes != problem.outcomes[train[0]]) == 1:
            remedy = "The only other row cannot be both learned from and tested. Add"
        elif splits.forward:
            remedy = "Start the folds later, with fewer of them, or add"
        return InputError(
            f"{where}: all its training rows are {quoted(problem.y.iloc[train[0]])}, so there is nothing to tell "
            f"apart. {remedy} rows of another class."
        )
    if isinstance(learner, Model) and learner.least_rows > len(train):
        is_own_need = learner.family.least_rows(learner.params) == learner.least_rows
        too_many = "neighbours (n_neighbors)" if is_own_need else "components"
        return InputError(
            f"{where}, which has {counted(len(train), 'training row')}. Choose at most that many {too_many}."
        )
    largest = problem.X.select_dtypes("float").abs().max()
    if huge := largest.index[largest > float(np.finfo(np.float32).max)].tolist():
        return InputError(
            f"{where}: the values of {listed(map(quoted, huge))} reach {largest.max():.0e}, which is too large for a "
            "tree (above 3e38). Use their logarithm, leave them out, or choose a linear model."
        )
    return InputError(
        f"{where}, which has {counted(len(train), 'training row')}: {failure.cause}. "
        "Change the model's settings, or choose another model or technique."
    )
