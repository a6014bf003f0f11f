"""What can be evaluated, and what can also be tuned."""

from abc import ABC, abstractmethod
from functools import cache
from inspect import signature
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.ensemble import VotingClassifier

from cvcore.models.family import Family
from cvcore.problem import Problem
from cvcore.techniques import Splits


class Learner(ABC):
    """Anything that can be evaluated."""

    key: str

    @property
    def title(self) -> str:
        return self.key

    @property
    def details(self) -> str:
        """What tells it from another learner with the same key."""
        return ""

    @abstractmethod
    def pipeline(self, problem: Problem, seed: int) -> BaseEstimator:
        """Return the unfitted scikit-learn equivalent, for `problem.X`."""

    def pipeline_on(self, problem: Problem, splits: Splits, seed: int) -> BaseEstimator:
        """Return `pipeline` as it is fitted on these folds: any folds that it makes itself respect what they do."""
        return self.pipeline(problem, seed)


class Tunable(Learner):
    """A learner whose settings a search can vary."""

    @property
    @abstractmethod
    def family(self) -> Family:
        """Its catalogue entry: the labels of its settings, and the values worth trying."""

    @property
    def least_rows(self) -> int:
        """The smallest training set that it can answer from."""
        return 1

    def can_fit(self, problem: Problem, n_rows: int) -> bool:
        """Return whether the problem has columns enough for it, and `n_rows` training rows are enough too."""
        return self.least_rows <= n_rows

    @abstractmethod
    def setting(self, name: str) -> Any:
        """Return the value that a setting was given."""

    @abstractmethod
    def with_params(self, **params: Any) -> Self:
        """Return a copy with these settings changed."""

    @abstractmethod
    def pipeline_parameter(self, problem: Problem, name: str, value: Any) -> tuple[str, Any]:
        """Return a setting's name and value as `pipeline(...).set_params` takes them."""


def with_any_labels(classifier: Any) -> VotingClassifier:
    """Return a classifier that takes only the labels 0, 1, 2 and so on, inside one that numbers them for it."""
    return VotingClassifier([("numbered", classifier)], voting="soft")


def parts_of(estimator: BaseEstimator) -> list[Any]:
    """Return the estimator, and everything that it is built from."""
    return [estimator, *estimator.get_params().values()]


@cache
def defaults_of(kind: type) -> dict[str, Any]:
    """Return the named parameters of an estimator class, each with its default."""
    return {name: each.default for name, each in signature(kind).parameters.items() if each.kind != each.VAR_KEYWORD}


def plain(value: Any) -> Any:
    """Return NumPy's numbers and arrays as Python's, and anything else as it is."""
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value
