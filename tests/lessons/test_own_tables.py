"""Lessons on the user's table: they run or say why not, and claim no effect that is not there."""

import numpy as np
import pandas as pd
import pytest

import cvcore
from cvcore.charts.style import DARK
from cvcore.lessons import LESSONS
from tests.examples import messy_frame, messy_problem, plain_problem


@pytest.mark.parametrize("key", LESSONS)
@pytest.mark.parametrize("task", ["classification", "regression"])
def test_a_messy_table_gives_a_lesson_or_a_reason(key, task):
    problem, lesson = messy_problem(task, n_rows=320, n_classes=2 if key == "cut_off" else 4), LESSONS[key]
    if key in ("noise", "neighbours") or (key in ("stratifying", "cut_off") and task == "regression"):
        with pytest.raises(cvcore.InputError, match="This lesson"):
            lesson.teach(problem)
        return
    scenes = lesson.teach(problem)
    for scene in (scenes[0], scenes[-1]):
        assert np.isfinite(list(scene.numbers.values())).all()
        assert "rows" in scene.caption and len(scene.figure(DARK, narrow=True).to_json()) < 60_000


def test_folds_play_even_when_one_of_them_holds_all_of_a_class():
    problem = plain_problem(np.random.default_rng(0).normal(size=(30, 2)), np.arange(30) < 1)
    assert "exactly once" in LESSONS["fold_by_fold"].teach(problem)[-1].takeaway


def test_a_small_table_of_words_is_told_what_each_lesson_needs():
    problem = plain_problem({"sky": ["sun", "rain"] * 12}, ["play", "stay", "stay"] * 8)
    needs = {"training_score": "two columns", "which_k": "300 rows", "new_speaker": "group", "future": "time column"}
    for key, need in needs.items():
        assert need in LESSONS[key].obstacle(problem)


@pytest.mark.parametrize("key", ["new_speaker", "future"])
def test_groups_and_times_that_do_not_matter_are_not_blamed(key):
    takeaway = LESSONS[key].teach(messy_problem("regression", n_rows=1000), model="Linear")[0].takeaway
    assert "no clear difference" in takeaway


@pytest.mark.parametrize("clock", [True, False])
def test_time_can_be_text_or_only_the_order_of_the_rows(clock):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({name: random.normal(size=400).cumsum() for name in ("a", "b", "y")})
    if clock:
        frame["week"] = [f"{2010 + week // 50}-W{week % 50 + 1:02}" for week in range(400)]
    axis = LESSONS["future"].teach(cvcore.define_problem(frame, "y"))[0].figure().layout.xaxis3
    assert axis.ticktext[0] == "2010-W41" if clock else axis.title.text == "Rows in file order"


def test_an_easy_table_shows_no_luck_and_no_optimism():
    y = np.arange(200) % 2
    problem = plain_problem(np.random.default_rng(0).normal(size=(200, 2)) + 50 * y[:, None], y)
    assert "made no difference" in LESSONS["lucky_split"].teach(problem, draws=5)[0].takeaway
    assert "no clear luck" in LESSONS["best_score"].teach(problem, settings=2)[0].takeaway


def test_a_large_table_is_cut_down_and_labelled():
    random = np.random.default_rng(0)
    problem = plain_problem(random.normal(size=(5000, 40)), np.arange(5000) < 3)
    scene = LESSONS["stratifying"].teach(problem, trouble="A rare class", k=2)[0]
    assert "120 of the 5,000 rows and 30 of the 40 columns" in scene.caption
    assert "of “True” each, stratified folds 1 row" in scene.takeaway


@pytest.mark.parametrize("key", ["fold_by_fold", "stratifying", "new_speaker"])
def test_names_stay_text_in_figures(key):
    frame = messy_frame().rename(columns={"a": "<script>"})
    frame = frame.assign(y="<a href=x>" + frame.y, site="<script>" + pd.Series(frame.site))
    figure = LESSONS[key].teach(cvcore.define_problem(frame, "y", groups="site"))[0].figure()
    drawn = str(figure.to_dict())
    assert "&lt;" in drawn and "<script" not in drawn and "<a " not in drawn


@pytest.mark.parametrize("choices", [{"k": 7}, {"folds": 2}, {"seed": -1}])
def test_a_wrong_choice_is_refused(choices):
    with pytest.raises(cvcore.InputError):
        LESSONS["which_k"].teach(**choices)


@pytest.mark.parametrize(("years", "room"), [(5, "4 time-ordered folds"), (3, "2 time-ordered folds")])
def test_a_table_of_a_few_years_gets_as_many_time_ordered_folds_as_fit(years, room):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"year": 2001 + np.arange(300) * years // 300, "x": random.normal(size=300)})
    problem = cvcore.define_problem(frame.assign(y=random.choice(["up", "down"], 300)), "y", time="year")
    assert f"room for {room}, not 5" in LESSONS["future"].teach(problem, k=5)[0].caption


def test_a_map_that_does_not_matter_is_not_blamed():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(900, 3)), columns=["north", "east", "x"])
    frame = frame.assign(y=frame.x + random.normal(size=900), north=frame.north.mask(frame.index < 5))
    scene = LESSONS["neighbours"].teach(cvcore.define_problem(frame, "y", location=("north", "east")), model="Linear")[
        0
    ]
    assert "no clear difference" in scene.takeaway and scene.figure(DARK, narrow=True).data
