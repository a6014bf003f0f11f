import numpy as np
import pandas as pd
import pytest
from sklearn import model_selection
from sklearn.datasets import make_classification

import cvcore
from cvcore import InputError, techniques
from cvcore.charts import studies as charts
from cvcore.studies import curve, permutation, scope, sweep, technique_comparison
from cvcore.studies.importance import importance_fits
from cvcore.techniques.sampling import drawn_rows
from tests.examples import messy_problem, plain_problem

STUDIES = [
    (cvcore.compare_techniques, technique_comparison.compare_techniques_fits, charts.techniques_chart, {"seeds": 2}),
    (cvcore.sweep_k, sweep.sweep_k_fits, charts.sweep_chart, {"seeds": 2}),
    (cvcore.permutation_test, permutation.permutation_test_fits, charts.permutation_chart, {"permutations": 19}),
    (cvcore.learning_curve, curve.learning_curve_fits, charts.learning_chart, {}),
    (cvcore.importance, importance_fits, charts.importance_chart, {}),
]


@pytest.fixture(scope="module")
def result():
    problem = plain_problem(*make_classification(60, 4, n_redundant=0, random_state=1))
    return cvcore.evaluate(problem, "naive_bayes", techniques.KFold(4))


def plain_scores(result, cv):
    return model_selection.cross_val_predict(result.pipeline(), result.problem.X, result.problem.y, cv=cv)


def test_each_seed_of_a_technique_is_scikit_learns(result):
    found = cvcore.compare_techniques(result, seeds=3)
    ours = found.scores.groupby("technique").score.agg(list)
    for name, kind in [("K-fold", model_selection.KFold), ("Stratified k-fold", model_selection.StratifiedKFold)]:
        theirs = [plain_scores(result, kind(10, shuffle=True, random_state=seed)) for seed in range(3)]
        np.testing.assert_allclose(ours[name], [np.mean(each == result.problem.y) for each in theirs])
    assert len(ours["Leave-one-out"]) == 1
    assert found.table.set_index("technique").fits[["Hold-out", "Leave-one-out"]].tolist() == [1, 60]


def test_shuffled_techniques_are_marked_unfair_to_related_rows():
    result = cvcore.evaluate(messy_problem(), "naive_bayes", techniques.GroupKFold(3))
    found = cvcore.compare_techniques(result, seeds=2)
    assert found.table.technique[found.table.fair].tolist() == ["Group k-fold", "Leave-one-group-out"]
    assert "with related rows kept together" in found.conclusion


def test_the_sweep_runs_from_two_folds_to_leave_one_out(result):
    table = cvcore.sweep_k(result, seeds=2).table
    assert table.k.tolist() == [2, 3, 5, 10, 20, 50, 60]
    assert table.training_rows.tolist() == [30, 40, 48, 54, 57, 59, 59]
    assert table.estimate.iloc[-1] == np.mean(plain_scores(result, model_selection.LeaveOneOut()) == result.problem.y)


def test_a_real_link_beats_every_permutation(result):
    found = cvcore.permutation_test(result, permutations=19)
    assert (found.score, found.p_value) == (result.score().estimate, 0.05)
    assert abs(found.chance_scores.mean() - 0.5) < 0.06


def test_recognising_the_group_is_not_taken_for_a_real_link():
    random = np.random.default_rng(0)
    group = np.repeat(np.arange(16), 5)
    X = random.normal(size=(16, 3))[group] + random.normal(0, 0.01, (80, 3))
    frame = pd.DataFrame(X, columns=list("abc")).assign(who=group, y=group % 2)
    grouped = cvcore.define_problem(frame, "y", features=list("abc"), groups="who", time=False)

    def p_value(problem):
        result = cvcore.evaluate(problem, cvcore.Model("knn", n_neighbors=1), techniques.KFold(4))
        return cvcore.permutation_test(result, permutations=19).p_value

    assert p_value(plain_problem(X, group % 2)) == 0.05
    assert p_value(grouped) > 0.5


def test_permutations_swap_whole_groups_or_slide_along_time():
    problem, random = messy_problem(), np.random.default_rng(0)
    givers = problem.groups.to_numpy()[permutation.donors(problem, "groups", random)]
    pairs = set(zip(problem.groups, givers, strict=True))
    assert len(pairs) == len({giver for _, giver in pairs}) == 6
    order = np.argsort(problem.time.to_numpy(), kind="stable")
    slid = np.argsort(order)[permutation.donors(problem, "time", random)[order]]
    assert set(np.diff(slid)) == {1, -59}


def test_the_learning_curve_is_refitting_on_fewer_rows(result):
    table = cvcore.learning_curve(result).table.set_index("training_rows")
    X, y = result.problem.X, result.problem.y
    pairs = [(drawn_rows(result.problem, "independent", train, 0.2, 0), test) for train, test in result.splits]
    theirs = model_selection.cross_validate(result.pipeline(), X, y, cv=pairs, return_train_score=True)
    np.testing.assert_allclose(table.score[9], theirs["test_score"].mean())
    np.testing.assert_allclose(table.training[9], theirs["train_score"].mean())
    assert table.score[45] == result.score().estimate


@pytest.mark.parametrize(("model", "verdict"), [("knn", "would probably help"), ("linear", "add little")])
def test_the_learning_curve_says_whether_more_rows_would_help(model, verdict):
    X = np.random.default_rng(0).normal(size=(400, 8))
    assert verdict in cvcore.learning_curve(cvcore.evaluate(plain_problem(X, X.sum(axis=1)), model)).conclusion


@pytest.mark.parametrize(("study", "fits", "chart", "options"), STUDIES)
@pytest.mark.parametrize(
    ("task", "metric", "technique"),
    [
        ("classification", "roc_auc", techniques.LeaveOneOut()),
        ("classification", "f1", techniques.HoldOut()),
        ("regression", "rmse", techniques.TimeOrdered(3)),
        ("regression", "r2", techniques.LeaveOneGroupOut()),
    ],
)
def test_every_study_runs_under_every_kind_of_technique(study, fits, chart, options, task, metric, technique):
    result = cvcore.evaluate(messy_problem(task), "ridge" if task == "regression" else "naive_bayes", technique)
    found = study(result, metric=metric, **options)
    assert found.conclusion.endswith(".")
    assert "undefined" not in found.conclusion
    assert chart(found).data


@pytest.mark.parametrize(("study", "fits", "chart", "options"), STUDIES[1:4])
def test_the_number_of_fits_is_known_beforehand(study, fits, chart, options, result):
    class Counted(cvcore.engine.SelfRunning):
        key, folds = "counted", 0

        def pipeline(self, problem, seed):
            return result.pipeline()

        def run(self, problem, splits, seed, listener):
            Counted.folds += len(splits)
            return cvcore.engine.predict(problem, splits, [result.run().learner], seed)[0]

    counted = cvcore.with_models(result, Counted())
    Counted.folds = 0
    study(counted, **options)
    assert Counted.folds == fits(counted, **options)


def test_large_tables_and_many_folds_are_cut_down_and_say_so(result):
    left_out = cvcore.evaluate(result.problem, "naive_bayes", techniques.LeaveOneOut())
    small = scope.Scope.of(left_out, None, None, most_rows=30)
    assert (len(small.problem.y), len(small.splits())) == (30, 5)
    assert "30 of the 60 rows" in small.notes[0]
    assert "not leave-one-out" in small.notes[1]


def test_a_metric_that_the_model_lacks_is_refused(result):
    with pytest.raises(InputError, match="no probabilities"):
        cvcore.learning_curve(cvcore.with_models(result, "svm"), metric="log_loss")
