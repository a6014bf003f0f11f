"""Slow work on the page. The evaluation is the real one, held back by a gate that the test opens."""

import threading

import pytest

import cvcore
from cvcore.engine.finished_folds import announce
from cvcore.runtime import jobs, session_jobs
from cvcore.studies.cost import Cost, Pilot
from pages.shared import internals
from pages.shared.state import results, visit, work
from pages.shared.widgets import tab
from tests.examples import messy_frame
from tests.pages.app import choose, go_to, key_of, open_page, settle, upload, visit_of, words
from tests.runtime.chores import until


def job_of(app, model="lda"):
    requests = visit_of(app).jobs.requests.items()
    return next(request.job for (kind, key), request in requests if kind == "result" and key[1].key == model)


@pytest.fixture
def slow(monkeypatch):
    """A page that has just been asked for a model that is slow on more than 1,500 rows; and the gate."""
    app = upload(open_page(), "t.csv", messy_frame(n_rows=4000)[["a", "b", "y"]].to_csv(index=False).encode())
    gate, evaluate = threading.Event(), cvcore.evaluate

    def held_back(problem, learner, *arguments):
        result = evaluate(problem, learner, *arguments)
        if len(problem.y) > 1500 and learner.key == "lda":
            first = cvcore.engine.Predictions(result.run().predictions.predicted[result.splits.span(0)])
            jobs.current_job().partial_results.clear()
            announce(learner, result.splits, [0], first)
            until(lambda: jobs.checkpoint() or gate.is_set())
        return result

    def beside(result, models, with_models=cvcore.with_models):
        return held_back(result.problem, models) if models == cvcore.Model("lda") else with_models(result, models)

    monkeypatch.setattr(cvcore, "evaluate", held_back)
    monkeypatch.setattr(cvcore, "with_models", beside)
    pilot = Pilot([1000, 4000], [5, 180], further_fold=0, spread=0)
    monkeypatch.setattr(
        results, "estimate", lambda _, model, *rest: Cost(4000, 10, False, [pilot]) if model.key == "lda" else 0
    )
    monkeypatch.setattr(session_jobs, "TRIAL_SECONDS", 0)
    monkeypatch.setattr(work, "QUICK_SECONDS", 0)
    app.selectbox("model").select("Linear discriminant").run()
    yield settle(app), gate
    gate.set()


def test_slow_work_is_offered_then_shows_its_folds_survives_a_page_change_and_ends(slow):
    app, gate = slow
    assert "Validating will take about 3 minutes" in words(app) and not app.header
    app.button("run Validating").click().run()
    until(lambda: "from 1 of 10 folds" in words(app.run()))
    assert "minutes left" in app.get("progress")[0].proto.text
    job = job_of(app)
    app.switch_page("pages/data.py").run()
    gate.set()
    assert job.wait(20)
    app.switch_page("pages/validate.py").run()
    assert "Linear discriminant" in app.header[0].value
    assert job_of(app) is job


def test_cancel_stops_the_work_and_offers_it_again(slow):
    app, _ = slow
    app.button("run Validating").click().run()
    app.button("cancel Validating").click().run()
    assert "Validating was stopped" in words(app) and app.button("run Validating")
    assert job_of(app).wait(2)


def test_a_reloaded_tab_gets_its_file_and_its_running_job_back(slow, monkeypatch):
    app, gate = slow
    job = job_of(app.button("run Validating").click().run())
    reloaded = open_page(**app.query_params)
    with monkeypatch.context() as patch:
        patch.setattr(internals, "is_connected", lambda session: False)
        patch.setattr(tab, "watch", lambda: visit.resume(visit_of(app).token))
        assert job_of(reloaded.run()) is job and not job.cancelled
    gate.set()
    assert "Linear discriminant" in settle(reloaded.run()).header[0].value


def test_work_stops_when_a_choice_on_another_page_leaves_it_unwanted(slow):
    app, _ = slow
    job = job_of(app.button("run Validating").click().run())
    app.switch_page("pages/data.py").run()
    assert not job.cancelled
    choose(app, "model", "Decision tree")
    assert job.wait(2) and not job.succeeded


def test_a_compared_model_runs_on_until_it_is_unticked(slow):
    app, _ = slow
    choose(app, "model", "Naive Bayes")
    go_to(app, "compare")
    settle(app.pills(key_of(app, "compare.models")).set_value(["Linear discriminant"]).run())
    job = job_of(app.button("run Linear discriminant").click().run())
    app.selectbox(key_of(app, "model")).select("Linear discriminant").run()
    assert job_of(app) is job and not job.cancelled
    app.selectbox(key_of(app, "model")).select("Naive Bayes").run()
    assert job_of(app) is job and not job.cancelled
    app.pills(key_of(app, "compare.models")).set_value([]).run()
    assert job.wait(2) and not job.succeeded


def test_a_subsample_is_used_and_labelled_on_every_page_until_it_is_undone(slow):
    app, _ = slow
    assert "Use 1,000 of the 4,000 rows" in app.button("subsample Validating").label
    settle(app.button("subsample Validating").click().run())
    assert job_of(app).value.splits.n_rows == 1000
    for page in ("data", "report", "validate"):
        assert "subsample of 1,000 of the 4,000 rows" in words(app.switch_page(f"pages/{page}.py").run())
    assert words(app).count("subsample of") == 1
    settle(next(button for button in app.button if button.label == "Use all rows").click().run())
    assert "subsample of" not in words(app) and "will take about" in words(app)


@pytest.mark.parametrize(
    ("error", "message"),
    [(jobs.WorkerLost("The process was stopped."), "was stopped"), (KeyError("secret"), "no fault of yours")],
)
def test_a_crash_gives_a_message_and_a_retry(monkeypatch, error, message):
    def crash(*arguments):
        raise error

    with monkeypatch.context() as patch:
        patch.setattr(cvcore, "evaluate", crash)
        app = open_page()
    assert message in words(app) and "secret" not in words(app)
    assert settle(app.button("run Validating").click().run()).header
