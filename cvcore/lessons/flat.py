"""A table reduced to what a scatter plot can show: one feature and a number, or two features and a class."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from cvcore.charts.classes import SYMBOLS
from cvcore.charts.plane import grid
from cvcore.engine import predict
from cvcore.errors import InputError
from cvcore.lessons.material import POOL, draw, small_sample, with_features
from cvcore.models import Learner
from cvcore.problem import Problem
from cvcore.techniques import Splits

LEAST_VALUES = 6
"""A column with fewer piles its points on top of each other."""
LEAST_SPARE_ROWS = 20


def objection(problem: Problem) -> str:
    if len(_drawable(small_sample(problem, POOL, 0))) >= _needed(problem):
        return ""
    columns = "a column" if _needed(problem) == 1 else "two columns"
    return f"This lesson needs {columns} of varied numbers to plot."


def _needed(problem: Problem) -> int:
    return 1 if problem.task == "regression" else 2


def _drawable(problem: Problem) -> list[str]:
    numbers = problem.X.select_dtypes("number")
    return numbers.columns[(numbers.nunique() >= LEAST_VALUES) & (numbers.isna().mean() < 0.3)].tolist()


def flattened(problem: Problem, rows: int, seed: int) -> Problem:
    """Return at most `rows` complete rows of the commonest classes. Other rows pick the columns, so nothing leaks."""
    pool = small_sample(problem, POOL, 0)
    names = _drawable(pool)
    if pool.task == "classification":
        commonest = np.argsort(-np.bincount(pool.outcomes), kind="stable")[: len(SYMBOLS)]
        pool = pool.take(np.flatnonzero(np.isin(pool.outcomes, commonest)))
    shown = draw(pool, rows, np.random.default_rng(seed))
    spare = np.setdiff1d(np.arange(len(pool.y)), shown)
    if len(spare) >= LEAST_SPARE_ROWS:
        names = _most_telling(pool.take(spare), names)
    pool = with_features(pool, pool.X[names[: _needed(pool)]].astype(float))
    flat = pool.take(shown[pool.X.iloc[shown].notna().all(axis=1)])
    if flat.y.nunique() < 2:
        raise InputError("The rows that can be drawn all have the same target, so there is nothing to learn.")
    return flat


def _most_telling(problem: Problem, names: list[str]) -> list[str]:
    """Return the names, best first by how much of their ranks' variance the classes or target bands explain."""
    bands = problem.outcomes if problem.task == "classification" else pd.cut(problem.y.rank(), 5, labels=False)
    ranks = problem.X[names].rank()
    explained = ranks.groupby(np.asarray(bands)).transform("mean").var() / ranks.var()
    first = explained.fillna(0).idxmax()
    # A near copy of the first would put every point on one line.
    news = explained * (1 - ranks.corrwith(ranks[first]) ** 2)
    return [first, *news.drop(first).sort_values(ascending=False, kind="stable").index]


def predict_rows_and_grid(
    flat: Problem, trains: Sequence[np.ndarray], learners: Sequence[Learner], seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return predictions for every row and for the chart's grid, each indexed by learner and training set."""
    n_rows = len(flat.y)
    X = pd.concat([flat.X, flat.X, grid(flat)], ignore_index=True)
    # The added rows are only ever predicted, so any target will do for them.
    padded = with_features(replace(flat, groups=None, time=None).take(np.arange(len(X)) % n_rows), X)
    splits = Splits.from_pairs(len(X), [(train, np.arange(n_rows, len(X))) for train in trains])
    made = predict(replace(padded, y=padded.y.set_axis(X.index)), splits, learners, seed)
    answers = np.array([each.predicted.reshape(len(trains), -1) for each in made])
    return answers[..., :n_rows], answers[..., n_rows:]
