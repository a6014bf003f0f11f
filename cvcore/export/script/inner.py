"""The folds that a tuned model makes inside a training set, where scikit-learn has no splitter for them."""

from collections.abc import Iterator

import numpy as np

from cvcore.errors import InputError
from cvcore.export.script.folds import FoldsRequest, spelled_out
from cvcore.export.script.source import INDENT, ScriptWriter
from cvcore.models.inner_folds import InnerFolds
from cvcore.techniques import Splits


def splitter_class(source: ScriptWriter, name: str, inner: InnerFolds, outer: Splits) -> str:
    """Return the source of a splitter class that makes the inner folds."""
    body = "\n".join(_splitting(source, inner, outer)).replace("\n", "\n" + INDENT * 2)
    return f'''class {name}:
    """Splits a training set again, to choose on: {inner.technique.name}."""

    def split(self, X, y, **_):
        {body}

    def get_n_splits(self, X, y, **_):
        return len(self.split(X, y))'''


def _splitting(source: ScriptWriter, inner: InnerFolds, outer: Splits) -> Iterator[str]:
    lines = spelled_out(inner.technique, FoldsRequest(source, inner.problem, inner.seed, inner=True))
    if not lines:
        raise InputError(
            f"A script cannot make these inner folds ({inner.technique.name}). Tune with a number of folds instead."
        )
    yield "target = y"
    repeats_rows = outer.trains is not None and any(np.bincount(train).max() > 1 for train in outer.trains)
    if repeats_rows:
        yield "X, y = (part[~part.index.duplicated()].sort_index() for part in (X, y))  # copies stay on one side"
    yield from lines
    if repeats_rows:
        yield "folds = [[np.flatnonzero(target.index.isin(X.index[side])) for side in fold] for fold in folds]"
    for condition in _usable(inner):
        yield f"folds = [(train, test) for train, test in folds if {condition}]"
    yield "return list(folds)"


def _usable(inner: InnerFolds) -> Iterator[str]:
    """Yield the conditions, as source, that a fold must meet to be fitted and scored."""
    if inner.problem.task == "classification":
        yield "target.iloc[train].nunique() > 1"
        if inner.needs_same_classes:
            yield "set(target.iloc[train]) == set(target.iloc[test])"
    elif inner.needs_spread:
        yield "target.iloc[test].nunique() > 1"
