"""What each lesson teaches holds over several seeds, and its numbers are scikit-learn's."""

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_selection import SelectKBest, r_regression
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import (
    GroupKFold,
    LeaveOneGroupOut,
    LeavePOut,
    StratifiedKFold,
    TimeSeriesSplit,
    cross_val_predict,
    cross_val_score,
)
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from cvcore import Model
from cvcore.charts.style import LIGHT
from cvcore.lessons import LESSONS
from cvcore.lessons.flat import flattened
from cvcore.techniques import TECHNIQUES, HoldOut

MAE = "neg_mean_absolute_error"


def over_seeds(key, seeds=5, **choices):
    scenes = [LESSONS[key].teach(seed=seed, **choices)[-1] for seed in range(seeds)]
    return pd.DataFrame([{**scene.numbers, "takeaway": scene.takeaway} for scene in scenes])


def test_complexity_keeps_lowering_the_training_error_but_not_the_test_error():
    simple, right, wild = (over_seeds("training_score", 4, complexity=level) for level in (1, 4, 15))
    assert (simple.training > right.training).all() and (right.training > wild.training).all()
    assert (right.test < simple.test).all() and (right.test < wild.test).all()
    assert simple.takeaway.str.contains("too simple").all()
    assert wild.takeaway.str.contains("learned the noise").all()


def test_the_curve_is_the_least_squares_polynomial_of_the_training_rows():
    problem = flattened(LESSONS["training_score"].sample({}), 60, 0)
    train, _ = HoldOut(0.6).split(problem, 0)[0]
    x, y = problem.X.iloc[train, 0], problem.outcomes[train]
    error = np.sqrt(np.mean((np.polynomial.Polynomial.fit(x, y, 9)(x) - y) ** 2))
    assert over_seeds("training_score", 1, complexity=9).training[0] == pytest.approx(error)


def test_hold_outs_vary_more_than_k_fold():
    found = over_seeds("lucky_split", draws=20)
    assert (found["hold-out range"] > 1.5 * found["k-fold range"]).all()
    assert found.takeaway.str.contains("less to luck").all()


@pytest.mark.parametrize("seed", range(3))
def test_k_fold_tests_every_row_once_with_a_line_fitted_without_it(seed):
    *folds, last = LESSONS["fold_by_fold"].teach(seed=seed)
    tested = []
    for step, scene in enumerate(folds, 1):
        traces = {trace.name: trace for trace in scene.figure().data}
        train, test, model = traces["Training rows"], traces["Test rows"], traces["Model"]
        line = np.polynomial.Polynomial.fit(train["x"], train["y"], 1)
        np.testing.assert_allclose(model["y"], line(model["x"]))
        assert len(traces[None]["y"]) == step
        assert traces[None]["y"][-1] == pytest.approx(np.abs(line(test["x"]) - test["y"]).mean())
        tested += test["x"].tolist()
    assert len(tested) == len(set(tested)) == 20
    assert last.numbers["average"] == pytest.approx(np.mean([scene.numbers["score"] for scene in folds]))
    assert "exactly once" in last.takeaway


@pytest.mark.parametrize("kind", [kind for kind in TECHNIQUES.values() if kind.key not in ("spatial", "predefined")])
def test_every_technique_plays_in_a_bounded_number_of_small_steps(kind):
    scenes = LESSONS["fold_by_fold"].teach(technique=kind.title, p=3)
    assert 2 <= len(scenes) <= 31
    assert all(len(scene.figure().to_json()) < 200_000 for scene in (scenes[0], scenes[-1]))


def test_the_average_is_of_all_folds_when_only_some_are_played():
    problem = flattened(LESSONS["fold_by_fold"].sample({}), 20, 0)
    expected = -cross_val_score(LinearRegression(), problem.X.values, problem.outcomes, cv=LeavePOut(2), scoring=MAE)
    last = LESSONS["fold_by_fold"].teach(technique="Leave-p-out")[-1]
    assert last.numbers["average"] == pytest.approx(expected.mean())
    assert "30 of the 190 folds" in last.caption


def test_stratifying_rescues_sorted_classes():
    for k, most in ((2, 0.4), (3, 0)):
        found = over_seeds("stratifying", 2, k=k)
        assert (found.plain <= most).all() and (found.stratified > 0.9).all()


def test_stratifying_shares_out_a_rare_class():
    found = over_seeds("stratifying", 10, trouble="A rare class", k=5)
    assert (found["stratified range"] <= 1).all() and found["plain range"].mean() > 2
    assert found.takeaway.str.contains("cannot tell").sum() >= 6


@pytest.mark.parametrize("seed", range(3))
def test_two_folds_are_gloomier_than_ten_and_more_gain_little(seed):
    numbers = LESSONS["which_k"].teach(seed=seed)[0].numbers
    assert numbers["bias at 2"] < -0.025
    assert abs(numbers["bias at 10"]) < 0.6 * abs(numbers["bias at 2"])
    assert abs(numbers["bias at 100"] - numbers["bias at 10"]) < 0.015


def test_the_training_sizes_and_costs_are_shown():
    scene = LESSONS["which_k"].teach(k=4)[0]
    rows, fits = (trace["y"] for trace in scene.slide(LIGHT).traces[-2:])
    assert {2: 50, 4: 75, 10: 90, 100: 99}.items() <= dict(zip(fits, rows, strict=True)).items()
    assert "75 of the 100 rows" in scene.takeaway


