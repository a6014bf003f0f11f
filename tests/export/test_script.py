import ast
import io
import runpy
import zipfile
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn import model_selection
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import Ridge, RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import cvcore
from cvcore import Model, Tuned, evaluate
from cvcore import techniques as t
from cvcore.export.script import script_zip
from cvcore.models import models_for
from tests.examples import messy_frame, messy_problem, plain_problem
from tests.export.hostile import hostile_problem
from tests.export.running import assert_reproduced, run_scripts
from tests.problem.tables import mapped, plain

SEED = 7
QUICK = {"forest": Model("forest", n_estimators=5), "boosting": Model("boosting", max_iter=5, min_samples_leaf=5)}
TECHNIQUES = [
    t.HoldOut(),
    t.HoldOut(0.3, shuffle=False),
    t.HoldOut(stratify=True, repeats=2),
    t.KFold(3, shuffle=False),
    t.KFold(2, repeats=2),
    t.StratifiedKFold(3),
    t.StratifiedKFold(2, repeats=2),
    t.LeaveOneOut(),
    t.LeavePOut(1),
    t.GroupKFold(3),
    t.GroupKFold(2, repeats=2),
    t.GroupKFold(3, stratify=True),
    t.GroupKFold(2, stratify=True, repeats=3),
    t.LeaveOneGroupOut(),
    t.TimeOrdered(2),
    t.TimeOrdered(2, sliding=True, gap=1),
    t.TimeOrdered(1, gap=2),
    t.MonteCarlo(3, stratify=True),
    t.Bootstrap(3),
]


@dataclass(frozen=True)
class EveryOther(t.KFold):
    """A technique that the exporter has never heard of."""

    def _split(self, problem, seed):
        return t.Splits.from_tests(len(problem.y), [np.arange(start, len(problem.y), 2) for start in (0, 1)])


def numeric_problem(task, n_rows=24, n_classes=2):
    frame = messy_frame(task, n_rows, n_classes=n_classes).assign(day=lambda f: f.day.mask(f.index == 3))
    return cvcore.define_problem(frame, "y", task=task, features=["b", "count"], groups="site", time="day")


def companions(result):
    return list(cvcore.script_files(result))[1:]


def by_model():
    for task, n_classes in [("classification", 2), ("classification", 3), ("regression", 2)]:
        models = [QUICK.get(key, key) for key in models_for(task)]
        yield f"models, {task}, {n_classes}", evaluate(messy_problem(task, n_classes=n_classes), models, t.KFold(2), 3)
    selecting = make_pipeline(SelectKBest(f_regression, k=1), Ridge(alpha=np.float64(0.1)))
    yield "own pipeline", evaluate(numeric_problem("regression"), [selecting, Model("knn"), Model("knn", p=1)])
    yield "own estimator", evaluate(messy_problem(), RidgeClassifier(class_weight={"no": 2, "yes": 1}), t.KFold(2))


def by_technique():
    for task, model in [("classification", Model("tree", max_features=1)), ("regression", "ridge")]:
        problem = numeric_problem(task)
        for technique in TECHNIQUES:
            yield f"{task}, {technique}", evaluate(problem, model, technique, SEED)
    problem, rows = numeric_problem("regression"), np.arange(24)
    given = {
        "splitter": model_selection.RepeatedKFold(n_splits=2, n_repeats=2, random_state=1),
        "group splitter": model_selection.GroupShuffleSplit(2, test_size=0.3, random_state=1),
        "unseeded splitter": model_selection.KFold(3, shuffle=True),
        "pairs": [(rows[10:2:-1], rows[15:]), (rows[12:], rows[:5])],
        "new technique": EveryOther(),
    }
    for name, technique in given.items():
        yield name, evaluate(problem, "ridge", technique)


def by_search():
    labels, amounts = numeric_problem("classification", 48), numeric_problem("regression", 48)
    nearest, ridge = {"n_neighbors": [1, 3, 9], "inner": 2}, Tuned("ridge", alpha=[0.1, 30.0, 1000.0], inner=2)
    yield "tuned, plain", evaluate(replace(labels, structure="independent"), Tuned("knn", **nearest), t.KFold(2))
    searches = [Tuned("knn", metric=metric, **nearest) for metric in ("f1", "roc_auc")]
    yield "tuned, groups", evaluate(labels, searches, t.GroupKFold(2))
    yield "tuned, time", evaluate(amounts, ridge, t.TimeOrdered(2))
    yield "tuned, bootstrap", evaluate(replace(amounts, structure="independent"), ridge, t.Bootstrap(2))
    yield "tuned, messy", evaluate(messy_problem(), Tuned("tree", max_depth=[1, None], inner=2), t.HoldOut())


