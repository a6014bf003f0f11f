"""Each shortcut against the refitted pipeline, on tables and folds that are hard on it."""

import numpy as np
import pandas as pd
import pytest

import cvcore
from cvcore import Model
from cvcore.engine.recognise import recognise
from cvcore.engine.shortcuts import (
    SHORTCUTS,
    baseline,
    discriminant,
    ensembles,
    knn_prefilter,
    lasso,
    least_squares,
    lightgbm_trees,
    logistic,
    naive_bayes,
    neighbours,
)
from cvcore.techniques import Splits
from tests.engine.awkward import ROWS, TABLES, awkward_problem, held_to_refit, kinds_of_splits
from tests.examples import plain_problem

SPLITS = kinds_of_splits(ROWS)
LINES = [Model("linear"), Model("ridge", alpha=0.01), Model("ridge", alpha=30)]
NEIGHBOURS = [Model("knn", n_neighbors=1), Model("knn", n_neighbors=6), Model("knn", weights="distance")]
LOGISTIC = [Model("logistic", C=1000), Model("logistic", C=0.01), Model("logistic", class_weight="balanced")]
BAYES = [Model("naive_bayes", var_smoothing=1e-9), Model("naive_bayes", var_smoothing=0.1)]
FORESTS = [Model("forest", n_estimators=n, max_depth=depth) for n, depth in [(2, 3), (5, 3), (3, None)]]
BOOSTED = [Model("boosting", max_iter=n, min_samples_leaf=4) for n in (4, 1)]
LIGHTGBM = [Model("lightgbm", n_estimators=n, colsample_bytree=share) for n, share in [(6, 0.5), (2, 0.5), (3, 1.0)]]
NARROW = [table for table in TABLES if table != "wide"]
TIED = ("ties", "copied rows", "categories only")

# The shortcut, its models, the numbers of classes, its tables, and those where it may decline every fold.
CASES = {
    "baseline": (baseline.SHORTCUT, [Model("baseline")], (0, 2, 4), ["clean", "ties", "messy", "gaps"], ()),
    "least squares": (least_squares.SHORTCUT, LINES, (0,), NARROW, ()),
    "least squares, each row": (least_squares.LEAVE_ONE_OUT, LINES, (0,), NARROW, ()),
    "least squares, wide": (least_squares.WIDE, LINES, (0,), ["wide", "copied rows", "messy", "constant"], ()),
    "lda": (discriminant.SHORTCUT, [Model("lda")], (2, 3, 4), NARROW, ("nearly collinear",)),
    "lda, each row": (discriminant.LEAVE_ONE_OUT, [Model("lda")], (2, 3, 4), NARROW, ("nearly collinear", "crowded")),
    "lda, wide": (discriminant.WIDE, [Model("lda")], (2, 3, 4), TABLES, ("nearly collinear", "constant")),
    "naive bayes": (naive_bayes.SHORTCUT, BAYES, (2, 3, 4), TABLES, ()),
    "neighbours": (neighbours.SHORTCUT, NEIGHBOURS, (0, 2, 4), TABLES, TIED),
    "sieve": (knn_prefilter.SHORTCUT, NEIGHBOURS, (0, 2, 4), TABLES, TIED),
    "logistic": (logistic.SHORTCUT, LOGISTIC, (2, 3, 4), TABLES, ()),
    "lasso": (lasso.SHORTCUT, [Model("lasso"), Model("lasso", alpha=0.2)], (0,), TABLES, ()),
    "forest": (ensembles.FOREST, FORESTS, (0, 2, 4), ["ties", "messy", "outlier"], ()),
    "boosting": (ensembles.BOOSTING, BOOSTED, (0, 2, 4), ["ties", "messy", "outlier"], ()),
    "lightgbm": (lightgbm_trees.SHORTCUT, LIGHTGBM, (0, 2, 4), ["ties", "messy", "outlier", "gaps", "crowded"], ()),
}


