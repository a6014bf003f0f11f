from cvcore.lessons import LESSONS
from tests.pages.app import open_page, settle, words


def press(app, label):
    return settle(next(button for button in app.main.button if button.label == label).click().run())


def test_a_link_opens_a_lesson_with_its_settings():
    app = open_page("learn", **{"lesson": "noise", "lesson.noise.columns": "500", "lesson.seed": "3"})
    assert LESSONS["noise"].question in words(app)
    assert LESSONS["noise"].teach(seed=3, columns=500)[0].takeaway in words(app)
    assert LESSONS["noise"].teach(seed=4, columns=500)[0].takeaway in words(press(app, "Draw again"))


def test_a_mistyped_link_falls_back_and_says_so():
    said = words(open_page("learn", **{"lesson": "magic", "lesson.training_score.complexity": "99", "lesson.x": "1"}))
    assert LESSONS["training_score"].teach()[0].takeaway in said
    assert said.count("The default is used instead") == 3


def test_stepping_ends_with_the_average_and_a_change_starts_again():
    app = open_page("learn", **{"lesson": "fold_by_fold", "lesson.step": "3"})
    assert "Fold 5 of 5" in words(press(app, "Next"))
    assert "Their average" in words(press(app, "Next"))
    assert "Fold 1 of 5" in words(press(app, "Play"))
    assert "Fold 2 of 5" in words(press(press(app, "Pause"), "Next"))
    settle(app.selectbox("lesson.fold_by_fold.technique").select("Leave-one-out").run())
    assert "Fold 1 of 20" in words(app) and not app.main.slider


def test_the_sidebars_table_is_used_or_the_reason_is_given():
    own = {"data": "wine", "lesson.own": "true"}
    assert "of “Wine”" in words(open_page("learn", lesson="stratifying", **own))
    said = words(open_page("learn", lesson="future", **own))
    assert "needs a time column" in said and "Drifting sales" in said
