"""SPSS, Stata, SAS and JSON."""

import datetime
import json

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from cvcore.errors import InputError
from cvcore.tables import limits
from tests.tables.saving import read

PLAIN = pd.DataFrame(
    {"age": [41, 29, 35, 52], "wage": [1.5, np.nan, 2.25, 3.0], "town": ["Bern", "Oslo", None, "Bern"]}
)
SURVEY = pd.DataFrame(
    {
        "sex": [1, 2, 2, 9, 1],
        "mood": [1, 2, 3, 4, 5],
        "born": [datetime.date(1950 + n, 2, 3) for n in range(5)],
        "code": ["1.10", "1.1", "2", "2", ""],
    }
)
LABELS = {"sex": {1: "man", 2: "woman", 9: "refused"}, "mood": {1: "low", 5: "high"}}


@pytest.fixture
def saved(tmp_path):
    def save(write, frame, **options):
        write(frame, str(tmp_path / "file"), **options)
        return (tmp_path / "file").read_bytes()

    return save


@pytest.mark.parametrize(
    ("write", "options"),
    [
        (pyreadstat.write_sav, {}),
        (pyreadstat.write_sav, {"compress": True}),
        (pyreadstat.write_dta, {}),
        (pyreadstat.write_xport, {}),
        (pd.DataFrame.to_stata, {"write_index": False, "version": 114}),
        *((pd.DataFrame.to_json, {"orient": form}) for form in ("records", "columns", "split")),
        (pd.DataFrame.to_json, {"orient": "records", "lines": True}),
        (pd.DataFrame.to_json, {"orient": "records", "indent": 2}),
    ],
)
def test_the_table_is_read_back_within_the_limits(write, options, saved, monkeypatch):
    content = saved(write, PLAIN, **options)
    pd.testing.assert_frame_equal(read(content).frame, PLAIN)
    with pytest.raises(InputError, match="cut short"):
        read(content[: len(content) // 2 + 3])
    monkeypatch.setattr(limits, "MAX_ROWS", 3)
    with pytest.raises(InputError, match="limit of 3 rows"):
        read(content)


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_value_labels(write, saved):
    content = saved(write, SURVEY, variable_value_labels=LABELS)
    frame = read(content).frame
    assert frame["sex"].tolist() == ["man", "woman", "woman", "refused", "man"]
    assert frame["mood"].tolist() == [1, 2, 3, 4, 5]
    assert frame["born"].tolist() == list(map(pd.Timestamp, SURVEY["born"]))
    assert frame["code"].fillna("missing").tolist() == ["1.10", "1.1", "2", "2", "missing"]
    assert read(content, types={"sex": "number"}).frame["sex"].tolist() == [1, 2, 2, 9, 1]


def test_missing_values_declared_in_spss(saved):
    missing = {"sex": [9], "mood": [{"lo": 4, "hi": 5}], "code": ["2"]}
    table = read(saved(pyreadstat.write_sav, SURVEY, variable_value_labels=LABELS, missing_ranges=missing))
    assert table.frame.isna().sum().to_dict() == {"sex": 1, "mood": 2, "born": 0, "code": 3}
    assert "declares missing" in table.notes[0]


def test_missing_values_tagged_in_stata(saved):
    frame = pd.DataFrame({"n": [1.5, "a", 2.5], "k": [1, 2, 3]})
    content = saved(pyreadstat.write_dta, frame, missing_user_values={"n": ["a"]})
    assert read(content).frame["n"].fillna(0).tolist() == [1.5, 0, 2.5]


def test_codes_that_share_a_label_stay_apart(saved):
    content = saved(pyreadstat.write_sav, SURVEY, variable_value_labels={"sex": {1: "other", 2: "other"}})
    assert read(content).frame["sex"].unique().tolist() == ["other (1)", "other (2)", "9"]


def test_uneven_json_records():
    records = [{"id": 1, "home": {"town": "Bern"}, "tags": ["a"], "paid": "12.5"}, {"paid": 3, "id": 2, "new": True}]
    table = read(json.dumps({"count": 2, "results": records}))
    assert table.frame.astype(object).fillna("").to_dict("list") == {
        "id": [1, 2],
        "home.town": ["Bern", ""],
        "paid": [12.5, 3],
        "new": ["", "True"],
    }
    assert "“tags”: left out" in table.notes[0]


@pytest.mark.parametrize("form", ["// saved today\n[{}]", "```json\n[{},]\n```", "[ /* all\nrows */ {}]"])
def test_comments_and_fences_around_json_are_passed_over(form):
    assert read(form.format('{"x": 1}, {"x": 2}')).frame["x"].tolist() == [1, 2]


def test_json_lines_are_numbered_by_line():
    assert read('{"x": 1}\n\n{"x": 2}\r\n{"x": 3}').row_numbers.tolist() == [1, 3, 4]


@pytest.mark.parametrize(
    ("text", "message"),
    [('{"x": 1}\n{"x": }', "line 2"), ('[{"x": 1},', "cut short"), ("[[1, 2]]", "not a record"), ("[]", "no values")],
)
def test_json_that_is_no_table(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_records_are_found_deep_in_an_answer():
    records = [{"a": n, "b": n * n} for n in range(5)]
    answer = {"links": [{"next": 2}], "result": {"total": 5, "records": records}}
    assert read(json.dumps(answer)).frame.to_dict("records") == records


def test_dates_as_pandas_writes_them_in_json():
    days = pd.to_datetime(["1961-05-04 00:00", "2020-01-31 08:15", "2021-03-04 00:00"]).as_unit("ms")
    table = read(json.dumps([{"date": ms, "due date": 202401311200 + n} for n, ms in enumerate(days.asi8.tolist())]))
    assert table.frame.date.tolist() == days.tolist() and table.frame["due date"].dtype.kind == "i"
    written = read("date,y\n2020-01-01,1\n2020-02-01,2\n").rules["date"]
    assert written.read(pd.Series(days.asi8))[0].tolist() == days.tolist()
