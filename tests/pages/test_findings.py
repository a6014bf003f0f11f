from tests.pages.app import click, open_page, settle, spec_of, upload, visit_of, words
from tests.problem.tables import plain as plain_table


def test_a_clean_table_gets_one_quiet_line():
    said = words(open_page())
    assert "Checked for copied rows, related rows" in said and "Can the score be trusted?" not in said


def test_an_answer_is_one_click_and_so_is_taking_it_back():
    app = open_page(data="speakers")
    honest = app.header[0].value
    assert "on speakers it has not heard" in words(app) and "Handled" in words(app)
    app = click(app, "These 5")
    assert app.header[0].value != honest and "May flatter" in words(app)
    assert click(app, "New speakers").header[0].value == honest


def test_a_leak_can_be_let_back_in_and_its_name_stays_text():
    frame = plain_table().assign(**{"![x](y)": lambda f: f["target"] + "!"})
    app = upload(open_page(), "leak.csv", frame.iloc[:, [0, 1, 5, 4]].to_csv(index=False).encode())
    assert "Is “![x](y)” known when you predict?" in words(app)
    assert not any("![x]" in element.value for element in app.markdown)
    assert "about 100 in 100" in click(app, "Yes, use it").header[0].value


def test_a_remedy_changes_the_model_and_the_metric():
    app = click(open_page(data="imbalanced"), "Use class weights")
    assert "balanced accuracy" in app.header[0].value
    assert spec_of(click(app, "Drop the class weights")).pages["model.logistic.class_weight"] is None
    assert click(app, "Choose a cut-off").header[0].value.startswith("Act when")


def test_no_skill_offers_another_model_and_few_rows_the_learning_curve():
    frame = plain_table(40).assign(target=lambda f: f["a"] * f["b"] > 0)
    app = click(upload(open_page(), "curved.csv", frame.to_csv(index=False).encode()), "Try LightGBM")
    assert app.header[0].value.startswith("LightGBM")
    assert "learning curve" in words(click(app, "See if more rows would help"))


def test_a_better_model_arrives_behind_the_first_result_and_is_one_click_away():
    frame = plain_table(300).assign(target=lambda f: f["a"] ** 2 + f["b"])
    app = upload(open_page(), "curved.csv", frame.to_csv(index=False).encode())
    assert app.header[0].value.startswith("Ridge")
    for request in list(visit_of(app).jobs.requests.values()):
        request.job.wait()
    assert "clearly better with LightGBM" in words(settle(app.run()))
    app = click(app, "Use LightGBM")
    assert app.header[0].value.startswith("LightGBM") and "clearly better" not in words(app)
