"""Seeded tables that are hard on a shortcut, and holding a shortcut to the refit."""

import warnings

import numpy as np
import pandas as pd

from cvcore.engine.prepare import encode
from cvcore.engine.recognise import recognise
from cvcore.engine.shortcuts import take_shortcut
from cvcore.techniques import Splits
from tests.examples import plain_problem

ROWS = 72


def _with_gaps(X, random):
    return X.mask(random.random(X.shape) < 0.12)


def _words(random, levels, skew=1.0):
    shares = np.arange(1, levels + 1) ** -skew
    return pd.Series(random.choice(levels, ROWS, p=shares / shares.sum())).map("v{}".format)


TABLES = {
    "clean": lambda X, random: X,
    "ties": lambda X, random: X.round(),
    "copied rows": lambda X, random: X.iloc[np.arange(ROWS) % 50].reset_index(drop=True),
    "constant": lambda X, random: X.assign(same=0.1, large=1e12 + 0.1),
    "constant but once": lambda X, random: X.assign(once=np.where(X.index == 3, 7.0, 0.3)),
    "collinear": lambda X, random: X.assign(copy=X.a, total=X.a + 2 * X.b),
    "nearly collinear": lambda X, random: X.assign(near=X.a + 1e-5 * random.normal(size=ROWS)),
    "huge offset": lambda X, random: X.assign(a=X.a + 1e9, b=X.b * 1e-8, c=X.c * 1e11),
    "outlier": lambda X, random: X.assign(a=X.a.mask(X.index == 3, 1e9), b=X.b.mask(X.index == 5, 60)),
    "gaps": _with_gaps,
    "messy": lambda X, random: _with_gaps(X.assign(p=_words(random, 3), q=_words(random, 9, 1.5)), random),
    "crowded": lambda X, random: X.assign(code=[f"c{n % 52}" for n in random.permutation(ROWS)]),
    "categories only": lambda X, random: pd.DataFrame({name: _words(random, 4) for name in "pqr"}),
    "wide": lambda X, random: X.join(pd.DataFrame(random.normal(size=(ROWS, 90))).rename(columns=str)),
}


def awkward_problem(table, n_classes, seed=0):
    """No classes means regression. Of four classes, the last has one row."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.normal(size=(ROWS, 4)), columns=list("abcd"))
    signal = (X.a - X.b + random.normal(size=ROWS)).to_numpy()
    X = TABLES[table](X, random)
    if not n_classes:
        return plain_problem(X, 100 + signal, task="regression")
    y = np.digitize(signal, [0.3] if n_classes == 2 else [-0.8, 0.5])
    y[1] = n_classes - 1
    return plain_problem(X, y, task="classification")


def kinds_of_splits(n_rows, seed=0):
    random = np.random.default_rng(seed)
    order = random.permutation(n_rows)
    draws = random.integers(0, n_rows, (3, n_rows))
    return {
        "k-fold": Splits.from_tests(n_rows, [np.sort(part) for part in np.array_split(order, 4)]),
        "overlapping": Splits.from_tests(n_rows, [order[:9], order[5:12], order[[30]]]),
        "leave-one-out": Splits.from_tests(n_rows, np.arange(n_rows)[:, None]),
        "own rows": Splits.from_pairs(
            n_rows,
            [(order[: n_rows * 2 // 3], order[-10:]), *((d, np.setdiff1d(order, d)) for d in draws)],
        ),
    }


def held_to_refit(shortcut, problem, splits, models, most=3, tolerance=1e-7):
    """Per model, the folds that the shortcut took. Some of them, early and late, are checked against the pipeline."""
    recognised = [recognise(model.pipeline(problem, 0), problem) for model in models]
    estimators = {i: each.estimator for i, each in enumerate(recognised)}
    assert all(map(shortcut.accepts, recognised))
    data = encode(problem, recognised[0].encoding)
    taken = [{} for _ in models]
    for piece in take_shortcut((shortcut, data, splits, estimators), np.arange(len(splits))):
        chosen = splits.select(piece.folds)
        taken[piece.model] |= {fold: piece.predictions.take(chosen.span(i)) for i, fold in enumerate(piece.folds)}
    for model, answers in zip(models, taken, strict=True):
        # The tables put their oddest values in rows 1, 3 and 5.
        for fold in sorted(answers, key=lambda fold: (fold not in (1, 3, 5), -fold))[:most]:
            assert_same(answers[fold], model.pipeline(problem, 0), problem, *splits[fold], tolerance)
    return [sorted(answers) for answers in taken]


def assert_same(ours, pipeline, problem, train, test, tolerance):
    with warnings.catch_warnings(action="ignore"):
        pipeline.fit(problem.X.iloc[train], problem.y.iloc[train])
        rows = pipeline[:-1].transform(problem.X.iloc[test]) if len(pipeline) > 1 else problem.X.iloc[test]
        predicted = pipeline[-1].predict(rows)
    if problem.task == "regression":
        np.testing.assert_allclose(ours.predicted, predicted, rtol=tolerance, atol=tolerance)
        return
    assert problem.classes[ours.predicted].tolist() == predicted.tolist()
    columns = np.searchsorted(problem.classes, pipeline.classes_)
    np.testing.assert_allclose(ours.probabilities[:, columns], pipeline[-1].predict_proba(rows), 0, tolerance)
