import numpy as np
import pytest
from sklearn import datasets, metrics, model_selection

import cvcore
from cvcore import techniques
from cvcore.scoring import METRICS
from tests.examples import messy_problem, plain_problem

MANY_CLASSES = {"precision": "_macro", "recall": "_macro", "f1": "_macro", "roc_auc": "_ovr"}


@pytest.mark.parametrize("model", ["knn", "tree"])
@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_fold_scores_equal_those_of_scikit_learn(model, n_classes):
    task = "classification" if n_classes else "regression"
    source = messy_problem(task, n_rows=90, n_classes=n_classes or 2)
    problem = plain_problem(source.X, source.outcomes, task=task, positive=1 if n_classes == 2 else None)
    result = cvcore.evaluate(problem, model, techniques.StratifiedKFold(3))
    scoring = {key: METRICS[key].sklearn_name + MANY_CLASSES.get(key, "") * (n_classes > 2) for key in result.metrics}
    expected = model_selection.cross_validate(
        result.pipeline(), problem.X, problem.y, cv=result.splits, scoring=scoring
    )
    table = result.fold_scores.query("model == @model")
    for key in result.metrics:
        sign = 1 if METRICS[key].higher_is_better else -1
        np.testing.assert_allclose(table.score[table.metric == key], sign * expected[f"test_{key}"], err_msg=key)


def test_leave_one_out_pools_counts_and_rankings():
    result = cvcore.evaluate(
        plain_problem(*datasets.load_breast_cancer(return_X_y=True), positive=1),
        "logistic",
        techniques.LeaveOneOut(),
    )
    summary, rows = result.summary.set_index(["model", "metric"]), result.predictions_of()
    assert summary.estimate["logistic", "f1"] == pytest.approx(0.983, abs=1e-3)
    assert summary.fold_mean["logistic", "f1"] == pytest.approx(0.619, abs=1e-3)
    assert summary.estimate["logistic", "roc_auc"] == pytest.approx(metrics.roc_auc_score(rows.actual, rows["p(1)"]))
    assert summary.estimate["baseline", "roc_auc"] == 0.5
    assert "Undefined in 569 of 569 folds" in summary.note["logistic", "roc_auc"]


def test_leave_one_out_pools_errors():
    result = cvcore.evaluate(plain_problem(*datasets.load_diabetes(return_X_y=True)), "ridge", techniques.LeaveOneOut())
    rows = result.predictions_of()
    assert result.score("ridge", "rmse").estimate == pytest.approx(54.8, abs=0.05)
    assert result.score("ridge", "r2").estimate == pytest.approx(metrics.r2_score(rows.actual, rows.predicted))
    assert np.isnan(result.score("ridge", "r2").folds).all()


def test_the_bar_to_beat_is_not_the_leave_one_out_artefact():
    result = cvcore.evaluate(plain_problem(*datasets.load_iris(return_X_y=True)), "lda", techniques.LeaveOneOut())
    refitted = result.predictions_of("baseline")
    assert (refitted.actual == refitted.predicted).sum() == 0
    assert result.score("baseline", "accuracy").estimate == pytest.approx(1 / 3)


def test_roc_auc_is_averaged_over_folds_and_over_left_out_pairs():
    for technique in (techniques.StratifiedKFold(3), techniques.LeavePOut(2)):
        score = cvcore.evaluate(messy_problem(n_rows=16), "lda", technique).score("lda", "roc_auc")
        assert score.averaged
        assert score.estimate == pytest.approx(np.nanmean(score.folds))


def test_a_one_class_fold_is_undefined_not_zero():
    problem = plain_problem({"x": np.sin(np.arange(30))}, ["a"] * 10 + ["a", "b"] * 10, positive="b")
    result = cvcore.evaluate(problem, "tree", techniques.KFold(3, shuffle=False))
    for metric in ("recall", "mcc", "roc_auc", "average_precision"):
        score = result.score("tree", metric)
        assert np.isnan(score.folds).tolist() == [True, False, False]
        assert "1 of 3 folds" in score.note
        assert np.isfinite(score.estimate)


def test_text_labels_are_scored_for_the_positive_class():
    result = cvcore.evaluate(messy_problem(), "logistic")
    rows = result.predictions_of()
    assert result.score(metric="f1").estimate == pytest.approx(
        metrics.f1_score(rows.actual, rows.predicted, pos_label="yes")
    )
