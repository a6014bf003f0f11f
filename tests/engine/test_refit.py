"""Refits, and how they join what the shortcuts leave."""

import warnings

import numpy as np
import pytest

import cvcore
from cvcore import InputError, Model, techniques
from cvcore.runtime.jobs import Job, current_job
from tests.engine.awkward import ROWS, awkward_problem, kinds_of_splits
from tests.examples import assert_same_as_refit, messy_problem, plain_problem


def test_declined_folds_are_refitted_and_put_in_their_place():
    problem = awkward_problem("constant but once", 4)
    splits = techniques.Splits.from_tests(ROWS, [[9, 8], [3, 20, 21], [30], [1, 40], [50, 51]])
    result = cvcore.evaluate(problem, ["logistic", "lda", "knn", Model("lda", solver="lsqr")], splits)
    for model in result.models:
        assert_same_as_refit(result, model)


def test_every_fold_is_announced_once():
    problem, splits = awkward_problem("nearly collinear", 0), kinds_of_splits(ROWS)["leave-one-out"]

    def announced():
        cvcore.evaluate(problem, ["linear", "ridge"], splits)
        return [(each.learner.key, fold) for each in current_job().partial_results for fold in each.folds]

    job = Job(announced)
    assert job.wait(120)
    assert sorted(job.value) == [(key, fold) for key in ("baseline", "linear", "ridge") for fold in range(ROWS)]


def test_parameters_that_name_a_class_mean_its_label():
    problem = awkward_problem("clean", 2)
    models = [Model("logistic", class_weight={1: 9, 2: 1}), Model("baseline", strategy="constant", constant=1)]
    result = cvcore.evaluate(plain_problem(problem.X, problem.y + 1), models, techniques.KFold(2))
    for model in result.models:
        assert_same_as_refit(result, model)


def test_a_row_tested_twice_in_one_fold_is_taken_from_training_once():
    result = cvcore.evaluate(awkward_problem("clean", 0), "ridge", [(np.arange(2, ROWS), np.array([0, 1, 1]))])
    assert_same_as_refit(result, "ridge")


@pytest.mark.parametrize("n_classes", [2, 3])
def test_margins_are_the_decision_function(n_classes):
    problem = awkward_problem("ties", n_classes)
    result = cvcore.evaluate(problem, "svm", techniques.HoldOut(0.3))
    train, test = result.splits[0]
    expected = (
        result.pipeline().fit(problem.X.iloc[train], problem.y.iloc[train]).decision_function(problem.X.iloc[test])
    )
    margins = result.run().predictions.margins
    np.testing.assert_allclose(margins[:, 1] if n_classes == 2 else margins, expected, rtol=0, atol=1e-12)
    assert_same_as_refit(result, "svm")


def test_tied_neighbours_fall_as_in_a_refit_with_all_threads():
    random = np.random.default_rng(0)
    X = {f"c{n}": random.choice(list("abcdef"), 900) for n in range(3)}
    result = cvcore.evaluate(plain_problem(X, random.choice(["no", "yes"], 900)), "knn", techniques.KFold(3))
    assert_same_as_refit(result, "knn")


def test_estimators_warnings_stay_out_of_sight():
    with warnings.catch_warnings(record=True, action="always") as caught:
        cvcore.evaluate(messy_problem(), Model("logistic", max_iter=1), techniques.KFold(2))
        cvcore.evaluate(awkward_problem("collinear", 0), Model("lasso", alpha=1e-6, max_iter=1), techniques.KFold(2))
    assert [str(each.message) for each in caught] == []


@pytest.mark.parametrize("key", ["tree", "forest"])
def test_numbers_too_large_for_a_tree_are_explained(key):
    problem = plain_problem({"x": np.arange(20) * 1e39}, list("ab") * 10)
    with pytest.raises(InputError, match=r"“x” reach 2e\+40, which is too large for a tree"):
        cvcore.evaluate(problem, key, techniques.KFold(2))


@pytest.mark.parametrize("key", ["lasso", "svm"])
def test_default_regressors_do_not_depend_on_the_targets_units(key):
    problem = awkward_problem("gaps", 0)
    scores = [
        cvcore.evaluate(plain_problem(problem.X, problem.y * unit, task="regression"), key, techniques.KFold(3)).score()
        for unit in (1e-3, 1e5)
    ]
    assert scores[0].estimate == pytest.approx(scores[1].estimate, abs=1e-3)
    assert scores[0].estimate > 0.3


def test_naive_bayes_is_not_overruled_by_rare_categories(real_files):
    problem = cvcore.define_problem(cvcore.read_table(real_files / "credit-g.arff"))
    result = cvcore.evaluate(problem, "naive_bayes")
    assert result.score().estimate > result.score("baseline").estimate


def test_equal_rows_keep_their_tie_in_an_svm():
    random = np.random.default_rng(0)
    X = random.normal(size=(31, 13))[random.integers(31, size=403)]
    result = cvcore.evaluate(plain_problem(X, random.integers(2, size=403)), "svm", techniques.HoldOut(0.5))
    distinct = np.unique(X[result.splits.test_rows], axis=0)
    assert len(np.unique(result.run().predictions.margins[:, 1])) == len(distinct)


def test_a_class_of_one_row_asks_for_more_rows_not_for_other_folds():
    with pytest.raises(InputError, match="The only other row"):
        cvcore.evaluate(plain_problem({"x": np.arange(12)}, [0] * 11 + [1]))
