import datetime
import decimal

import numpy as np
import pandas as pd
import pytest

from cvcore.errors import InputError
from cvcore.tables.pandas_call import pandas_call
from tests.tables.saving import read, workbook

NAN = np.nan


def column(cells, separator=",", name="x", **overrides):
    lines = [f'r{number}{separator}"{cell}"' for number, cell in enumerate(cells)]
    return read("\n".join([f"id{separator}{name}", *lines]), header_row=1, **overrides)


def holds(table, expected, dtype=None):
    pd.testing.assert_series_equal(table.frame.iloc[:, 1], pd.Series(expected, dtype=dtype), check_names=False)
    return True


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.0", "2.0", "+3"], [1, 2, 3]),
        (["(1,200.50)", "−3", "4-", "$(5)", "-$6", "€ 7"], [-1200.5, -3, -4, -5, -6, 7]),
        (["1.234,5", "7", "1.000"], [1234.5, 7, 1000]),
        (["1'234.5", "1 000", "1,23,456.5"], [1234.5, 1000, 123456.5]),
        (["1,234,567", "1,234"], [1234567, 1234]),
        (["0,123", "1,234"], [0.123, 1.234]),
        (["1.5", "2,5", "3.25"], [1.5, 2.5, 3.25]),
        (["8.9%", "12 %", "１２.５"], [8.9, 12, 12.5]),
        (["1e3", "1,5E-2", ",5"], [1000, 0.015, 0.5]),
        (["1", "-", ".", "#VALUE!", "null", "2"], [1, NAN, NAN, NAN, NAN, 2]),
        (["1.5", "inf", "-Infinity", "1e999"], [1.5, NAN, NAN, NAN]),
        (["1234567890123456789", "1234567890123456788"], [1234567890123456789, 1234567890123456788]),
        ([f"{number} kg" for number in range(12)], list(range(12))),
        (["<0.5", "1.2", "3.4", "<0.5", "2.2", "7.1", "8"], [NAN, 1.2, 3.4, NAN, 2.2, 7.1, 8]),
        (['=""12""', '=""7""'], [12, 7]),
        (["SEK 12", "7 PLN", "$\t5", "(2)%"], [12, 7, 5, -2]),
        (["1", "#N/B", "#ДЕЛ/0!", "(null)", "2"], [1, NAN, NAN, NAN, 2]),
        ([*range(20), "<1", "<2", "ND", "TBD"], [*range(20), NAN, NAN, NAN, NAN]),
        (["1.5", "-999", "2", "-9999.9", "4"], [1.5, NAN, 2, NAN, 4]),
        ([1, 2, 5, -8, -9] * 3, [1, 2, 5, NAN, NAN] * 3),
        ([1, 2, 5, 98, 99] * 3, [1, 2, 5, NAN, NAN] * 3),
        ([*range(-9, 100)] * 3, [*range(-9, 100)] * 3),
        (["TRUE", "false", "True"], [True, False, True]),
    ],
)
def test_numbers(cells, expected):
    assert holds(column(cells), expected)


@pytest.mark.parametrize(
    "cells",
    [
        ["02134", "90210", "10001"],
        [str(number) for number in range(100, 130)] + ["007"],
        [str(number) for number in range(100, 130)] + ["0x1F"] * 100,
        ["12345678901234567890123", "12345678901234567890124"],
        ["1234567890123456789", None, "1234567890123456788"],
        ["0", "1", "2", "3+"] * 5,
        [f"{'C' * (number % 20 == 0)}{number}" for number in range(100, 200)],
        ["None", "1", "2"] * 5,
        ["735-739", "715-719", "36 months"],
        [f"20{year:02}-{year + 1:02}" for year in range(14)],
        ["18.00.00", "19.00.00"],
        ["1.2.3", "1.4.0", "2.0.1"],
        ["april", "may", "-", "Nan", "Na"],
        ["US", "NA", "DE"],
        ["AA", "Aa", "aa"] * 3,
        ["hid", "hId", "had"] * 3,
    ],
)
def test_text_stays_as_it_is(cells):
    assert holds(column([cell or "" for cell in cells]), cells, "str")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["01/02/2020", "13/02/2020"], ["2020-02-01", "2020-02-13"]),
        (["1/2/2020", "2/13/2020 1:05 PM"], ["2020-01-02", "2020-02-13 13:05"]),
        (["1/2/2020 12:00 AM", "2/13/2020 12:30:15 pm"], ["2020-01-02", "2020-02-13 12:30:15"]),
        (["31.12.99", "1.1.05"], ["1999-12-31", "2005-01-01"]),
        (
            ["Tue, 3rd March 2020", "Sept 4, 2021", "2020-1-5", "Feb 2019"],
            ["2020-03-03", "2021-09-04", "2020-01-05", "2019-02-01"],
        ),
        (["2020-01", "2020-02"], ["2020-01-01", "2020-02-01"]),
        (
            ["2020-03-01T10:00:00.25Z", "2020-03-01 10:00-03:30"],
            ["2020-03-01 10:00:00.25", "2020-03-01 10:00"],
        ),
        (
            ["2020-02-28", "2020-02-30", "2020-03-01", "?", "1600-01-01"],
            ["2020-02-28", None, "2020-03-01", None, "1600-01-01"],
        ),
    ],
)
def test_dates(cells, expected):
    assert holds(column(cells), [pd.Timestamp(cell) for cell in expected], "datetime64[us]")


