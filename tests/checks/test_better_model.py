import numpy as np
import pandas as pd
import pytest

from cvcore import Model, audit, define_problem, evaluate, techniques
from cvcore.checks import try_rivals
from cvcore.models import strong_model

THREE = techniques.KFold(3)


def problem_of(signal, rows=400, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, 3)), columns=list("abc"))
    return define_problem(frame.assign(y=signal(frame) + random.normal(0, 0.5, rows)), "y")


def curved(frame):
    return frame.a**2 + frame.b


def found(result, **options):
    return {finding.code: finding for finding in audit(result, **options)}


def test_a_curve_that_ridge_misses_is_found_on_the_same_folds():
    result = evaluate(problem := problem_of(curved), "ridge", THREE)
    finding = found(result, metric="r2")["better-model"]
    use = finding.answers[0]
    assert use.score == evaluate(problem, use.model, THREE).score(metric="r2").estimate
    assert use.score > result.score(metric="r2").estimate + 0.2
    assert "on the same folds" in finding.effect and not finding.sampled
    assert "better-model" not in found(result, rivals=False) | found(result, measure=False)
    assert "better-model" not in found(evaluate(problem, use.model, THREE))


def test_a_straight_line_keeps_its_linear_model_and_gets_it_back_from_a_tree():
    problem = problem_of(lambda frame: frame.a + frame.b + frame.c)
    assert "better-model" not in found(evaluate(problem, "ridge", THREE))
    assert found(evaluate(problem, "tree", THREE))["better-model"].answers[0].model == "ridge"


@pytest.mark.parametrize("model", ["ridge", "tree"])
def test_the_features_are_blamed_only_once_a_strong_model_has_failed(model):
    result = evaluate(problem_of(lambda frame: 0), model, THREE)
    assert "say little" not in found(result, rivals=False)["no-skill"].message
    assert "say little" in found(result)["no-skill"].message and "better-model" not in found(result)


def test_the_features_are_not_blamed_for_a_weak_model():
    findings = found(evaluate(problem_of(lambda frame: frame.a * frame.b), "ridge", THREE))
    assert "say little" not in findings["no-skill"].message and "better-model" in findings


def test_the_work_is_bounded_on_long_tables_and_many_folds(monkeypatch):
    many = try_rivals(evaluate(problem_of(curved), "ridge", techniques.LeaveOneOut()))
    assert len(many.splits) <= 10
    monkeypatch.setattr("cvcore.models.rivals.QUICK_SECONDS", 0.07)
    result = evaluate(problem_of(curved, rows=5000), "ridge", THREE)
    finding = found(result)["better-model"]
    assert len(try_rivals(result).problem.y) < 2000 and finding.sampled and finding.answers[0].score is None
    monkeypatch.setattr("cvcore.models.rivals.QUICK_SECONDS", 0)
    assert try_rivals(evaluate(result.problem, Model("ridge"), THREE)) is None


def test_many_classes_get_a_model_whose_cost_does_not_grow_with_them():
    frame = pd.DataFrame({"a": np.random.default_rng(0).normal(size=200), "y": list("abcdefghij") * 20})
    assert strong_model(define_problem(frame, "y")) == "extra_trees"
