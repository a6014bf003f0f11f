"""A model with its parameters, as a value."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, clone, is_classifier, is_regressor
from sklearn.compose import TransformedTargetRegressor
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from cvcore.errors import InputError, public
from cvcore.models.catalogue import MODELS, Family, models_for
from cvcore.models.preprocessing import preprocessing
from cvcore.problem import Problem
from cvcore.words import listed, quoted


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

    @property
    def extrapolates(self) -> bool:
        """Whether its answers can run far past the targets that it was trained on."""
        return False

    @abstractmethod
    def pipeline(self, problem: Problem, seed: int) -> BaseEstimator:
        """The unfitted scikit-learn equivalent, for `problem.X`."""


@dataclass(frozen=True, init=False, eq=False)
class Model(Learner):
    """A catalogue key, with any of scikit-learn's parameters for that estimator."""

    key: str
    params: dict[str, Any]

    @public
    def __init__(self, key: str, **params: Any) -> None:
        if not isinstance(key, str) or key not in MODELS:
            raise InputError(f"There is no model {quoted(key)}. Choose {listed(MODELS, len(MODELS), 'or')}.")
        object.__setattr__(self, "key", key)
        object.__setattr__(self, "params", dict(sorted(params.items())))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Model) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @cached_property
    def _identity(self) -> str:
        """As written, because to scikit-learn 1 is a count and 1.0 a share."""
        return repr((self.key, {name: plain(value) for name, value in self.params.items()}))

    @property
    def family(self) -> Family:
        return MODELS[self.key]

    @property
    def title(self) -> str:
        return self.family.title

    @property
    def details(self) -> str:
        return ", ".join(f"{name}={value}" for name, value in self.params.items())

    @property
    def extrapolates(self) -> bool:
        return self.family.extrapolates(self.params)

    def estimator(self, problem: Problem, seed: int) -> BaseEstimator:
        """The last step of the pipeline."""
        kind = self.family.estimator_class(problem.task)
        if kind is None:
            others = listed(models_for(problem.task), len(MODELS), "or")
            raise InputError(f"{self.title} is not a model for {problem.task}. Choose {others}.")
        known = _parameter_names(kind)
        if unknown := [name for name in self.params if name not in known]:
            raise InputError(
                f"{self.title} has no parameter {quoted(unknown[0])}. Use {listed(known, len(known), 'or')}."
            )
        seeded = {"random_state": seed} if "random_state" in known else {}
        params = seeded | self.family.presets(problem) | self.params
        if problem.task == "regression" and (unit_free := self.family.unit_free(params)) is not None:
            return TransformedTargetRegressor(kind(**unit_free), transformer=StandardScaler())
        return kind(**params)

    def prefix(self, problem: Problem) -> str:
        """What goes before a parameter's name to set it on `pipeline`."""
        wrapped = isinstance(self.estimator(problem, 0), TransformedTargetRegressor)
        return "model__regressor__" if wrapped else "model__"

    def pipeline(self, problem: Problem, seed: int) -> Pipeline:
        return Pipeline([*preprocessing(problem, self.family.scaled), ("model", self.estimator(problem, seed))])


def parts_of(estimator: BaseEstimator) -> list[Any]:
    """The estimator, and everything that it is built from."""
    return [estimator, *estimator.get_params().values()]


def plain(value: Any) -> Any:
    """NumPy's numbers and arrays as Python's."""
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value


@cache
def _parameter_names(kind: type) -> list[str]:
    return list(kind().get_params(deep=False))


class Custom(Learner):
    """A scikit-learn estimator. It gets imputed and encoded columns, unscaled; a Pipeline gets them raw."""

    def __init__(self, source: BaseEstimator) -> None:
        self.source = source
        self.key = type(source).__name__

    @property
    def details(self) -> str:
        return " ".join(repr(self.source).partition("(")[2].removesuffix(")").split())

    @property
    def extrapolates(self) -> bool:
        return any(type(part).__module__.startswith("sklearn.linear_model") for part in parts_of(self.source))

    def pipeline(self, problem: Problem, seed: int) -> Pipeline:
        try:
            suits = (is_classifier if problem.task == "classification" else is_regressor)(self.source)
            estimator = clone(self.source)
        except (TypeError, AttributeError, RuntimeError) as error:
            raise InputError(f"{self.key} is not put together as scikit-learn needs. Correct this: {error}") from error
        if not suits:
            raise InputError(f"{self.key} is not a model for {problem.task}. Give one that is, or change the task.")
        unseeded = [
            name for name, value in estimator.get_params().items() if name.endswith("random_state") and value is None
        ]
        estimator.set_params(**dict.fromkeys(unseeded, seed))
        if isinstance(estimator, Pipeline):
            return estimator
        if isinstance(getattr(estimator, "estimator", None), Pipeline):  # a search over a pipeline
            return Pipeline([("model", estimator)])
        return Pipeline([*preprocessing(problem, scaled=False), ("model", estimator)])


def as_learners(models: Any) -> list[Learner]:
    """From one model or several."""
    several = isinstance(models, Iterable) and not isinstance(models, str | Mapping | BaseEstimator)
    return [_as_learner(model) for model in (models if several else [models])]


def _as_learner(model: Any) -> Learner:
    if isinstance(model, Learner):
        return model
    if isinstance(model, str):
        return Model(model)
    if isinstance(model, BaseEstimator):
        return Custom(model)
    raise InputError(f"{quoted(model)} is not a model. Give a key, a Model, a Tuned or a scikit-learn estimator.")
