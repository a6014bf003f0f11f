"""The pipeline that is shown is the one that runs, whatever is added to it."""

from dataclasses import dataclass, replace

import pytest
from sklearn.feature_selection import SelectKBest, mutual_info_classif
from sklearn.preprocessing import Binarizer

import cvcore
from cvcore import Model
from cvcore.engine.recognise import recognise
from cvcore.models import MODELS, Preprocessing
from cvcore.techniques import KFold
from tests.examples import assert_same_as_refit, messy_problem


@dataclass(frozen=True)
class Binarised(Preprocessing):
    def steps(self, problem):
        return [*super().steps(problem), ("unknown", Binarizer())]


def assert_runs_as_shown(monkeypatch, task, key, **changes):
    problem = messy_problem(task)
    usual = cvcore.evaluate(problem, key, KFold(3)).predictions_of(key)
    monkeypatch.setitem(MODELS, key, replace(MODELS[key], **changes))
    result = cvcore.evaluate(problem, key, KFold(3))
    assert not result.predictions_of(key).round(6).equals(usual.round(6))
    assert_same_as_refit(result, key)


@pytest.mark.parametrize("preprocessing", [Binarised(), Preprocessing(scale=False)], ids=["added", "removed"])
@pytest.mark.parametrize(("task", "key"), [("classification", "knn"), ("regression", "ridge")])
def test_an_unknown_step_gives_the_refit(monkeypatch, task, key, preprocessing):
    assert_runs_as_shown(monkeypatch, task, key, preprocessing=preprocessing)


@pytest.mark.parametrize(
    ("task", "key", "preset"),
    [
        ("classification", "logistic", {"fit_intercept": False, "solver": "newton-cg", "tol": 1e-12, "max_iter": 200}),
        ("classification", "lda", {"priors": [0.9, 0.1]}),
        ("classification", "knn", {"p": 1}),
        ("classification", "tree", {"class_weight": {"no": 1, "yes": 9}, "max_depth": 2}),
        ("regression", "ridge", {"fit_intercept": False}),
        ("regression", "lasso", {"positive": True}),
    ],
)
def test_an_unknown_preset_gives_the_refit(monkeypatch, task, key, preset):
    assert_runs_as_shown(monkeypatch, task, key, presets=lambda problem: preset)


@pytest.mark.parametrize(
    "change",
    [
        {"prepare__numbers__impute__strategy": "mean"},
        {"prepare__numbers__scale__with_mean": False},
        {"prepare__categories__drop": "first"},
        {"prepare__categories": "drop"},
        {"prepare__numbers": "drop"},
        {"prepare__transformer_weights": {"numbers": 2}},
        {"select_best": SelectKBest(mutual_info_classif)},
    ],
    ids=lambda change: next(iter(change)),
)
def test_any_change_to_a_known_step_makes_the_pipeline_unknown(change):
    problem = messy_problem()
    pipeline = Model("logistic", steps=[cvcore.steps.SelectBest(2)]).pipeline(problem, 0)
    assert recognise(pipeline, problem)
    assert not recognise(pipeline.set_params(**change), problem)
