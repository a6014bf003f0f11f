import numpy as np
import pytest
from sklearn import model_selection
from sklearn.datasets import load_iris, make_classification

import cvcore
from cvcore import InputError, Tuned, techniques
from cvcore.analysis.partial_scores import PartialScores
from cvcore.runtime.jobs import current_job
from cvcore.tuning import search as searching
from tests.examples import assert_same_as_refit, messy_problem, plain_problem
from tests.runtime.chores import in_job

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def labelled(n_classes=2, n_rows=60, **options):
    X, y = make_classification(n_rows, 5, n_informative=3, n_classes=n_classes, random_state=0)
    return plain_problem(X, np.array(["a", "b", "c"])[y], **options)


def assert_same_search(result):
    search, X, y = result.run().predictions.search, result.problem.X, result.problem.y
    for fold, (train, _) in enumerate(result.splits):
        fitted = result.pipeline().fit(X.iloc[train], y.iloc[train])
        chosen = search.candidates[search.chosen[fold]]
        assert fitted.best_params_ == {f"model__{name}": chosen.params[name] for name in search.grid}
        means = search.scores[fold].mean(axis=1)
        np.testing.assert_allclose(
            search.metric.sign * fitted.cv_results_["mean_test_score"], means[np.isfinite(means)]
        )


def test_nested_scores_equal_grid_search_inside_cross_validate():
    problem = plain_problem(*load_iris(return_X_y=True))
    result = cvcore.evaluate(problem, Tuned("knn", n_neighbors=[1, 5, 15]), techniques.KFold(3), seed=2)
    inner = model_selection.StratifiedKFold(5, shuffle=True, random_state=2)
    plain = cvcore.Model("knn").pipeline(problem, 2)
    theirs = model_selection.cross_validate(
        model_selection.GridSearchCV(plain, {"model__n_neighbors": [1, 5, 15]}, cv=inner),
        problem.X,
        problem.y,
        cv=list(result.splits),
        return_estimator=True,
    )
    search = result.run().predictions.search
    np.testing.assert_allclose(result.score().folds, theirs["test_score"])
    assert search.chosen.tolist() == [each.best_index_ for each in theirs["estimator"]]
    assert search.best_scores.tolist() == [each.best_score_ for each in theirs["estimator"]]
    assert type(result.pipeline().cv) is model_selection.StratifiedKFold


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("metric", ["f1", "precision", "mcc", "roc_auc", "average_precision", "log_loss", "brier"])
def test_metrics_choose_as_scikit_learn_does(metric, n_classes):
    problem = labelled(n_classes, **({"positive": "a"} if n_classes == 2 else {}))
    tuned = Tuned("logistic", C=[0.001, 0.01, 1.0], metric=metric, inner=2)
    assert_same_search(cvcore.evaluate(problem, tuned, techniques.HoldOut()))


@pytest.mark.parametrize("task", ["classification", "regression"])
@pytest.mark.parametrize(
    "technique", [techniques.GroupKFold(2), techniques.TimeOrdered(2), techniques.Bootstrap(2)], ids=lambda t: t.key
)
def test_refitting_the_pipeline_gives_the_predictions(task, technique):
    tuned = Tuned("tree", max_depth=[1, 4], inner=2)
    assert_same_as_refit(cvcore.evaluate(messy_problem(task), tuned, technique), "tree")


@pytest.mark.parametrize("model", [Tuned("svm", C=[0.1, 10], inner=2), Tuned("lasso", alpha=[1, 0.01], inner=2)])
def test_regressors_that_scale_their_target_are_searched_too(model):
    assert_same_as_refit(cvcore.evaluate(messy_problem("regression"), model, techniques.HoldOut()), model.key)


def inner_rows(problem, technique):
    result = cvcore.evaluate(problem, Tuned("tree", max_depth=[1, 2]), technique)
    folds = result.run().predictions.search.folds
    return [(rows[a], rows[b]) for rows, _ in result.splits for a, b in folds.within(rows)[0]]