@pytest.mark.parametrize("model", ["Nearest neighbours", "Linear"])
def test_random_folds_flatter_on_speakers(model):
    found = over_seeds("new_speaker", 3, model=model)
    assert (found.shuffled > found.careful + 0.2).all()
    assert found.takeaway.str.contains("flatter").all()


def test_shuffled_folds_flatter_a_forecast():
    found = over_seeds("future")
    assert (found.careful > 1.5 * found.shuffled).all()
    assert found.takeaway.str.contains("learn from the future").all()


@pytest.mark.parametrize(
    ("key", "splitter", "scoring"),
    [("new_speaker", LeaveOneGroupOut(), "accuracy"), ("future", TimeSeriesSplit(5), MAE)],
)
def test_the_careful_score_is_scikit_learns(key, splitter, scoring):
    problem = LESSONS[key].sample({})
    pipeline = Model("knn").pipeline(problem, 0)
    scores = cross_val_score(pipeline, problem.X, problem.y, groups=problem.groups, cv=splitter, scoring=scoring)
    assert over_seeds(key, 1).careful[0] == pytest.approx(abs(scores.mean()))


def test_the_figures_of_the_elements_of_statistical_learning():
    """Section 7.10.2: the best 100 of 5,000 noise columns on 50 rows give an error of 3% for a true 50%."""
    found = over_seeds("noise", 20, columns=5000, kept=100)
    assert 1 - found.before.mean() == pytest.approx(0.03, abs=0.02)
    assert 1 - found.inside.mean() == pytest.approx(0.5, abs=0.05)
    assert found.takeaway.str.contains("no longer a test").all()


def test_picking_columns_is_what_scikit_learn_does():
    y, X = LESSONS["noise"].sample({}).outcomes, np.random.default_rng(0).normal(size=(500, 50)).T
    pick, folds = SelectKBest(r_regression, k=20), StratifiedKFold(5, shuffle=True, random_state=0)
    model = make_pipeline(StandardScaler(), KNeighborsClassifier(1))
    found = over_seeds("noise", 1, columns=500, kept=20)
    assert found.before[0] == pytest.approx(cross_val_score(model, pick.fit_transform(X, y), y, cv=folds).mean())
    assert found.inside[0] == pytest.approx(cross_val_score(make_pipeline(pick, model), X, y, cv=folds).mean())


def test_the_best_score_is_too_good_and_the_nested_one_is_not():
    many, few = (over_seeds("best_score", 3, settings=count) for count in (20, 2))
    assert (many.best > many.truth + 0.03).all() and (many.best > many.nested + 0.03).all()
    assert abs((many.nested - many.truth).mean()) < 0.03
    assert (many.best - many.truth).mean() > (few.best - few.truth).mean()


def test_the_words_about_a_leak_fit_the_gap_on_the_chart():
    found = over_seeds("noise", 12, columns=100, kept=5)
    gain, belittled = found.before - found.inside, found.takeaway.str.contains("gains little|gains nothing")
    assert (belittled == (gain < 0.05)).all()
    assert found.takeaway[0].endswith("The leak adds 24 points here, though luck also moves both scores.")


def test_a_test_error_too_large_for_the_chart_is_marked_at_its_top():
    scenes = [LESSONS["training_score"].teach(seed=seed, complexity=12)[0] for seed in range(8)]
    marked = []
    for scene in scenes:
        slide = scene.slide(LIGHT)
        top, errors = slide.layout["yaxis2"]["range"][1], next(t for t in slide.traces if t["name"] == "Test error")
        assert errors["y"][11] == min(scene.numbers["test"], top)
        marked.append("off the chart" in str(slide.traces))
        assert marked[-1] == (scene.numbers["test"] > top)
    assert any(marked)


def test_a_dear_miss_moves_the_line_and_lowers_the_cost():
    found = over_seeds("cut_off", 3, miss_cost=10)
    assert (found.chosen < 0.8 * found.usual).all() and found.takeaway.str.contains("only the line moved").all()
    assert "the place for the line" in over_seeds("cut_off", 1, miss_cost=1).takeaway[0]


def test_the_costs_of_both_lines_are_scikit_learns():
    problem, folds = LESSONS["cut_off"].sample({}), StratifiedKFold(5, shuffle=True, random_state=0)
    pipeline, fraud = Model("logistic").pipeline(problem, 0), problem.y == "fraud"
    chance = cross_val_predict(pipeline, problem.X, problem.y, cv=folds, method="predict_proba")[:, 0]
    costs = [20 * (fraud & (chance < cut)).sum() + (~fraud & (chance >= cut)).sum() for cut in (1 / 2, 1 / 21)]
    assert list(LESSONS["cut_off"].teach(miss_cost=20)[0].numbers.values()) == costs


def test_neighbours_on_a_map_flatter():
    found, problem = over_seeds("neighbours", 3), LESSONS["neighbours"].sample({})
    assert (found.careful > 2 * found.shuffled).all() and found.takeaway.str.contains("flatter").all()
    pipeline = Model("knn").pipeline(problem, 0)
    predicted = cross_val_predict(pipeline, problem.X, problem.y, groups=problem.areas, cv=GroupKFold(5))
    assert found.careful[0] == pytest.approx(np.abs(predicted - problem.y).mean())
