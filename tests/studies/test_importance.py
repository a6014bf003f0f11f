import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import cvcore
from cvcore import Model, Tuned, steps, techniques
from cvcore.engine.refit import predictions_from
from cvcore.studies import Scope
from cvcore.studies.importance import scrambling, study
from tests.examples import plain_problem

WORDS = ["the", "food", "was", "good", "bad", "slow", "and", "very", "kind", "staff"]


def mixed_problem(target):
    """Numbers with gaps, a category with gaps, one with many values, a date and a text."""
    random, n = np.random.default_rng(0), 240
    frame = pd.DataFrame(
        {
            "size": random.normal(size=n),
            "gappy": np.where(random.random(n) < 0.1, np.nan, random.normal(size=n)),
            "kind": random.choice(["a", "b", "c", None], n),
            "town": random.choice([f"town {letter}{number}" for letter in "abcdefgh" for number in range(9)], n),
            "when": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 700, n), "D"),
            "note": [" ".join(random.choice(WORDS, 9)) for _ in range(n)],
        }
    )
    amount = 20 + 3 * frame["size"] + 2 * (frame.kind == "b") + random.normal(size=n)
    frame["y"] = {"number": amount, "two": amount > 21, "three": pd.qcut(amount, 3, labels=list("xyz"))}[target]
    features = [name for name in frame if name != "y" and (name != "note" or target == "two")]
    return cvcore.define_problem(frame, "y", features=features, groups=False, time=False)


@pytest.mark.parametrize(
    ("target", "model"),
    [
        ("two", Model("logistic")),
        ("two", Model("tree")),
        ("two", Model("logistic", steps=[steps.SelectBest(8), steps.PCA(3)])),
        ("three", Model("lda")),
        ("three", Model("logistic")),
        ("three", Model("svm", steps=[steps.SelectBest(4)])),
        ("three", Model("lightgbm", n_estimators=5)),
        ("number", Model("lasso", steps=[steps.LogTarget()])),
        ("number", Model("ridge", steps=[steps.PCA(3)])),
        ("number", Model("baseline")),
    ],
    ids=lambda value: getattr(value, "title", value),
)
def test_scrambled_predictions_are_the_pipelines_own(target, model, monkeypatch):
    monkeypatch.setattr(scrambling, "BATCH_CELLS", 3000)
    monkeypatch.setattr(scrambling, "MOST_CELLS", 50_000)
    result = cvcore.evaluate(problem := mixed_problem(target), model, techniques.KFold(2))
    sources = scrambling.sources_of(problem)
    trial = study._trial(Scope.of(result, model.key, None), len(sources))
    train, test, donors = trial.splits.train(0), trial.tested.test(0), trial.donors[trial.tested.span(0)]
    fitted = result.pipeline(model.key).fit(problem.X.iloc[train], problem.y.iloc[train])
    copies = [
        problem.X.iloc[test].assign(**{name: problem.X[name].array.take(donors) for name in names})
        for names in [[], *sources.values()]
    ]
    expected = predictions_from(fitted, pd.concat(copies), problem.classes)
    made = scrambling.scrambled_fold(trial, 0).predictions
    for name in ("predicted", "probabilities", "margins"):
        if getattr(expected, name) is not None:
            np.testing.assert_allclose(getattr(made, name), getattr(expected, name), atol=1e-8)


def test_directions_and_coefficients_point_the_right_way():
    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.normal(size=(500, 3)), columns=["up", "down", "bowl"])
    frame["kind"] = random.choice(["plain", "risky"], 500)
    amount = frame.up - frame.down + frame.bowl**2 + 2 * (frame.kind == "risky") + random.normal(size=500)
    problem = cvcore.define_problem(frame.assign(y=np.where(amount > 2, "bad", "good")), "y", positive="bad")
    result = cvcore.evaluate(problem, ["logistic", Tuned("knn", n_neighbors=[15, 25])], techniques.KFold(3))
    assert cvcore.importance(result, result.models[1], "roc_auc").table.set_index("column").direction.to_dict() == {
        "up": "If higher, “bad” is more likely",
        "down": "If higher, “bad” is less likely",
        "bowl": "No one direction",
        "kind": "If “risky”, “bad” is more likely",
    }
    found = cvcore.importance(result).coefficients.set_index(["column", "value"]).coefficient
    assert found["up", ""] > 0 > found["down", ""] and found["kind", "risky"] > 0 > found["kind", "plain"]


