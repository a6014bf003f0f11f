import numpy as np
import pandas as pd
import pytest
from sklearn import model_selection
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import cvcore
from cvcore import InputError, Model, techniques
from cvcore.models import BASELINES, MODELS, models_for, unavailable_models
from tests.examples import assert_same_as_refit, messy_frame, messy_problem, plain_problem

SMALL = {
    **{key: {"n_estimators": 4} for key in ("forest", "extra_trees", "lightgbm", "xgboost")},
    "boosting": {"max_iter": 4, "min_samples_leaf": 3},
    "lasso": {"alpha": 0.1},
}
EVERY_TECHNIQUE = [
    techniques.HoldOut(0.3, stratify=True),
    techniques.KFold(2, repeats=2),
    techniques.StratifiedKFold(3),
    techniques.LeaveOneOut(),
    techniques.LeavePOut(2),
    techniques.GroupKFold(3, stratify=True),
    techniques.LeaveOneGroupOut(),
    techniques.TimeOrdered(2, sliding=True, gap=1),
    techniques.MonteCarlo(2, 0.2),
    techniques.Bootstrap(2),
    techniques.Spatial(3),
]


@pytest.fixture
def quick_blend(small_blend, monkeypatch):
    """Two mixes to choose from. All ten are held to the refit in tests/models."""
    for module in ("cvcore.models.blend", "cvcore.engine.blending"):
        monkeypatch.setattr(f"{module}.MIXES", ((1, 0, 0, 0), (0, 1, 0, 1)))


def test_the_promise_is_checked_for_the_whole_catalogue():
    assert {each.key for each in EVERY_TECHNIQUE} == set(techniques.TECHNIQUES) - {"predefined"}  # see its own tests
    offered = {*BASELINES, *models_for("classification"), *models_for("regression")}
    assert offered == set(MODELS) - set(unavailable_models("classification"))


@pytest.mark.parametrize("task", ["classification", "regression"])
@pytest.mark.parametrize("technique", EVERY_TECHNIQUE, ids=lambda each: each.key)
def test_refitting_the_pipeline_gives_the_predictions(quick_blend, task, technique):
    rows = {"leave_one_out": 24, "leave_p_out": 8}.get(technique.key, 60)
    # A plain refit of the blend is a whole search, which is too slow to repeat for every row.
    keys = [key for key in models_for(task) if key != "blend" or rows == 60]
    models = [Model(key, **SMALL.get(key, {})) for key in keys]
    problem = messy_problem(task, n_rows=rows)
    if technique.key == "spatial":
        problem = cvcore.define_problem(problem.table, **problem.overrides, location=("b", "count"))
    result = cvcore.evaluate(problem, models, technique, seed=3)
    assert len(result.splits) == technique.fits(result.problem)
    for model in result.models:
        assert_same_as_refit(result, model)


@pytest.mark.parametrize(
    ("degree", "leave_one_out", "ten_fold"),
    [
        (1, 24.2315, 24.2077),
        (2, 19.2482, 19.1853),
        (3, 19.3350, 19.2763),
        (4, 19.4244, 19.4785),
        (5, 19.0332, 19.1372),
    ],
)
def test_auto_matches_the_published_errors(real_files, degree, leave_one_out, ten_fold):
    cars = cvcore.read_table(real_files / "Auto.csv").frame.dropna(subset="horsepower")
    problem = plain_problem({f"hp{n}": cars.horsepower.astype(float) ** n for n in range(1, degree + 1)}, cars.mpg)
    each_row = cvcore.evaluate(problem, "linear", techniques.LeaveOneOut())
    assert each_row.score("linear", "mse").estimate == pytest.approx(leave_one_out, abs=1e-4)
    summary = cvcore.evaluate(problem, "linear", techniques.KFold(10)).summary.set_index(["model", "metric"])
    assert summary.fold_mean["linear", "mse"] == pytest.approx(ten_fold, abs=1e-4)


def test_weekly_matches_the_published_errors(real_files):
    table = cvcore.read_table(real_files / "Weekly.csv")
    problem = cvcore.define_problem(table, "Direction", features=["Lag1", "Lag2"])
    rows = cvcore.evaluate(problem, Model("logistic", C=1e9), techniques.LeaveOneOut()).predictions_of()
    assert ((rows.actual != rows.predicted).sum(), len(rows)) == (490, 1089)


def awkward(change):
    frame = change(messy_frame(n_rows=80, n_classes=3).drop(columns=["site", "day"]))
    return cvcore.define_problem(frame, "y", groups=False, time=False)


def in_first_row(frame, value, elsewhere):
    return pd.Series([value] + [elsewhere] * (len(frame) - 1)) if np.isscalar(elsewhere) else [value, *elsewhere[1:]]


