import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from sklearn import model_selection
from sklearn.datasets import make_classification

import cvcore
from cvcore import InputError, Model, Tuned, techniques
from cvcore.charts import tuning as charts
from cvcore.models import MODELS
from cvcore.tuning.space import typed_values
from tests.examples import messy_problem, plain_problem

NEIGHBOURS = Tuned("knn", n_neighbors=[1, 5, 15, 25])


@pytest.fixture(scope="module")
def problem():
    return plain_problem(*make_classification(100, 4, n_redundant=0, weights=[0.7], flip_y=0, random_state=0))


def test_the_test_set_keeps_the_mix_of_classes(problem):
    test = cvcore.set_aside(problem, 0.2).test(0)
    assert np.bincount(problem.outcomes[test]).tolist() == [14, 6]


def test_the_test_set_is_whole_groups_or_the_latest_rows():
    problem = messy_problem()
    train, test = cvcore.set_aside(problem, 0.3, technique=techniques.GroupKFold())[0]
    assert not set(problem.groups.iloc[train]) & set(problem.groups.iloc[test])
    train, test = cvcore.set_aside(problem, 0.3, technique=techniques.TimeOrdered())[0]
    assert problem.time.iloc[train].max() < problem.time.iloc[test].min()
    assert abs(len(test) - 18) <= 3


def test_the_steps_equal_grid_search_then_one_score(problem):
    tuning = cvcore.tune(problem, NEIGHBOURS)
    train, test = tuning.holdout[0]
    theirs = model_selection.GridSearchCV(
        Model("knn").pipeline(problem, 0),
        {"model__n_neighbors": [1, 5, 15, 25]},
        cv=model_selection.StratifiedKFold(5, shuffle=True, random_state=0),
        return_train_score=True,
    ).fit(problem.X.iloc[train], problem.y.iloc[train])
    np.testing.assert_allclose(tuning.table.score, theirs.cv_results_["mean_test_score"])
    np.testing.assert_allclose(tuning.table.training, theirs.cv_results_["mean_train_score"])
    np.testing.assert_allclose(tuning.table.standard_error, theirs.cv_results_["std_test_score"] / 2)
    assert tuning.best.params["n_neighbors"] == theirs.best_params_["model__n_neighbors"]
    assert tuning.test().score().estimate == theirs.score(problem.X.iloc[test], problem.y.iloc[test])


def test_changing_the_rows_set_aside_changes_nothing_but_the_test_score(problem):
    before = cvcore.tune(problem, NEIGHBOURS)
    test, X, y = before.holdout.test(0), problem.X.copy(), problem.y.copy()
    X.iloc[test] *= 50
    y.iloc[test] = 1 - y.iloc[test]
    after = cvcore.tune(plain_problem(X, y), NEIGHBOURS, before.holdout)
    assert (after.best, after.simplest) == (before.best, before.simplest)
    assert after.table.equals(before.table)
    assert after.test().score().estimate < 0.5 < before.test().score().estimate


@pytest.mark.parametrize("values", [[1, 3, 5, 9, 15, 25, 60], [60, 9, 1, 25, 3, 15, 5]])
def test_the_simplest_setting_within_a_standard_error(problem, values):
    tuning = cvcore.tune(problem, Tuned("knn", n_neighbors=values))
    best = tuning.table.loc[tuning.table.score.idxmax()]
    close = tuning.table[tuning.table.score >= best.score - best.standard_error]
    assert tuning.simplest.params["n_neighbors"] == close.n_neighbors.max() < 60


@pytest.mark.parametrize("grid", [{}, {"weights": ["uniform", "distance"]}])
@pytest.mark.parametrize(("inner", "has_error"), [(techniques.HoldOut(), False), (2, True)])
def test_a_standard_error_is_mentioned_only_where_there_is_one(problem, inner, has_error, grid):
    tuning = cvcore.tune(problem, Tuned("knn", n_neighbors=[1, 15], inner=inner, **grid))
    assert tuning.table.standard_error.notna().all() == has_error
    assert ("standard error" in tuning.no_simpler_in_words) == has_error
    assert ("standard error" in charts.search_chart(tuning).to_json()) == has_error


@pytest.mark.parametrize("model", [Tuned("svm", C=[1, 10], gamma=[0.1, 1], inner=2), Tuned("tree", metric="mae")])
def test_the_search_is_drawn_as_a_heat_map_or_a_curve(model):
    tuning = cvcore.tune(messy_problem("regression"), model)
    assert charts.search_chart(tuning).data[0]["type"] == ("heatmap" if len(model.grid) == 2 else "scatter")