def test_numbers_become_dates_when_the_name_or_the_user_says_so():
    expected = pd.to_datetime(["2024-01-31", "2024-02-01"]).as_unit("us")
    assert holds(column([20240131, 20240201], name="order_date"), expected)
    assert holds(column([45322, 45323], types={"x": "date"}), expected)
    assert holds(column([45322, 45323], name="updates"), [45322, 45323])


def test_other_columns_settle_the_conventions():
    table = read("a;b;c;d\n1.234;2,5;01/02/2020;02/13/2020\n5.678;3,5;03/04/2020;02/14/2020\n")
    assert table.frame["a"].tolist() == [1234, 5678]
    assert table.frame["c"][0] == pd.Timestamp("2020-01-02")
    assert read("a,b\n1.5,US\nNA,NA\n2,DE\n").frame["b"].isna().sum() == 1


def test_numbers_stored_in_a_workbook_are_never_reinterpreted():
    frame = read(workbook({"Data": [["a", "b"], [1.234, "2,5"], [724, "3,5"], [5.678, "4,5"]]})).frame
    assert frame.to_dict("list") == {"a": [1.234, 724, 5.678], "b": [2.5, 3.5, 4.5]}


@pytest.mark.parametrize(
    ("cells", "default", "answer", "other"),
    [
        (["1,234", "5,678"], 1234, "Decimals (1.234)", 1.234),
        (["1.234", "724", "985"], 1234, "Decimals (1.234)", 1.234),
        (
            ["01/02/2020", "05/03/2020"],
            pd.Timestamp("2020-02-01"),
            "Month first (January 2)",
            pd.Timestamp("2020-01-02"),
        ),
        (["-999", "4", "7", "5", "-999"], None, "A real value", -999),
        (["-200", "40", "700", "55", "310"], -200, "Missing", None),
        (["99", "1", "99", "5", "3", "99"], None, "A real value", 99),
        (["99999", "0", "99999", "41000", "300", "99999"], 99999, "Missing", None),
        (["ask Kim", "4", "7", "5", "6"], None, "Categories", "ask Kim"),
        (["3+", "3+", *"0120120120"], "3+", "Numbers, with those missing", None),
        (["NA", "US", "DE"], "NA", "Missing", None),
        (["yes", "Yes", "Yes", "YES ", "No"], "Yes", "Keep apart", "yes"),
        (["hId", "hid", "hid"], "hId", "Merge", "hid"),
    ],
)
def test_an_ambiguity_is_a_question_whose_answer_changes_the_table(cells, default, answer, other):
    table = column(cells)
    (question,) = table.questions
    answered = column(cells, **question.answered({}, answer))
    firsts = [None if pd.isna(cell) else cell for cell in (table.frame["x"][0], answered.frame["x"][0])]
    assert firsts == [default, other]
    assert question.message in table.notes
    assert all(again.chosen == dict(question.choices)[answer] for again in answered.questions)


def test_stray_cells_are_named():
    assert "“about 5” in row 3" in column(["4", "about 5", "7", "5", "6"]).notes[0]


@pytest.mark.parametrize("cells", [[-1, 1, 1, -1, 1], [-200, -150, 30, 180, -200], [99, 80, 99, 60, 20]])
def test_ordinary_extremes_are_not_taken_for_stand_ins(cells):
    assert column(cells).questions == ()


def test_evident_stand_ins_are_counted_in_one_question():
    table = read("a,b\n" + "1.5,-200\n-200,7\n2.5,9\n3.5,-200\n4,8\n" * 3)
    assert table.notes == ("“a” and “b”: read -200 as missing in 9 cells.",)
    assert table.frame.isna().sum().tolist() == [3, 6]
    assert pandas_call(table) == ("read_csv", {"na_values": [-200]})


