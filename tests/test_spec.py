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
        ({"problem": {"features": 3}}, "features"),
    ],
)
def test_a_damaged_spec_is_refused_with_the_reason(stored, said):
    text = json.dumps({"version": 1} | stored) if isinstance(stored, dict) else stored
    with pytest.raises(InputError, match=said):
        cvcore.run(Spec.from_json(text), frame())
