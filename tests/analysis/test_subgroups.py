import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, recall_score, roc_auc_score

import cvcore
from cvcore.analysis import weakest_in_words
from cvcore.analysis.bands import joined_bands, value_bands
from cvcore.scoring import verdict


def customers(seed=0, n_rows=900, blind_in=None, task="classification", signal=2.0):
    """`region` and `age` are left out. In the region `blind_in` the feature says nothing."""
    random = np.random.default_rng(seed)
    x, region = random.normal(size=n_rows), random.choice(["north", "south", "east", "west"], n_rows)
    y = signal * np.where(region == blind_in, random.normal(size=n_rows), x) + random.normal(size=n_rows)
    frame = pd.DataFrame({"x": x, "region": region, "age": random.integers(18, 80, n_rows)})
    frame["y"] = (y > 0).astype(int) if task == "classification" else y
    return cvcore.evaluate(cvcore.define_problem(frame, "y", features=["x"], groups=False, time=False))


@pytest.mark.parametrize(
    ("metric", "function", "answer"),
    [
        ("recall", recall_score, "predicted"),
        ("accuracy", accuracy_score, "predicted"),
        ("roc_auc", roc_auc_score, "p(1)"),
    ],
)
def test_scores_by_a_left_out_column_are_scikit_learns(metric, function, answer):
    result = customers()
    stored = result.predictions_of().join(result.problem.table.frame.region, on="row")
    found = cvcore.subgroups(result, by="region", metric=metric).set_index("value")
    for region, rows in stored.groupby("region"):
        line = found.loc[region]
        assert (line.rows, line.estimate) == (len(rows), pytest.approx(function(rows.actual, rows[answer])))
        assert line.low < line.estimate < line.high
        assert line.scored_rows == (rows.actual.sum() if metric == "recall" else len(rows))


def test_a_cut_off_changes_the_answers_that_are_judged():
    result = customers()
    found = cvcore.subgroups(result, "region", "recall", decision=(decision := cvcore.decide(result, miss_cost=9)))
    assert (found.estimate * found.scored_rows).sum() == pytest.approx(decision.caught)


def test_numbers_and_dates_are_cut_into_even_bands_with_gaps_apart():
    bands, names = value_bands(pd.Series([*range(1, 101), np.nan]))
    assert names == ["1 to 20", "21 to 40", "41 to 60", "61 to 80", "81 to 100", "(missing)"]
    assert np.bincount(bands).tolist() == [20] * 5 + [1]
    assert value_bands(pd.Series(pd.date_range("2024-01-01", periods=10)))[1][0] == "2024-01-01 to 2024-01-02"


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_a_planted_weak_subgroup_is_found(task):
    found = cvcore.subgroups(customers(blind_in="east", task=task))
    assert ("region", "east") in zip(found.column, found.value, strict=True)
    assert "age" not in found.column.tolist()


@pytest.mark.parametrize("table", [{"signal": 0.0}, {"task": "regression"}])
def test_noise_seldom_raises_a_subgroup(table):
    assert sum(len(cvcore.subgroups(customers(seed, 300, **table))) > 0 for seed in range(60)) <= 4


def test_telco_misses_every_leaver_on_a_long_contract(real_files):
    problem = cvcore.define_problem(cvcore.read_table(real_files / "Telco-Customer-Churn.csv"), "Churn")
    result = cvcore.evaluate(problem, "logistic")
    long = cvcore.subgroups(result, by="Contract", metric="recall").query("value != 'Month-to-month'")
    assert long.estimate.max() < 0.02
    assert cvcore.subgroups(result).column[0] == "Contract"
    assert cvcore.subgroups(result, decision=cvcore.decide(result, miss_cost=5)).value[0] == "Two year"


def test_an_unknown_column_is_refused_with_the_choices():
    with pytest.raises(cvcore.InputError, match="“region”"):
        cvcore.subgroups(customers(), by="Region ")


def test_a_rare_class_is_not_called_weak_just_where_it_is_common():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.normal(size=2000)})
    frame["y"] = (frame.x + random.normal(size=2000) > 2).astype(int)
    result = cvcore.evaluate(cvcore.define_problem(frame, "y"))
    assert (
        len(cvcore.subgroups(result, metric="accuracy")) and "accuracy" not in cvcore.subgroups(result).metric.tolist()
    )


def test_neighbouring_bands_are_told_as_one_range():
    weak = ["1 to 20", "21 to 40", "81 to 100", "(missing)"]
    assert joined_bands(pd.Series([*range(1, 101), np.nan]), False, weak) == ["1 to 40", "81 to 100", "(missing)"]


def test_bands_of_close_numbers_have_names_that_differ():
    assert value_bands(pd.Series(np.linspace(37.771, 37.7719, 10)))[1][:2] == [
        "37.771 to 37.7711",
        "37.7712 to 37.7713",
    ]


def test_a_weak_subgroup_is_set_beside_the_error_that_the_verdict_quotes():
    result = customers(blind_in="east", task="regression")
    stored = result.predictions_of()
    rmse = np.sqrt(np.mean((stored.actual - stored.predicted) ** 2))
    assert f"off by {rmse:.2f} " in verdict(result) and f"against {rmse:.2f} overall" in weakest_in_words(result)[0]


def test_a_run_of_row_numbers_is_not_called_a_subgroup():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"id": np.arange(1, 601), "x": random.normal(size=600)})
    frame["y"] = 5 * frame.x + random.normal(size=600) * np.where(frame.id <= 120, 4, 1)
    result = cvcore.evaluate(cvcore.define_problem(frame, "y", time=False))
    assert cvcore.subgroups(result, by="id", metric="mae").estimate.idxmax() == 0 and cvcore.subgroups(result).empty
