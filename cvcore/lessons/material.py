"""The tables that lessons run on, cut to a size that answers at once."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from cvcore.problem import Problem, define_problem
from cvcore.samples import SAMPLES
from cvcore.tables import table_from_frame
from cvcore.techniques.sampling import fair_order
from cvcore.techniques.splits import Pair

MOST_FEATURES = 30
MOST_SMALL_FEATURES = 20
MOST_ALIKE = 0.8
MOST_CLASSES = 12
POOL = 1000
TRUTH_ROWS = 350


@cache
def bundled(key: str) -> Problem:
    return define_problem(SAMPLES[key].load(), SAMPLES[key].target)


def synthetic(
    name: str, build: Callable[[np.random.Generator], Mapping[str, Any]], **roles: Any
) -> Callable[[Mapping[str, Any]], Problem]:
    """Return a function that makes a lesson's sample on first use. `build` gives the columns, the target last."""

    @cache
    def problem() -> Problem:
        frame = pd.DataFrame(build(np.random.default_rng(0)))
        *features, target = (column for column in frame if column != roles.get("groups"))
        table = table_from_frame(frame, name=f"{name} (synthetic)")
        unrelated: dict[str, Any] = {"groups": False, "time": False}
        return define_problem(table, target, features=features, **unrelated | roles)

    return lambda choices: problem()


def with_features(problem: Problem, X: pd.DataFrame) -> Problem:
    key = hashlib.sha256(repr((problem.key, X.columns.tolist())).encode()).hexdigest()
    return replace(problem, X=X, key=key)


def draw(problem: Problem, rows: int, random: np.random.Generator) -> np.ndarray:
    """Return the positions of at most `rows` rows, with the table's mix of classes and at least two of each."""
    return np.sort(fair_order(problem, np.arange(len(problem.y)), random, least=2)[:rows])


def fewer_columns(problem: Problem, most: int = MOST_FEATURES) -> Problem:
    """Return the problem with an even spread of at most `most` columns, chosen without looking at the target."""
    width = problem.X.shape[1]
    if width <= most:
        return problem
    return with_features(problem, problem.X.iloc[:, np.linspace(0, width - 1, most).astype(int)])


def small_sample(problem: Problem, rows: int, seed: int) -> Problem:
    """Return the problem with at most `rows` rows and `MOST_FEATURES` columns."""
    return fewer_columns(problem.take(draw(problem, rows, np.random.default_rng(seed))))


def too_many_classes(problem: Problem) -> str:
    if len(problem.classes) <= MOST_CLASSES:
        return ""
    return f"This lesson draws small tables, which cannot hold more than {MOST_CLASSES} classes."


def _varied(problem: Problem) -> Problem:
    """Return the problem without numeric columns that are nearly constant, as they would be in a small sample."""
    numbers = problem.X.select_dtypes("number")
    alike = [
        name for name, column in numbers.items() if column.value_counts(dropna=False).max() > MOST_ALIKE * len(column)
    ]
    return with_features(problem, problem.X.drop(columns=alike)) if 0 < len(alike) < problem.X.shape[1] else problem


def small_tables(problem: Problem, count: int, rows: int, seed: int) -> tuple[Problem, list[Pair]]:
    """Return a pool of rows and, for each small table, its positions there and held-out ones for its true score."""
    random = np.random.default_rng(seed)
    pool = replace(problem, structure="independent")
    pool = fewer_columns(_varied(pool.take(draw(pool, POOL, np.random.default_rng(seed)))), MOST_SMALL_FEATURES)
    tables = [random.permutation(draw(pool, rows, random)) for _ in range(count)]
    everything = np.arange(len(pool.y))
    return pool, [(own, random.permutation(np.setdiff1d(everything, own))[:TRUTH_ROWS]) for own in tables]
