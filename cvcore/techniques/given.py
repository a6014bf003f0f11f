"""Folds that come from outside the catalogue."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn import model_selection

from cvcore.errors import InputError
from cvcore.problem import Problem
from cvcore.techniques.grouped import group_codes
from cvcore.techniques.splits import Pair, Splits
from cvcore.techniques.technique import Technique


@dataclass(frozen=True, eq=False)
class Given(Technique):
    """A scikit-learn splitter, `Splits`, or a list of (train, test) positions, used as it is."""

    title = "Given folds"

    source: Any

    @property
    def name(self) -> str:
        return type(self.source).__name__ if hasattr(self.source, "split") else "the given folds"

    def fits(self, problem: Problem) -> int:
        if hasattr(self.source, "split"):
            return int(self.source.get_n_splits(problem.X, problem.y, self._groups(problem)))
        return len(self.source)

    def _groups(self, problem: Problem) -> np.ndarray | None:
        routing = getattr(self.source, "get_metadata_routing", None)
        return group_codes(problem) if routing and routing().consumes("split", ["groups"]) else None

    def _split(self, problem: Problem, seed: int) -> Splits:
        if isinstance(self.source, Splits) and self.source.n_rows == len(problem.y):
            return self.source
        groups = self._groups(problem)
        try:
            splits = Splits.from_pairs(len(problem.y), self._pairs(problem, groups))
        except (ValueError, TypeError, IndexError) as error:
            raise InputError(
                f"These rows cannot be split by {self.name}: {str(error).rstrip('.')}. Give a technique, a splitter "
                "that suits this target, or a list of (train, test) positions."
            ) from error
        forward = isinstance(self.source, model_selection.TimeSeriesSplit)
        return replace(splits, groups=groups, forward=forward, repeats=getattr(self.source, "n_repeats", 1))

    def _pairs(self, problem: Problem, groups: np.ndarray | None) -> Iterator[Pair]:
        splitter = hasattr(self.source, "split")
        positions = np.arange(len(problem.y))
        for train, test in self.source.split(problem.X, problem.y, groups) if splitter else self.source:
            train, test = positions[train], positions[test]
            if not len(train) or not len(test) or np.isin(test, train, kind="table").any():
                raise ValueError("every fold needs training rows and test rows, and no row may be both.")
            yield train, test