def test_coefficients_are_the_mean_of_the_folds_own():
    X = np.random.default_rng(0).normal(size=(200, 3)) * [1, 50, 0.1]
    problem = plain_problem(X, (X[:, 0] + np.random.default_rng(1).normal(size=200) > 0).astype(int))
    result = cvcore.evaluate(problem, "logistic", techniques.KFold(3))
    fits = [
        make_pipeline(StandardScaler(), LogisticRegression()).fit(X[t], problem.y.iloc[t]) for t, _ in result.splits
    ]
    found = cvcore.importance(result).coefficients.sort_values("column")
    sign = 1 if problem.positive == 1 else -1
    np.testing.assert_allclose(found.coefficient, sign * np.mean([fit[-1].coef_[0] for fit in fits], axis=0), atol=2e-3)


def test_a_table_of_more_columns_than_rows_finds_its_one_real_column():
    X = np.random.default_rng(0).normal(size=(60, 1200))
    X[:, 7] += 2.5 * (y := np.arange(60) % 2)
    result = cvcore.evaluate(plain_problem(X, y), Model("logistic", steps=[steps.SelectBest(5)]), techniques.KFold(3))
    assert cvcore.importance(result).table.column[0] == "7"


def test_importance_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    X = random.normal(size=(600, 3))
    problem = plain_problem(X, X @ [1, 2, 0] + random.normal(size=600))
    result = cvcore.evaluate(problem, "ridge", techniques.KFold(2))
    theirs = [
        permutation_importance(
            result.pipeline().fit(problem.X.iloc[train], problem.y.iloc[train]),
            problem.X.iloc[test],
            problem.y.iloc[test],
            random_state=0,
        ).importances_mean
        for train, test in result.splits
    ]
    found = cvcore.importance(result)
    assert found.table.column.tolist() == ["1", "0", "2"]
    assert found.table.clear.tolist() == [True, True, False]
    np.testing.assert_allclose(found.table.loss, np.mean(theirs, axis=0)[[1, 0, 2]], rtol=0.1, atol=0.01)


def test_importance_is_per_source_column_and_not_fooled_by_memorising():
    random = np.random.default_rng(0)
    when = pd.Timestamp("2020-01-01") + pd.to_timedelta(random.permutation(300), "D")
    frame = pd.DataFrame({"when": when, "noise": random.normal(size=300), "kind": random.choice(list("abc"), 300)})
    frame["y"] = (when.month > 6) ^ (random.random(300) < 0.1)
    problem = cvcore.define_problem(frame, "y", features=["when", "noise", "kind"], groups=False, time=False)
    loss = cvcore.importance(cvcore.evaluate(problem, "tree")).table.set_index("column").loss
    assert set(loss.index) == {"when", "noise", "kind"}
    assert loss["when"] > 0.2 > 0.04 > abs(loss["noise"])


def test_a_fit_that_the_smaller_folds_cannot_bear_is_explained():
    problem = plain_problem(np.random.default_rng(0).normal(size=(20, 2)), np.arange(20) % 2)
    with pytest.raises(cvcore.InputError, match="neighbours"):
        cvcore.importance(cvcore.evaluate(problem, Model("knn", n_neighbors=19), techniques.LeaveOneOut()))


def test_text_is_scrambled_for_a_model_that_takes_the_general_path():
    random = np.random.default_rng(0)
    notes = pd.Series([" ".join(random.choice(WORDS, 9)) for _ in range(120)])
    problem = cvcore.define_problem(pd.DataFrame({"note": notes, "y": notes.str.contains("good")}), "y")
    words = make_column_transformer((TfidfVectorizer(sublinear_tf=True, max_features=50), "note"))
    result = cvcore.evaluate(problem, make_pipeline(words, LogisticRegression(C=100)), techniques.KFold(2))
    assert cvcore.importance(result, metric="accuracy").table.loss[0] > 0.3


def test_a_column_that_matters_greatly_in_only_some_periods_is_clear():
    random = np.random.default_rng(0)
    busy = np.arange(2000) // 100 % 4 == 0
    light = np.where(busy, 3, 0) + random.normal(scale=0.3, size=2000)
    problem = plain_problem({"light": light, "noise": random.normal(size=2000)}, busy.astype(int))
    found = cvcore.importance(cvcore.evaluate(problem, "logistic", techniques.TimeOrdered(4, horizon=100)))
    assert found.table.clear.tolist() == [True, False] and "leans most on “light”" in found.conclusion
