import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import cvcore
from cvcore import InputError, Model, Tuned, steps
from cvcore.analysis.forecast import error_by_step, over_time, series_names
from cvcore.charts import LIGHT
from cvcore.export.walkthrough import walkthrough
from cvcore.scoring.verdict import verdict
from cvcore.techniques import KFold, TimeOrdered
from tests.examples import assert_same_as_refit
from tests.export.running import assert_reproduced, run_scripts

FOREST = Model("forest", n_estimators=8, min_samples_leaf=5)


def trend(time, noise=5, n_rows=500):
    """It rises by 0.3 a day, through two New Years."""
    random = np.random.default_rng(0)
    times = pd.date_range("2021-10-01", periods=n_rows) if time == "date" else np.arange(1, n_rows + 1)
    promo = random.normal(size=n_rows)
    y = 100 + 0.3 * np.arange(n_rows) + 4 * promo + random.normal(scale=noise, size=n_rows)
    return pd.DataFrame({time: times, "promo": promo, "y": y})


def stores(key="store_id", n_stores=12):
    """Three years by month, shuffled. Each store has its own level, and December is busy."""
    random = np.random.default_rng(0)
    months = pd.date_range("2021-01-01", periods=36, freq="MS")
    frame = pd.MultiIndex.from_product([range(1, n_stores + 1), months], names=[key, "date"]).to_frame(index=False)
    frame["promo"] = random.integers(2, size=len(frame))
    level = random.normal(500, 100, n_stores).repeat(36)
    frame["y"] = level + 30 * frame.promo + 60 * (frame.date.dt.month == 12) + random.normal(0, 10, len(frame))
    return frame.sample(frac=1, random_state=0, ignore_index=True)


@pytest.mark.parametrize("time", ["date", "day"])
def test_every_kind_of_model_follows_a_trend(time):
    result = cvcore.evaluate(cvcore.define_problem(trend(time), "y"), ["ridge", FOREST, "knn"])
    assert result.splits.forward
    assert result.score("ridge", "rmse").estimate == pytest.approx(5, rel=0.15)
    for model in ("forest", "knn"):
        assert result.score(model, "rmse").estimate < 7
        assert_same_as_refit(result, model)


def test_a_trend_that_has_ended_is_not_carried_on():
    frame = trend("day").assign(y=lambda frame: frame.y - 0.3 * np.maximum(frame.day - 150, 0))
    problem = cvcore.define_problem(frame, "y")
    assert abs(FOREST.pipeline(problem, 0).fit(problem.X, problem.y)[-1].slope_) < 0.01


def test_stores_by_month_are_one_forecast_whichever_answers_say_so():
    answers = [{}, {"groups": False}, {"time": "date"}, {"groups": False, "time": "date"}]
    results = [cvcore.evaluate(cvcore.define_problem(stores(), "y", **each)) for each in answers]
    assert len({result.score(metric="rmse").estimate for result in results}) == 1
    assert results[0].score(metric="rmse").estimate < 15
    assert cvcore.define_problem(stores(), "y", groups="store_id").structure == "groups"


def test_a_study_of_patients_stays_about_new_patients():
    problem = cvcore.define_problem(stores("patient_id"), "y")
    assert problem.structure == "groups" and "patient_id" not in problem.features


@pytest.mark.parametrize("features", [None, ["promo"]])
def test_the_simple_forecasts_are_each_stores_last_month_and_last_year(features):
    frame = stores()
    result = cvcore.evaluate(cvcore.define_problem(frame, "y", features=features), "ridge", TimeOrdered(4, horizon=3))
    assert result.models == ["ridge", "last_value", "seasonal", "baseline"]
    assert result.title("baseline") == "Overall average"
    assert result.spec.models == (Model("ridge"),)
    known = frame.set_index(["store_id", "date"]).y
    for model in ("last_value", "seasonal"):
        rows = result.predictions_of(model).join(frame, on="row")
        origins = rows.groupby("fold").date.transform("min")
        then = rows.date - pd.DateOffset(years=1) if model == "seasonal" else origins - pd.DateOffset(months=1)
        np.testing.assert_allclose(rows.predicted, known[list(zip(rows.store_id, then, strict=True))])
        assert_same_as_refit(result, model)


def test_series_named_by_two_columns_may_have_gaps_and_start_late():
    frame = pd.concat([stores(n_stores=3).assign(item=item, y=lambda f, n=n: f.y + n) for n, item in enumerate("ab")])
    late = (frame.store_id == 3) & (frame.date < "2023-11-01")
    frame = frame[~late & (frame.date != "2022-12-01")].reset_index(drop=True)
    problem = cvcore.define_problem(frame, "y", time="date")
    assert sorted(problem.series) == ["item", "store_id"]
    result = cvcore.evaluate(problem, "seasonal", TimeOrdered(1, horizon=2))
    assert_same_as_refit(result, "seasonal")
    rows = result.predictions_of().join(frame, on="row").set_index(["store_id", "item", "date"]).predicted
    known = frame.set_index(["store_id", "item", "date"]).y
    assert rows[1, "b", "2023-12-01"] == known[1, "b", "2021-12-01"]
    assert rows[3, "a", "2023-11-01"] == pytest.approx(frame.y[frame.date == "2023-10-01"].mean())


def test_simple_forecasts_are_refused_where_they_mean_nothing():
    with pytest.raises(InputError, match="do not follow time"):
        cvcore.evaluate(cvcore.define_problem(stores(), "y"), "last_value", KFold(3))
    with pytest.raises(InputError, match="no season"):
        cvcore.evaluate(cvcore.define_problem(trend("day").rename(columns={"day": "t"}), "y", time="t"), "seasonal")


