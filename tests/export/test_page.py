import cvcore
from tests.examples import customers
from tests.pages.app import click, go_to, key_of, open_page, plain, reopened, result_of, settle, upload, words


def steps(app):
    return [plain(option).partition(" ")[2] for option in app.pills(key_of(app, "report.step")).options]


def turn_to(app, name):
    pills = app.pills(key_of(app, "report.step"))
    return settle(pills.set_value(pills.options[steps(app).index(name)]).run())


def test_steps_come_one_at_a_time_and_agree_with_validate():
    app = open_page(data="iris")
    verdict = app.header[0].value
    go_to(app, "report")
    assert "We predict “species” from 4 other columns" in words(app)
    click(click(app, "Next"), "Next")
    assert [header.value for header in app.header] == [verdict]
    assert "We hid some rows" in words(click(app, "Back"))


def test_the_cut_off_and_the_appendix_are_choices_that_a_link_keeps():
    app = upload(open_page(), "customers.csv", customers(600).to_csv(index=False).encode())
    decision = cvcore.decide(result_of(app), miss_cost=2)
    assert steps(go_to(app, "report"))[5:] == ["Weak spot", "Relies on", "Watch for"]
    settle(go_to(app, "predict").number_input(key_of(app, "miss_cost")).set_value(2).run())
    settle(go_to(app, "report").pills(key_of(app, "report.include")).set_value(["Appendix for reviewers"]).run())
    assert steps(again := reopened(app, "report")) == steps(app)
    assert steps(again)[5:] == ["Cut-off", "Weak spot", "Watch for", "Appendix"]
    assert decision.consequences in words(turn_to(again, "Cut-off"))
    assert "a miss counted as 2 times a false alarm" in words(turn_to(again, "Appendix"))


def test_predictions_made_elsewhere_offer_nothing_that_needs_a_fit():
    content = cvcore.to_csv(cvcore.evaluate(cvcore.define_problem(customers(200), "churn")), "predictions")
    app = go_to(upload(open_page(), "predictions.csv", content), "report")
    assert "made with another tool" in words(app) and not app.error
    assert app.pills(key_of(app, "report.include")).options == ["Appendix for reviewers"]
    assert not [button for button in app.get("download_button") if "script" in button.proto.label]
