import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.metrics import accuracy_score

import cvcore
from cvcore import InputError
from tests.final.files import customers, saved


@pytest.fixture(scope="module")
def final(tmp_path_factory):
    path = saved(tmp_path_factory.mktemp("first") / "customers.csv", customers(400))
    return cvcore.final_model(cvcore.evaluate(cvcore.define_problem(cvcore.read_table(path), "left"), "logistic"))


def codes(test):
    return [(reason.code, *reason.columns) for reason in test.reasons]


def test_a_second_file_is_one_fold_that_plain_scikit_learn_reproduces(final, tmp_path):
    second = customers(150, seed=1, start=1000)
    second.loc[0, "left"], second.loc[1, "left"] = "", second.left[1].upper()
    tested = final.test(saved(tmp_path / "second.csv", second))
    ((train, test),), X, y = tested.splits, tested.problem.X, tested.problem.y
    predicted = clone(tested.pipeline()).fit(X.iloc[train], y.iloc[train]).predict(X.iloc[test])
    assert tested.predictions_of().predicted.tolist() == predicted.tolist()
    assert tested.score(metric="accuracy").estimate == accuracy_score(second.left[1:].str.title(), predicted)
    assert tested.problem.notes == ("Left out 1 row with no “left”.",)
    assert cvcore.to_csv(tested, "predictions").splitlines()[1].split(b",")[2] == b"3"
    assert "149 rows" in cvcore.to_html(tested)


def test_without_the_target_it_says_so(final):
    with pytest.raises(InputError, match="no values of “left”"):
        final.test(customers().drop(columns="left"))


def test_files_from_one_source_seldom_show_a_reason(final):
    assert sum(bool(final.external_test(customers(150, seed, start=1000)).reasons) for seed in range(1, 11)) <= 1


def test_shifts_new_categories_and_copies_are_named(final):
    second = customers(200, seed=1, start=1000)
    second["visits"] = (second.visits.astype(int) + 4).astype(str)
    second.loc[:9, "plan"] = "Gold"
    second.iloc[180:] = customers(400).iloc[:20].to_numpy()
    test = final.external_test(second, "accuracy")
    assert codes(test) == [
        ("copied-rows",),
        ("shared-entities", "Customer ID"),
        ("new-categories", "plan"),
        ("shifted-column", "visits"),
    ]
    assert [reason.share for reason in test.reasons[:3]] == [0.1, 0.1, 0.05]
    assert test.reasons[0].score_without == final.test(second[:180]).score(metric="accuracy").estimate


def test_patients_in_both_files_are_counted():
    random = np.random.default_rng(0)
    patient = np.repeat(np.arange(60), 6)
    level = random.normal(size=60)[patient]
    frame = pd.DataFrame({"patient": patient, "x": level + random.normal(size=360), "y": level})
    final = cvcore.final_model(cvcore.evaluate(cvcore.define_problem(frame[:240], "y", groups="patient")))
    test = final.external_test(frame[210:].assign(x=frame.x + 1e-6))
    assert codes(test)[0] == ("shared-entities", "patient") and test.reasons[0].share == 0.2
    assert len(np.unique(test.result.splits.groups[test.result.splits.test(0)])) == 25


def test_rows_that_match_by_chance_are_not_copies():
    frame = pd.DataFrame(np.random.default_rng(0).integers(2, size=(600, 4)), columns=[*"abcy"])
    final = cvcore.final_model(cvcore.evaluate(cvcore.define_problem(frame[:400], "y")))
    assert codes(final.external_test(frame[400:])) == []


def test_the_cut_off_is_judged_on_the_second_file(final):
    cut, second = final.with_decision(cvcore.decide(final.result, miss_cost=5)), customers(150, seed=1, start=1000)
    counts = pd.crosstab(second.left, cut.predict(second).predicted).to_numpy().ravel().tolist()
    assert [*cut.external_test(second).outcomes.values()] == counts


def test_a_second_frequency_table_is_scored_by_its_cases():
    frame = pd.DataFrame({"a": [*"xxyy"], "y": [*"pqpq"], "n": [90, 10, 20, 80]})
    final = cvcore.final_model(cvcore.evaluate(cvcore.define_problem(frame, "y", counts="n")))
    assert final.test(frame.assign(n=[7, 1, 2, 10])).score(metric="accuracy").estimate == 17 / 20


@pytest.mark.parametrize("n_rows", [1, 9])
def test_a_tiny_second_file_gets_no_interval(n_rows):
    frame = pd.DataFrame({"x": np.arange(60.0) % 7, "y": np.random.default_rng(0).normal(size=60)})
    final = cvcore.final_model(cvcore.evaluate(cvcore.define_problem(frame[10:], "y")))
    test, miss = final.external_test(frame[:n_rows], "mae"), (final.predict(frame).predicted - frame.y).abs()
    assert f"is {test.external.metric.format(miss[:n_rows].mean())}, but {n_rows} row" in str(test)
    assert not final.external_test(frame[:10]).too_few
