"""Seeded wandering through pages, files and controls."""

import random

import pytest

from tests.examples import messy_frame
from tests.pages.app import go_to, open_page, reopened, settle, unfold, upload

PAGES = ("validate", "data", "compare", "tune", "predict", "learn", "report")
FILES = {
    "classes.csv": messy_frame(n_rows=50, n_classes=3).to_csv(index=False).encode(),
    "numbers.csv": messy_frame("regression", n_rows=40).to_csv(index=False, sep=";", decimal=",").encode(),
    "tiny.csv": messy_frame(n_rows=9).to_csv(index=False).encode(),
    "one class.csv": b"x,y\n1.5,a\n2.5,a\n0.5,a\n",
    "empty.csv": b"",
}
# They are held to the same promise elsewhere, and would take most of this test's time.
SLOW = ("Random forest", "Extra trees", "Gradient boosting", "Blend", "Leave-p-out", "Leave-one-out", "Bootstrap")


def nudge(app, chance):
    """Changes one control, on the page as often as in the sidebar."""
    kinds = ("selectbox", "toggle", "slider", "select_slider", "number_input", "button_group", "radio", "button")
    area = chance.choice([app.main, app.sidebar])
    widgets = [(kind, widget) for kind in kinds for widget in area.get(kind) if not widget.disabled]
    if not widgets:
        return "nothing"
    kind, widget = chance.choice(widgets)
    if kind == "button":
        widget.click()
    elif kind == "toggle":
        widget.set_value(not widget.value)
    elif kind in ("slider", "number_input"):
        widget.set_value(type(widget.value or 1)(min(widget.max, widget.min + widget.step * chance.randrange(6))))
    else:
        option = chance.choice([each for each in widget.options if each not in SLOW])
        widget.set_value([option] if isinstance(widget.value, list) else option)
    settle(app.run())
    return f"{widget.key or widget.label}"


def on_screen(app):
    boards = [chart.proto.spec for chart in app.main.get("plotly_chart")]
    return [each.value for each in app.main.header], [each.value for each in app.main.error], boards[:1]


def assert_nothing_is_left_over(app, steps):
    """A new visitor with the same link and file must see the same result."""
    seen = on_screen(go_to(app, "validate"))
    if app.main.error and not app.main.header:  # a link to impossible choices falls back to defaults instead
        assert not app.main.get("plotly_chart"), steps
        return
    fresh = reopened(app)
    if not any(button.label == "Run" for each in (app, fresh) for button in each.button):
        assert on_screen(fresh) == seen, steps


@pytest.mark.parametrize("seed", range(4))
def test_random_choices_raise_nothing_and_leave_nothing_stale(seed):
    chance, app, steps = random.Random(seed), open_page(data="iris"), []
    for key in ("target options", "model options", "technique options"):
        unfold(app, key)
    for step in range(1, 31):
        action = chance.random()
        if action < 0.12:
            steps.append(name := chance.choice(list(FILES)))
            upload(app, name, FILES[name])
        elif action < 0.37:
            steps.append(page := chance.choice(PAGES))
            go_to(app, page)
        else:
            steps.append(nudge(app, chance))
        if step % 10 == 0:
            assert_nothing_is_left_over(app, steps)
