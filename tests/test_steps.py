import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score

import cvcore
from cvcore import InputError, Model, Tuned
from cvcore.steps import PCA, LogTarget, SelectBest
from cvcore.techniques import KFold
from tests.examples import assert_same_as_refit, messy_problem, plain_problem
from tests.export.running import assert_reproduced, run_scripts


def skewed(zeros=False):
    random = np.random.default_rng(0)
    X = random.normal(size=(120, 6))
    y = np.exp(2 + X[:, 0] + X[:, 1] + random.normal(0, 0.1, 120))
    return plain_problem(X, np.floor(y) if zeros else y, task="regression")


def test_steps_give_the_refit_and_are_in_the_script(tmp_path):
    classifiers = [
        Model("logistic", steps=[SelectBest(2)]),
        Model("tree", steps=[PCA(2)]),
        Model("lightgbm", steps=[PCA(2), SelectBest(4)], n_estimators=5),
        Tuned("logistic", steps=[SelectBest()], k=[1, 3], C=[0.1, 1.0], inner=2),
    ]
    regressors = [
        Model("ridge", steps=[LogTarget()]),
        Tuned("svm", steps=[LogTarget(), PCA()], n_components=[2, 5], C=[0.1, 1.0], inner=2),
    ]
    results = {
        "classes": cvcore.evaluate(messy_problem(), classifiers, KFold(2)),
        "numbers": cvcore.evaluate(skewed(zeros=True), regressors, KFold(2)),
    }
    outcomes = run_scripts(results, tmp_path)
    for name, result in results.items():
        assert_reproduced(result, outcomes[name])
        for model in result.models:
            assert_same_as_refit(result, model)


def test_a_log_target_is_scored_in_the_targets_units():
    result = cvcore.evaluate(skewed(), [Model("ridge", steps=[LogTarget()]), "ridge"], KFold(5))
    logged, plain = (result.score(model, "r2").estimate for model in result.models[:2])
    assert logged > 0.95 and plain < 0.7
    assert "Ridge regression with a log target" in cvcore.to_html(result)


def test_a_zero_among_the_test_rows_does_not_choose_the_logarithm():
    problem, pairs = skewed(), [(np.arange(20, 120), np.arange(20))]
    y = problem.y.to_numpy().copy()
    y[0] = 0
    with_zero, model = plain_problem(problem.X, y, task="regression"), Model("linear", steps=[LogTarget()])

    def predicted(problem, pairs):
        return cvcore.evaluate(problem, model, pairs).run().predictions.predicted

    X = problem.X.to_numpy()
    by_log = np.exp(LinearRegression().fit(X[20:], np.log(y[20:])).predict(X[:20]))
    np.testing.assert_allclose(predicted(problem, pairs), by_log)
    np.testing.assert_allclose(predicted(with_zero, pairs), by_log)
    by_log1p = np.expm1(LinearRegression().fit(X[:100], np.log1p(y[:100])).predict(X[100:]))
    np.testing.assert_allclose(predicted(with_zero, [(np.arange(100), np.arange(100, 120))]), by_log1p)


@pytest.mark.parametrize("step", [SelectBest(20), PCA(10)])
def test_wide_noise_stays_at_chance(step):
    random = np.random.default_rng(0)
    problem = plain_problem(random.normal(size=(200, 1000)), np.arange(200) % 2)
    result = cvcore.evaluate(problem, Model("logistic", steps=[step]), KFold(3))
    score = result.score(metric="accuracy")
    assert abs(score.estimate - 0.5) < 0.1
    np.testing.assert_allclose(score.folds, cross_val_score(result.pipeline(), problem.X, problem.y, cv=result.splits))


def test_noise_stays_at_chance_with_a_log_target():
    random = np.random.default_rng(0)
    problem = plain_problem(random.normal(size=(200, 5)), random.lognormal(size=200))
    assert cvcore.evaluate(problem, Model("ridge", steps=[LogTarget()])).score(metric="r2").estimate < 0.02


def test_the_order_of_steps_does_not_matter_and_a_spec_holds_them():
    one, other = (Model("ridge", steps=steps) for steps in ([PCA(2), SelectBest(4)], [SelectBest(4), PCA(2)]))
    assert one == other != Model("ridge", steps=[PCA(3), SelectBest(4)])
    spec = cvcore.Spec(models=[one, Tuned(one, k=[2, 4])])
    assert cvcore.Spec.from_json(spec.to_json()) == spec


@pytest.mark.parametrize(
    ("tuned", "count"),
    [(Tuned("linear", steps=[PCA()]), 2), (Tuned("knn", n_neighbors=[1, 5, 9, 100]), 3)],
    ids=["columns", "rows"],
)
def test_a_search_counts_only_the_settings_that_can_be_fitted(tuned, count):
    result = cvcore.evaluate(problem := skewed(), tuned, KFold(2))
    assert len(cvcore.nested(result).search.tried) == len(tuned.candidates_for(problem, result.splits)) == count
    assert tuned.fits(problem, result.splits) == count * 5 + 1
    assert_same_as_refit(result, tuned.key)


@pytest.mark.parametrize(
    ("task", "steps", "message"),
    [
        ("regression", lambda: [SelectBest(0)], "whole number from 1"),
        ("regression", lambda: [SelectBest([1, 2])], "give them to Tuned"),
        ("regression", lambda: [PCA(50)], "cannot be made from 8 columns"),
        ("regression", lambda: [PCA(2), PCA(3)], "more than once"),
        ("regression", lambda: ["pca"], "not a step"),
        ("regression", lambda: [LogTarget()], "has no logarithm"),
        ("classification", lambda: [LogTarget()], "holds classes"),
    ],
)
def test_a_step_that_cannot_work_is_refused_with_the_remedy(task, steps, message):
    with pytest.raises(InputError, match=message):
        cvcore.evaluate(messy_problem(task), Model("tree", steps=steps()))
