"""Steps that are learned inside each fold, before or around a model: `Model("logistic", steps=[SelectBest(20)])`."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from sklearn import decomposition
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.compose import TransformedTargetRegressor
from sklearn.feature_selection import SelectKBest, f_classif, f_regression

from cvcore.errors import InputError
from cvcore.problem import Problem
from cvcore.settings import Setting
from cvcore.words import counted, quoted

__all__ = ["PCA", "STEPS", "ColumnStep", "LogTarget", "SelectBest", "Step"]


@dataclass(frozen=True)
class Step(ABC):
    """What every step has. Its fields are its settings, and `Tuned` takes lists of values for them by name."""

    key: ClassVar[str]
    title: ClassVar[str]
    about: ClassVar[str]
    in_general: ClassVar[str] = ""
    """As `in_words`, while its settings are being tuned."""
    settings: ClassVar[dict[str, Setting]] = {}
    search: ClassVar[dict[str, tuple[int, ...]]] = {}
    """Values worth trying, from the simplest model to the most flexible."""

    def __post_init__(self) -> None:
        for name, value in self.params.items():
            if isinstance(value, list | tuple | range):
                raise InputError(
                    f"{type(self).__name__} takes one value for {name}. To try several, give them to Tuned: "
                    f"Tuned(model, steps=[{type(self).__name__}()], {name}={list(value)})."
                )
            if name in self.settings:
                self.settings[name].check(name, None if isinstance(value, bool) else value)
            if isinstance(value, Integral):
                object.__setattr__(self, name, int(value))

    @property
    def params(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @property
    @abstractmethod
    def in_words(self) -> str:
        """What follows "with" after a model's name, such as "the best 20 columns"."""


@dataclass(frozen=True)
class ColumnStep(Step):
    """A step that changes the prepared columns. It is given numbers without gaps."""

    needs_scaling: ClassVar[bool] = False

    @abstractmethod
    def transformer(self, problem: Problem, seed: int) -> BaseEstimator:
        """Return the unfitted scikit-learn transformer. Its parameters are named as this step's fields are."""


@dataclass(frozen=True)
class SelectBest(ColumnStep):
    """Keep the columns that are most related to the target in each fold's training rows, by an F-test.

    Parameters
    ----------
    k : int
        How many to keep. Each value of a category, and each word of a text, counts as a column.
    """

    key, title = "select_best", "Keep the best columns"
    about = "Keeps the columns most related to the target, chosen afresh from each fold's training rows."
    settings: ClassVar = {"k": Setting("Columns kept", 20, "How many the model sees.", low=1, high=100_000)}
    in_general = "the best columns"
    search: ClassVar = {"k": (5, 10, 20, 50, 100)}

    k: int = 20

    @property
    def in_words(self) -> str:
        return "the best column" if self.k == 1 else f"the best {self.k:,} columns"

    def transformer(self, problem: Problem, seed: int) -> BaseEstimator:
        return SelectKBest(f_classif if problem.task == "classification" else f_regression, k=self.k)


@dataclass(frozen=True)
class PCA(ColumnStep):
    """Replace the standardised columns by their first principal components in each fold's training rows.

    Parameters
    ----------
    n_components : int
        How many to keep: at most as many as there are columns, and as there are training rows.
    """

    key, title = "pca", "Principal components"
    about = "Sums up the columns in a few combinations that hold most of their spread (PCA)."
    settings: ClassVar = {"n_components": Setting("Components", 10, "How many the model sees.", low=1, high=10_000)}
    in_general = "principal components"
    search: ClassVar = {"n_components": (2, 5, 10, 20)}
    needs_scaling = True

    n_components: int = 10

    @property
    def in_words(self) -> str:
        return counted(self.n_components, "principal component")

    def transformer(self, problem: Problem, seed: int) -> BaseEstimator:
        return decomposition.PCA(self.n_components, random_state=seed)


# Exported scripts and downloaded models carry this class, so it uses nothing from cvcore.
class Logarithm(TransformerMixin, BaseEstimator):
    """Takes log(y), or log(1 + y) if the values that it was fitted on include a zero."""

    def fit(self, y: Any) -> "Logarithm":
        self.has_zeros_ = bool(np.min(y) == 0)
        return self

    def transform(self, y: Any) -> np.ndarray:
        return np.log1p(y) if self.has_zeros_ else np.log(y)

    def inverse_transform(self, y: Any) -> np.ndarray:
        return np.expm1(y) if self.has_zeros_ else np.exp(y)


@dataclass(frozen=True)
class LogTarget(Step):
    """Fit the logarithm of a numeric target. Predictions and scores stay in the target's own units.

    Where a fold's training rows have zeros, it fits log(1 + y). A target with negative values is refused.
    """

    key, title = "log_target", "Log of the target"
    about = "Fits the target's logarithm, which suits prices and counts. Scores stay in the target's units."

    @property
    def in_words(self) -> str:
        return "a log target"

    def wrap(self, regressor: BaseEstimator, problem: Problem) -> TransformedTargetRegressor:
        """Return `regressor` inside one that takes the logarithm before fitting, and undoes it after predicting."""
        target = quoted(problem.target)
        if problem.task != "regression":
            raise InputError(f"A log target needs numbers, and {target} holds classes. Leave this step out.")
        if (lowest := problem.y.min()) < 0:
            raise InputError(f"{target} goes down to {lowest:g}, which has no logarithm. Leave the log target out.")
        return TransformedTargetRegressor(regressor, transformer=Logarithm(), check_inverse=False)


STEPS: dict[str, type[Step]] = {step.key: step for step in (SelectBest, PCA, LogTarget)}
"""By key, in the order in which they are applied."""


def as_steps(steps: Any) -> tuple[Step, ...]:
    """Return one step or several in the order in which they are applied, whatever order they were given in."""
    if steps is None:
        return ()
    given = steps if isinstance(steps, list | tuple) else [steps]
    for step in given:
        if not isinstance(step, ColumnStep | LogTarget):
            raise InputError(
                f"{quoted(step)} is not a step. Give steps.SelectBest(20), steps.PCA(10) or steps.LogTarget(), "
                "or evaluate a scikit-learn Pipeline of your own."
            )
    keys = [step.key for step in given]
    if repeated := [step for step in given if keys.count(step.key) > 1]:
        raise InputError(f"{type(repeated[0]).__name__} is given more than once. Keep one.")
    order = [*STEPS, *keys]
    return tuple(sorted(given, key=lambda step: order.index(step.key)))
