import io
import json
import pickle
from dataclasses import FrozenInstanceError, replace

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import KFold
from sklearn.tree import DecisionTreeClassifier

import cvcore
from cvcore import InputError, Model, Spec, Tuned, techniques
from cvcore.studies import table_for
from cvcore.studies.subsample import subsample


def frame(seed=0, rows=120):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, 2)).round(3)
    label = np.where(x[:, 0] + random.normal(size=rows) > 0.6 - 1.2 * seed, "red", "blue")
    return pd.DataFrame({"a": x[:, 0], "code": random.integers(1, 5, rows), "b": x[:, 1], "colour": label})


def saved(path, table):
    table.assign(b=table.b.where(table.index % 9 > 0, -200)).to_csv(path, sep=";", index=False)
    return path


SPECS = [
    Spec(),
    Spec(reading={"types": {"b": "date", "a": "number"}, "header_row": 0}, problem={"groups": False, "time": "día"}),
    Spec(problem={"groups": ("centre", "id"), "positive": np.int64(1)}, subsample={"rows": 50}, seed=np.int64(4)),
    Spec(models=[Model("tree", max_features=1), Model("tree", max_features=1.0, max_depth=None), "knn"]),
    Spec(models=[Model("logistic", class_weight={0: 1, 1: 5}, C=np.inf)], metric="recall", decision={"miss_cost": 5}),
    Spec(models=[Tuned("knn", n_neighbors=np.array([3, 5]), weights="distance", inner=techniques.KFold(3))]),
    Spec(models=[Tuned("knn", metric=["l1", "l2"]), Tuned("tree", metric="f1", inner=3)], pages={"report.title": "Q"}),
    *(Spec(technique=kind()) for kind in techniques.TECHNIQUES.values()),
]


@pytest.mark.parametrize("spec", SPECS)
def test_a_spec_survives_json_and_pickle(spec):
    text = spec.to_json()
    assert json.loads(text, parse_constant=pytest.fail)["version"] == 1
    for copy in (Spec.from_json(text), Spec.from_json("\ufeff" + text), pickle.loads(pickle.dumps(spec))):
        assert (copy, hash(copy), copy.to_json()) == (spec, hash(spec), text)
    assert SPECS.count(spec) == 1


def test_a_spec_is_frozen_all_the_way_down():
    features = ["a"]
    spec = Spec(problem={"features": features, "target": "y", "groups": None})
    features.append("b")
    spec.problem["features"].append("c")
    assert spec == Spec(problem={"target": "y", "features": ("a",)})
    assert spec != replace(spec, seed=1)
    with pytest.raises(FrozenInstanceError):
        spec.seed = 1


def test_a_result_is_made_again_from_a_path_or_a_table(tmp_path):
    path = saved(tmp_path / "first.csv", frame())
    table = cvcore.read_table(path, missing=[-200], types={"code": "category"})
    problem = subsample(cvcore.define_problem(table, "colour"), 90, seed=2)
    models = ["baseline", Model("knn", n_neighbors=3), Tuned("tree", max_depth=[1, 2], inner=2)]
    result = cvcore.evaluate(problem, models, techniques.KFold(3), seed=7, interval="corrected_t")
    spec = Spec.from_json(result.spec.to_json())
    for source in (path, str(path), table, cvcore.read_table(path), table.frame):
        again = cvcore.run(spec, source)
        pd.testing.assert_frame_equal(again.predictions, result.predictions)
        assert again.interval == "corrected_t"
    assert cvcore.run(spec, path).spec == spec


def test_a_new_file_is_asked_the_same_question(tmp_path):
    first = cvcore.evaluate(
        cvcore.define_problem(cvcore.read_table(saved(tmp_path / "a.csv", frame()), missing=[-200]))
    )
    other = frame(seed=1)
    assert cvcore.define_problem(other, "colour").positive != first.problem.positive
    second = cvcore.run(first.spec, saved(tmp_path / "b.csv", other))
    assert second.spec == first.spec
    assert second.problem.X.b.isna().sum() == 14
    with pytest.raises(InputError, match="no column “colour”"):
        cvcore.run(first.spec, other.drop(columns="colour"))


