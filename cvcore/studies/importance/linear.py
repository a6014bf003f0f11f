"""A fitted linear model as weights on the prepared matrix. Scrambling a column then changes one term of a sum."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import TransformedTargetRegressor
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.pipeline import Pipeline

from cvcore.models.columns import columns_of
from cvcore.problem import Problem
from cvcore.steps import Logarithm
from cvcore.studies.importance.prepared import PreparedFit


@dataclass(frozen=True, eq=False)
class LinearForm:
    weights: np.ndarray
    """A row for each score, and a column for each of the matrix's."""
    intercept: np.ndarray
    link: Any
    """The fitted model with weights of one, so that it turns scores into predictions just as it would have."""

    @classmethod
    def of(cls, fitted: Any) -> "LinearForm | None":
        """Return the form of a catalogue model with its steps, or None if it is not linear."""
        *steps, outer = [step for _, step in fitted.steps] if isinstance(fitted, Pipeline) else [fitted]
        link = inner = copy(outer)
        while isinstance(inner, TransformedTargetRegressor):
            inner.regressor_ = copy(inner.regressor_)
            inner = inner.regressor_
        if "coef_" not in vars(inner) or not all(isinstance(step, SelectKBest | PCA) for step in steps):
            return None
        weights, intercept = np.atleast_2d(inner.coef_), np.atleast_1d(inner.intercept_)
        for step in reversed(steps):
            if isinstance(step, PCA):
                weights = weights @ step.components_
                intercept = intercept - weights @ step.mean_
            else:
                weights = step.inverse_transform(weights)
        inner.coef_ = np.eye(len(weights)) if inner.coef_.ndim == 2 else np.ones(1)
        inner.intercept_, inner.n_features_in_ = np.zeros_like(inner.intercept_), len(weights)
        return cls(weights, intercept, link)

    def scores(self, intact: Any, given: Any, blocks: Sequence[np.ndarray]) -> np.ndarray:
        """Return the scores of `intact`, and then of each copy of it that has one block from `given`."""
        before, change = intact @ self.weights.T + self.intercept, given - intact
        return np.concatenate([before, *(before + change[:, block] @ self.weights[:, block].T for block in blocks)])

    @property
    def unit(self) -> str:
        """Comes before the target's name, to say what the coefficients add to."""
        return "the logarithm of " if any(isinstance(each.transformer, Logarithm) for each in self._wrappers) else ""

    @property
    def _wrappers(self) -> list[TransformedTargetRegressor]:
        found, inner = [], self.link
        while isinstance(inner, TransformedTargetRegressor):
            found.append(inner)
            inner = inner.regressor_
        return found

    def coefficients(self, problem: Problem, fit: PreparedFit) -> pd.Series | None:
        """Return the weights of numbers and one-hot values, by column, value and class. None if a class was unseen."""
        if len(getattr(self.link, "classes_", ())) != len(problem.classes):
            return None
        weights = self.weights * np.prod([getattr(each.transformer_, "scale_", [1])[0] for each in self._wrappers])
        classes = problem.classes.tolist() or [""]
        if problem.positive is not None:
            weights, classes = weights if problem.positive == classes[1] else -weights, [problem.positive]
        values = {name: [""] for name in columns_of(problem).numbers} | fit.values
        terms = [(name, value, label) for label in classes for name in values for value in values[name]]
        if not terms:
            return None
        places = np.concatenate([fit.places[name] for name in values])
        found = pd.Series(
            weights[:, places].ravel(), pd.MultiIndex.from_tuples(terms, names=["column", "value", "class"])
        )
        return found[~found.index.duplicated()]