def by_table():
    random = np.random.default_rng(0)
    yield "hostile", evaluate(hostile_problem(), "logistic", t.KFold(2))
    rows = np.arange(20)
    for name, y in {"class": rows % 2 * (rows < 15), "value": np.minimum(rows, 14.5)}.items():
        problem = plain_problem({"x": np.sin(rows)}, y, task="regression" if name == "value" else "classification")
        yield f"test rows of one {name}", evaluate(problem, "tree", t.HoldOut(0.25, shuffle=False))
    rare = plain_problem(random.normal(size=(21, 2)), ["a"] * 10 + ["b"] * 10 + ["c"])
    yield "class absent from training", evaluate(rare, ["logistic", "svm"], t.KFold(3))
    for name, labels in {"true or false": [True, False], "whole": [1.0, 2.0], "fractional": [0.1, 0.3]}.items():
        y = pd.Series(np.resize(labels, 20)).mask(lambda y, name=name: (y.index == 0) & (name == "whole"))
        yield f"{name} labels", evaluate(plain_problem(random.normal(size=(20, 2)), y), "lda", t.KFold(2))
    frame = messy_frame("regression").assign(when=pd.date_range("2024-01-30", periods=60, freq="31h"))
    frame = frame.assign(when=frame.when.mask(frame.index == 5), site=frame.site.mask(frame.index < 9))
    dated = cvcore.define_problem(frame.set_axis(frame.index[::-1] * 2), "y", groups="site", time="when")
    yield "dates", evaluate(dated, "ridge", t.TimeOrdered(2))
    yield "unknown groups", evaluate(dated, "ridge", t.GroupKFold(3, shuffle=True))
    yield "sampled rows", evaluate(dated.take(random.permutation(60)[:40]), "ridge", t.GroupKFold(2))
    copied = messy_frame("regression").drop(columns=["site", "day"]).sample(150, replace=True, random_state=0)
    yield "copies", evaluate(cvcore.define_problem(copied, "y"), "ridge", t.GroupKFold(3))


