"""The work that `benchmarks.speed` times: seeded tables, models, techniques and targets."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer

import cvcore
from cvcore import Model, Tuned, techniques
from cvcore.problem import Problem

REGRESSORS = ("linear", "ridge", "lasso")
QUICK_MODELS = ("baseline", "logistic", "lda", "naive_bayes", "knn", "svm", "tree", *REGRESSORS)
LEAVE_ONE_OUT_TARGETS = {"logistic": 50, "svm": 2.5, "tree": 2.5, "lasso": None}
FIVE_METRICS = ("accuracy", "precision", "recall", "f1", "roc_auc")
TREE_COUNTS = [25, 50, 75, 100]

Made = tuple[pd.DataFrame, np.ndarray]
"""Features, and a number that depends on them."""


@dataclass(frozen=True)
class Case:
    group: str
    work: str
    table: Callable[[], Made]
    model: Any
    technique: techniques.Technique
    target: float | None = None
    timed_folds: int | None = None
    """How many folds scikit-learn is timed on, where all of them would take too long."""
    n_classes: int = 2
    metrics: tuple[str, ...] = ()
    """What scikit-learn scores, if not all of the summary's metrics."""

    @property
    def name(self) -> str:
        return f"{self.group}/{self.model.key}"

    def problem(self) -> Problem:
        X, y = self.table()
        task = "regression" if self.model.key in REGRESSORS else "classification"
        if task == "classification":
            y = _classes(self.table, y, self.n_classes)
        return cvcore.define_problem(X.assign(y=y), "y", task=task, features=list(X), groups=False, time=False)


def _classes(table: Callable[[], Made], y: np.ndarray, n_classes: int) -> np.ndarray:
    if table in (cancer, messy_cancer):
        return load_breast_cancer().target
    return y.argsort().argsort() * n_classes // len(y)


def _signal(numbers: np.ndarray, random: np.random.Generator) -> np.ndarray:
    weighed = numbers @ (random.normal(size=numbers.shape[1]) / numbers.std(axis=0))
    return weighed / weighed.std() + random.normal(scale=0.5, size=len(numbers))


def _category(random: np.random.Generator, rows: int, levels: int) -> np.ndarray:
    shares = 1 / np.arange(1, levels + 1)
    return random.choice(levels, rows, p=shares / shares.sum())


def cancer() -> Made:
    X = load_breast_cancer(as_frame=True).data
    return X, _signal(X.to_numpy(), np.random.default_rng(0))


def messy_cancer() -> Made:
    """A tenth of five columns is missing, and four categories are added, with gaps and rare values."""
    X, y = cancer()
    random = np.random.default_rng(1)
    X = X.assign(**{f"c{n}": pd.Series(_category(random, len(X), n)).map("v{}".format) for n in (2, 4, 8, 16)})
    return X.assign(**{name: X[name].mask(random.random(len(X)) < 0.1) for name in [*X.columns[:5], "c8"]}), y


def synthetic(rows: int, numbers: int, categories: int = 0, missing: int = 0) -> Made:
    """Correlated numbers; categories of 3, 4, 5... values; a tenth missing in the first `missing` columns."""
    random = np.random.default_rng(0)
    values = random.normal(size=(numbers, rows))
    values += 0.5 * values[0]
    y, X = _signal(values.T, random), pd.DataFrame({f"x{n}": column for n, column in enumerate(values)})
    for levels in range(3, 3 + categories):
        codes = _category(random, rows, levels)
        X[f"c{levels}"] = pd.Series([f"value {n}" for n in range(levels)]).take(codes).array
        y += random.normal(scale=0.2, size=levels)[codes]
    return X.assign(**{name: X[name].mask(random.random(rows) < 0.1) for name in X.columns[:missing]}), y


def cases() -> Iterator[Case]:
    ten, five, each_row = techniques.KFold(10), techniques.KFold(5), techniques.LeaveOneOut()
    for key in QUICK_MODELS:
        yield Case("small", "10-fold, 569×30", cancer, Model(key), ten, 3)
    for key in QUICK_MODELS:
        target = LEAVE_ONE_OUT_TARGETS.get(key, 100)
        yield Case("loo", "Leave-one-out, 569×30", cancer, Model(key), each_row, target, timed_folds=200)
    for key in QUICK_MODELS:
        yield Case("loo-messy", "Leave-one-out, 569×34, messy", messy_cancer, Model(key), each_row, 2.5, 50)
    for key, target in (("ridge", 15), ("logistic", 3)):
        yield Case("large", "10-fold, 200,000×(30+8)", partial(synthetic, 200_000, 30, 8), Model(key), ten, target)
    for key in ("ridge", "knn", "logistic"):
        yield Case("nested", "Nested 5×5, 569×30, default grid", cancer, Tuned(key), five, 10)
    for tuned in (Tuned("forest", n_estimators=TREE_COUNTS), Tuned("boosting", max_iter=TREE_COUNTS)):
        yield Case("trees", "Nested 5×5, 569×30, 25/50/75/100 trees", cancer, tuned, five, 2)
    for key in ("tree", "svm"):
        table = partial(synthetic, 700, 24)
        yield Case("five-metrics", "10-fold, 700×24, five metrics", table, Model(key), ten, 2, metrics=FIVE_METRICS)
    for width in (20, 10):
        table = partial(synthetic, 100_000, width)
        yield Case("narrow", f"10-fold, 100,000×{width}", table, Model("knn"), ten, timed_folds=2)
    for count in (10, 100):
        work, table = f"10-fold, 5,000×20, {count} classes", partial(synthetic, 5_000, 20)
        yield Case("many-classes", work, table, Model("logistic"), techniques.StratifiedKFold(10), n_classes=count)
    for key in ("forest", "boosting"):
        yield Case("ensemble", "10-fold, 569×30", cancer, Model(key), ten, 1)
        yield Case("ensemble-messy", "10-fold, 569×34, messy", messy_cancer, Model(key), ten, 1)
    for key in QUICK_MODELS:
        yield Case("messy", "10-fold, 569×34, messy", messy_cancer, Model(key), ten)
    for key in ("logistic", "ridge", "knn", "tree"):
        yield Case("tiny", "10-fold, 100×5", partial(synthetic, 100, 5), Model(key), ten)
    for key in ("logistic", "ridge", "lda", "knn", "svm"):
        yield Case("wide", "10-fold, 100×2,000", partial(synthetic, 100, 2_000), Model(key), ten)
    for key in ("logistic", "lda"):
        table = partial(synthetic, 1_000, 10, 8)
        yield Case("classes", "10-fold, 1,000×(10+8), 10 classes", table, Model(key), ten, n_classes=10)
    for key in ("logistic", "ridge", "naive_bayes"):
        yield Case("medium", "10-fold, 30,000×(10+8), messy", partial(synthetic, 30_000, 10, 8, 3), Model(key), ten)
    for rows, timed_folds in ((5_000, None), (50_000, 4)):
        table = partial(synthetic, rows, 20)
        yield Case("neighbours", f"10-fold, {rows:,}×20", table, Model("knn"), ten, timed_folds=timed_folds)
    for technique in (techniques.KFold(5, repeats=5), techniques.TimeOrdered(5), techniques.Bootstrap(20)):
        work = f"{technique.name.capitalize()}, 5,000×20"
        yield Case("techniques", work, partial(synthetic, 5_000, 20), Model("logistic"), technique)
    yield MILLION


MILLION = Case(
    "million", "10-fold, 1,000,000×30", partial(synthetic, 10**6, 30), Model("logistic"), techniques.KFold(10), None, 4
)