def test_on_noise_the_nested_score_is_at_chance_and_the_inner_one_is_not():
    found = []
    for seed in range(12):
        random = np.random.default_rng(seed)
        problem = plain_problem(random.normal(size=(60, 5)), random.permutation(60) % 2)
        model = Tuned("knn", n_neighbors=[1, 3, 5, 9, 15], inner=3)
        found.append(cvcore.nested(cvcore.evaluate(problem, model, techniques.StratifiedKFold(5))))
    assert abs(np.mean([each.outer.estimate for each in found]) - 0.5) < 0.04
    assert np.mean([each.inner - each.outer.estimate for each in found]) > 0.04


def test_an_outer_folds_inner_result_leaves_its_test_rows_unused(problem):
    found = cvcore.nested(cvcore.evaluate(problem, NEIGHBOURS, techniques.KFold(3)))
    inner = found.inner_result(1)
    assert set(inner.splits.test_rows) == set(found.result.splits.train(1))
    assert inner.score().folds.mean() == found.table.inner[1]
    assert charts.nested_chart(found).data


def test_the_gap_is_between_scores_that_are_aggregated_alike():
    result = cvcore.evaluate(messy_problem("regression"), Tuned("ridge", metric="rmse"), techniques.KFold(3))
    found = cvcore.nested(result)
    assert found.outer_mean == found.table.outer.mean() < found.outer.estimate


def test_a_best_value_at_the_end_of_the_range_is_pointed_out():
    problem = messy_problem("regression")
    assert "penalty is at the end" in cvcore.tune(problem, Tuned("ridge", alpha=[1e2, 1e3, 1e4])).hint
    assert cvcore.tune(problem, Tuned("ridge", alpha=[1e3, 1e4])).hint == ""


def test_only_a_tuned_model_has_a_nested_score(problem):
    with pytest.raises(InputError, match="was not tuned"):
        cvcore.nested(cvcore.evaluate(problem, "knn"))


LOAD = """
import pickle, sys
sys.modules["cvcore"] = None
model, rows = (pickle.load(open(name, "rb")) for name in ("model.pkl", "rows.pkl"))
print(*model.predict(rows[model.feature_names_in_]))
"""


def test_the_final_model_is_the_search_on_all_rows_and_loads_without_cvcore(tmp_path):
    problem = replace(messy_problem(), structure="groups")
    model = Tuned("logistic", C=[0.01, 1.0], inner=2)
    final = cvcore.final_model(cvcore.evaluate(problem, model, techniques.GroupKFold(2)))
    theirs = model.pipeline(problem, 0).fit(problem.X, problem.y)
    (tmp_path / "model.pkl").write_bytes(final.to_bytes())
    problem.table.frame.to_pickle(tmp_path / "rows.pkl")
    loaded = subprocess.run([sys.executable, "-c", LOAD], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert final.learner.params["C"] == theirs.best_params_["model__C"]
    assert loaded.stdout.split() == theirs.predict(problem.X).tolist()


def test_typed_values_are_read_and_put_simplest_first():
    assert typed_values(MODELS["tree"], "max_depth", ["No limit", " 7", "2", "2.0"]) == [2, 7, None]
    assert typed_values(MODELS["ridge"], "alpha", ["1e-2", "5"]) == [5.0, 0.01]


@pytest.mark.parametrize("texts", [["0,5"], ["2.5"], ["-1"], ["nan"], ["no limit"]])
def test_values_that_cannot_be_tried_are_named(texts):
    with pytest.raises(InputError, match=r"(?i)neighbours"):
        typed_values(MODELS["knn"], "n_neighbors", texts)


def test_the_training_curve_is_scikit_learns_on_thousands_of_rows():
    problem = plain_problem(*make_classification(3000, 5, flip_y=0.3, random_state=0))
    tuning = cvcore.tune(problem, Tuned("logistic", C=[0.001, 1.0], inner=2))
    rows = tuning.holdout.train(0)
    search = tuning.search.pipeline(problem, 0).set_params(return_train_score=True)
    search.fit(problem.X.iloc[rows], problem.y.iloc[rows])
    np.testing.assert_allclose(tuning.table.training, search.cv_results_["mean_train_score"])
