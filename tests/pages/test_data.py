import json

import pandas as pd
import pytest

from tests.pages.app import choose, click, edit, editor, go_to, key_of, open_page, settle, unfold, upload, words

ROWS = [
    f"{n % 28 + 1:02}/03/2020;{n * 7 % 23},5;{n % 3};{-999 if n % 9 == 0 else n % 7};{'ab'[n % 2]}" for n in range(60)
]
FILE = "\n".join(["Export", "day;size;zone;level;label", *ROWS]).encode()


@pytest.fixture
def app():
    return upload(open_page("data"), "export.csv", FILE)


def columns(app):
    return pd.DataFrame(json.loads(editor(app).json)["columns"]).set_index("column")


def test_the_page_says_what_was_read_and_assumed(app):
    assert "60 rows and 5 columns" in words(app)
    assert "separated by semicolons, names in row 2" in words(app)
    assert "Left out 1 row above the table" in words(app)
    assert columns(app)["type"].tolist() == ["date", "number", "number", "number", "category"]


def test_answering_a_question_reads_the_file_again(app):
    settle(app.segmented_control("question 0").set_value("Missing").run())
    assert columns(app).loc["level", "missing"] == "11.7%"


def test_a_guess_can_be_overridden_and_restored(app):
    unfold(edit(app, "zone", type="category"), "reading options")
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
        ("day", "role", "time and feature"),
        ("zone", "role", "group and feature"),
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


def test_every_column_of_a_wide_table_can_be_reached():
    wide = pd.DataFrame([range(n, n + 250) for n in range(30)]).add_prefix("c").to_csv(index=False).encode()
    app = upload(open_page("data"), "wide.csv", wide)
    assert len(columns(app)) == 100
    assert columns(app.text_input[0].set_value("C249").run()).index.tolist() == ["c249"]
    assert "No column has “d”" in words(app.text_input[0].set_value("d").run())


def test_a_left_out_column_stays_out_whatever_the_target(app):
    edit(app, "size", role="left out")
    assert columns(choose(app, "target", "zone")).loc["size", "role"] == "left out"
    assert columns(choose(app, "target", "size")).loc["size", "role"] == "target"
    assert columns(choose(app, "target", "label")).loc["size", "role"] == "left out"


def test_types_and_the_target_outlast_another_header_row(app):
    choose(edit(app, "level", type="category"), "target", "zone")
    before = columns(unfold(app, "reading options"))[["type", "role"]]
    assert "zone" not in columns(choose(app, "reading header_row", "No header")).index
    for row in ("Row 2", "(automatic)"):
        assert columns(choose(app, "reading header_row", row))[["type", "role"]].equals(before)


def test_a_guessed_target_stays_the_target_when_its_type_changes():
    rows = pd.DataFrame({"a": [n * 7 % 23 / 3 for n in range(60)], "b": [n * 5 % 59 / 7 for n in range(60)]})
    app = edit(upload(open_page("data"), "t.csv", rows.to_csv(index=False).encode()), "b", type="category")
    assert app.selectbox(key_of(app, "target")).value == "b" and "“b”" in app.error[0].value
    assert "to predict “b”" in words(edit(app, "b", type="number"))


def test_confirming_the_guess_clears_its_question(app):
    while "Please check" in words(app):
        click(app, "Confirm")
    assert not go_to(app, "validate").get("page_link")


def test_a_message_does_not_outlive_its_file(app):
    assert "cannot be read as numbers" in words(edit(app, "label", type="number").run())
    assert "cannot be read as numbers" not in words(choose(app, "source", "Sample: Wine"))
