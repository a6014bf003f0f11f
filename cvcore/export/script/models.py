"""The part of a script that builds `models`."""

import inspect
from collections.abc import Iterator
from functools import partial

from sklearn.base import BaseEstimator
from sklearn.compose import ColumnTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import make_scorer
from sklearn.preprocessing import OneHotEncoder

from cvcore.export.script.data import kind_functions
from cvcore.export.script.inner import splitter_class
from cvcore.export.script.source import Code, ScriptWriter, literal
from cvcore.models.blend import negative_brier
from cvcore.models.columns import column_kinds
from cvcore.models.forecasters import LastValue, WithTrend
from cvcore.models.forecasting import key_features
from cvcore.models.inner_folds import InnerFolds
from cvcore.models.learner import parts_of
from cvcore.models.versions import LOGISTIC_TAKES_ALPHA
from cvcore.scoring import BASELINE, Result
from cvcore.steps import Logarithm
from cvcore.tuning.grid_search import scorer


def pipelines_of(source: ScriptWriter, result: Result) -> tuple[dict[str, BaseEstimator], list[str]]:
    """Return the models by name, and what the script must define for them: classes, inner folds and scorers."""
    pipelines = {name: result.pipeline(name) for name in result.models}
    pipelines[BASELINE] = pipelines[BASELINE][-1]
    splitters: dict[str, str] = {}
    definitions = list(_own_estimators(source, result, pipelines))
    for name, pipeline in pipelines.items():
        if isinstance(inner := getattr(pipeline, "cv", None), InnerFolds):
            kind = repr((inner.technique, inner.needs_same_classes, inner.needs_spread))
            if kind not in splitters:
                splitters[kind] = f"InnerFolds{len(splitters) + 1 if splitters else ''}"
                definitions.append(splitter_class(source, splitters[kind], inner, result.splits))
            pipeline.cv = Code(f"{splitters[kind]}()")
        if search := result.run(name).predictions.search:
            pipeline.scoring = scorer(search.metric, result.problem, partial(source.call, make_scorer))
        elif getattr(pipeline, "scoring", None) is negative_brier:
            definitions.append(inspect.getsource(negative_brier).replace(": Any", "").rstrip())
            pipeline.scoring = Code(negative_brier.__name__)
    return pipelines, list(dict.fromkeys(definitions))


def _own_estimators(source: ScriptWriter, result: Result, pipelines: dict[str, BaseEstimator]) -> Iterator[str]:
    """Yield the source of our own estimators where a model uses them, and of the `keys` that they look rows up in."""
    parts = [part for pipeline in pipelines.values() for part in parts_of(pipeline)]
    for kind in (LastValue, WithTrend, Logarithm):
        if any(type(part) is kind for part in parts):
            source.defined.append(kind)
            source.imports["sklearn.base"] |= {base.__name__ for base in kind.__bases__}
            yield inspect.getsource(kind).replace(": Any = ", "=").replace(": Any", "").rstrip()
    if looking_up := [part for part in parts if isinstance(part, LastValue) and part.rows is not None]:
        features, columns = key_features(result.problem), {}
        for feature in features:
            column = Code(f"data[{literal(feature.source)}]")
            columns[feature.name] = source.call(feature.kind, column, **feature.settings) if feature.kind else column
        keys = source.assign("keys", source.call("pd.DataFrame", columns))
        yield "\n".join([*kind_functions(features), keys]).strip()
        for part in looking_up:
            part.rows = Code("keys")


def building(source: ScriptWriter, result: Result, pipelines: dict[str, BaseEstimator]) -> Iterator[str]:
    """Yield the lines that make `models`, with a name for each part that several of them share."""
    parts = [part for pipeline in pipelines.values() for part in parts_of(pipeline)]
    preparations = [part for part in parts if isinstance(part, ColumnTransformer)]
    branches = [branch for step in preparations for branch in step.transformers]
    yield from _naming_columns(source, result, [columns for _, _, columns in branches if isinstance(columns, list)])
    for name, part, _ in branches:
        if isinstance(part, OneHotEncoder):
            yield from source.define("one_hot", part)
        elif name.startswith("text_"):
            yield from source.define("read_text", part)
    for step in preparations:
        text = source.node(step).text
        name = "encode_and_scale" if "StandardScaler" in text else "encode_as_codes" if "Ordinal" in text else "encode"
        yield from source.define(name, step)
    if LOGISTIC_TAKES_ALPHA and any(isinstance(part, LogisticRegression) for part in parts):
        yield "# Logistic regression's alpha is 1 / C."
    yield source.assign("models", pipelines)
    source.variables.clear()


def _naming_columns(source: ScriptWriter, result: Result, used: list[list[str]]) -> Iterator[str]:
    numbers, categories = column_kinds(result.problem.X)
    for name, columns, keyword in (("numbers", numbers, "include"), ("categories", categories, "exclude")):
        if columns and columns in used:
            source.variables[source.node(columns).text] = name
            yield f'{name} = list(X.select_dtypes({keyword}="number"))'