def by_related_rows():
    spread = cvcore.define_problem(mapped(120), "target")
    yield "tiles", evaluate(spread, Tuned("knn", n_neighbors=[1, 9], inner=2), t.Spatial(3))
    yield "clusters", evaluate(cvcore.define_problem(mapped(120, clusters=12), "target"), "ridge")
    frame = plain(60, centre=np.arange(60) % 2 + 9, id=np.arange(60) // 6)
    yield "two columns", evaluate(cvcore.define_problem(frame, groups=["centre", "id"]), "lda", t.GroupKFold(3))


def by_sampled_leave_p_out(monkeypatch):
    monkeypatch.setattr("cvcore.techniques.leave_out.MOST_COMBINATIONS", 15)
    yield "sampled pairs", evaluate(numeric_problem("classification"), "lda", t.LeavePOut(2), SEED)
    yield "all pairs", evaluate(numeric_problem("regression").take(np.arange(5)), "ridge", t.LeavePOut(2))


@pytest.fixture(scope="module")
def results():
    with pytest.MonkeyPatch.context() as monkeypatch:
        results = dict([*by_model(), *by_technique(), *by_search(), *by_table(), *by_sampled_leave_p_out(monkeypatch)])
        results |= by_related_rows()
        yield results


def test_scripts_give_the_scores_on_screen_without_cvcore(results, tmp_path, subtests):
    assert {type(result.technique) for result in results.values()} >= set(t.TECHNIQUES.values()) - {t.Predefined}
    outcomes = run_scripts(results, tmp_path)
    for name, result in results.items():
        with subtests.test(name):
            assert_reproduced(result, outcomes[name])
            problem = result.problem
            final = result.pipeline().fit(problem.X, problem.y).predict(problem.X).tolist()
            assert outcomes[name]["final"] == (pytest.approx(final) if problem.task == "regression" else final)
            assert f"{result.score().estimate:.8g}"[:6].replace("nan", "undefined") in outcomes[name]["printed"]


def test_folds_and_groups_are_code_wherever_they_can_be(results):
    with_files = {name for name, result in results.items() if companions(result) != ["table_cleaned.csv"]}
    assert with_files == {
        "unseeded splitter",
        "pairs",
        "new technique",
        "sampled rows",
        "all pairs",
        "hostile",
    }


def test_files_as_people_save_them(tmp_path):
    frame = messy_frame().drop(columns=["site", "day"]).round(3)
    (tmp_path / "clean.csv").write_text(frame.to_csv(index=False))
    (tmp_path / "titled.csv").write_text("Export of 3 May\n\n" + frame.to_csv(index=False, sep=";", decimal=","))
    frame.assign(b=frame.b.map("${:,.2f}".format)).to_csv(tmp_path / "money.csv", index=False, encoding="utf-16")
    frame.to_excel(tmp_path / "book.xlsx", index=False)
    paths = {path.name: path for path in tmp_path.iterdir()}
    results = {
        name: evaluate(cvcore.define_problem(cvcore.read_table(path), "y"), "logistic", t.KFold(2))
        for name, path in paths.items()
    }
    own = {name: [paths[name]] for name, result in results.items() if not companions(result)}
    assert set(own) == {"clean.csv", "titled.csv", "book.xlsx"}
    for name, outcome in run_scripts(results, tmp_path, own).items():
        assert_reproduced(results[name], outcome)


def test_real_files(real_files, tmp_path):
    names = ["parkinsons.data", "heart.csv", "bike_day.csv", "loansData.csv", "labor.arff", "ecoli.data"]
    problems = {name: cvcore.define_problem(cvcore.read_table(real_files / name)) for name in names}
    results = {name: evaluate(problem, Model("tree", max_depth=3)) for name, problem in problems.items()}
    own = {name: [real_files / name] for name, result in results.items() if not companions(result)}
    assert {"parkinsons.data", "heart.csv", "bike_day.csv"} <= set(own)
    for name, outcome in run_scripts(results, tmp_path, own).items():
        assert_reproduced(results[name], outcome)


def test_script_is_short_names_its_splitter_and_ends_with_the_chosen_model():
    problem = plain_problem(np.random.default_rng(0).normal(size=(30, 500)), np.arange(30) * 0.5)
    script = cvcore.to_script(evaluate(problem, ["ridge", "tree"], t.KFold(3)), "tree")
    assert len(script.splitlines()) < 70
    assert "KFold(n_splits=3, shuffle=True, random_state=0)" in script
    assert ast.unparse(ast.parse(script).body[-1]) == "final_model = clone(models['tree']).fit(X, y)"


def test_zip_holds_the_script_and_its_files_under_plain_names(results):
    with zipfile.ZipFile(io.BytesIO(script_zip(results["hostile"]))) as archive:
        assert archive.namelist() == ["reproduce.py", "i_cleaned.csv"]
        assert archive.read("reproduce.py").decode() == cvcore.to_script(results["hostile"])


def test_a_model_that_cannot_be_imported_is_refused():
    model = make_pipeline(FunctionTransformer(lambda X: X), Ridge())
    with pytest.raises(cvcore.InputError, match="cannot import"):
        cvcore.to_script(evaluate(numeric_problem("regression"), model, t.KFold(2)))


def test_a_function_of_your_own_is_copied_with_what_it_uses(tmp_path, monkeypatch):
    y, weights = 3, np.array([1.0, 2.0])  # the script has a y too

    def scaled(errors):
        return np.mean([y * error for error in errors])

    def score(actual, predicted, power=y):
        return scaled(weights[(actual == actual.max()) * 1] * (actual != predicted)) ** power

    def spread(actual, y_prob):
        return np.abs((actual == actual.max()) - y_prob).mean()

    problem = numeric_problem("classification", 40)
    result = evaluate(problem, ["lda", Tuned("tree", max_depth=[1, 3], metric=score, inner=2)], t.KFold(2))
    for name, content in cvcore.script_files(result, metric=spread).items():
        (tmp_path / name).write_bytes(content)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", ["reproduce.py"])
    scores = runpy.run_path("reproduce.py")["scores"]
    for model, metric in product(result.models, [score, spread]):
        assert scores[model][f"{metric.__name__}()"] == pytest.approx(result.score(model, metric).estimate)
