"""The imputing, scaling and encoding that come before a model, as a value and as scikit-learn steps."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.compose import ColumnTransformer
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import KFold
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, OrdinalEncoder, StandardScaler, TargetEncoder

from cvcore.models.columns import MOST_LEVELS, Columns, columns_of, columns_with_gaps, level_counts
from cvcore.problem import Problem

MOST_CODES = 255
"""The most values that every tree model can tell apart in one category. The rarest share the last code."""
MOST_SPARSE_LEVELS = 5_000
MOST_CHARACTERS = 3_000_000
"""A column with more text than this is read as words only: pieces of words would take several times as long."""
TEXT_COMPONENTS = 50

NamedSteps = list[tuple[str, BaseEstimator]]


@dataclass(frozen=True)
class Preprocessing:
    """What a model needs done to the columns. `steps` is the only place where that becomes a pipeline."""

    impute: bool = True
    """Whether missing numbers are filled with the median. If not, the model takes them as they are."""
    scale: bool = True
    categories: Literal["one-hot", "codes", "strings"] = "one-hot"
    """Codes, and strings in a DataFrame, are for a model that takes categories natively."""
    sparse: bool = True
    """Whether the model takes a sparse matrix. If not, text is summed up in a few dense columns."""
    keep_names: bool = True
    """Whether the model can be handed the table itself. Some refuse punctuation in a column's name."""
    fixed_width: bool = False
    """Whether a model that takes codes must be told beforehand how many columns it will get."""

    def columns(self, problem: Problem) -> Columns:
        """Return the columns that the model is given."""
        columns = columns_of(problem)
        if _independent(problem) or (self.sparse and self.categories == "one-hot"):
            return columns
        return replace(columns, categories=columns.categories + columns.many_valued, many_valued=())

    def category_positions(self, problem: Problem) -> list[int]:
        """Return where the prepared matrix holds categories that the model takes natively."""
        columns = self.columns(problem)
        start = len(columns.numbers)
        return list(range(start, start + len(columns.categories))) if self._native(columns) else []

    def steps(self, problem: Problem) -> NamedSteps:
        """Return the unfitted transformers: only those that this table needs."""
        columns = self.columns(problem)
        sparse = self.sparse and bool(columns.texts or (columns.many_valued and not _independent(problem)))
        on_numbers: NamedSteps = []
        # scikit-learn's trees take missing values only in a dense matrix.
        impute = self.impute or (sparse and self.categories == "one-hot")
        if impute and not columns_with_gaps(problem).isdisjoint(columns.numbers):
            on_numbers.append(("impute", SimpleImputer(strategy="median", keep_empty_features=True)))
        if self.scale and columns.numbers:
            on_numbers.append(("scale", StandardScaler()))
        if len(columns.numbers) == problem.X.shape[1] and (on_numbers or self.keep_names):
            return on_numbers

        branches: list[tuple[str, Any, Any]] = []
        if columns.numbers:
            branches.append(("numbers", Pipeline(on_numbers) if on_numbers else "passthrough", list(columns.numbers)))
        if columns.categories:
            branches.append(("categories", self._encoder(problem, columns), list(columns.categories)))
        if columns.many_valued:
            branches.append(("many_valued", self._many_valued_encoder(problem), list(columns.many_valued)))
        for number, name in enumerate(columns.texts, start=1):
            branches.append((f"text_{number}", self._vectoriser(problem, name), name))
        prepare = ColumnTransformer(branches, **({"sparse_threshold": 1.0} if sparse else {}))
        if self.categories == "strings" and columns.categories:
            return [("prepare", prepare), ("as_frame", FunctionTransformer(pd.DataFrame))]
        return [("prepare", prepare)]

    def _native(self, columns: Columns) -> bool:
        return self.categories != "one-hot" and not (self.fixed_width and (columns.many_valued or columns.texts))

    def _encoder(self, problem: Problem, columns: Columns) -> BaseEstimator:
        if not self._native(columns):
            return OneHotEncoder(handle_unknown="infrequent_if_exist", max_categories=MOST_LEVELS, sparse_output=False)
        if self.categories == "strings":
            return SimpleImputer(strategy="constant", fill_value="", keep_empty_features=True)
        crowded = any(level_counts(problem)[name] >= MOST_CODES for name in columns.categories)
        return OrdinalEncoder(
            handle_unknown="use_encoded_value", unknown_value=np.nan, max_categories=MOST_CODES if crowded else None
        )

    def _many_valued_encoder(self, problem: Problem) -> BaseEstimator:
        """Each value's average target, cross-fitted, where rows are independent.

        Folds of random rows would carry the target between a group's rows, or back in time. There nothing is learned
        from the target: each value gets a sparse column of its own.
        """
        if not _independent(problem):
            return OneHotEncoder(handle_unknown="infrequent_if_exist", max_categories=MOST_SPARSE_LEVELS)
        kind = {0: "continuous", 2: "binary"}.get(len(problem.classes), "multiclass")
        encoder = TargetEncoder(target_type=kind, cv=KFold(10, shuffle=True, random_state=0))
        return Pipeline([("average", encoder), ("scale", StandardScaler())]) if self.scale else encoder

    def _vectoriser(self, problem: Problem, name: str) -> BaseEstimator:
        """TF-IDF of words and pairs of words, and of pieces of words, which see through endings and misspellings."""
        words = TfidfVectorizer(token_pattern=r"\w+", ngram_range=(1, 2), sublinear_tf=True, max_features=20_000)
        pieces = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), sublinear_tf=True, max_features=20_000)
        short = problem.X[name].str.len().sum() <= MOST_CHARACTERS
        vectoriser = FeatureUnion([("words", words), ("pieces", pieces)]) if short else words
        if self.sparse:
            return vectoriser
        count = max(1, min(TEXT_COMPONENTS, level_counts(problem)[name] // 2))
        return Pipeline([("tfidf", vectoriser), ("components", TruncatedSVD(count, random_state=0))])


def _independent(problem: Problem) -> bool:
    return problem.groups is None and problem.time is None
