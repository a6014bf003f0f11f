"""A catalogue model with its parameters and steps, as a value."""

import math
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, Self

from sklearn.base import BaseEstimator
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import VotingClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from cvcore.errors import InputError, public
from cvcore.models.blend import blend_search, weighing_folds
from cvcore.models.catalogue import MODELS, models_for
from cvcore.models.columns import columns_of, encoded_width
from cvcore.models.family import Family
from cvcore.models.forecasters import WithTrend
from cvcore.models.forecasting import trend_column
from cvcore.models.learner import Tunable, defaults_of, plain, with_any_labels
from cvcore.models.preprocessing import Preprocessing
from cvcore.models.versions import as_installed
from cvcore.problem import Problem
from cvcore.steps import PCA, ColumnStep, LogTarget, SelectBest, Step, as_steps
from cvcore.techniques import Splits
from cvcore.words import counted, listed, quoted


@dataclass(frozen=True, init=False, eq=False)
class Model(Tunable):
    """A model from the catalogue, with its settings.

    Parameters
    ----------
    key : str
        Such as "logistic", "ridge" or "lightgbm". `cvcore.models.models_for(task)` lists them.
    steps : list of steps, optional
        From `cvcore.steps`. They are learned inside each fold.
    **params
        Any parameters of the underlying estimator, by its own names.
    """

    key: str
    params: dict[str, Any]
    steps: tuple[Step, ...]

    @public
    def __init__(self, key: str, *, steps: Any = (), **params: Any) -> None:
        if not isinstance(key, str) or key not in MODELS:
            raise InputError(f"There is no model {quoted(key)}. Choose {listed(MODELS, len(MODELS), 'or')}.")
        vars(self).update(key=key, params=dict(sorted(params.items())), steps=as_steps(steps))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Model) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @cached_property
    def _identity(self) -> str:
        """The text that models are compared by. It keeps 1 (to scikit-learn, a count) apart from 1.0 (a share)."""
        return repr((self.key, {name: plain(value) for name, value in self.params.items()}, self.steps))

    @property
    def family(self) -> Family:
        """Its catalogue entry, with the settings of its steps added."""
        family = MODELS[self.key]
        for step in self.steps:
            family = replace(
                family, settings={**family.settings, **step.settings}, search={**family.search, **step.search}
            )
        return family

    @property
    def title(self) -> str:
        title = MODELS[self.key].title
        return f"{title} with {listed(step.in_words for step in self.steps)}" if self.steps else title

    @property
    def details(self) -> str:
        return ", ".join([*(f"{name}={value}" for name, value in self.params.items()), *map(repr, self.steps)])

    @property
    def least_rows(self) -> int:
        needs = [self.family.least_rows(self.params), *(s.n_components for s in self.steps if isinstance(s, PCA))]
        return max([1, *(count for count in map(plain, needs) if isinstance(count, int))])

    @property
    def preprocessing(self) -> Preprocessing | None:
        """What is done to the columns before its steps: the catalogue's, or plain numbers if a step needs those."""
        own, steps = self.family.preprocessing, [step for step in self.steps if isinstance(step, ColumnStep)]
        if not steps:
            return own
        own = own or Preprocessing()
        scale = own.scale or any(step.needs_scaling for step in steps)
        return replace(own, impute=True, scale=scale, categories="one-hot")

    def can_fit(self, problem: Problem, n_rows: int) -> bool:
        return super().can_fit(problem, n_rows) and not self._too_narrow(problem)

    def setting(self, name: str) -> Any:
        return next((step.params for step in self.steps if name in step.params), self.params)[name]

    def with_params(self, **params: Any) -> Self:
        """Return a copy with these settings changed. One that a step has, such as `k`, changes that step."""
        steps = [
            replace(step, **{name: params.pop(name) for name in step.params if name in params}) for step in self.steps
        ]
        return type(self)(self.key, steps=steps, **self.params | params)

    def members(self, problem: Problem) -> dict[str, "Model"]:
        """Return the models that a blend averages, by name, each with its steps. Other models have none."""
        if not self.family.members:
            return {}
        if self.params:
            raise InputError(f"{self.family.title} has no settings. Leave out {quoted(next(iter(self.params)))}.")
        entries = self.family.members(problem).items()
        return {name: Model(key, steps=self.steps, **params) for name, (key, params) in entries}

    def pipeline(self, problem: Problem, seed: int) -> BaseEstimator:
        return self.pipeline_on(problem, None, seed)

    def pipeline_on(self, problem: Problem, splits: Splits | None, seed: int) -> BaseEstimator:
        if members := self.members(problem):
            pipelines = {name: member.pipeline(problem, seed) for name, member in members.items()}
            return blend_search(pipelines, weighing_folds(problem, splits, seed))
        if reason := self._too_narrow(problem):
            raise InputError(reason)
        preparing = self.preprocessing.steps(problem) if self.preprocessing else []
        own = [(step.key, step.transformer(problem, seed)) for step in self.steps if isinstance(step, ColumnStep)]
        return Pipeline([*preparing, *own, ("model", self.estimator(problem, seed))])

    def estimator(self, problem: Problem, seed: int) -> BaseEstimator:
        """Return the last step of the pipeline."""
        family, kind = self.family, self._estimator_class(problem)
        params = {"random_state": seed} if "random_state" in _parameter_names(kind) else {}
        if self.preprocessing and (positions := self.preprocessing.category_positions(problem)):
            params |= family.native_categories(positions)
        params |= family.presets(problem) | self.params
        unit_free = family.unit_free(params) if problem.task == "regression" else None
        params = params if unit_free is None else unit_free
        estimator = kind(**dict(as_installed(kind, name, value) for name, value in params.items()))
        if unit_free is not None:
            estimator = TransformedTargetRegressor(estimator, transformer=StandardScaler())
        if (position := self._trend_position(problem)) is not None:
            estimator = WithTrend(estimator, position)
        if family.numbered_classes and problem.task == "classification":
            estimator = with_any_labels(estimator)
        for step in self.steps:
            if isinstance(step, LogTarget):
                estimator = step.wrap(estimator, problem)
        return estimator

    def _trend_position(self, problem: Problem) -> int | None:
        """Return where the prepared matrix holds a forecast's time, for a regressor that cannot extend a trend."""
        reshaped = any(isinstance(step, ColumnStep) for step in self.steps)
        if problem.task != "regression" or self.family.extrapolates or reshaped or not self.preprocessing:
            return None
        column = trend_column(problem)
        return None if column is None else self.preprocessing.columns(problem).numbers.index(column)

    def pipeline_parameter(self, problem: Problem, name: str, value: Any) -> tuple[str, Any]:
        for step in self.steps:
            if name in step.params:
                return f"{step.key}__{name}", value
        path, estimator = "model__", self.estimator(problem, 0)
        while isinstance(estimator, TransformedTargetRegressor | WithTrend | VotingClassifier):
            voting = isinstance(estimator, VotingClassifier)
            part, estimator = estimator.estimators[0] if voting else ("regressor", estimator.regressor)
            path += f"{part}__"
        name, value = as_installed(type(estimator), name, value)
        return path + name, value

    def _too_narrow(self, problem: Problem) -> str:
        """Why its principal components cannot be made from the columns that reach them, or ""."""
        width = math.inf if not self.steps or columns_of(problem).texts else encoded_width(problem)
        for step in self.steps:
            if isinstance(step, SelectBest):
                width = min(width, step.k)
            elif isinstance(step, PCA) and step.n_components > width:
                columns = counted(int(width), "column")
                return f"{step.in_words.capitalize()} cannot be made from {columns}. Ask for {width:,} or fewer."
        return ""

    def _estimator_class(self, problem: Problem) -> type:
        family = self.family
        if not family.suits(problem.task):
            others = listed(models_for(problem.task), len(MODELS), "or")
            raise InputError(f"{family.title} is not a model for {problem.task}. Choose {others}.")
        kind = family.estimator_class(problem.task)
        known = [*_parameter_names(kind), *family.more_parameters]
        if unknown := [name for name in self.params if name not in known]:
            raise InputError(
                f"{family.title} has no parameter {quoted(unknown[0])}. Use {listed(known, len(known), 'or')}."
            )
        return kind


@cache
def _parameter_names(kind: type) -> list[str]:
    # XGBoost names most of its parameters only in get_params, and CatBoost only in its signature.
    return sorted({*kind().get_params(deep=False), *defaults_of(kind)})