@pytest.mark.parametrize(("model", "technique"), [(DecisionTreeClassifier(), None), ("tree", KFold(3))])
def test_code_runs_again_but_is_not_written(model, technique):
    result = cvcore.evaluate(cvcore.define_problem(frame(), "colour"), model, technique)
    pd.testing.assert_frame_equal(cvcore.run(result.spec, frame()).predictions, result.predictions)
    with pytest.raises(InputError, match="cannot be written as JSON"):
        result.spec.to_json()


@pytest.mark.parametrize(
    ("stored", "said"),
    [
        ("{", "not valid JSON"),
        ("[]", "no format version"),
        (None, "JSON text"),
        ({"version": 2}, "Upgrade"),
        ({"colour": 1}, "no part “colour”"),
        ({"seed": "x"}, "whole number"),
        ({"problem": ["y"]}, "mapping"),
        ({"technique": "k_fold"}, "cvcore.techniques"),
        ({"technique": {"technique": "other"}}, "no technique “other”"),
        ({"technique": {"technique": "k_fold", "settings": {"k": 1}}}, "cannot be 1"),
        ({"models": [{"model": "other"}]}, "no model “other”"),
        ({"models": [{"model": "knn", "settings": 3}]}, "damaged"),
        ({"models": [{"pickle": "x"}]}, "damaged"),
        ({"reading": {"colour": 1}}, "no reading option"),
        ({"problem": {"colour": 1}}, "no choice “colour”"),
        ({"problem": {"features": 1.5}}, "features"),
    ],
)
def test_a_damaged_spec_is_refused_with_the_reason(stored, said):
    text = json.dumps({"version": 1} | stored) if isinstance(stored, dict) else stored
    with pytest.raises(InputError, match=said):
        cvcore.run(Spec.from_json(text), frame())


def export(days, amounts, gaps=(), other=(), sep=";"):
    """A file in which 03/04/2021, 1.234 and -200 are written as the arguments say."""
    random = np.random.default_rng(len(days))
    level, spare = (np.append(given, random.integers(5, 90, 60 - len(given))) for given in (gaps, other))
    cells = {"day": np.resize(days, 60), "amount": np.resize(amounts, 60), "level": level, "spare": spare}
    return io.BytesIO(pd.DataFrame(cells).assign(y=random.integers(0, 40, 60)).to_csv(index=False, sep=sep).encode())


def test_a_new_file_is_read_as_the_first_was():
    first = export(["04/25/2021", "03/04/2021"], ["1,234.5", "20.25"], gaps=[-200] * 6)
    problem = cvcore.define_problem(cvcore.read_table(first), "y", task="regression", groups=False, time=False)
    spec = Spec.from_json(cvcore.evaluate(problem, "ridge", techniques.KFold(2)).spec.to_json())
    assert cvcore.run(spec, first).spec == cvcore.run(spec, problem.table).spec == spec

    second = export(["03/04/2021", "05/04/2021", "04/04/2021"], ["1,234", "2,500"], gaps=[-200, -9999], other=[-200])
    guessed = cvcore.read_table(second)
    assert guessed.frame.iloc[0, :4].tolist() == [pd.Timestamp("2021-04-03"), 1.234, -200, -200]
    raw = pd.read_csv(io.BytesIO(second.getvalue()), sep=";")
    for source in (second, guessed, raw):
        read = cvcore.run(spec, source).problem.table.frame
        assert read.iloc[0, :2].tolist() == [pd.Timestamp("2021-03-04"), 1234]
        assert read.iloc[0, 2:4].isna().all() and (source is raw or read.level.isna().sum() == 2)

    plainly_otherwise = export(["25/04/2021", "03/04/2021"], ["1,5", "1,234"])
    read = cvcore.run(spec, plainly_otherwise).problem.table.frame
    assert read.iloc[1, :2].tolist() == [pd.Timestamp("2021-04-03"), 1.234]


def test_a_value_that_was_real_stays_real():
    days, amounts = ["2021-03-04", "2021-03-05"], [1, 2, 3]
    spec = Spec(decided=cvcore.read_table(export(days, amounts, gaps=[-200])).decided)
    assert table_for(spec, export(days, amounts, gaps=[-200] * 6)).frame.level.min() == -200