AWKWARD = {
    "class absent from training": lambda f: f.assign(y=in_first_row(f, "alone", f.y)),
    "category only in a test fold": lambda f: f.assign(colour=in_first_row(f, "pink", f.colour)),
    "infinite cell": lambda f: f.assign(b=in_first_row(f, np.inf, f.b)),
    "number empty in a training fold": lambda f: f.assign(a=f.a.fillna(0).where(f.index < 6)),
    "category empty in a training fold": lambda f: f.assign(colour=f.colour.where(f.index < 6)),
    "numbers and text": lambda f: f.assign(count=[*f["count"][:40], *["few", "many"] * 20]),
    "repeated name": lambda f: f.rename(columns={"b": "a"}),
}


@pytest.mark.parametrize("change", AWKWARD.values(), ids=AWKWARD)
def test_awkward_tables_give_right_and_finite_results(quick_blend, change):
    models = [Model(key, **SMALL.get(key, {})) for key in models_for("classification")]
    result = cvcore.evaluate(awkward(change), models, techniques.KFold(3, shuffle=False))
    for model in result.models:
        assert_same_as_refit(result, model)
        assert np.isfinite([result.score(model, metric).estimate for metric in ("accuracy", "f1", "roc_auc")]).all()


def test_thousands_of_categories_share_a_bounded_number_of_columns():
    random = np.random.default_rng(0)
    code = [f"c{n}" for n in random.zipf(1.1, 9000) % 5000]
    problem = plain_problem({"code": code, "x": random.normal(size=9000)}, random.normal(size=9000))
    result = cvcore.evaluate(problem, "ridge", techniques.KFold(2))
    assert problem.X.code.nunique() > 2000
    assert result.pipeline()[:-1].fit_transform(problem.X, problem.y).shape[1] <= 52
    assert_same_as_refit(result, "ridge")


@pytest.mark.parametrize("name", ["ecoli.data", "colon.csv"])
def test_rare_classes_and_wide_tables_score_with_defaults(real_files, name):
    problem = cvcore.define_problem(cvcore.read_table(real_files / name))
    result = cvcore.evaluate(problem, "logistic", techniques.StratifiedKFold(5))
    assert result.summary.query("model == 'logistic'").estimate.notna().all()
    assert result.score().estimate > result.score("baseline").estimate


def test_a_model_that_fails_in_one_fold_is_explained():
    problem = plain_problem({"x": np.sin(np.arange(30))}, ["a"] * 20 + ["b"] * 10)
    with pytest.raises(InputError, match=r"fold 3: all its training rows are “a”.*stratified"):
        cvcore.evaluate(problem, "logistic", techniques.KFold(3, shuffle=False))
    with pytest.raises(InputError, match=r"Nearest neighbours failed in fold 1, which has 20 training rows"):
        cvcore.evaluate(problem, Model("knn", n_neighbors=25), techniques.KFold(3))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("ridge",), "not a model for classification"),
        (("magic",), "no model “magic”"),
        ((Model("tree", depth=2),), "no parameter “depth”"),
        ((Model("tree", max_depth=-1),), "max_depth"),
        ((Model("logistic", C=-1),), "'C'"),
        (("tree", "kfold"), "not a technique"),
        (("tree", None, -1), "Seed"),
    ],
)
def test_wrong_arguments_are_input_errors(arguments, message):
    with pytest.raises(InputError, match=message):
        cvcore.evaluate(messy_problem(), *arguments)


def test_scikit_learn_estimators_and_splitters_are_taken_as_they_are():
    X = np.random.default_rng(1).normal(size=(60, 3)) * [1, 5, 0.1]
    y = (X[:, 0] + np.sin(X[:, 1]) > 0).astype(int)
    splitter = model_selection.RepeatedStratifiedKFold(n_splits=3, n_repeats=2, random_state=5)
    estimators = [SVC(), make_pipeline(StandardScaler(), LogisticRegression())]
    result = cvcore.evaluate(plain_problem(X, y, positive=1), estimators, splitter)
    assert result.models == ["SVC", "Pipeline", "baseline"]
    for name, estimator in zip(result.models, estimators, strict=False):
        expected = model_selection.cross_val_score(estimator, X, y, cv=splitter, scoring="roc_auc")
        np.testing.assert_allclose(result.score(name, "roc_auc").folds, expected)


def test_models_are_the_same_only_if_scikit_learn_would_read_them_alike():
    assert Model("tree", max_features=1) != Model("tree", max_features=1.0)
    assert Model("tree", max_depth=np.int64(2)) == Model("tree", max_depth=2)
    assert len({Model("naive_bayes", priors=np.array([share, 1 - share])) for share in (0.5, 0.4, 0.5)}) == 2


def test_a_key_used_twice_is_named_by_its_parameters_and_known_models_are_not_refitted():
    first = cvcore.evaluate(messy_problem(), "tree")
    both = cvcore.with_models(first, ["tree", Model("tree", max_depth=1)])
    assert both.models == ["tree", "tree (max_depth=1)", "baseline"]
    assert both.run("tree") is first.run("tree")
