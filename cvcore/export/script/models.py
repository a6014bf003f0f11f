"""The part of a script that builds `models`."""

from collections.abc import Iterator

from sklearn.base import BaseEstimator
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder

from cvcore.export.script.inner import splitter_class
from cvcore.export.script.source import Code, Source
from cvcore.models.preprocessing import column_kinds
from cvcore.scoring import BASELINE, Result
from cvcore.tuning.inner import InnerFolds


def pipelines_of(source: Source, result: Result) -> tuple[dict[str, BaseEstimator], list[str]]:
    """The models by name, and the classes that the script must define for their inner folds."""
    pipelines = {name: result.pipeline(name) for name in result.models}
    pipelines[BASELINE] = pipelines[BASELINE][-1]  # It ignores the features, so they need no preparing.
    names: dict[str, str] = {}
    classes = []
    for search in pipelines.values():
        if isinstance(inner := getattr(search, "cv", None), InnerFolds):
            kind = repr((inner.technique, inner.metric.key))
            if kind not in names:
                names[kind] = f"InnerFolds{len(names) + 1 if names else ''}"
                classes.append(splitter_class(source, names[kind], inner, result.splits))
            search.cv = Code(f"{names[kind]}()")
    return pipelines, classes


def building(source: Source, result: Result, pipelines: dict[str, BaseEstimator]) -> Iterator[str]:
    searched = [getattr(each, "estimator", each) for each in pipelines.values()]
    steps = [step for each in searched if isinstance(each, Pipeline) for _, step in each.steps]
    if preparations := [step for step in steps if isinstance(step, ColumnTransformer)]:
        yield from _naming_columns(source, result)
    for step in preparations:
        for _, part, _ in step.transformers:
            if isinstance(part, OneHotEncoder):
                yield from source.define("one_hot", part)
        yield from source.define("encode_and_scale" if "StandardScaler" in source.node(step).text else "encode", step)
    yield source.assign("models", pipelines)
    source.variables.clear()


def _naming_columns(source: Source, result: Result) -> Iterator[str]:
    for name, columns, keyword in zip(
        ("numbers", "categories"), column_kinds(result.problem.X), ("include", "exclude"), strict=True
    ):
        if columns:
            source.variables[source.node(columns).text] = name
            yield f'{name} = list(X.select_dtypes({keyword}="number"))'