def test_inner_folds_keep_groups_times_and_drawn_copies_apart():
    problem = messy_problem()
    for train, test in inner_rows(problem, techniques.GroupKFold(3)):
        assert not set(problem.groups.iloc[train]) & set(problem.groups.iloc[test])
    for train, test in inner_rows(problem, techniques.TimeOrdered(2)):
        assert problem.time.iloc[train].max() < problem.time.iloc[test].min()
    for train, test in inner_rows(labelled(), techniques.Bootstrap(2)):
        assert not set(train) & set(test)


def test_settings_that_need_more_rows_are_passed_over():
    result = cvcore.evaluate(labelled(n_rows=30), Tuned("knn", inner=2), techniques.KFold(2))
    assert np.isnan(result.run().predictions.search.scores[0][:4]).all()
    assert_same_search(result)


def test_folds_that_cannot_be_scored_are_passed_over():
    X = np.random.default_rng(0).normal(size=(40, 2))
    problem = plain_problem(X, X[:, 0] > np.sort(X[:, 0])[-5])
    tuned = Tuned("tree", max_depth=[1, 2], metric="roc_auc")
    result = cvcore.evaluate(problem, tuned, techniques.StratifiedKFold(2))
    assert result.run().predictions.search.scores[0].shape == (2, 2)
    assert_same_search(result)


def test_batches_do_not_change_the_answer(monkeypatch):
    def probabilities():
        return cvcore.evaluate(labelled(), Tuned("knn"), techniques.KFold(4)).run().predictions.probabilities

    whole = probabilities()
    monkeypatch.setattr(searching, "MOST_CELLS", 1)
    np.testing.assert_array_equal(probabilities(), whole)


def test_outer_folds_are_announced_as_they_finish_and_inner_ones_never(monkeypatch):
    monkeypatch.setattr(searching, "CORES", 2)
    monkeypatch.setattr(searching, "ROUND_SECONDS", 1e-9)
    tuned = Tuned("logistic")

    def watched():
        return cvcore.evaluate(labelled(), tuned, techniques.KFold(5)), current_job().partial_results

    result, heard = in_job(watched)
    own = [each for each in heard if each.learner.key != "baseline"]
    assert [(each.learner, list(each.folds)) for each in own] == [(tuned, [0, 1]), (tuned, [2, 3]), (tuned, [4])]
    assert PartialScores.of(own, result.problem, "log_loss").score.estimate == result.score(metric="log_loss").estimate
    assert_same_search(result)


def test_a_single_value_is_fixed_and_equal_searches_are_equal():
    tuned = Tuned("knn", weights="distance")
    assert list(tuned.grid) == ["n_neighbors"]
    assert {each.params["weights"] for each in tuned.candidates} == {"distance"}
    assert len({Tuned("knn", n_neighbors=np.array([1, 3])), Tuned("knn", n_neighbors=[1, 3])}) == 1
    assert list(Tuned("knn", metric=["euclidean", "manhattan"]).grid) == ["metric"]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Tuned("lda"), "no settings to tune"),
        (lambda: Tuned("knn", n_neighbors=[]), "no values"),
        (lambda: Tuned("knn", n_neighbors=range(1, 2000)), "limit is 1,000"),
        (lambda: Tuned("knn", n_neighbors=[500]), "fewer neighbours"),
        (lambda: Tuned("knn", depth=[1]), "no parameter"),
        (lambda: Tuned("knn", inner=1), "cannot be 1"),
        (lambda: Tuned("knn", inner="five"), "cannot make inner folds"),
        (lambda: Tuned("knn", inner=500), "cannot be split again"),
        (lambda: Tuned("svm", metric="log_loss"), "no probabilities"),
        (lambda: Tuned("logistic", C=[-1]), "'C' parameter"),
    ],
)
def test_bad_searches_say_why(make, message):
    with pytest.raises(InputError, match=message):
        cvcore.evaluate(labelled(), make())
