"""The columns of a problem, by how they are prepared for a model."""

from dataclasses import dataclass
from itertools import compress

import numpy as np
import pandas as pd

from cvcore.cache import cached
from cvcore.problem import Problem

MOST_LEVELS = 50
"""One-hot encoding gives a category at most this many columns; its rarest values share the last one."""
MOST_POOLED = 0.1
"""The share of the rows whose values may be lost in that last column."""
TEXT_WIDTH = 200
"""A text costs about as much time and memory as this many dense columns."""


@dataclass(frozen=True)
class Columns:
    """Names of columns of `Problem.X`."""

    numbers: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    many_valued: tuple[str, ...] = ()
    """Categories with too many recurring values for a dense column each."""
    texts: tuple[str, ...] = ()


def column_kinds(X: pd.DataFrame) -> tuple[list[str], list[str]]:
    """Return the names of the columns that hold numbers, and of those that hold strings."""
    numeric = np.array([dtype.kind in "biuf" for dtype in X.dtypes], dtype=bool)
    names = X.columns.tolist()
    return list(compress(names, numeric)), list(compress(names, ~numeric))


@cached
def _kinds(problem: Problem) -> tuple[list[str], list[str]]:
    return column_kinds(problem.X)


@cached
def columns_of(problem: Problem) -> Columns:
    """Return all the columns of `problem.X`. The target plays no part in sorting them."""
    numbers, strings = _kinds(problem)
    texts = {feature.name for feature in problem.recipe.features if feature.kind == "as_text"}
    labels = [name for name in strings if name not in texts]
    many = [name for name in labels if level_counts(problem)[name] > MOST_LEVELS and _loses_much(problem.X[name])]
    few = tuple(name for name in labels if name not in many)
    return Columns(tuple(numbers), few, tuple(many), tuple(name for name in strings if name in texts))


def _loses_much(column: pd.Series) -> bool:
    """Whether many rows would lose a value that they share with other rows."""
    pooled = column.value_counts(dropna=False).to_numpy()[MOST_LEVELS - 1 :]
    return bool(pooled[pooled > 1].sum() > MOST_POOLED * len(column))


@cached
def columns_with_gaps(problem: Problem) -> frozenset[str]:
    return frozenset(compress(problem.X.columns.tolist(), problem.X.isna().to_numpy().any(axis=0)))


@cached
def level_counts(problem: Problem) -> dict[str, int]:
    """Return how many different values each column of strings has. Missing counts as one."""
    return {name: problem.X[name].nunique(dropna=False) for name in _kinds(problem)[1]}


def encoded_width(problem: Problem) -> int:
    """Return about how many dense columns a model is handed, with categories one-hot encoded."""
    columns, counts = columns_of(problem), level_counts(problem)
    flags = sum(min(counts[name], MOST_LEVELS) for name in columns.categories + columns.many_valued)
    return len(columns.numbers) + flags + TEXT_WIDTH * len(columns.texts)
