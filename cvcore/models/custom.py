"""The user's own estimator, and turning whatever was given as a model into a learner."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

from sklearn.base import BaseEstimator, clone, is_classifier, is_regressor
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor, RandomForestClassifier, RandomForestRegressor
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags

from cvcore.errors import InputError
from cvcore.models.family import Family
from cvcore.models.learner import Learner, Tunable, defaults_of, parts_of, with_any_labels
from cvcore.models.model import Model
from cvcore.models.preprocessing import Preprocessing
from cvcore.problem import Problem
from cvcore.words import listed, quoted

FORESTS = RandomForestClassifier | RandomForestRegressor | ExtraTreesClassifier | ExtraTreesRegressor
BOOSTING_PACKAGES = ("lightgbm", "xgboost")
"""Their estimators refuse some punctuation in column names."""


class Custom(Tunable):
    """An estimator with scikit-learn's interface.

    It gets imputed and encoded columns, unscaled. A pipeline, or a search over one, gets the columns as they are.
    """

    def __init__(self, source: Any) -> None:
        self.source = _clonable_catboost(source) if type(source).__module__.startswith("catboost") else source
        self.key = type(source).__name__

    @property
    def family(self) -> Family:
        return Family(self.key, "Was given as a Python estimator.", memorises=isinstance(self.source, FORESTS))

    @property
    def details(self) -> str:
        return " ".join(repr(self.source).partition("(")[2].removesuffix(")").split())

    def setting(self, name: str) -> Any:
        return self.source.get_params()[name]

    def with_params(self, **params: Any) -> Self:
        kind: type = type(self.source)
        known = sorted({*self.source.get_params(), *defaults_of(kind)})
        if unknown := [name for name in params if name not in known]:
            raise InputError(f"{self.key} has no parameter {quoted(unknown[0])}. Use {listed(known, 40, 'or')}.")
        return type(self)(self._clone().set_params(**params))

    def pipeline(self, problem: Problem, seed: int) -> BaseEstimator:
        estimator = self._clone()
        if not (is_classifier if problem.task == "classification" else is_regressor)(estimator):
            raise InputError(f"{self.key} is not a model for {problem.task}. Give one that is, or change the task.")
        unseeded = [
            name for name, value in estimator.get_params().items() if name.endswith("random_state") and value is None
        ]
        estimator.set_params(**dict.fromkeys(unseeded, seed))
        if self._needs_numbered_classes(problem):
            estimator = with_any_labels(estimator)
        if isinstance(estimator, Pipeline):
            return estimator
        if any(isinstance(each, Pipeline) for each in (self.source, getattr(self.source, "estimator", None))):
            return Pipeline([("model", estimator)])
        if self.source.get_params().get("cat_features"):  # it was set up for the table's own columns
            return Pipeline([("model", estimator)])
        keep_names = self._packages().isdisjoint(BOOSTING_PACKAGES)
        takes_sparse = get_tags(self.source).input_tags.sparse
        preprocessing = Preprocessing(scale=False, sparse=takes_sparse, keep_names=keep_names)
        return Pipeline([*preprocessing.steps(problem), ("model", estimator)])

    def pipeline_parameter(self, problem: Problem, name: str, value: Any) -> tuple[str, Any]:
        if self._needs_numbered_classes(problem):
            return f"model__numbered__{name}", value
        return (name if isinstance(self.source, Pipeline) else f"model__{name}"), value

    def _clone(self) -> Any:
        try:
            is_classifier(self.source)  # which fails for an estimator without scikit-learn's tags
            return clone(self.source)
        except (TypeError, AttributeError, RuntimeError) as error:
            raise InputError(f"{self.key} is not put together as scikit-learn needs. Correct this: {error}") from error

    def _packages(self) -> set[str]:
        return {kind.__module__.partition(".")[0] for part in parts_of(self.source) for kind in type(part).__mro__}

    def _needs_numbered_classes(self, problem: Problem) -> bool:
        """Return whether labels must be encoded: XGBoost refuses text ones, and CatBoost gives them back changed."""
        return problem.task == "classification" and not self._packages().isdisjoint(("xgboost", "catboost"))


def _clonable_catboost(model: Any) -> Any:
    """scikit-learn can clone its lists only as tuples. Unless told otherwise, it prints and writes nothing."""
    params = {name: tuple(value) if name.endswith("_features") else value for name, value in model.get_params().items()}
    quiet = {} if params.keys() & {"verbose", "silent", "logging_level", "verbose_eval"} else {"verbose": False}
    return type(model)(**{"allow_writing_files": False} | quiet | params)


def as_learners(models: Any) -> list[Learner]:
    """Return one model or several as learners. A model is a key, a learner or an estimator."""
    several = isinstance(models, Iterable) and not isinstance(models, str | Mapping) and not _is_estimator(models)
    return [as_learner(model) for model in (models if several else [models])]


def as_learner(model: Any) -> Learner:
    if isinstance(model, Learner):
        return model
    if isinstance(model, str):
        return Model(model)
    if _is_estimator(model):
        return Custom(model)
    raise InputError(f"{quoted(model)} is not a model. Give a key, a Model, a Tuned or a scikit-learn estimator.")


def _is_estimator(thing: Any) -> bool:
    """Return whether it has an estimator's methods. CatBoost's classes do not inherit from scikit-learn's."""
    return isinstance(thing, BaseEstimator) or (
        not isinstance(thing, type) and hasattr(thing, "fit") and hasattr(thing, "get_params")
    )
