import gc
import json
from weakref import WeakKeyDictionary

import pandas as pd
import pytest
from streamlit.components.v2.bidi_component.main import _make_trigger_id

from pages.shared.state import source
from tests.pages.app import choose, open_page, settle, unfold, upload, words

ROWS = [
    f"{n % 28 + 1:02}/03/2020;{n * 7 % 23},5;{n % 3};{-999 if n % 9 == 0 else n % 7};{'ab'[n % 2]}" for n in range(60)
]
FILE = "\n".join(["Export", "day;size;zone;level;label", *ROWS]).encode()


@pytest.fixture
def app():
    return upload(open_page("data"), "export.csv", FILE)


def editor(app):
    return next(each.proto for each in app.get("bidi_component") if each.proto.component_name == "columns")


def columns(app):
    return pd.DataFrame(json.loads(editor(app).json)["columns"]).set_index("column")


def edit(app, name, **cells):
    """AppTest cannot use a component, so this sends what a browser would."""
    states, ((what, value),) = app._tree.get_widget_states(), cells.items()
    event = {"event": "edit", "value": {"column": name, "what": what, "value": value}}
    states.widgets.add(id=_make_trigger_id(editor(app).id, "events"), json_trigger_value=json.dumps([event]))
    return settle(app._run(states))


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


def test_uploads_past_the_servers_memory_wait_for_someone_to_leave(monkeypatch):
    monkeypatch.setattr(source, "_held", WeakKeyDictionary())
    monkeypatch.setattr(source, "MOST_HELD", len(FILE))
    first, second = upload(open_page("data"), "first.csv", FILE), open_page("data")
    assert "From “again.csv”" in words(upload(first, "again.csv", FILE + b"\n"))
    assert "memory is full" in words(upload(second, "second.csv", FILE)) and "569 rows" in words(second)
    del first.session_state["upload"]
    gc.collect()
    assert "60 rows" in words(upload(second, "second.csv", FILE)) and not second.error


def test_a_left_out_column_is_still_out_on_coming_back_to_its_target(app):
    edit(app, "size", role="left out")
    assert columns(choose(app, "target", "zone")).loc["size", "role"] == "feature"
    assert columns(choose(app, "target", "label")).loc["size", "role"] == "left out"
