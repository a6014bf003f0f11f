import io

import pytest

import cvcore
from tests.examples import customers, messy_frame
from tests.pages.app import choose, click, go_to, key_of, open_page, result_of, settle, spec_of, upload, visit_of, words
from tests.tables.saving import workbook


def csv(frame):
    return frame.to_csv(index=False).encode()


def give_second(app, frame):
    return settle(app.main.file_uploader[0].set_value(("new.csv", csv(frame), "text/plain")).run())


def second_file(app):
    jobs = visit_of(app).jobs.requests
    return next(jobs[key].job.value for key in visit_of(app).needs["Predict"] if key[0] == "second file")


@pytest.fixture
def app():
    return upload(open_page(), "customers.csv", csv(customers(600)))


def test_the_cut_off_carries_into_subgroups_and_predictions(app):
    result = result_of(app)
    assert "Where “contract” is “one year” or “two years”, it catches 0 of" in words(app)
    settle(go_to(app, "predict").number_input(key_of(app, "miss_cost")).set_value(5).run())
    decision = cvcore.decide(result, miss_cost=5)
    assert spec_of(app).decision == {"miss_cost": 5} and decision.consequences in words(app)

    new = customers(40, seed=1).drop(columns="churn")
    expected = cvcore.final_model(result, decision=decision).predict(io.BytesIO(csv(new)))
    assert second_file(give_second(app, new)).predictions.equals(expected)
    assert f"it flags {(expected.predicted == 'Yes').sum()} of 40 rows" in words(app)
    assert f"At the cut-off from the Predict page. {decision.rule}" in words(go_to(app, "validate"))
    assert result_of(app) is result
    assert not spec_of(click(go_to(app, "predict"), "Clear the cut-off")).decision
    assert app.header[0].value == "Act when “Yes” is the likelier class."
    assert second_file(app).predictions.equals(cvcore.final_model(result).predict(io.BytesIO(csv(new))))


def test_a_second_file_is_tested_or_its_fault_is_named(app):
    give_second(go_to(app, "predict"), customers(200, seed=1).drop(columns="contract"))
    assert "contract" in app.error[0].value and len(app.get("download_button")) == 1
    give_second(click(app, "Remove"), customers(200, seed=1).assign(months=lambda frame: frame.months + 40))
    assert "On the second file's 200 rows" in words(app) and "“months” has shifted" in words(app)
    assert "second file's" not in words(choose(app, "source", "Sample: Iris flowers"))


@pytest.mark.parametrize("model", ["logistic", "svm"])
def test_each_aim_is_a_choice(model):
    app = open_page("predict", data="imbalanced", model=model)
    assert spec_of(choose(app, "aim", "How many I must catch")).decision == {"min_recall": 0.9}
    settle(choose(app, "aim", "How many I can act on").number_input(key_of(app, "top_share")).set_value(100).run())
    assert app.header[0].value == "Act on everyone."


@pytest.mark.parametrize("aim", ['{"miss_cost":-1}', '{"cost":5}', '{"top_share":0.1,"miss_cost":2}'])
def test_a_link_with_an_impossible_aim_falls_back(aim):
    app = open_page("predict", data="imbalanced", decision=aim)
    assert not spec_of(app).decision and not app.error


def test_numbers_get_intervals_and_no_cut_off():
    frame = messy_frame("regression", n_rows=80)
    app = go_to(upload(open_page(), "numbers.csv", csv(frame[:60])), "predict")
    assert not app.main.number_input
    assert "prediction intervals held" in words(give_second(app, frame[60:]))


def test_a_second_workbook_has_a_choice_of_sheet_and_date_order():
    first = customers(200).assign(born=[f"19{50 + n * 7 % 40}-{n % 12 + 1:02}-17" for n in range(200)])
    app = go_to(upload(open_page(), "customers.csv", csv(first)), "predict")
    new = first.drop(columns="churn").assign(born="03/04/1970")
    content = workbook({name: [list(new), *new[:n].to_numpy().tolist()] for name, n in (("May", 9), ("June", 4))})
    settle(app.main.file_uploader[0].set_value(("new.xlsx", content, "text/plain")).run())
    assert "whether the day or the month comes first" in app.error[0].value
    for label, value in (("Date order", "day"), ("Sheet", "June")):
        settle(next(box for box in app.selectbox if box.label == label).set_value(value).run())
    assert not app.error and len(second_file(app).predictions) == 4
