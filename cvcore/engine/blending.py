"""A blend's predictions from its members'. Each member is fitted once on each fold, and not once for every mix."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from cvcore.engine.predictions import Predictions
from cvcore.models import Learner, Model
from cvcore.models.blend import MIXES, weighing_folds
from cvcore.problem import Problem
from cvcore.runtime.jobs import parts
from cvcore.runtime.tasks import CORES
from cvcore.techniques import Splits

Predict = Callable[[Splits, Sequence[Learner]], list[Predictions]]
MOST_ROWS = 200_000
"""Outer folds are worked on together until their training sets hold about this many rows."""


def blend(
    predict: Predict, model: Model, problem: Problem, splits: Splits, seed: int
) -> Iterator[tuple[np.ndarray, Predictions]]:
    """Yield some of the folds at a time, with what `model.pipeline_on(problem, splits, seed)` would predict there."""
    members, weighing = list(model.members(problem).values()), weighing_folds(problem, splits, seed)
    together = max(CORES, MOST_ROWS // splits.n_rows)
    for folds in parts(np.array_split(np.arange(len(splits)), math.ceil(len(splits) / together))):
        outer = splits.select(folds)
        for step in parts(["weigh", "refit"], [weighing.technique.fits(problem), 1]):
            if step == "weigh":
                nests = [weighing.splits(train) for train, _ in outer]
                weights, seconds = _best_mixes(predict, members, problem, nests)
            else:
                made = _averaged(predict, members, weights, problem, outer)
        yield folds, replace(made, seconds=made.seconds + seconds)


def _best_mixes(
    predict: Predict, members: Sequence[Model], problem: Problem, nests: Sequence[Splits]
) -> tuple[np.ndarray, float]:
    """Per outer fold, the mix with the least error averaged over its inner folds; and the seconds spent."""
    inner = Splits.from_pairs(len(problem.y), [pair for nest in nests for pair in nest])
    made = predict(inner, members)
    values, actual = np.array([_values(each) for each in made]), problem.outcomes[inner.test_rows]
    actual = actual[:, None] == np.arange(len(problem.classes)) if len(problem.classes) else actual[:, None]
    loss = np.square if len(problem.classes) else np.abs
    errors = np.array([loss(np.average(values, axis=0, weights=mix) - actual).sum(axis=1) for mix in MIXES])
    by_fold = np.add.reduceat(errors, inner.offsets[:-1], axis=1) / inner.test_sizes
    by_nest = np.add.reduceat(by_fold, np.cumsum([0, *map(len, nests)])[:-1], axis=1)
    return np.array(MIXES)[by_nest.argmin(axis=0)], sum(each.seconds for each in made)


def _averaged(
    predict: Predict, members: Sequence[Model], weights: np.ndarray, problem: Problem, outer: Splits
) -> Predictions:
    """Each member is fitted only on the folds where it has a weight."""
    total, seconds = np.zeros((len(outer.test_rows), max(len(problem.classes), 1))), 0.0
    for member, own in parts([(member, own) for member, own in zip(members, weights.T, strict=True) if own.any()]):
        (made,) = predict(outer.select(np.flatnonzero(own)), [member])
        entries = own[outer.fold_of] > 0
        total[entries] += _values(made) * own[outer.fold_of][entries, None]
        seconds += made.seconds
    total /= weights.sum(axis=1)[outer.fold_of, None]
    if problem.task == "regression":
        return Predictions(total[:, 0], seconds=seconds)
    return Predictions(total.argmax(axis=1).astype(np.int32), total, seconds=seconds)


def _values(made: Predictions) -> np.ndarray:
    return made.predicted[:, None] if made.probabilities is None else made.probabilities
