from tests.pages.app import click, open_page, result_of, unfold, upload, words

PURPOSE = "how well a model will do on rows it has not seen"


def test_the_first_visit_says_what_foldwise_is_for_and_offers_a_telling_sample():
    app = open_page()
    assert PURPOSE in words(app) and "Upload a table" in words(app)
    app = click(app, "see how a score can mislead")
    assert result_of(app).problem.structure == "groups" and PURPOSE not in words(app)


def test_the_welcome_goes_once_there_is_a_file_or_a_choice():
    assert PURPOSE not in words(open_page(model="naive_bayes"))
    rows = "".join(f"{row % 7},{row % 2}\n" for row in range(40))
    assert PURPOSE not in words(upload(open_page(), "mine.csv", f"x,y\n{rows}".encode()))


def test_a_setting_has_its_technical_name_beside_the_plain_one():
    app = unfold(open_page(), "model options")
    assert "Flexibility (C)" in [slider.label for slider in app.sidebar.select_slider]
    assert open_page("tune").multiselect[0].label.startswith("Flexibility (C)")
