from tests.pages.app import go_to, open_page, settle, words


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
