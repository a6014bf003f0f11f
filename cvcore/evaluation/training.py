"""How a model scores on the rows that it learned from, to show overfitting."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cvcore.analysis.folds import bands
from cvcore.engine import predict
from cvcore.evaluation.evaluate import with_models
from cvcore.models import Learner
from cvcore.problem import Problem
from cvcore.scoring import FoldPredictions, Metric, Result, Score
from cvcore.techniques import Splits

MOST_ROWS = 20_000
"""Per fold. A random sample this large pins the training score to a fraction of a point."""


def sampled_folds(splits: Splits) -> np.ndarray:
    """The folds that are refitted: all, or the middle one of each band."""
    edges = bands(splits)
    return (edges[:-1] + edges[1:]) // 2


def _own_rows(n_rows: int, trains: Sequence[np.ndarray], seed: int) -> Splits:
    """Folds that are tested on their own training rows."""
    random = np.random.default_rng(seed)
    tests = [train if len(train) <= MOST_ROWS else random.choice(train, MOST_ROWS, replace=False) for train in trains]
    return replace(Splits.from_tests(n_rows, tests, trains), name="the training rows")


def on_training_rows(result: Result, model: str | None = None) -> Result:
    """The same fits, tested on their own training rows. Its folds are `sampled_folds`."""
    trains = [result.splits.train(fold) for fold in sampled_folds(result.splits)]
    splits = _own_rows(result.splits.n_rows, trains, result.seed)
    return with_models(replace(result, splits=splits, runs={}), result.run(model).learner)


def training_score(result: Result, model: str | None = None, metric: str | None = None) -> Score:
    return on_training_rows(result, model).score(metric=result.score(model, metric).metric)


def with_training(
    problem: Problem, splits: Splits, learners: Sequence[Learner], metric: Metric, seed: int
) -> list[tuple[Score, Score]]:
    """Per learner, from one fit per fold: its score on the test rows, and on its own training rows."""
    own = _own_rows(splits.n_rows, [train for train, _ in splits], seed)
    both = Splits.from_tests(splits.n_rows, [np.append(splits.test(i), own.test(i)) for i in range(len(splits))])
    held_out = np.arange(len(both.test_rows)) < (both.offsets[:-1] + splits.test_sizes)[both.fold_of]
    asked = replace(splits, test_rows=both.test_rows, offsets=both.offsets, trains=own.trains)
    return [
        (
            Score(metric, FoldPredictions.by_fold(problem, splits, made.take(held_out)), splits),
            Score(metric, FoldPredictions.by_fold(problem, own, made.take(~held_out)), own),
        )
        for made in predict(problem, asked, learners, seed)
    ]
