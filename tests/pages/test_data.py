import json

import pytest

from tests.pages.app import choose, open_page, settle, upload, words

ROWS = [
    f"{n % 28 + 1:02}/03/2020;{n * 7 % 23},5;{n % 3};{-999 if n % 9 == 0 else n % 7};{'ab'[n % 2]}" for n in range(60)
]
FILE = "\n".join(["Export", "day;size;zone;level;label", *ROWS]).encode()


@pytest.fixture
def app():
    return upload(open_page("data"), "export.csv", FILE)


def columns(app):
    return app.dataframe[-1].value.set_index("column")


def edit(app, name, **cells):
    """AppTest cannot type into an editor, so this sends what a browser would."""
    states = app._tree.get_widget_states()
    edits = {"edited_rows": {columns(app).index.get_loc(name): cells}, "added_rows": [], "deleted_rows": []}
    states.widgets.add(id=app.dataframe[-1].proto.id, string_value=json.dumps(edits))
    return settle(app._run(states))


def test_the_page_says_what_was_read_and_assumed(app):
    assert "60 rows and 5 columns" in words(app)
    assert "separated by semicolons, names in row 2" in words(app)
    assert "Left out 1 row above the table" in words(app)
    assert columns(app)["type"].tolist() == ["date", "number", "number", "number", "category"]


def test_answering_a_question_reads_the_file_again(app):
    settle(app.segmented_control("question 0").set_value("Missing").run())
    assert columns(app).loc["level", "missing"] == pytest.approx(100 * 7 / 60)


def test_a_guess_can_be_overridden_and_restored(app):
    edit(app, "zone", type="category")
    assert "61 rows" in words(choose(app, "reading header_row", "No header"))
    assert "60 rows" in words(choose(app, "reading header_row", "(automatic)"))


@pytest.mark.parametrize(
    ("name", "what", "value"),
    [
        ("zone", "type", "category"),
        ("zone", "role", "group"),
        ("zone", "role", "target"),
        ("size", "role", "left out"),
        ("day", "role", "time"),
    ],
)
def test_types_and_roles_can_be_edited(app, name, what, value):
    assert columns(edit(app, name, **{what: value})).loc[name, what] == value


@pytest.mark.parametrize(
    ("name", "cells", "message"),
    [("label", {"type": "number"}, "cannot be read as numbers"), ("label", {"role": "feature"}, "is the target")],
)
def test_an_impossible_edit_is_explained_and_undone(app, name, cells, message):
    before = columns(app)[["type", "role"]]
    assert message in words(edit(app, name, **cells))
    assert columns(app)[["type", "role"]].equals(before)


def test_a_refused_file_leaves_the_table_loaded(app):
    said = words(upload(app, "photo.csv", b"\x89PNG\r\n\x1a\n"))
    assert "is a picture" in said and "60 rows" in said


def test_a_table_with_nothing_to_predict_is_still_shown():
    app = upload(open_page("data"), "one.csv", b"x\n1\n2\n4\n")
    assert app.error and columns(app).index.tolist() == ["x"]
