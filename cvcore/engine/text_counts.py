"""TF-IDF for many folds from one reading of the text.

Splitting a text into terms learns nothing, so it is done once. Each fold then takes its vocabulary and its weights from
its own training rows, and gets TfidfVectorizer's matrix to the last bit.
"""

from array import array
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import chain, count
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction.text import TfidfTransformer, TfidfVectorizer
from sklearn.pipeline import FeatureUnion, Pipeline

from cvcore.cache import cached
from cvcore.engine.recognise import Pattern, anything, matches, one_of
from cvcore.problem import Problem
from cvcore.runtime.jobs import checkpoint

_TFIDF: Pattern = {
    TfidfVectorizer: {
        "analyzer": one_of("word", "char_wb"),
        "token_pattern": anything,
        "ngram_range": lambda value: isinstance(value, tuple),
        "sublinear_tf": one_of(True),
        "max_features": lambda value: type(value) is int and value > 0,
    }
}


@dataclass(frozen=True, eq=False)
class _Counts:
    labels: pd.Index
    matrix: sparse.csr_array
    """Rows by terms, in alphabetical order. Each row stores its terms in the order in which they first occur."""

    def of(self, texts: pd.Series) -> sparse.csr_array:
        return self.matrix[self.labels.get_indexer(texts.index)]

    def __sklearn_clone__(self) -> Self:
        return self


class _CountedTfidf(TransformerMixin, BaseEstimator):
    """Stands in for a TfidfVectorizer, on rows whose terms are already counted."""

    def __init__(self, counts: _Counts, max_features: int) -> None:
        self.counts, self.max_features = counts, max_features

    def fit_transform(self, X: pd.Series, y: Any = None) -> Any:
        rows = self.counts.of(X)
        # The vectoriser stores a row's terms in the order in which it met them, and sums round by that order.
        ranks, terms = pd.factorize(rows.indices)
        met = sparse.csr_array((rows.data, ranks.astype(rows.indptr.dtype), rows.indptr)).sorted_indices()
        rows = sparse.csr_array((met.data, terms[met.indices], met.indptr), shape=rows.shape)
        self.terms_ = np.sort(terms)
        if len(terms) > self.max_features:
            totals = np.bincount(rows.indices, rows.data)[self.terms_]
            self.terms_ = self.terms_[np.sort((-totals).argsort()[: self.max_features])]
        self.weights_ = TfidfTransformer(sublinear_tf=True).fit(kept := rows[:, self.terms_])
        return self.weights_.transform(kept, copy=False)

    def fit(self, X: pd.Series, y: Any = None) -> Self:
        self.fit_transform(X)
        return self

    def transform(self, X: pd.Series) -> Any:
        return self.weights_.transform(self.counts.of(X)[:, self.terms_].sorted_indices(), copy=False)


def with_counted_text(pipeline: Any, problem: Problem) -> Any:
    """Return a pipeline that gives the same predictions on rows of `problem.X`, without reading their text again."""
    if type(pipeline) is not Pipeline or type(pipeline[0]) is not ColumnTransformer:
        return pipeline
    pipeline = clone(pipeline)
    pipeline[0].transformers = [
        (name, _counted(step, problem, column) if isinstance(column, str) else step, column)
        for name, step, column in pipeline[0].transformers
    ]
    return pipeline


def _counted(step: Any, problem: Problem, column: str) -> Any:
    if matches(step, _TFIDF):
        return _CountedTfidf(
            _count(problem, column, step.analyzer, step.token_pattern, step.ngram_range), step.max_features
        )
    if type(step) is FeatureUnion:
        step.transformer_list = [(name, _counted(part, problem, column)) for name, part in step.transformer_list]
    elif type(step) is Pipeline:
        step.steps[0] = step.steps[0][0], _counted(step[0], problem, column)
    return step


@cached
def _count(problem: Problem, column: str, analyzer: str, token_pattern: str, ngram_range: tuple[int, int]) -> _Counts:
    analyse = TfidfVectorizer(analyzer=analyzer, token_pattern=token_pattern, ngram_range=ngram_range).build_analyzer()
    pieces_of = cache(analyse)  # Pieces never span two words, and most words come many times.
    numbers: dict[str, int] = defaultdict(count().__next__)
    terms, times, ends = array("i"), array("d"), [0]
    for text in problem.X[column].tolist():
        checkpoint()
        found = Counter(chain.from_iterable(map(pieces_of, text.split())) if analyzer == "char_wb" else analyse(text))
        terms.extend(map(numbers.__getitem__, found))
        times.extend(found.values())
        ends.append(len(terms))
    alphabetical = np.argsort([numbers[term] for term in sorted(numbers)]).astype(np.int32)
    parts = np.asarray(times), alphabetical[np.asarray(terms)], np.array(ends, dtype=np.int32)
    return _Counts(problem.X.index, sparse.csr_array(parts, shape=(len(problem.X), len(numbers))))
