"""Slips that are easy to make in a notebook each get their remedy."""

import subprocess
import sys
import warnings

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC

import cvcore
from cvcore import InputError, Model, techniques
from cvcore.studies.subsample import subsample
from tests.examples import messy_frame, messy_problem, plain_problem


@pytest.fixture(scope="module")
def result():
    return cvcore.evaluate(messy_problem(), ["logistic", "tree"], techniques.KFold(3))


@pytest.mark.parametrize(
    "name",
    [
        "compare_models",
        "compare_techniques",
        "final_model",
        "importance",
        "learning_curve",
        "nested",
        "permutation_test",
        "script_files",
        "sweep_k",
        "to_html",
        "to_script",
    ],
)
def test_a_problem_in_place_of_a_result(result, name):
    with pytest.raises(InputError, match="Call evaluate first"):
        getattr(cvcore, name)(result.problem)


@pytest.mark.parametrize(
    ("slip", "remedy"),
    [
        (lambda result: techniques.KFold(n_splits=5), "Use k, shuffle or repeats"),
        (lambda result: techniques.LeaveOneOut(random_state=0), "a seed goes to evaluate"),
        (lambda result: techniques.KFold().split(messy_frame()), "define_problem"),
        (lambda result: cvcore.evaluate(messy_frame()), "define_problem"),
        (lambda result: cvcore.with_models(result.problem, "tree"), "Call evaluate"),
        (lambda result: cvcore.evaluate(result.problem, cv=5), r"'cv'.*evaluate\(problem, models=..., technique="),
        (lambda result: cvcore.Tuned("knn", {"n_neighbors": [1, 3]}), "parameter=value"),
        (lambda result: cvcore.Model(["tree"]), "Choose baseline"),
        (lambda result: cvcore.Tuned("lasso", alpha=[None, 1.0]), "Give numbers only"),
        (lambda result: cvcore.evaluate(result.problem, GridSearchCV(SVC, {"C": [1]})), "estimator instance"),
        (lambda result: cvcore.evaluate(messy_problem(n_rows=80), "tree", result.splits), "result.technique"),
        (lambda result: cvcore.evaluate(messy_problem(n_classes=3), SVC(decision_function_shape="ovo")), "pairs of"),
        (lambda result: cvcore.evaluate(messy_problem("regression"), Model("tree", criterion="poisson")), "negative"),
        (lambda result: result.over_folds("knn", "f1"), "Choose logistic"),
        (lambda result: subsample(result.problem, 0.5), "whole number"),
        (lambda result: cvcore.set_aside(messy_frame()), "define_problem"),
        (lambda result: cvcore.tune(messy_frame(), "knn"), "define_problem"),
        (lambda result: cvcore.tune(result.problem, "knn", 0.2), "set_aside"),
        (lambda result: cvcore.tune(result.problem, "knn", result.splits), "set_aside"),
        (lambda result: cvcore.to_csv(result.problem, "folds"), "Call evaluate"),
        (lambda result: cvcore.to_html(result, row=True), "Use title, note, rows"),
        (lambda result: cvcore.to_html(result, image_format="gif"), "'png', 'svg'"),
        (lambda result: cvcore.to_html(result, comparison=cvcore.compare(result)), "Call compare_models"),
        (lambda result: cvcore.to_html(result, tuning=result), "Call tune"),
    ],
)
def test_slips(result, slip, remedy):
    with pytest.raises(InputError, match=remedy):
        slip(result)


def test_a_rare_class_is_split_quietly():
    problem = plain_problem(np.random.default_rng(0).normal(size=(22, 2)), ["a"] * 20 + ["b"] * 2)
    with warnings.catch_warnings(action="error"):
        assert len(techniques.StratifiedKFold(5).split(problem)) == 5


def test_importing_cvcore_leaves_scikit_learns_warnings_on():
    code = "import cvcore, sklearn.model_selection as m; y = [0, 0, 0, 1]; list(m.StratifiedKFold(2).split(y, y))"
    assert (
        "least populated class" in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    )