def test_every_shortcut_is_held_to_the_refit():
    assert [id(each) for each in SHORTCUTS if not any(each is case[0] for case in CASES.values())] == []


@pytest.mark.parametrize(("name", "table"), [(name, table) for name, case in CASES.items() for table in case[3]])
def test_a_shortcut_runs_and_gives_the_refit(name, table):
    shortcut, models, class_counts, tables, may_decline = CASES[name]
    turn = list(tables).index(table)
    kinds = ["leave-one-out"] if "each row" in name else [list(SPLITS)[(turn + i) % len(SPLITS)] for i in (0, 1)]
    for i, kind in enumerate(kinds):
        splits = SPLITS[kind].select(range(6)) if shortcut.fits_estimators and kind == "leave-one-out" else SPLITS[kind]
        problem = awkward_problem(table, class_counts[(turn + i) % len(class_counts)], seed=turn)
        taken = held_to_refit(shortcut, problem, splits, models, most=4 if "each row" in name else 1)
        assert table in may_decline or len(taken[-1]) >= len(splits) / 2


@pytest.mark.parametrize("name", ["least squares, each row", "lda, each row", "naive bayes", "logistic"])
@pytest.mark.parametrize("table", ["outlier", "constant but once"])
def test_the_fold_that_takes_away_a_columns_spread_is_declined(name, table):
    shortcut, models, class_counts, *_ = CASES[name]
    taken = held_to_refit(shortcut, awkward_problem(table, class_counts[0]), SPLITS["leave-one-out"], models, most=0)
    assert set(range(ROWS)) - set(taken[-1]) in ({3}, {3, 5})


@pytest.mark.parametrize("name", ["lda", "lda, each row", "naive bayes", "logistic"])
def test_the_fold_without_a_class_is_declined(name):
    shortcut, models, *_ = CASES[name]
    taken = held_to_refit(shortcut, awkward_problem("clean", 4), SPLITS["leave-one-out"], models[-1:], most=0)
    assert set(range(ROWS)) - set(taken[0]) == {1}


@pytest.mark.parametrize("name", ["baseline", "least squares", "least squares, each row"])
def test_an_outlier_in_the_target_does_not_spoil_the_fold_that_leaves_it_out(name):
    problem = awkward_problem("clean", 0)
    problem = plain_problem(problem.X, problem.y.mask(problem.y.index == 3, 1e15), task="regression")
    assert len(held_to_refit(CASES[name][0], problem, SPLITS["leave-one-out"], CASES[name][1])[0]) >= ROWS - 1


def test_tied_neighbours_are_declined_only_where_they_disagree():
    x = np.array([0, -1, 1, 10, 9, 11, *np.arange(5, 15) ** 2], dtype=float)
    problem = plain_problem({"x": x}, list("aabbaa") + list("ab") * 5)
    splits = Splits.from_tests(len(x), [[0], [3]])
    models = [Model("knn", n_neighbors=1), Model("knn", n_neighbors=2)]
    assert held_to_refit(neighbours.SHORTCUT, problem, splits, models) == [[1], [0, 1]]


@pytest.mark.parametrize("n_classes", [0, 3])
def test_the_sieve_gives_the_refit_where_rows_go_in_bundles(n_classes):
    random, rows = np.random.default_rng(0), 3001
    X = random.standard_t(3, size=(rows, 17)) + 1e6
    problem = plain_problem(X, random.integers(0, 3, rows) if n_classes else random.normal(size=rows))
    for kind in ("k-fold", "own rows"):
        splits = kinds_of_splits(rows)[kind].select([0, 1])
        assert held_to_refit(knn_prefilter.SHORTCUT, problem, splits, NEIGHBOURS) == [[0, 1]] * 3


