import numpy as np
import pytest

import cvcore
from cvcore import Model, compare_runs, define_problem, evaluate, techniques
from tests.examples import customers, messy_frame

FOLDS = techniques.KFold(5)


def run(frame, model="logistic", technique=FOLDS, seed=0, target="churn", **keywords):
    return evaluate(define_problem(frame, target, **keywords), model, technique, seed)


def test_on_the_same_folds_the_difference_is_that_of_two_models():
    both = run(customers(300), ["logistic", "knn"])
    found = compare_runs(run(customers(300), "knn"), run(customers(300)), "accuracy")
    pair = cvcore.compare(both, "accuracy").iloc[0]
    assert (found.difference.value, *found.difference.interval) == pytest.approx((pair.difference, pair.low, pair.high))
    assert found.changes.to_numpy().tolist() == [["Model", both.title("knn"), both.title("logistic")]]


def test_changes_are_named_and_a_real_loss_is_called_one():
    frame = customers(600)
    found = compare_runs(run(frame), run(frame, Model("logistic", C=0.5), use={"contract": False}), "roc_auc")
    assert found.changes.iloc[0].tolist() == ["Column “contract”", "used", "left out"]
    assert found.changes.iloc[1].tolist()[1:] == ["default", "0.5"]
    assert found.conclusion.startswith("The second run scores worse than the first run")


def test_other_folds_over_the_same_rows_are_paired_by_row():
    first, second = run(customers(300), "tree"), run(customers(300), "tree", techniques.KFold(4), seed=1)
    found = compare_runs(first, second, "accuracy")
    right = [each.predictions_of().set_index("row").eval("actual == predicted") * 1 for each in (first, second)]
    gaps = right[1] - right[0]
    assert found.difference.value == pytest.approx(gaps.mean())
    assert 1 <= found.difference.error / (gaps.std(ddof=0) / np.sqrt(300)) < 1.5
    assert found.changes.choice.tolist() == ["Folds", "Seed"]


def test_other_rows_or_another_target_are_not_paired():
    first = run(customers(200))
    others = run(customers(200, seed=1)), run(customers(200), technique=techniques.HoldOut())
    for other in (*others, run(messy_frame("regression"), "ridge", target="y")):
        found = compare_runs(first, other)
        assert found.difference is None and "cannot be compared" in str(found)
    assert "the same as" in compare_runs(first, first).conclusion
