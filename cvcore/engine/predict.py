"""Out-of-fold predictions for several models on one set of splits."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from cvcore.engine.predictions import Failure, Predictions
from cvcore.engine.prepare import encode
from cvcore.engine.refit import Outcome, refit_pipelines, refit_prepared
from cvcore.engine.runner import run_tasks
from cvcore.errors import InputError
from cvcore.models import Learner, Model
from cvcore.problem import Problem
from cvcore.techniques import Splits
from cvcore.words import counted, quoted


class SelfRunning(Learner):
    """A learner that knows a quicker way to its pipeline's predictions than refitting it."""

    @abstractmethod
    def run(self, problem: Problem, splits: Splits, seed: int) -> Predictions: ...


def predict(problem: Problem, splits: Splits, learners: Sequence[Learner], seed: int) -> list[Predictions]:
    """What refitting each learner's pipeline on each fold would predict."""
    done = {i: each.run(problem, splits, seed) for i, each in enumerate(learners) if isinstance(each, SelfRunning)}
    models = {i: each for i, each in enumerate(learners) if isinstance(each, Model)}
    others = {i: each for i, each in enumerate(learners) if i not in done and i not in models}
    folds = range(len(splits))
    outcomes: dict[int, Sequence[Outcome]] = {}
    if models:
        estimators = [(model.estimator(problem, seed), model.family.scaled) for model in models.values()]
        by_fold = run_tasks(refit_prepared, (encode(problem), splits, estimators), folds)
        outcomes |= zip(models, zip(*by_fold, strict=True), strict=True)
    if others:
        pipelines = [learner.pipeline(problem, seed) for learner in others.values()]
        by_fold = run_tasks(refit_pipelines, (problem.X, problem.y, problem.classes, splits, pipelines), folds)
        outcomes |= zip(others, zip(*by_fold, strict=True), strict=True)
    for i, parts in outcomes.items():
        for part in parts:
            if isinstance(part, Failure):
                raise _explained(part, learners[i], problem, splits)
        done[i] = Predictions.joined([part for part in parts if isinstance(part, Predictions)])
    return [done[i] for i in range(len(learners))]


def _explained(failure: Failure, learner: Learner, problem: Problem, splits: Splits) -> InputError:
    train = splits.train(failure.fold)
    where = f"{learner.title} failed in {splits.label(failure.fold).lower()}"
    if problem.task == "classification" and len(np.unique(problem.outcomes[train])) == 1:
        return InputError(
            f"{where}: all its training rows are {quoted(problem.y.iloc[train[0]])}, so there is nothing to tell "
            "apart. Use stratified folds, or add rows of another class."
        )
    return InputError(
        f"{where}, which has {counted(len(train), 'training row')}: {failure.cause.rstrip('.')}. "
        "Change the model's settings, or choose another model or technique."
    )
