import json
import re

import pytest

import cvcore
from cvcore.evaluation import evaluate
from cvcore.models import models_for
from pages.shared.compare.studies import STUDIES
from tests.pages.app import choose, click, go_to, key_of, open_page, reopened, settle, unfold, upload, words


def test_compare_opens_with_a_result_and_fits_only_an_added_model(monkeypatch):
    app = open_page("compare", data="iris")
    assert "best of 3" in words(app)
    fitted, predict = [], evaluate.predict

    def counting(problem, splits, learners, *rest):
        fitted.extend(learner.key for learner in learners)
        return predict(problem, splits, learners, *rest)

    monkeypatch.setattr(evaluate, "predict", counting)
    pills = app.pills("compare.models")
    settle(pills.set_value([*pills.value, "Naive Bayes"]).run())
    choose(app, "metric", "F1")
    assert "best of 4" in words(app)
    assert fitted == ["naive_bayes"]


def test_a_failing_model_hides_no_other():
    app = open_page("compare", model="knn", **{"model.knn.n_neighbors": "100"})
    upload(app, "small.csv", b"x,kind\n" + b"".join(b"%d,%c\n" % (i * 7 % 11, b"ab"[i % 2]) for i in range(30)))
    assert "Nearest neighbours failed" in words(app)
    assert "told apart" in words(app)


@pytest.mark.parametrize("view", STUDIES)
def test_each_question_states_its_fits_and_concludes(view):
    fewest = {f"compare.{view}": str(amount) for amount in STUDIES[view].amounts[:1]}
    app = open_page("compare", data="iris", model="naive_bayes", **{"compare.view": view} | fewest)
    assert re.search(r"\d+ fits in all", words(app))
    assert app.header
    assert app.get("plotly_chart")


def test_the_test_score_waits_to_be_asked_for_and_looks_are_remembered_per_table():
    app = open_page("tune", data="iris")
    assert not app.metric
    click(app, "Show the test score")
    assert "On a test set of 30 rows" in words(app)
    assert not app.warning
    choose(app, "tune.share", "30%")
    assert not app.metric
    assert "looked at before (1 time)" in words(app)
    assert not choose(app, "source", "Sample: Wine").warning
    assert choose(app, "source", "Sample: Iris flowers").warning


def test_a_value_that_cannot_be_tried_is_refused_and_the_rest_are_kept():
    app = open_page("tune", data="iris", model="knn", **{"tune.knn.n_neighbors": '["3","0,5"]'})
    assert "is not available" in words(app)
    values = app.multiselect("tune.knn.n_neighbors")
    settle(values.set_value([*values.value, "2.5"]).run())
    assert "Neighbours cannot be “2.5”" in words(app)
    assert "7 settings" in words(app)


def test_the_tuned_model_has_the_same_score_on_every_page():
    app = open_page("tune", data="iris", model="knn", metric="mcc", **{"tune.way": "nested"})
    settle(app.multiselect("tune.knn.n_neighbors").set_value(["51", "25"]).run())
    score = re.search(r"it scores (.*?\))", words(app))[1]
    settle(app.toggle("keep tuned").set_value(True).run())
    assert f"Tuned nearest neighbours has MCC {score}" in words(go_to(app, "validate"))
    assert f"MCC {score}" in words(click(click(go_to(app, "report"), "Next"), "Next"))
    ranking = json.loads(go_to(app, "compare").get("plotly_chart")[0].proto.spec)
    assert any(score in trace.get("hovertext", ()) for trace in ranking["data"])


def test_a_model_without_settings_offers_those_that_have_some():
    app = open_page("tune", data="iris", model="lda")
    assert "has no settings to tune" in words(app)
    assert "The best setting is depth" in words(click(app, "Decision tree"))


def steps_of(app):
    return " ".join(app.pills(key_of(app, "report.step")).options)


def test_the_report_holds_what_was_chosen_and_not_what_was_visited():
    app = open_page("compare", data="iris")
    plain_steps = steps_of(open_page("report", data="iris"))
    assert steps_of(go_to(go_to(app, "tune"), "report")) == plain_steps
    settle(go_to(app, "compare").pills("compare.models").set_value(["Naive Bayes"]).run())
    click(go_to(app, "tune"), "Show the test score")
    steps = steps_of(go_to(app, "report"))
    assert "Other models" in steps and "Tuning" in steps
    assert steps_of(again := reopened(app, "report")) == steps
    assert "GaussianNB" in unfold(again, "report script").code[0].value
    settle(app.pills(key_of(app, "report.include")).set_value(["What it relies on"]).run())
    assert steps_of(app) == plain_steps


def test_a_look_at_the_test_score_is_recalled_whatever_happens_to_the_search():
    app = click(open_page("tune", data="iris", model="knn"), "Show the test score")
    assert reopened(app, "tune").metric
    values = app.multiselect(key_of(app, "tune.knn.n_neighbors")).value
    for tried in ([*values, "2"], ["500"]):
        settle(app.multiselect(key_of(app, "tune.knn.n_neighbors")).set_value(tried).run())
        assert "looked at before (1 time)" in words(app) and "have not been used" not in words(app)


def test_the_nested_search_is_not_run_again_for_the_other_pages(monkeypatch):
    app = open_page("tune", data="iris", model="knn", **{"tune.way": "nested"})
    monkeypatch.setattr(cvcore, "evaluate", pytest.fail)
    settle(app.toggle("keep tuned").set_value(True).run())
    assert not app.error and "Tuned nearest neighbours gets" in words(go_to(app, "validate"))


@pytest.mark.parametrize("page", ["validate", "compare", "tune", "report"])
def test_an_error_leaves_the_metric_that_caused_it_on_the_page(page):
    app = open_page(page, data="iris", model="svm", metric="log_loss", **{"tune.inside": "true"})
    assert "gives no probabilities" in words(app)
    assert not choose(app, "metric", "Accuracy").error


def test_too_many_neighbours_are_explained_in_words():
    app = open_page(model="knn", **{"model.knn.n_neighbors": "100"})
    upload(app, "small.csv", b"x,kind\n" + b"".join(b"%d,%c\n" % (i * 7 % 11, b"ab"[i % 2]) for i in range(30)))
    assert "Choose at most that many neighbours" in words(app)


def test_compare_starts_with_strong_rivals_and_can_try_all():
    app = open_page("compare", data="iris", **{"technique.k": "2"})
    assert app.pills(key_of(app, "compare.models")).value == ["Extra trees", "LightGBM"]
    assert f"best of {len(models_for('classification'))}" in words(click(app, "Try all"))


def test_a_step_is_tuned_up_to_the_width_of_the_table():
    app = open_page("tune", data="iris", model="lda", **{"step.select_best": "true"})
    assert app.multiselect(key_of(app, "tune.lda.k")).value == ["2", "4"]
    assert "columns kept = " in words(app)
