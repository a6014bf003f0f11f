"""How a model scores on the rows that it learned from, to show overfitting."""

from dataclasses import replace

import numpy as np

from cvcore.evaluation import with_models
from cvcore.scoring import Result, Score
from cvcore.techniques import Splits

MOST_FOLDS = 30
MOST_ROWS = 20_000
"""Per fold. A random sample this large pins the training score to a fraction of a point."""


def sampled_folds(splits: Splits) -> np.ndarray:
    """The folds that are refitted: all, or the middle one of each of `MOST_FOLDS` equal runs."""
    edges = band_edges(len(splits), MOST_FOLDS)
    return (edges[:-1] + edges[1:]) // 2


def band_edges(count: int, most: int) -> np.ndarray:
    """Cuts `count` things into at most `most` runs, as equal as can be."""
    bands = min(count, most)
    return np.arange(bands + 1) * count // bands


def on_training_rows(result: Result, model: str | None = None) -> Result:
    """The same fits, tested on their own training rows. Its folds are `sampled_folds`."""
    random = np.random.default_rng(result.seed)
    trains = [result.splits.train(fold) for fold in sampled_folds(result.splits)]
    tests = [train if len(train) <= MOST_ROWS else random.choice(train, MOST_ROWS, replace=False) for train in trains]
    splits = replace(Splits.from_tests(result.splits.n_rows, tests), trains=trains, name="the training rows")
    return with_models(replace(result, splits=splits, runs={}), result.run(model).learner)


def training_score(result: Result, model: str | None = None, metric: str | None = None) -> Score:
    return on_training_rows(result, model).score(metric=metric)
