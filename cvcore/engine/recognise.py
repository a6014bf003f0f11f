"""Reading a pipeline, to tell whether a fast path does exactly what it does.

Every step, and every parameter of every step, must be one that the fast path was written for. Any other pipeline is
refitted as it stands.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.compose import ColumnTransformer, TransformedTargetRegressor
from sklearn.decomposition import PCA
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import VotingClassifier
from sklearn.feature_selection import SelectKBest, f_classif, f_regression
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler

from cvcore.engine.prepare import Encoding
from cvcore.models.columns import MOST_LEVELS, columns_with_gaps, level_counts
from cvcore.models.forecasters import WithTrend
from cvcore.models.learner import defaults_of
from cvcore.problem import Problem

Test = Callable[[Any], bool]
Pattern = Mapping[type, Mapping[str, Test]]
"""Estimator classes, each with tests of some of its parameters. All its other parameters must be the defaults."""


def anything(value: Any) -> bool:
    return True


def one_of(*choices: Any) -> Test:
    return lambda value: any(_same(value, choice) for choice in choices)


SCALER: Pattern = {StandardScaler: {}}
_IMPUTER: Pattern = {SimpleImputer: {"strategy": one_of("median"), "keep_empty_features": one_of(True)}}
_ONE_HOT: Pattern = {
    OneHotEncoder: {
        "handle_unknown": one_of("infrequent_if_exist"),
        "max_categories": one_of(MOST_LEVELS),
        "sparse_output": one_of(False),
    }
}
_ORDINAL: Pattern = {OrdinalEncoder: {"handle_unknown": one_of("use_encoded_value"), "unknown_value": one_of(np.nan)}}
_PIPELINE: Pattern = {Pipeline: {"steps": anything}}
_BRANCHING: Pattern = {ColumnTransformer: {"transformers": anything}}
_LIBRARIES = ("sklearn", "lightgbm", "xgboost", "catboost")
"""Their estimators answer alike from a table and from its array."""
_ON_MATRICES: Pattern = {
    SelectKBest: {"score_func": one_of(f_classif, f_regression), "k": anything},
    PCA: {"n_components": anything, "random_state": anything},
}
"""Steps that are fitted as they are, on the prepared matrix."""


@dataclass(frozen=True, eq=False)
class Recognised:
    """A pipeline as `prepare` and an estimator can run it."""

    encoding: Encoding
    scaled: bool
    estimator: Any
    """What is fitted on the prepared matrix: the last step, or a pipeline of the last few."""


def matches(estimator: Any, pattern: Pattern) -> bool:
    """Return whether the estimator is exactly of a class in the pattern, with parameters that the pattern allows."""
    kind: type = type(estimator)
    tests = pattern.get(kind)
    return tests is not None and all(
        tests[name](getattr(estimator, name)) if name in tests else _same(getattr(estimator, name), default)
        for name, default in defaults_of(kind).items()
    )


def recognise(pipeline: Any, problem: Problem) -> Recognised | None:
    """Return what the pipeline does, or None if any part of it is unknown."""
    if not matches(pipeline, _PIPELINE) or not takes_arrays(pipeline.steps[-1][1]):
        return None
    first, last = [step for _, step in pipeline.steps[:-1]], pipeline.steps[-1:]
    while first and matches(first[-1], _ON_MATRICES):
        first.pop()
        last = pipeline.steps[len(first) :]
    estimator = Pipeline(last) if len(last) > 1 else last[0][1]
    if not first and type(estimator) in (DummyClassifier, DummyRegressor):
        return Recognised(Encoding(), False, estimator)

    branches = _branches(first, problem)
    if branches is None:
        return None
    (on_numbers, numbers), (encoder, categories) = branches
    imputed = bool(on_numbers) and matches(on_numbers[0], _IMPUTER)
    scaled = bool(on_numbers) and matches(on_numbers[-1], SCALER)
    keeps_gaps = not imputed and not columns_with_gaps(problem).isdisjoint(numbers)
    ordinal = matches(encoder, _ORDINAL)
    strings = level_counts(problem).keys()
    known = (
        len(on_numbers) == imputed + scaled
        and not (scaled and keeps_gaps)
        and (not categories or ordinal or matches(encoder, _ONE_HOT))
        and strings.isdisjoint(numbers)
        and strings >= set(categories)
    )
    encoding = Encoding(tuple(numbers), tuple(categories), keeps_gaps, ordinal)
    return Recognised(encoding, scaled, estimator) if known else None


def can_share_steps(pipeline: Any) -> bool:
    """Return whether what its earlier steps make can be handed to its last step, and then to another pipeline's."""
    return matches(pipeline, _PIPELINE) and len(pipeline) > 1 and takes_arrays(pipeline[-1])


def takes_arrays(estimator: Any) -> bool:
    """Return whether it can be fitted on shared arrays: no parameter names a class or column, or spoils its input."""
    if isinstance(estimator, TransformedTargetRegressor | WithTrend):
        return takes_arrays(estimator.regressor)
    if isinstance(estimator, VotingClassifier):
        return all(takes_arrays(member) for _, member in estimator.estimators)
    kind: type = type(estimator)
    if kind.__module__.partition(".")[0] not in _LIBRARIES:
        return False
    # get_params reads the signature every time, which takes as long as some shortcuts do.
    own = kind.__module__.startswith("sklearn")
    params = {name: getattr(estimator, name) for name in defaults_of(kind)} if own else estimator.get_params(deep=False)
    named = any(
        isinstance(value, Mapping | Pipeline) or (name != "feature_types" and _has_strings(value))
        for name, value in params.items()
    )
    return not named and params.get("constant") is None and params.get("copy_X", True)


def _branches(
    steps: list[Any], problem: Problem
) -> tuple[tuple[list[Any], Sequence[str]], tuple[Any, Sequence[str]]] | None:
    """The steps on numbers with their columns, and the encoder with its columns."""
    if len(steps) != 1 or not matches(steps[0], _BRANCHING):
        return (steps, problem.X.columns.tolist()), (None, ())
    branches = [(step, columns) for _, step, columns in steps[0].transformers]
    if not all(isinstance(columns, list) and _has_strings(columns) for _, columns in branches):
        return None
    encodes = bool(branches) and isinstance(branches[-1][0], OneHotEncoder | OrdinalEncoder)
    encoding = branches.pop() if encodes else (None, ())
    if len(branches) > 1:
        return None
    if not branches or branches[0][0] == "passthrough":
        return ([], branches[0][1] if branches else ()), encoding
    step, numbers = branches[0]
    on_numbers = [each for _, each in step.steps] if matches(step, _PIPELINE) else [step]
    return (on_numbers, numbers), encoding


def _has_strings(value: Any) -> bool:
    return isinstance(value, list | tuple) and any(isinstance(each, str) for each in value)


def _same(value: Any, other: Any) -> bool:
    """Of the same type too: to scikit-learn 1 is a count and 1.0 a share. NaN is the same as NaN."""
    return value is other or (type(value) is type(other) and repr(value) == repr(other))