def test_changing_later_rows_moves_no_earlier_prediction():
    frame, models = stores(), ["ridge", FOREST, "knn", Tuned("ridge", alpha=[0.1, 100])]
    later = frame.date >= "2023-07-01"
    changed = frame.assign(y=frame.y.mask(later, frame.y * 3 + 7), promo=frame.promo.mask(later, 5))
    first, second = (cvcore.evaluate(cvcore.define_problem(each, "y"), models).predictions for each in (frame, changed))
    earlier = ~later[first.row].to_numpy()
    assert first.fold[earlier].nunique() == 4
    np.testing.assert_allclose(first.predicted[earlier], second.predicted[earlier], rtol=1e-9)
    assert (first.predicted != second.predicted)[~earlier].mean() > 0.5


def test_the_sentence_is_in_units_and_against_the_best_simple_forecast():
    frame = trend("date").assign(y=lambda frame: frame.y + 40 * (frame.date.dt.day_of_week > 4))
    result = cvcore.evaluate(cvcore.define_problem(frame, "y"), "ridge", TimeOrdered(10, horizon=14))
    misses = (result.predictions.predicted - result.predictions.actual).abs().groupby(result.predictions.model).mean()
    sentence = verdict(result)
    assert f"off by {misses['ridge']:.2f} a day on average over the next 14 days" in sentence
    assert sentence.endswith(f"; repeating last week is off by {misses['seasonal']:.2f}.")
    assert f"R² {result.score(metric='r2').estimate:.3f}" in sentence


def test_the_charts_figures_are_the_stored_predictions():
    frame = stores()
    result = cvcore.evaluate(cvcore.define_problem(frame, "y"), "ridge", TimeOrdered(4, horizon=3))
    rows = result.predictions_of().join(frame, on="row")
    total, one = (over_time(result, None, each, 1, True).query("fold >= 0") for each in (None, series_names(result)[1]))
    np.testing.assert_allclose(over_time(result).query("fold >= 0").actual, rows.groupby("date").actual.mean())
    np.testing.assert_allclose(total[["actual", "predicted"]], rows.groupby("date")[["actual", "predicted"]].sum())
    np.testing.assert_allclose(one.predicted, rows[rows.store_id == 2].sort_values("date").predicted)
    misses = (rows.predicted - rows.actual).abs().groupby((rows.date.dt.month - 1) % 3 + 1).mean()
    np.testing.assert_allclose(error_by_step(result).set_index("ahead").model, misses)


def test_scripts_reproduce_forecasts(tmp_path):
    weeks = trend("day", n_rows=120).assign(week=lambda f: [f"{2020 + i // 52}-W{i % 52 + 1:02}" for i in f.index])
    events = trend("date", n_rows=150).assign(y=lambda f: ((f.index > 50) & (f.promo > 0)).astype(int))
    tree = Model("tree", max_depth=3, steps=[steps.LogTarget()])
    runs = {
        "stores": (stores(), {}, ["ridge", Tuned(tree, max_depth=[2, 4])]),
        "no time feature": (stores(), {"features": ["promo"]}, "ridge"),
        "weeks as text": (weeks.drop(columns="day"), {"time": "week"}, FOREST),
        "late event": (events, {"time": "date"}, Tuned("logistic", C=[0.1, 1], inner=TimeOrdered(2))),
    }
    results = {
        name: cvcore.evaluate(cvcore.define_problem(frame, "y", **options), models, TimeOrdered(2))
        for name, (frame, options, models) in runs.items()
    }
    for name, outcome in run_scripts(results, tmp_path).items():
        assert_reproduced(results[name], outcome)


def test_the_final_model_carries_the_trend_into_a_later_file_without_cvcore(tmp_path):
    frame = trend("date")
    frame[:450].to_csv(tmp_path / "first.csv", index=False)
    frame[450:].to_csv(tmp_path / "new.csv", index=False)
    result = cvcore.evaluate(cvcore.define_problem(cvcore.read_table(tmp_path / "first.csv"), "y"), FOREST)
    final = cvcore.final_model(result)
    predicted = final.predict(tmp_path / "new.csv").predicted
    assert abs((predicted - frame.y[450:].to_numpy()).mean()) < 3
    assert final.test(tmp_path / "new.csv").baseline() in ("last_value", "seasonal")
    for name, content in final.files().items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    subprocess.run([sys.executable, "-E", "predict.py", "new.csv", "out.csv"], cwd=tmp_path, check=True)
    np.testing.assert_allclose(pd.read_csv(tmp_path / "out.csv").predicted, predicted)
    repeated = cvcore.final_model(result, "seasonal").predict(tmp_path / "new.csv").predicted
    np.testing.assert_allclose(repeated[:14], np.tile(frame.y[443:450], 2))


def test_a_simple_forecast_that_cannot_place_new_rows_is_not_handed_over():
    result = cvcore.evaluate(cvcore.define_problem(stores(), "y", features=["promo"]), "seasonal")
    with pytest.raises(InputError, match="not among the features"):
        cvcore.final_model(result)


def test_the_report_counts_the_periods_won_and_shows_no_single_row():
    frame = trend("date")
    result = cvcore.evaluate(cvcore.define_problem(frame, "y"), "ridge")
    step = next(each for each in walkthrough(result, findings=[]).steps if each.name == "Over time")
    folds = result.fold_scores.query("metric == 'mae'").pivot(index="fold", columns="model", values="score")
    assert f"in {(folds.ridge < folds[result.baseline()]).sum()} of the {len(folds)} periods" in step.answer
    assert not np.isin(step.chart(LIGHT).data[0].y, frame.y).any()