@pytest.mark.parametrize(("width", "taken"), [(1, [0, 1]), (16, [1])])
def test_rows_that_single_precision_cannot_tell_apart_go_to_a_tree_or_are_declined(width, taken):
    random = np.random.default_rng(0)
    x = np.concatenate([1 + 1e-3 * random.random(200), random.normal(size=100)])
    problem = plain_problem(np.outer(x, np.arange(width) + 1), random.integers(0, 2, 300))
    splits = Splits.from_tests(300, [[0], [299]])
    assert held_to_refit(knn_prefilter.SHORTCUT, problem, splits, NEIGHBOURS[:1]) == [taken]


@pytest.mark.parametrize(("width", "taken"), [(2, []), (10, [0])])
def test_the_sieve_leaves_a_long_table_to_a_tree_only_where_that_is_quicker(width, taken):
    random, rows = np.random.default_rng(0), 12_000
    problem = plain_problem(random.normal(size=(rows, width)).round(1 if taken else 9), random.integers(0, 2, rows))
    splits = Splits.from_tests(rows, [np.arange(300)])
    assert held_to_refit(knn_prefilter.SHORTCUT, problem, splits, NEIGHBOURS[1:2]) == [taken]


@pytest.mark.parametrize("name", ["lda", "naive bayes", "logistic"])
def test_an_even_chance_is_left_to_the_refit(name):
    problem = plain_problem({"x": [0.0, -3, -2, -1, 1, 2, 3]}, list("aaaabbb"))
    taken = held_to_refit(CASES[name][0], problem, Splits.from_tests(7, [[0], [1]]), CASES[name][1][-1:])
    assert taken == [[1]]


@pytest.mark.parametrize("key", ["lda", "naive_bayes"])
def test_probabilities_round_to_certainty_where_a_refits_do(key):
    random, y = np.random.default_rng(0), np.arange(400) % 2
    problem = plain_problem(random.normal(size=(400, 60)) + y[:, None] * 1.05, y)
    result = cvcore.evaluate(problem, key, cvcore.techniques.HoldOut(0.3))
    train, test = result.splits[0]
    expected = result.pipeline().fit(problem.X.iloc[train], y[train]).predict_proba(problem.X.iloc[test])
    assert 0 < (expected == 1).sum() < len(test)
    np.testing.assert_array_equal(np.isin(result.run().predictions.probabilities, [0, 1]), np.isin(expected, [0, 1]))


@pytest.mark.parametrize(("name", "n_classes"), [("least squares", 0), ("logistic", 2), ("logistic", 3), ("lda", 2)])
def test_long_tables_are_read_in_place_and_started_from_a_sample(name, n_classes):
    random, rows = np.random.default_rng(0), 21_000
    X = pd.DataFrame({"a": random.normal(size=rows), "b": random.integers(0, 9, rows)})
    y = X.a + random.normal(size=rows)
    problem = plain_problem(
        X.assign(a=X.a.mask(X.index % 9 == 0)), np.digitize(y, [0, 4][: n_classes - 1]) if n_classes else y
    )
    splits = Splits.from_tests(rows, [np.arange(start, rows, 3) for start in range(3)])
    assert held_to_refit(CASES[name][0], problem, splits, CASES[name][1][-1:], most=1) == [[0, 1, 2]]


@pytest.mark.parametrize(
    "model",
    [
        Model("logistic", C=1e9),
        Model("logistic", C=-1),
        Model("logistic", tol=0.1),
        Model("logistic", C="1"),
        Model("ridge", alpha=0),
        Model("ridge", alpha=float("nan")),
        Model("linear", positive=True),
        Model("knn", n_neighbors=2.0),
        Model("knn", p=1),
        Model("lda", solver="lsqr"),
        Model("baseline", strategy="uniform"),
        Model("boosting", early_stopping=True),
        Model("lightgbm", class_weight="balanced"),
    ],
    ids=repr,
)
def test_other_parameters_go_to_the_refit(model):
    problem = awkward_problem("clean", 2 if model.family.suits("classification") else 0)
    recognised = recognise(model.pipeline(problem, 0), problem)
    assert not any(shortcut.accepts(recognised) for shortcut in SHORTCUTS)
