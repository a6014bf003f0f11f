from tests.pages.app import choose, go_to, key_of, open_page, settle, words


def press(app, label):
    return settle(next(button for button in app.button if button.label == label).click().run())


def test_steps_come_one_at_a_time_and_agree_with_validate():
    app = open_page(data="iris")
    verdict = app.header[0].value
    go_to(app, "report")
    assert "We predict “species” from 4 other columns" in words(app)
    press(press(app, "Next"), "Next")
    assert [header.value for header in app.header] == [verdict]
    assert "We hid some rows" in words(press(app, "Back"))


def test_a_comparison_joins_the_steps_until_the_folds_change():
    app = go_to(open_page("compare", data="iris"), "report")
    assert "6 Other models" in app.pills(key_of(app, "report.step")).options
    settle(app.pills(key_of(app, "report.step")).set_value("6 Other models").run())
    assert "Would another model do better?" in words(app)
    choose(app, "technique", "Hold-out")
    assert "6 Other models" not in app.pills(key_of(app, "report.step")).options
