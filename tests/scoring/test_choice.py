import pickle
from functools import partial

import numpy as np
import pytest
from sklearn import metrics
from sklearn.svm import SVC

import cvcore
from cvcore import lead_metric, scoring, techniques
from cvcore.scoring.verdict import verdict
from tests.examples import assert_same_as_refit, messy_problem, plain_problem

X = np.random.default_rng(0).normal(size=(400, 2))
NOISY = X[:, 0] + np.random.default_rng(1).normal(size=400)


@pytest.mark.parametrize(
    ("y", "key"),
    [
        (NOISY, "r2"),
        (np.exp(1.5 * NOISY), "mae"),
        (NOISY > 0, "accuracy"),
        (NOISY > 2.2, "roc_auc"),
        (np.array(list("abc"))[np.digitize(NOISY, [-2, 2])], "balanced_accuracy"),
    ],
)
def test_the_lead_metric_is_every_default(y, key):
    result = cvcore.evaluate(plain_problem(X, y))
    assert lead_metric(result.problem) == lead_metric(result) == result.score().metric.key == key
    assert np.isfinite(result.score().interval).all()
    assert verdict(result) == verdict(result, None, key)
    assert cvcore.compare_models(result).metric.key == key


def test_one_wild_prediction_changes_the_lead_of_a_result():
    result = cvcore.evaluate(plain_problem(np.r_[X[1:], [[300, 0]]], np.r_[NOISY[1:], 0]))
    assert (lead_metric(result.problem), lead_metric(result)) == ("r2", "mae")


@pytest.mark.parametrize(
    ("task", "function", "key"),
    [
        ("regression", lambda actual, predicted: np.abs(actual - predicted).mean(), "mae"),
        ("regression", metrics.r2_score, "r2"),
        ("classification", metrics.f1_score, "f1"),
        ("classification", lambda actual, probability: np.mean(((actual == "yes") - probability) ** 2), "brier"),
    ],
)
def test_a_function_scores_as_the_metric_that_it_copies(task, function, key):
    result = cvcore.evaluate(messy_problem(task, n_rows=300), ["knn", "tree"], techniques.KFold(5))
    own, known = result.score(metric=function), result.score(metric=key)
    assert own.metric.higher_is_better == known.metric.higher_is_better
    assert [own.estimate, *own.folds] == pytest.approx([known.estimate, *known.folds])
    assert np.ptp(own.interval) == pytest.approx(np.ptp(known.interval), rel=0.3)
    assert cvcore.compare(result, function).difference[0] == pytest.approx(cvcore.compare(result, key).difference[0])
    assert scoring.beats_baseline(result, metric=function)
    assert cvcore.compare_models(result, function).conclusion and verdict(result, None, function)


def test_a_function_tunes_as_in_scikit_learn():
    tuned = cvcore.Tuned("knn", n_neighbors=[1, 5, 15], metric=partial(metrics.fbeta_score, beta=2))
    result = cvcore.evaluate(messy_problem(), tuned, techniques.KFold(3))
    assert_same_as_refit(result, None)
    assert cvcore.nested(result).outer.metric.title == "fbeta_score"
    tuning = cvcore.tune(result.problem, tuned)
    assert "fbeta_score" in tuning.tested_in_words(tuning.test())


@pytest.mark.parametrize("function", [lambda one: 1, lambda a, b: 0.5, lambda a, b: a - b, metrics.get_scorer("r2")])
def test_a_function_that_is_no_metric_is_refused(function):
    with pytest.raises(cvcore.InputError, match="Give a function"):
        cvcore.evaluate(plain_problem(X, NOISY)).score(metric=function)


@pytest.mark.parametrize(("task", "model"), [("regression", "ridge"), ("classification", SVC())])
@pytest.mark.parametrize("technique", [techniques.GroupKFold(3), techniques.TimeOrdered(3)])
def test_a_result_pickles_after_it_has_been_looked_at(task, model, technique):
    result = cvcore.evaluate(messy_problem(task), [model, cvcore.Tuned("knn", n_neighbors=[1, 3])], technique)
    result.summary, result.predictions, result.fold_scores, result.score(metric=lambda a, b: np.mean(a == b))
    cvcore.audit(result), cvcore.compare_models(result), cvcore.subgroups(result), cvcore.to_html(result)
    assert pickle.loads(pickle.dumps(result)).summary.equals(result.summary)
    assert repr(pickle.loads(pickle.dumps(result.score()))) == repr(result.score())


def test_a_score_is_one_line():
    score = cvcore.evaluate(plain_problem(X, NOISY), None, techniques.KFold(5)).score()
    assert repr(score) == f"<Score: R² {score}, by shuffled 5-fold>"
