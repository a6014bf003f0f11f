"""Techniques that cut the rows into k parts and test each in turn."""

from dataclasses import dataclass, replace

import numpy as np
from sklearn import model_selection

from cvcore.errors import InputError
from cvcore.problem import Problem
from cvcore.techniques.splits import Splits
from cvcore.techniques.technique import (
    FOLDS,
    REPEATS,
    SHUFFLE,
    Technique,
    adjustable,
    check_enough,
    check_size,
    repeated,
    strata,
)


@dataclass(frozen=True)
class KFold(Technique):
    key = "k_fold"
    title = "K-fold"
    use = "The usual choice when rows are independent of each other."
    pros = "Every row is tested exactly once, by a model that never saw it."
    cons = "By chance, a fold can get too few rows of a rare class."

    k: int = adjustable(FOLDS)
    shuffle: bool = adjustable(SHUFFLE)
    repeats: int = adjustable(REPEATS)

    @property
    def name(self) -> str:
        return repeated(f"{'shuffled' if self.shuffle else 'unshuffled'} {self.k:,}-fold", self.repeats)

    def fits(self, problem: Problem) -> int:
        return self.k * self.repeats

    def _split(self, problem: Problem, seed: int) -> Splits:
        return self._cut(model_selection.KFold, problem.outcomes, seed)

    def _cut(self, kind: type, labels: np.ndarray, seed: int) -> Splits:
        check_enough(self.k, len(labels), "row")
        check_size(self.repeats * len(labels), "repeats")
        # One generator carried through the repeats is what scikit-learn's Repeated* splitters do.
        random = np.random.RandomState(seed) if self.shuffle else None
        splitter = kind(self.k, shuffle=self.shuffle, random_state=random)
        tests = [test for _ in range(self.repeats) for _, test in splitter.split(labels, labels)]
        return replace(Splits.from_tests(len(labels), tests), repeats=self.repeats)


@dataclass(frozen=True)
class StratifiedKFold(KFold):
    key = "stratified_k_fold"
    title = "Stratified k-fold"
    use = "The best default for independent rows."
    pros = "Every fold has the same mix of classes, or of low and high values, as the whole table."
    cons = "Flatters when rows come in related sets or depend on time."

    @property
    def name(self) -> str:
        return repeated(f"{'' if self.shuffle else 'unshuffled '}stratified {self.k:,}-fold", self.repeats)

    def _split(self, problem: Problem, seed: int) -> Splits:
        return self._cut(model_selection.StratifiedKFold, fold_strata(problem, self.k), seed)


def fold_strata(problem: Problem, k: int) -> np.ndarray:
    """Return the labels to stratify k folds by, or raise an InputError if no class has k rows."""
    check_enough(k, len(problem.y), "row")
    labels = strata(problem, least_rows=k)
    largest = np.bincount(labels).max()
    if k > largest:
        raise InputError(
            f"{k:,} stratified folds need a class with {k:,} rows, but the largest has {largest:,}. "
            "Use fewer folds, or plain k-fold."
        )
    return labels
