"""The folds that a model makes inside a training set, to choose its settings or weigh its members."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn import model_selection

from cvcore.errors import InputError
from cvcore.problem import Problem
from cvcore.runtime.jobs import checkpoint
from cvcore.techniques import Given, KFold, Splits, StratifiedKFold, Technique
from cvcore.techniques.splits import Pair
from cvcore.words import counted


@dataclass(frozen=True, eq=False, repr=False)
class InnerFolds:
    """A scikit-learn splitter for any rows of `problem.X`, which it finds by their index labels.

    Copies of a row stay on one side, and folds that cannot be fitted or scored are passed over.
    """

    technique: Technique
    problem: Problem
    metric: Any
    """The `Metric` that a search scores by. None for a blend, which can score any fold."""
    seed: int

    @property
    def needs_same_classes(self) -> bool:
        """Whether a fold can be scored only if its two sides show the same classes."""
        return self.metric is not None and self.metric.needs != "predicted"

    @property
    def needs_spread(self) -> bool:
        """Whether a fold can be scored only if its test rows have different targets."""
        return self.metric is not None and bool(self.metric.undefined)

    def __repr__(self) -> str:
        return f"InnerFolds({self.technique.name})"

    def __deepcopy__(self, memo: Any) -> "InnerFolds":
        return self  # scikit-learn would copy the whole table with every clone

    def split(self, X: pd.DataFrame, y: Any = None, groups: Any = None) -> Iterator[Pair]:
        return iter(self.within(self.problem.X.index.get_indexer(X.index))[0])

    def get_n_splits(self, X: pd.DataFrame, y: Any = None, groups: Any = None) -> int:
        return len(list(self.split(X)))

    def within(self, rows: np.ndarray) -> tuple[list[Pair], bool]:
        """Return (train, test) positions in `rows`, and whether they are exactly the technique's own folds."""
        checkpoint()
        distinct = np.flatnonzero(np.bincount(rows))
        repeated = len(distinct) < len(rows)
        try:
            pairs = list(self.technique.split(self._featureless.take(distinct if repeated else rows), self.seed))
        except InputError as error:
            raise InputError(f"A training set of {counted(len(rows), 'row')} cannot be split again. {error}") from error
        if repeated:
            places = np.searchsorted(distinct, rows)
            pairs = [(np.flatnonzero(np.isin(places, a)), np.flatnonzero(np.isin(places, b))) for a, b in pairs]
        outcomes = self.problem.outcomes[rows]
        usable = [(train, test) for train, test in pairs if self._usable(outcomes[train], outcomes[test])]
        if not usable:
            purpose = f"Settings cannot be tried by {self.metric.title}" if self.metric else "Models cannot be blended"
            raise InputError(
                f"{purpose} on a training set of {counted(len(rows), 'row')}: "
                "no inner fold has enough different target values on both sides. "
                "Choose another model, metric or technique, or add rows."
            )
        return usable, not repeated and len(usable) == len(pairs)

    @cached_property
    def _featureless(self) -> Problem:
        """The problem without features, since copying them for every training set would be most of the work."""
        return replace(self.problem, X=self.problem.X.iloc[:, :0])

    def splits(self, rows: np.ndarray) -> Splits:
        """The inner folds of these rows, as folds of the whole problem."""
        pairs = self.within(rows)[0]
        tests, trains = [rows[test] for _, test in pairs], [rows[train] for train, _ in pairs]
        return replace(Splits.from_tests(len(self.problem.y), tests, trains), name=self.technique.name)

    def _usable(self, seen: np.ndarray, unseen: np.ndarray) -> bool:
        if self.problem.task == "regression":
            return not self.needs_spread or bool(unseen.min() < unseen.max())
        same_classes = not self.needs_same_classes or np.array_equal(np.unique(seen), np.unique(unseen))
        return same_classes and bool(seen.min() < seen.max())

    def plain(self) -> Any:
        """Return scikit-learn's own splitter where one does the same for distinct rows; else this one."""
        technique = self.technique
        if isinstance(technique, Given) and not technique.source.get_metadata_routing().consumes("split", ["groups"]):
            return technique.source
        if not isinstance(technique, KFold) or technique.repeats > 1:
            return self
        stratified = isinstance(technique, StratifiedKFold)
        if stratified and self.problem.task == "regression":
            return self
        kind = model_selection.StratifiedKFold if stratified else model_selection.KFold
        return kind(technique.k, shuffle=technique.shuffle, random_state=self.seed if technique.shuffle else None)