def test_type_overrides():
    assert holds(column([1, 2, ""], types={"x": "category"}), ["1", "2", None], "str")
    assert holds(column(["007", "010"], types={"x": "number"}), [7, 10])
    assert holds(column(["a", "unknown"], missing=["unknown"]), ["a", None], "str")
    with pytest.raises(InputError, match="“x” cannot be read as numbers"):
        column(["a", "b"], types={"x": "number"})


def test_parquet_types():
    frame = pd.DataFrame(
        {
            "money": [decimal.Decimal("1.250"), decimal.Decimal("2.500")],
            "day": [datetime.date(2020, 1, 2), None],
            "zoned": pd.to_datetime(["2020-01-01 01:00+01:00"] * 2),
            "flag": [True, False],
            "small": np.array([1, 2], "uint8"),
            "code": pd.Categorical(["1", "2"]),
            "list": [[1], [2]],
        },
        index=[7, 3],
    )
    table = read(frame.to_parquet())
    assert table.frame.iloc[0].tolist() == [
        1.25,
        pd.Timestamp("2020-01-02"),
        pd.Timestamp("2020-01-01 01:00"),
        True,
        1,
        "1",
    ]
    assert any("“list”: left out" in note for note in table.notes)


def test_arff_says_how_its_numbers_and_dates_are_written():
    head = '@relation r\n@attribute a real\n@attribute b date "MM/dd/yyyy"\n@data\n'
    frame = read(head + "1.234,01/02/2020\n724,05/03/2020\n985,03/04/2020\n").frame
    assert frame.iloc[0].tolist() == [1.234, pd.Timestamp("2020-01-02")]


def test_sparse_arff():
    head = "@relation r\n@attribute a numeric\n@attribute b {no,'yes, sir'}\n@attribute c {0,1}\n@data\n"
    frame = read(head + "{0 2.5, 1 'yes, sir'}\n{2 1}\n1,no,1,{3}\n1,?,0 % checked\n").frame
    assert frame.fillna("?").to_numpy().tolist() == [
        [2.5, "yes, sir", "0"],
        [0, "no", "1"],
        [1, "no", "1"],
        [1, "?", "0"],
    ]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("3. März 2023", "2023-03-03"),
        ("15 juil. 2023", "2023-07-15"),
        ("1 de agosto de 2023", "2023-08-01"),
        ("2023. 01. 05.", "2023-01-05"),
        ("Feb-23", "2023-02-01"),
        ("2023m8", "2023-08-01"),
        ("2023 Q2", "2023-04-01"),
        ("Q4 2023", "2023-10-01"),
        ("2023/01/05 2:03:11 PM GMT+1", "2023-01-05 14:03:11"),
    ],
)
def test_dates_of_other_countries_and_periods(cell, expected):
    assert holds(column([cell] * 2), [expected] * 2, "datetime64[us]")


def test_times_and_durations_are_numbers():
    assert holds(column(["08:15", "1:30 PM", "26:00:36", ""]), [8.25, 13.5, 26.01, NAN])


def test_an_accountants_dash_is_zero():
    assert holds(column([" $1,200.50 ", " $-   ", "-   €", "-"]), [1200.5, 0, 0, NAN])


def test_an_answered_question_is_no_longer_open():
    cells = ["1", "4", "-99", "3", "5"]
    (question,) = column(cells).open_questions
    answered = column(cells, **question.answered({}, "A real value"))
    assert answered.questions and not answered.open_questions


@pytest.mark.parametrize(
    ("spelling", "dates"),
    [
        ("%y-%m-%d", pd.date_range("2023-01-01", periods=90)),
        ("%y/%m/%d", pd.date_range("2021-03-05", periods=120, freq="7D")),
        ("%d/%m/%y", pd.date_range("2023-01-01", periods=90)),
        ("%d/%m/%y", pd.date_range("2001-01-01", periods=200, freq="MS")),
        ("%d/%m/%y", sorted(pd.date_range("2023-01-01", periods=400), key=lambda date: f"{date:%d%m%y}")),
    ],
)
def test_two_digit_years_come_first_only_on_evidence(spelling, dates):
    lines = [f"{date:{spelling}},{number}\n" for number, date in enumerate(dates)]
    assert read("".join(["when,n\n", *lines]).encode()).frame["when"].tolist() == list(dates)
