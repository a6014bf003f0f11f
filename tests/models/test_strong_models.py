"""The boosters and the blend: the central promise, what they take natively, and chance on noise."""

import sys
from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest

import cvcore
from cvcore import InputError, Model, Tuned, steps
from cvcore.engine.recognise import recognise
from cvcore.models import models_for, unavailable_models
from cvcore.techniques import GroupKFold, HoldOut, KFold, TimeOrdered
from tests.examples import assert_same_as_refit, messy_problem, plain_problem
from tests.export.running import assert_reproduced, run_scripts

INSTALLED = [key for key in ("lightgbm", "xgboost", "catboost") if find_spec(key)]
SMALL = [*(Model(key, n_estimators=10) for key in [*INSTALLED, "extra_trees"]), Model("boosting", max_iter=10)]


@pytest.mark.parametrize(("task", "n_classes"), [("regression", 2), ("classification", 2), ("classification", 3)])
def test_each_gives_its_refit(task, n_classes):
    result = cvcore.evaluate(messy_problem(task, n_classes=n_classes), SMALL, KFold(2))
    for model in result.models:
        assert_same_as_refit(result, model, tolerance=1e-6)


def test_lightgbm_is_prepared_once():
    problem = messy_problem()
    encoding = recognise(Model("lightgbm").pipeline(problem, 0), problem).encoding
    assert encoding.ordinal and encoding.keeps_gaps


@pytest.mark.parametrize("key", [*INSTALLED, "tree", "forest"])
def test_a_missing_value_is_told_from_the_median(key):
    x = np.tile([0.0, 1, 1, 2, np.nan, np.nan], 30)
    problem = plain_problem({'a "name", {with}: [punctuation]': x}, np.where(np.isnan(x), "gap", "value"))
    result = cvcore.evaluate(problem, key, HoldOut())
    assert result.score(metric="accuracy").estimate == 1
    assert_same_as_refit(result, key, tolerance=1e-6)


def test_a_column_or_class_that_a_training_set_lacks_is_no_obstacle():
    frame = pd.DataFrame(
        {"x": np.arange(60.0) % 7, "late": [np.nan] * 50 + [*range(10)], "word": ["a", "b", None] * 20}
    )
    problem = plain_problem(frame, ["b", "c"] * 28 + ["a"] * 4)
    result = cvcore.evaluate(problem, SMALL, [(np.arange(50), np.arange(50, 60))])
    for model in result.models:
        assert_same_as_refit(result, model, tolerance=1e-6)


@pytest.mark.parametrize(
    ("task", "technique", "model"),
    [
        ("classification", GroupKFold(2), Model("blend")),
        ("regression", TimeOrdered(1), Model("blend", steps=[steps.SelectBest(3)])),
    ],
)
def test_the_blend_gives_its_refit_and_weighs_on_folds_like_the_outer_ones(small_blend, task, technique, model):
    result = cvcore.evaluate(problem := messy_problem(task, n_rows=90), model, technique)
    assert_same_as_refit(result, "blend")
    rows = result.splits.train(0)
    for train, test in result.pipeline().cv.split(problem.X.iloc[rows]):
        if result.splits.forward:
            assert problem.time.iloc[rows[train]].max() < problem.time.iloc[rows[test]].min()
        else:
            assert set(problem.groups.iloc[rows[train]]).isdisjoint(problem.groups.iloc[rows[test]])


@pytest.mark.parametrize("shape", ["line", "steps"])
def test_the_blend_keeps_up_with_its_best_member(shape):
    random = np.random.default_rng(0)
    X = random.normal(size=(400, 4))
    y = (X.sum(axis=1) if shape == "line" else 2 * (abs(X[:, 0]) > 0.7)) + random.normal(0, 0.3, 400)
    problem = plain_problem(X, y)
    result = cvcore.evaluate(problem, ["blend", *Model("blend").members(problem).values()], KFold(2))
    blend, *others = (result.score(model, "r2").estimate for model in result.models)
    assert blend > max(others) - 0.01


def test_noise_stays_at_chance():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(600, 5))).assign(word=random.choice(list("abcdef"), 600))
    result = cvcore.evaluate(plain_problem(X, random.integers(0, 2, 600)), [*SMALL, "blend"], KFold(2))
    assert all(abs(result.score(model, "roc_auc").estimate - 0.5) < 0.07 for model in result.models)


def test_they_are_tuned_and_exported(small_blend, tmp_path):
    tuned = [Tuned(key, n_estimators=[2, 6], inner=2, metric="f1") for key in INSTALLED]
    result = cvcore.evaluate(messy_problem(), [*tuned, "blend"], HoldOut())
    assert_reproduced(result, run_scripts({"all": result}, tmp_path)["all"])


def test_a_package_that_cannot_be_imported_is_not_offered(monkeypatch):
    monkeypatch.setitem(sys.modules, "lightgbm", None)
    problem = messy_problem()
    assert "lightgbm" not in models_for(problem.task)
    assert "brew install libomp" in unavailable_models(problem.task)["lightgbm"]
    with pytest.raises(InputError, match=r"LightGBM is not installed.*pip install lightgbm"):
        cvcore.evaluate(problem, "lightgbm")
    assert {member.key for member in Model("blend").members(problem).values()} == {
        "logistic",
        "boosting",
        "extra_trees",
    }


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Model("blend", C=1), "has no settings"),
        (lambda: Tuned("blend"), "tunes itself"),
        (lambda: Model("lightgbm", n_estimator=5), "no parameter"),
    ],
)
def test_settings_that_do_not_exist_are_refused(make, message):
    with pytest.raises(InputError, match=message):
        cvcore.evaluate(messy_problem(), make())


def test_lightgbm_splits_a_category_on_a_small_table():
    random = np.random.default_rng(0)
    shop = random.integers(8, size=180)
    problem = plain_problem({"shop": np.array([*"abcdefgh"])[shop]}, 3 * (shop % 3) + random.normal(size=180))
    assert cvcore.evaluate(problem, "lightgbm", KFold(3)).score(metric="r2").estimate > 0.75
