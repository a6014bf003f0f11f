"""A fitted catalogue pipeline, cut in two after the steps that treat each column by itself.

There, scrambling a column of the table is the same as swapping a block of the matrix.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder

from cvcore.analysis.bands import MISSING, OTHER
from cvcore.models import Learner, Model
from cvcore.problem import Problem


@dataclass(frozen=True, eq=False)
class PreparedFit:
    preparing: Pipeline | None
    """Imputing, scaling and encoding. None if the table's numbers need none."""
    model: Any
    """What takes the matrix: the estimator, or a pipeline with its steps."""
    places: dict[str, np.ndarray]
    """For each column of X, its columns of the matrix."""
    values: dict[str, list[str]]
    """For each one-hot category, the value that each of those stands for."""

    @classmethod
    def of(cls, learner: Learner, problem: Problem, train: np.ndarray, seed: int) -> "PreparedFit | None":
        """Return the fit, or None for a learner that is not one plain pipeline, or that fails on these rows."""
        if not isinstance(learner, Model) or not learner.preprocessing or learner.family.members:
            return None
        if not learner.can_fit(problem, len(train)):
            return None
        whole, X, y = learner.pipeline(problem, seed), problem.X.iloc[train], problem.y.iloc[train]
        cut = sum(not isinstance(step, FunctionTransformer) for _, step in learner.preprocessing.steps(problem))
        preparing, model = whole[:cut] if cut else None, whole[cut:] if len(whole) > cut + 1 else whole[-1]
        try:
            model.fit(X.to_numpy(float) if preparing is None else preparing.fit_transform(X, y), y)
        except ValueError:  # the engine explains it, with the remedy
            return None
        if not isinstance(branches := whole[0], ColumnTransformer):
            return cls(preparing, model, {name: np.array([place]) for place, name in enumerate(X.columns)}, {})
        blocks = list(_blocks(branches))
        places = {name: place for name, place, _ in blocks}
        return cls(preparing, model, places, {name: values for name, _, values in blocks if values})

    def matrix(self, problem: Problem, rows: np.ndarray) -> Any:
        once, repeated = np.unique(rows, return_inverse=True)
        X = problem.X.iloc[once]
        matrix = X.to_numpy(float) if self.preparing is None else self.preparing.transform(X)
        return sparse.csr_matrix(matrix)[repeated] if sparse.issparse(matrix) else np.asarray(matrix)[repeated]


def _blocks(branches: ColumnTransformer) -> Iterator[tuple[str, np.ndarray, list[str]]]:
    """Yield each column's name, its places in the matrix, and the values that those flag, if they do."""
    for branch, _, columns in branches.transformers:
        step, span = branches.named_transformers_[branch], branches.output_indices_[branch]
        names, places = [columns] if isinstance(columns, str) else columns, np.arange(span.start, span.stop)
        if not isinstance(step, OneHotEncoder):
            yield from ((name, own, []) for name, own in zip(names, np.split(places, len(names)), strict=True))
            continue
        for name, seen, rare in zip(names, step.categories_, step.infrequent_categories_, strict=True):
            pooled = set() if rare is None else set(rare)
            values = [each if isinstance(each, str) else MISSING for each in seen if each not in pooled]
            values += [OTHER] if pooled else []
            yield name, places[: len(values)], values
            places = places[len(values) :]
